/** The trials that Python drew, and running counts over the first so many of them. */

import { fetchRoute } from "../core/routes.js";

export const TRIAL_BYTES = 24;

/**
 * @typedef {object} Trials
 * @property {Float64Array} x
 * @property {Float64Array} threshold The largest ln M that accepts each trial.
 * @property {Float32Array} u
 * @property {Float32Array} logG
 */

/**
 * @param {string} address
 * @returns {Promise<Trials>}
 */
export async function loadTrials(address) {
  const response = await fetchRoute(address);
  if (!response.ok) throw new Error(await response.text());
  const bytes = await response.arrayBuffer();
  return readTrials(bytes, bytes.byteLength / TRIAL_BYTES);
}

/**
 * @param {ArrayBuffer} bytes
 * @param {number} size How many trials they begin with.
 * @returns {Trials}
 */
export function readTrials(bytes, size) {
  return {
    x: new Float64Array(bytes, 0, size),
    threshold: new Float64Array(bytes, 8 * size, size),
    u: new Float32Array(bytes, 16 * size, size),
    logG: new Float32Array(bytes, 20 * size, size),
  };
}

export class Tally {
  /** No M equals this, so the first count begins with a reset. */
  logM = Number.NaN;
  at = 0;
  accepted = 0;
  sum = 0;
  squares = 0;
  /** @type {number[]} */
  rates = [];

  /**
   * @param {Trials} trials
   * @param {Sent.Bins} bins
   * @param {number[]} checkpoints The trial counts at which the running rate is kept.
   */
  constructor(trials, bins, checkpoints) {
    this.trials = trials;
    this.bins = bins;
    this.checkpoints = checkpoints;
    // Sums are taken about the middle, or a target at 1e6 would lose its variance to rounding.
    this.middle = bins.start + (bins.width * bins.count) / 2;
    this.heights = new Float64Array(bins.count);
    const lengths = checkpoints.map((end, place) => end - (checkpoints[place - 1] ?? 0));
    this.kept = new Int32Array(Math.max(...lengths));
  }

  /** @param {number} logM */
  reset(logM) {
    Object.assign(this, { logM, at: 0, accepted: 0, sum: 0, squares: 0, rates: [] });
    this.heights.fill(0);
  }

  /**
   * Count the first `at` trials, going on from the last count where possible.
   * @param {number} at
   * @param {number} logM
   */
  countTo(at, logM) {
    if (logM !== this.logM || at < this.at) this.reset(logM);
    while (this.at < at) {
      const checkpoint = this.checkpoints[this.rates.length];
      this.add(Math.min(at, checkpoint));
      if (this.at === checkpoint) this.rates.push(this.accepted / this.at);
    }
  }

  /** @param {number} end */
  add(end) {
    const { x, threshold } = this.trials;
    const { logM, middle, heights, kept } = this;
    const { start, count } = this.bins;
    const perUnit = 1 / this.bins.width;
    let { sum, squares } = this;
    // They are listed first, as a branch that goes either way at random is several times slower.
    let size = 0;
    for (let index = this.at; index < end; index++) {
      kept[size] = index;
      size += Number(threshold[index] >= logM);
    }
    for (let place = 0; place < size; place++) {
      const index = kept[place];
      const offset = x[index] - middle;
      sum += offset;
      squares += offset * offset;
      const bin = (x[index] - start) * perUnit;
      if (bin >= 0 && bin <= count) heights[Math.min(bin | 0, count - 1)]++;
    }
    Object.assign(this, { at: end, accepted: this.accepted + size, sum, squares });
  }

  get mean() {
    return this.middle + this.sum / this.accepted;
  }

  get variance() {
    if (this.accepted < 2) return Number.NaN;
    return Math.max(0, this.squares - this.sum ** 2 / this.accepted) / (this.accepted - 1);
  }
}
