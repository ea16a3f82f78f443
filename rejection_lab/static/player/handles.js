/** The handles on the main plot: for M, for the parts of g, and for the points of a curve. */

import { icon, make, name } from "../core/dom.js";
import { edit, served } from "../core/link.js";
import { roundTo } from "../core/numbers.js";

/** @typedef {import("./gestures.js").Spot} Spot */
/** @typedef {import("./gestures.js").Drag} Drag */
/** @typedef {import("./panel.js").Frame} Frame */

/** The share of an axis that a position is rounded to, and that an arrow key moves it by. */
const [PRECISION, KEY_STEP] = [1 / 200, 1 / 50];
/** Within this many pixels of the smallest valid M, the envelope snaps to it. */
const SNAP = 4;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * A position as text, with no more digits than a hand can mean.
 * @param {number} value
 * @param {[number, number]} range
 */
export function spell(value, [lo, hi]) {
  return String(roundTo(value, (hi - lo) * PRECISION));
}

export class Handles {
  element = make("div.rl-handles");
  /** @type {Map<string, {button: HTMLElement, handle: Sent.Handle}>} */
  shown = new Map();
  /** @type {{key: string, x: number, y: number} | undefined} Where the hand has put one. */
  held;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  /** The points of f, if it is a curve that can be reshaped. */
  get points() {
    return [...this.shown.values()].map((one) => one.handle).filter((one) => one.kind === "point");
  }

  /** Buttons are kept by their key, so that none loses the focus. @param {Sent.Player} data */
  label({ grip, handles = [], text, verdict }) {
    /** @type {Sent.Handle} */
    const forM = { key: "M", kind: "lift", label: text["M.handle"], ...grip };
    const wanted = [forM, ...(served ? handles : [])].filter(
      ({ kind }) => verdict.runnable || kind === "point",
    );
    for (const [key, { button }] of this.shown) {
      if (wanted.some((handle) => handle.key === key)) continue;
      button.remove();
      this.shown.delete(key);
    }
    for (const handle of wanted) {
      const button = this.shown.get(handle.key)?.button ?? this.add(handle);
      name(button, handle.label);
      this.shown.set(handle.key, { button, handle });
    }
  }

  /** @param {Sent.Handle} handle */
  add({ key, kind }) {
    const attributes = { type: "button", "data-handle": key, "data-kind": kind };
    const button = make("button.rl-handle", attributes, kind === "point" ? "" : icon(kind));
    button.addEventListener("keydown", (event) => this.press(key, event));
    return this.element.appendChild(button);
  }

  /**
   * Where a handle is in the plot's units.
   * @param {Sent.Handle} handle
   */
  position({ key, kind, x, y = 0, logG = 0 }) {
    const scene = this.player.loaded;
    const held = this.held?.key === key ? this.held : undefined;
    if (kind === "point") return held ?? { x, y: scene.height(Math.log(y)) };
    return { x: held?.x ?? x, y: scene.envelope(logG) };
  }

  /** A handle beyond the plot waits at its edge, unless the visitor has zoomed past it. */
  place() {
    const { frame } = this.player.stage.panels.main;
    const { layers, isZoomed } = this.player.loaded;
    for (const { button, handle } of frame ? this.shown.values() : []) {
      const { x, y } = this.position(handle);
      const wanted = { left: frame?.across(x) ?? 0, top: frame?.down(y) ?? 0 };
      const { left, top } = frame?.within(wanted) ?? wanted;
      const isGone = isZoomed && left !== wanted.left && this.held?.key !== handle.key;
      button.hidden = isGone || !layers.has(handle.kind === "point" ? "f" : "envelope");
      button.style.transform = `translate(${left}px, ${top}px)`;
    }
  }

