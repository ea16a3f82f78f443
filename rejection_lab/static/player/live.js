/**
 * A drag of f or g. Each position is an edit of the link as it was when the drag began. Python is
 * asked for the scene alone, with one request in flight, and the link is edited on release.
 */

import * as link from "../core/link.js";
import { fetchRoute } from "../core/routes.js";
import { readTrials, TRIAL_BYTES } from "./trials.js";

/** A longer run is drawn in full on release. The plot shows no more dots than this anyway. */
const MOST_TRIALS = 20_000;
/** Presses of a key this close together are one drag. */
const REST_MS = 350;

/**
 * @typedef {object} Drag
 * @property {string} key
 * @property {string} text The latest position.
 * @property {string} [answered] The position that Python last replied to.
 * @property {string} pinned See `Scene.holdAxes`.
 * @property {boolean} isHeld
 * @property {Promise<Record<string, string>>} base
 */

export class Live {
  /** @type {Drag | undefined} It outlasts its release, until the link's own scene has come. */
  drag;
  isAsking = false;
  resting = 0;
  frameRequest = 0;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  get isHeld() {
    return Boolean(this.drag?.isHeld);
  }

  /** Whether the scene on show belongs to an earlier position. */
  get isBehind() {
    return this.isHeld && this.drag?.answered !== this.drag?.text;
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  move(key, text, pinned = "") {
    clearTimeout(this.resting);
    if (this.drag?.isHeld && this.drag.key === key) this.drag.text = text;
    else {
      link.pause();
      const base = link.caughtUp().then(() => link.linkValues());
      this.drag = { key, text, pinned, isHeld: true, base };
    }
    this.player.showWhetherBehind();
    this.ask();
  }

  /** Release, unless another move comes soon. */
  rest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.release(), REST_MS);
  }

  release() {
    const { drag } = this;
    if (!drag?.isHeld) return;
    drag.isHeld = false;
    link.edit({ [drag.key]: drag.text });
    this.player.holdsAxes = true;
  }

  async ask() {
    if (this.isAsking) return;
    this.isAsking = true;
    try {
      while (this.drag && this.isBehind) await this.show(this.drag);
    } finally {
      this.isAsking = false;
    }
  }

  /** @param {Drag} drag */
  async show(drag) {
    const { at, stage, ...base } = await drag.base;
    const { player } = this;
    const { data, window } = player.loaded;
    const { key, text } = drag;
    const trials = Math.min(player.latest?.trials ?? data.trials, MOST_TRIALS);
    const edit = new URLSearchParams({ [key]: text }).toString();
    const asked = { ...base, n: String(trials), zoom: window.join(), lang: data.lang, edit };
    const { bytes, refusal } = await fetchScene(new URLSearchParams(asked), data.text.no_preview);
    drag.answered = text;
    if (drag !== this.drag) return;
    cancelAnimationFrame(this.frameRequest);
    if (!bytes) return player.refuse(refusal);
    // The next request goes out first, so that Python works while this scene is read and drawn.
    this.frameRequest = requestAnimationFrame(() => {
      if (drag !== this.drag) return;
      const json = new TextDecoder().decode(new Uint8Array(bytes, TRIAL_BYTES * trials));
      const scene = Object.assign({}, ...JSON.parse(json), { answer: link.shown.number });
      player.preview(scene, readTrials(bytes, trials), drag.pinned);
    });
  }
}

/**
 * @param {URLSearchParams} query
 * @param {string} unreachable What to say if Python gives no reason.
 */
async function fetchScene(query, unreachable) {
  try {
    const response = await fetchRoute(`_lab/scene?${query}`);
    if (response.ok) return { bytes: await response.arrayBuffer(), refusal: "" };
    return { refusal: response.status === 400 ? await response.text() : unreachable };
  } catch {
    return { refusal: unreachable };
  }
}
