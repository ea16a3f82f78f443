/** Which trials are drawn as dots, and where. */

const ALL_UP_TO = 10_000;
const MOST_AFTER = 10_000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export class Cloud {
  /**
   * @param {import("./trials.js").Trials} trials
   * @param {number} logPeakG Heights are kept relative to g's peak, so that they fit a float.
   * @param {boolean} discrete
   */
  constructor(trials, logPeakG, discrete) {
    this.spread = discrete ? 0.6 : 0;
    const size = trials.x.length;
    this.trials = trials;
    this.stride = Math.max(1, Math.ceil((size - ALL_UP_TO) / MOST_AFTER));
    this.heights = new Float32Array(size);
    for (let index = 0; index < size; index++) {
      this.heights[index] = trials.u[index] * Math.exp(trials.logG[index] - logPeakG);
    }
    this.outside = { key: "", at: 0, count: 0 };
  }

  /**
   * The first trials are all drawn, and later ones at even steps, so the cloud only ever grows.
   * @param {number} index
   */
  after(index) {
    return index + (index < ALL_UP_TO ? 1 : this.stride);
  }

  /**
   * Dots at a whole number would hide each other and the stem, so they fill its column evenly.
   * @param {number} index
   */
  place(index) {
    const x = this.trials.x[index];
    return this.spread ? x + (((index * GOLDEN) % 1) - 0.5) * this.spread : x;
  }

  /** @param {number} at */
  drawn(at) {
    return at <= ALL_UP_TO ? at : ALL_UP_TO + Math.ceil((at - ALL_UP_TO) / this.stride);
  }

  /**
   * Call `visit` for each drawn dot inside the plot.
   * @param {number} at
   * @param {number} lift What turns a kept height into the plot's units at this M.
   * @param {import("./panel.js").Frame} frame
   * @param {(index: number, left: number, top: number) => void} visit
   */
  each(at, lift, frame, visit) {
    const { left, right, top } = frame.box;
    for (let index = 0; index < at; index = this.after(index)) {
      const across = frame.across(this.place(index));
      const down = frame.down(this.heights[index] * lift);
      if (across >= left && across <= right && down >= top) visit(index, across, down);
    }
  }

  /**
   * How many of all the first `at` trials lie outside the plot.
   * @param {number} at
   * @param {number} lift
   * @param {import("./panel.js").Frame} frame
   */
  countOutside(at, lift, frame) {
    const [lo, hi] = frame.xRange;
    const ceiling = frame.yRange[1] / lift;
    const key = String(ceiling);
    if (this.outside.key !== key || at < this.outside.at) this.outside = { key, at: 0, count: 0 };
    const { x } = this.trials;
    const { heights } = this;
    let { count } = this.outside;
    for (let index = this.outside.at; index < at; index++) {
      if (!(x[index] >= lo && x[index] <= hi && heights[index] <= ceiling)) count++;
    }
    this.outside = { key, at, count };
    return count;
  }
}
