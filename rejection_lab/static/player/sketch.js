/** Drawing f by hand. The stroke goes to Python, which makes a formula of it. */

import { make, write } from "../core/dom.js";
import { edit, events, pause } from "../core/link.js";
import { spell } from "./handles.js";

/** A stroke narrower than this share of the plot was a slip. */
const NARROWEST = 1 / 20;
/** A stroke is read once in this many pixels. */
const COLUMN = 4;

export class Sketch {
  isOpen = false;
  /** @type {Map<number, number>} How far down the stroke last crossed each column. */
  stroke = new Map();
  hint = make("span");
  trace = make("button.rl-button", { type: "button", onclick: () => this.traceTarget() });
  cancel = make("button.rl-button", { type: "button", onclick: () => this.toggle(false) });
  element = make("div.rl-sketch", { hidden: "" }, this.hint, this.trace, this.cancel);

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  /** @param {Sent.Player} data */
  label({ text }) {
    for (const part of /** @type {const} */ (["hint", "trace", "cancel"]))
      write(this[part], text[`sketch.${part}`]);
  }

  toggle(open = !this.isOpen) {
    const { root, stage } = this.player;
    this.isOpen = open;
    this.stroke.clear();
    this.element.hidden = !open;
    root.classList.toggle("rl-sketching", open);
    stage.tools.draw.setAttribute("aria-pressed", String(open));
    this.player.draw();
    if (!open) return;
    pause();
    events.addEventListener("edit", () => this.isOpen && this.toggle(false), { once: true });
    this.trace.focus({ preventScroll: true });
    stage.panels.main.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Going over a place again replaces it, so the stroke is always a function.
   * @param {import("./gestures.js").Spot} from
   * @param {import("./panel.js").Frame} frame
   * @returns {import("./gestures.js").Drag}
   */
  begin(from, frame) {
    let last = frame.within(from);
    this.element.hidden = true;
    return (spot) => {
      const to = frame.within(spot);
      const [one, other] = [last, to].sort((a, b) => a.left - b.left);
      for (let left = Math.ceil(one.left / COLUMN) * COLUMN; left < other.left; left += COLUMN) {
        const share = (left - one.left) / (other.left - one.left);
        this.stroke.set(left, one.top + (other.top - one.top) * share);
      }
      last = to;
      this.player.draw();
    };
  }

  /** The stroke from left to right, in pixels. */
  get line() {
    return [...this.stroke].sort(([one], [other]) => one - other);
  }

  finish() {
    const { frame } = this.player.stage.panels.main;
    if (!frame || this.stroke.size * COLUMN < frame.width * NARROWEST) return this.toggle(true);
    const { line } = this;
    this.send(line.map(([left, top]) => [frame.xAt(left), frame.yAt(top)]));
    // The ink stays until the curve that it becomes is there.
    this.stroke = new Map(line);
    this.player.draw();
  }

  /** Begin from the f on show. This is the way in for a keyboard. */
  traceTarget() {
    const scene = this.player.loaded;
    const { x, logF } = scene.curves;
    const top = scene.ranges.main[1];
    const points = x.map((at, index) => [at, Math.min(scene.height(logF[index]), top)]);
    const isUp = (/** @type {number[]} */ [, y]) => y > 0;
    this.send(
      points.slice(
        Math.max(points.findIndex(isUp), 0),
        points.findLastIndex(isUp) + 1 || undefined,
      ),
    );
    this.player.stage.tools.draw.focus();
  }

  /** @param {number[][]} points */
  send(points) {
    const { window, ranges } = this.player.loaded;
    const texts = points.map(([x, y]) => `${spell(x, window)},${spell(y, ranges.main)}`);
    edit({ sketch: texts.join(" ") });
    this.player.holdsAxes = !this.player.loaded.isZoomed;
  }
}