  /**
   * Begin to drag a handle.
   * @param {string} key
   * @param {Spot} from
   * @param {Frame} frame
   * @returns {Drag | undefined}
   */
  grab(key, from, frame) {
    const handle = this.shown.get(key)?.handle;
    if (!handle || key === "M") return handle && this.lift(from, frame);
    const start = this.position(handle);
    /** @param {Spot} to */
    const moved = (to) => ({
      x: start.x + frame.xAt(to.left) - frame.xAt(from.left),
      y: start.y + frame.yAt(to.top) - frame.yAt(from.top),
    });
    if (handle.kind === "point") return this.reshape(key, handle.x, moved, frame);
    return (to) => {
      this.hold({ key, ...moved(to) });
      this.player.live.move(key, spell(moved(to).x, frame.xRange), "x");
    };
  }

  /** @param {NonNullable<Handles["held"]>} held */
  hold(held) {
    this.held = held;
    this.place();
  }

  /**
   * Drag a point of the curve, which stays between its neighbours and off the floor's underside.
   * @param {string} key
   * @param {number} home The x at which it began.
   * @param {(to: Spot) => {x: number, y: number}} moved
   * @param {Frame} frame
   * @returns {Drag}
   */
  reshape(key, home, moved, frame) {
    const gap = (frame.xRange[1] - frame.xRange[0]) * PRECISION;
    const others = this.points.filter((point) => point.key !== key).map((point) => point.x);
    const least = Math.min(home, Math.max(...others.filter((x) => x < home)) + gap);
    const most = Math.max(home, Math.min(...others.filter((x) => x > home)) - gap);
    const { power } = this.player.loaded.curves;
    return (to) => {
      const x = Math.min(Math.max(moved(to).x, least), most);
      const y = Math.max(moved(to).y, 0);
      this.hold({ key, x, y });
      // A point that has hardly moved sideways keeps its x, and so an end keeps the support.
      const across =
        Math.abs(x - home) < gap && key !== "point.new" ? home : spell(x, frame.xRange);
      this.player.live.move(key, `${across},${Number(`${spell(y, frame.yRange)}e${power}`)}`, "xy");
    };
  }

  /**
   * Drag the envelope up and down. M goes to the nearest stop of its slider.
   * @param {Spot} from
   * @param {Frame} frame
   * @returns {Drag}
   */
  lift(from, frame) {
    const { logM, stops } = this.player.loaded;
    // Close to the axis, a pixel would be a large factor.
    const reach = Math.max(frame.down(0) - from.top, frame.height / 8);
    return (to) => {
      const wanted = logM + Math.log(Math.max(1 + (from.top - to.top) / reach, 1e-3));
      const misses = stops.logM.map((value) => Math.abs(value - wanted));
      const snaps = stops.best !== null && misses[stops.best] * reach < SNAP;
      this.player.moveM(snaps ? Number(stops.best) : misses.indexOf(Math.min(...misses)));
    };
  }

  /** @param {string} key */
  remove(key) {
    if (!key.startsWith("point.")) return;
    edit({ [key]: "" });
    this.player.holdsAxes = true;
  }

  /** Add a point halfway to the next one. @param {string} key */
  split(key) {
    const points = this.points.sort((one, other) => one.x - other.x);
    const place = Math.min(
      points.findIndex((point) => point.key === key),
      points.length - 2,
    );
    if (place < 0) return;
    const [one, next] = points.slice(place);
    const middle = [(one.x + next.x) / 2, ((one.y ?? 0) + (next.y ?? 0)) / 2];
    edit({ "point.new": middle.map((value) => Number(value.toPrecision(12))).join() });
    this.player.holdsAxes = true;
  }

  /**
   * @param {string} key
   * @param {KeyboardEvent} event
   */
  press(key, event) {
    const { player } = this;
    const { frame } = player.stage.panels.main;
    const arrow = ARROWS[event.key];
    if (event.key === "Delete" || event.key === "Backspace") this.remove(key);
    if (event.key === "Enter") this.split(key);
    if (!arrow || !frame || event.altKey) return;
    event.preventDefault();
    if (key === "M") return player.moveM(player.loaded.stop + arrow[0] - arrow[1]);
    const { left, right, top, bottom } = frame.box;
    const to = {
      left: arrow[0] * (right - left) * KEY_STEP,
      top: arrow[1] * (bottom - top) * KEY_STEP,
    };
    this.grab(key, { left: 0, top: 0 }, frame)?.(to);
    player.live.rest();
  }
}
