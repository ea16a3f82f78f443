/** What the player shows: a run, a position in it, a value of M and the axes. It has no elements. */

import { Cloud } from "./cloud.js";
import { Tally } from "./trials.js";

/** @typedef {[number, number]} Range */

/** A trial has three stages: propose, draw u, decide. */
export const STAGES = 3;
/** At first the plot reaches at most this many times f's peak, so that f stays visible. */
const TALLEST_ENVELOPE = 12;
export const PLOT_NAMES = /** @type {const} */ (["main", "rate", "histogram"]);

/**
 * Whether an axis can stay as it is: it nearly holds the wanted range, and is not mostly empty.
 * @param {Range} now
 * @param {Range} wanted
 */
function suits([lo, hi], [from, to]) {
  const slack = (to - from) / 9;
  return from > lo - slack && to < hi + slack && to - from > 0.35 * (hi - lo);
}

/** @param {Sent.Figure} figure @returns {Range} */
export function spanOf(figure) {
  return figure.layout.xaxis.range;
}

export class Scene {
  automatic = false;
  hasM = false;
  stop = 0;
  /** Whether this is a scene that a drag is passing through, and not the link's. */
  isPreview = false;
  /** The histogram is scaled as if it had at least this many draws, so that its bars grow. */
  leastDraws = 0;
  /** @type {number[]} The bin of each accepted point that has not yet landed in it. */
  falling = [];
  /** @type {Record<Sent.PlotName, Range>} */
  ranges = { main: [0, 1], rate: [0, 1], histogram: [0, 1] };

  /**
   * @param {Sent.Player} data
   * @param {import("./trials.js").Trials} trials
   */
  constructor(data, trials) {
    this.data = data;
    this.trials = trials;
    this.stops = data.stops;
    this.figures = { ...data.figures };
    /** The curves of the main plot. During a zoom they lag behind `window`, its range of x. */
    this.curves = data.closeUp ?? data.curves;
    this.window = spanOf(this.curves.figure);
    this.isZoomed = Boolean(data.zoom);
    this.tally = new Tally(trials, data.bins, data.checkpoints);
    this.cloud = new Cloud(trials, data.curves.logPeakG, data.discrete);
    this.at = data.at;
    this.stage = data.stage;
    this.stepping = data.stage > 0;
    this.layers = new Set(data.layers);
    this.takeM(data);
  }

  /** @param {Sent.Player} data */
  takeM(data) {
    this.stops = data.stops;
    this.automatic = data.M === "auto";
    this.hasM = data.stops.chosen !== null;
    this.stop = data.stops.chosen ?? data.stops.reference;
    this.fit();
  }

  /** Where the run is, as keys of the link. */
  get position() {
    return { at: String(this.at), stage: this.stage ? String(this.stage) : null };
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

  /** What turns the cloud's heights into the plot's units. */
  get lift() {
    return this.envelope(this.data.curves.logPeakG);
  }

  /** The trial whose arithmetic is on show, and how many of its stages. */
  get focus() {
    if (this.running && this.stage) return { index: this.at, stages: this.stage };
    return { index: this.shown - 1, stages: this.shown ? STAGES : 0 };
  }

  /** @param {number} log */
  height(log) {
    return Math.exp(Math.min(log - this.curves.logUnit, 200));
  }

  /** @param {number} logG */
  envelope(logG) {
    return this.height(this.logM + logG);
  }

  /** @param {number} index */
  accepts(index) {
    return this.trials.threshold[index] >= this.logM;
  }

  /**
   * Whether f is above the envelope at a point of the main plot's curves.
   * @param {number} index
   */
  exceeds(index) {
    const { logF, logG } = this.curves;
    return logF[index] > Math.max(logG[index] + this.logM + 1e-4, -1e17);
  }

  /**
   * The density really sampled at a point of the whole curves.
   * @param {number} index
   */
  sampled(index) {
    const { logF, logG } = this.data.curves;
    return Math.exp(Math.min(logF[index] - this.logM, logG[index], 200)) / this.rate;
  }

  /** @param {number} bin */
  barHeight(bin) {
    const { heights, accepted } = this.tally;
    const landed = heights[bin] - this.falling.filter((other) => other === bin).length;
    return (
      landed / (Math.max(accepted - this.falling.length, this.leastDraws, 1) * this.data.bins.width)
    );
  }

  /** Choose the heights of the three plots, which then hold still. */
  fit(tallest = TALLEST_ENVELOPE) {
    const { curves, bins, verdict } = this.data;
    const peak = this.height(this.curves.logPeakF);
    const envelope = Math.min(this.envelope(this.curves.logPeakG), tallest * peak);
    const top = 1.2 * Math.max(peak, verdict.runnable ? envelope : 0);
    const wrong = this.distorted && this.rate > 0 ? curves.x.map((_, at) => this.sampled(at)) : [];
    const density = Math.max(bins.peak, Math.min(0.8 * Math.max(0, ...wrong), 4 * bins.peak));
    const rate = this.running && this.rate > 1e-7 ? this.rate : 1;
    this.ranges = {
      main: [1.1 * this.curves.floor, top],
      rate: [0, Math.min(1.04, 4 * rate)],
      histogram: [0, 1.45 * density],
    };
  }

  /**
   * Keep each axis of the scene before that still suits this one. If the axes followed a drag,
   * the curves would seem to stand still.
   * @param {Scene} before
   * @param {string} pinned The main plot's axes, of "x" and "y", that a finger relies on.
   */
  holdAxes(before, pinned) {
    const whole = spanOf(this.data.curves.figure);
    this.isZoomed = before.isZoomed;
    if (this.isZoomed || pinned.includes("x") || suits(before.window, whole)) {
      this.window = before.window;
      if (before.data.trialsAddress === this.data.trialsAddress) this.curves = before.curves;
    } else {
      const room = this.isPreview ? (whole[1] - whole[0]) / 5 : 0;
      Object.assign(this, { curves: this.data.curves, window: [whole[0] - room, whole[1] + room] });
    }
    this.fit();
    for (const name of PLOT_NAMES) {
      const isKept =
        (name === "main" && pinned.includes("y")) || suits(before.ranges[name], this.ranges[name]);
      if (isKept && this.curves.power === before.curves.power)
        this.ranges[name] = before.ranges[name];
    }
    if (suits(spanOf(before.figures.histogram), spanOf(this.figures.histogram)))
      this.figures.histogram = before.figures.histogram;
  }

  /**
   * The axes of one of the three plots.
   * @param {Sent.PlotName} name
   * @returns {Sent.Figure}
   */
  figure(name) {
    const { text, discrete } = this.data;
    const { layout } = name === "main" ? this.curves.figure : this.figures[name];
    const y = name === "histogram" && discrete ? "shares" : name;
    /** @type {(axis: any, words: string) => object} */
    const titled = (axis, words) => ({ ...axis, title: { ...axis.title, text: words } });
    const xaxis = titled(layout.xaxis, text[name === "rate" ? "axis.trials" : "axis.x"]);
    const range = name === "main" ? this.window : layout.xaxis.range;
    const axes = { xaxis: { ...xaxis, range }, yaxis: titled(layout.yaxis, text[`axis.${y}`]) };
    return { data: [], layout: { ...layout, ...axes } };
  }
}
