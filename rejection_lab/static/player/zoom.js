/** The main plot's range of x. The axis moves at once, and Python sends finer curves after it. */

import { edit, served } from "../core/link.js";
import { roundTo } from "../core/numbers.js";
import { fetchRoute } from "../core/routes.js";
import { spanOf } from "./scene.js";

/** The ends of a range are kept to about this share of its width. */
const PRECISION = 1e-3;
/** A range is at least this share of its distance from 0, and at most this many whole views. */
const [NARROWEST, WIDEST] = [1e-10, 1e6];
const LEAST_WHOLE_NUMBERS = 3;

export class Zoom {
  isAsking = false;
  frameRequest = 0;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  /**
   * Show this range, if it is within the limits.
   * @param {number} lo
   * @param {number} hi
   */
  show(lo, hi) {
    const scene = this.player.loaded;
    const [from, to] = spanOf(scene.data.curves.figure);
    const reach = Math.max(Math.abs(lo), Math.abs(hi), NARROWEST * (to - from));
    const least = scene.data.discrete ? LEAST_WHOLE_NUMBERS : NARROWEST * reach;
    if (!(hi - lo >= least && hi - lo < WIDEST * (to - from))) return;
    scene.window = [roundTo(lo, PRECISION * (hi - lo)), roundTo(hi, PRECISION * (hi - lo))];
    scene.isZoomed = true;
    edit({ zoom: scene.window.join() }, { quiet: true });
    // A saved file has no finer curves to come, so its heights stay as they are.
    this.refresh();
    this.redraw();
  }

  /**
   * @param {number} factor Below 1, it zooms in.
   * @param {number} [about] The x that stays in its place.
   */
  by(factor, about) {
    const [lo, hi] = this.player.loaded.window;
    const fixed = about ?? (lo + hi) / 2;
    this.show(fixed + (lo - fixed) * factor, fixed + (hi - fixed) * factor);
  }

  /** @param {number} share Of the width; a positive one moves to the right. */
  pan(share) {
    const [lo, hi] = this.player.loaded.window;
    this.show(lo + (hi - lo) * share, hi + (hi - lo) * share);
  }

  /** Back to the whole of f, and of the envelope. */
  reset() {
    const scene = this.player.loaded;
    if (scene.isZoomed) edit({ zoom: null }, { quiet: true });
    const { curves } = scene.data;
    Object.assign(scene, { curves, window: spanOf(curves.figure), isZoomed: false });
    scene.fit(Number.POSITIVE_INFINITY);
    this.player.arrange();
  }

  /** A wheel reports more often than the screen is drawn. */
  redraw() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = requestAnimationFrame(() => this.player.arrange());
  }

  /** Fetch curves until they are those of the range on show. */
  async refresh() {
    const scene = this.player.loaded;
    const zoom = scene.window.join();
    if (!served || this.isAsking || zoom === spanOf(scene.curves.figure).join()) return;
    this.isAsking = true;
    const query = new URL(scene.data.trialsAddress, location.href).searchParams;
    query.set("zoom", zoom);
    const reply = await fetchRoute(`_lab/curves?${query}`)
      .then((response) => response.json())
      .catch(() => null);
    this.isAsking = false;
    if (!reply) return;
    if (scene.window !== spanOf(scene.data.curves.figure)) {
      const isRescaled = scene.isZoomed || reply.closeUp.power !== scene.curves.power;
      scene.curves = reply.closeUp;
      if (isRescaled) scene.fit();
      this.redraw();
    }
    this.refresh();
  }
}
