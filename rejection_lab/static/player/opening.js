/**
 * The first minute: what the method is called, what it is for, where to go next, and at the bare
 * address a run that plays by itself. That run is no part of the link until the visitor stops it.
 */

import { icon, make, write } from "../core/dom.js";
import { isBare } from "../core/link.js";
import { writeOwn } from "../core/own_words.js";
import { reducedMotion } from "../core/theme.js";
import { writeTinted } from "./words.js";

/** The bars of the first draws would be taller than the plot. */
const LEAST_DRAWS = 60;

export class Opening {
  title = make("h1");
  purpose = make("p");
  drawLabel = make("span");
  courseLabel = make("span");
  course = make("a.rl-button.rl-go.rl-primary", {}, this.courseLabel, icon("forward"));
  isDue = false;
  isPlaying = false;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    const onclick = () => player.sketch.toggle(true);
    const draw = make(
      "button.rl-button",
      { type: "button", onclick },
      icon("draw"),
      this.drawLabel,
    );
    this.next = make("div.rl-next", {}, draw, this.course);
    const words = make("div.rl-welcome", {}, this.title, this.purpose);
    this.element = make("div.rl-opening", {}, words, this.next);
  }

  /** @param {Sent.Player} data */
  label({ text, view, course = "", title = "", note = "" }) {
    const isStock = view === "normal" && !title && !note;
    this.element.hidden = !(view === "normal" || title || note);
    this.element.classList.toggle("rl-own", !isStock);
    this.next.hidden = view !== "normal";
    writeOwn(this.title, title || (view === "normal" ? text["opening.title"] : ""));
    if (isStock) writeTinted(this.purpose, text["opening.purpose"]);
    else writeOwn(this.purpose, note);
    write(this.drawLabel, text["opening.draw"]);
    write(this.courseLabel, text["opening.course"]);
    this.course.setAttribute("href", course);
  }

  /** @param {boolean} isNewLink Whether the player's new scene comes from opening a link. */
  offer(isNewLink) {
    const { loaded: scene, root } = this.player;
    this.end();
    if (!isNewLink) return;
    const isWanted = scene.data.view === "normal" && isBare();
    root.classList.toggle("rl-bare", isWanted);
    this.isDue = isWanted && !reducedMotion.matches;
    if (this.isDue) Object.assign(scene, { at: 0, leastDraws: LEAST_DRAWS });
  }

  /** Once the plots are drawn. */
  begin() {
    if (!this.isDue) return;
    Object.assign(this, { isDue: false, isPlaying: true });
    this.player.setPlaying(true);
  }

  end() {
    Object.assign(this, { isDue: false, isPlaying: false });
    this.player.loaded.leastDraws = 0;
  }

  /**
   * The controls for playback go on from where the run is. Any other input gets the whole run.
   * @param {Event} event
   */
  giveWay(event) {
    if (!this.isPlaying && !this.isDue) return;
    const target = /** @type {Element} */ (event.target);
    const isFinger = event instanceof PointerEvent && event.pointerType === "touch";
    // A finger that comes down may only be scrolling.
    if (event.type === "pointerdown" && isFinger && !target.closest(".rl-handle, input")) return;
    const isPlayback =
      event instanceof KeyboardEvent
        ? /^( |Arrow|Page|\+|-)/.test(event.key)
        : target.closest(".rl-playback");
    const { player } = this;
    this.end();
    if (!isPlayback) player.seek(player.loaded.data.trials);
  }
}
