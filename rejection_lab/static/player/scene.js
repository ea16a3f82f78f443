/** What the player shows: a run, a position in it and a value of M. It has no elements. */

import { Cloud } from "./cloud.js";
import { Tally } from "./trials.js";

/** A trial has three stages: propose, draw u, decide. */
export const STAGES = 3;
/** At first the plot reaches at most this many times f's peak, so that f stays visible. */
const TALLEST_ENVELOPE = 12;

export class Scene {
  stage = 0;
  stepping = false;
  automatic = false;
  hasM = false;
  stop = 0;
  /** @type {Record<Sent.PlotName, [number, number]>} */
  ranges = { main: [0, 1], rate: [0, 1], histogram: [0, 1] };

  /**
   * @param {Sent.Player} data
   * @param {import("./trials.js").Trials} trials
   */
  constructor(data, trials) {
    this.data = data;
    this.trials = trials;
    this.stops = data.stops;
    this.tally = new Tally(trials, data.bins, data.checkpoints);
    this.cloud = new Cloud(trials, data.curves.logPeakG, data.discrete);
    this.at = data.at;
    this.layers = new Set(data.layers);
    this.takeM(data);
  }

  /** @param {Sent.Player} data */
  takeM(data) {
    this.stops = data.stops;
    this.automatic = data.M === "auto";
    this.hasM = data.stops.chosen !== null;
    this.stop = data.stops.chosen ?? data.stops.reference;
    this.fit(TALLEST_ENVELOPE);
  }

  get running() {
    return this.hasM && this.data.verdict.runnable;
  }

  /** The number of finished trials on show. */
  get shown() {
    return this.running ? this.at : 0;
  }

  get logM() {
    return this.stops.logM[this.stop];
  }

  get textM() {
    return this.stops.text[this.stop];
  }

  get rate() {
    return this.stops.rate[this.stop];
  }

  get distorted() {
    return this.running && !this.stops.valid[this.stop];
  }

  /** The height of the envelope's peak, in the plot's units. */
  get lift() {
    return this.height(this.logM + this.data.curves.logPeakG);
  }

  /** The trial whose arithmetic is on show, and how many of its stages. */
  get focus() {
    if (this.running && this.stage) return { index: this.at, stages: this.stage };
    return { index: this.shown - 1, stages: this.shown ? STAGES : 0 };
  }

  /** @param {number} log */
  height(log) {
    return Math.exp(Math.min(log - this.data.curves.logUnit, 200));
  }

  /** @param {number} index */
  accepts(index) {
    return this.trials.threshold[index] >= this.logM;
  }

  /**
   * Whether f is above the envelope at a point of the curves.
   * @param {number} index
   */
  exceeds(index) {
    const { logF, logG } = this.data.curves;
    return logF[index] > Math.max(logG[index] + this.logM + 1e-4, -1e17);
  }

  /**
   * The density really sampled at a point of the curves.
   * @param {number} index
   */
  sampled(index) {
    const { logF, logG } = this.data.curves;
    return Math.exp(Math.min(logF[index] - this.logM, logG[index], 200)) / this.rate;
  }

  /** Choose the heights of the three plots, which then hold still. */
  fit(tallest = Number.POSITIVE_INFINITY) {
    const { curves, bins, verdict } = this.data;
    const peak = this.height(curves.logPeakF);
    const envelope = verdict.runnable ? Math.min(this.lift, tallest * peak) : 0;
    const top = 1.2 * Math.max(peak, envelope);
    const wrong = this.distorted && this.rate > 0 ? curves.x.map((_, at) => this.sampled(at)) : [];
    const density = Math.max(bins.peak, Math.min(0.8 * Math.max(0, ...wrong), 4 * bins.peak));
    const rate = this.running && this.rate > 1e-7 ? this.rate : 1;
    this.ranges = {
      main: [1.1 * curves.floor, top],
      rate: [0, Math.min(1.04, 4 * rate)],
      histogram: [0, 1.45 * density],
    };
  }

  /**
   * One of the three plots, without f if that layer is hidden.
   * @param {Sent.PlotName} name
   */
  figure(name) {
    const figure = this.data.figures[name];
    return name === "main" && !this.layers.has("f") ? { ...figure, data: [] } : figure;
  }
}
