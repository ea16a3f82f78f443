/** Which trials are drawn as dots, and where. */

const ALL_UP_TO = 10_000;
const MOST_AFTER = 10_000;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

export class Cloud {
  /** The trials that are drawn, for the range of x that `window` spells. */
  chosen = { window: "", dots: new Int32Array(), thinnedFrom: 0 };
  outside = { key: "", at: 0, count: 0 };

  /**
   * @param {import("./trials.js").Trials} trials
   * @param {number} logPeakG Heights are kept relative to g's peak, so that they fit a float.
   * @param {boolean} discrete
   */
  constructor(trials, logPeakG, discrete) {
    this.spread = discrete ? 0.6 : 0;
    const size = trials.x.length;
    this.trials = trials;
    this.heights = new Float32Array(size);
    this.highest = 0;
    for (let index = 0; index < size; index++) {
      this.heights[index] = trials.u[index] * Math.exp(trials.logG[index] - logPeakG);
      if (this.heights[index] > this.highest) this.highest = this.heights[index];
    }
  }

  /**
   * The first trials in view are all drawn, and later ones at even steps, so the cloud only ever
   * grows, and a zoom into a tail finds every trial there.
   * @param {import("./panel.js").Frame} frame
   */
  choose({ xRange: [lo, hi] }) {
    if (this.chosen.window === `${lo} ${hi}`) return this.chosen;
    const { x } = this.trials;
    const inView = new Int32Array(x.length);
    let size = 0;
    for (let index = 0; index < x.length; index++) {
      if (x[index] >= lo && x[index] <= hi) inView[size++] = index;
    }
    const stride = Math.max(1, Math.ceil((size - ALL_UP_TO) / MOST_AFTER));
    const thinnedFrom = stride > 1 ? inView[ALL_UP_TO + 1] : x.length;
    let kept = Math.min(size, ALL_UP_TO);
    for (let place = kept; place < size; place += stride) inView[kept++] = inView[place];
    this.chosen = { window: `${lo} ${hi}`, dots: inView.slice(0, kept), thinnedFrom };
    return this.chosen;
  }

  /**
   * Dots at a whole number would hide each other and the stem, so they fill its column evenly.
   * @param {number} index
   */
  place(index) {
    const x = this.trials.x[index];
    return this.spread ? x + (((index * GOLDEN) % 1) - 0.5) * this.spread : x;
  }

  /**
   * How many of the first `at` trials are drawn.
   * @param {number} at
   * @param {import("./panel.js").Frame} frame
   */
  drawn(at, frame) {
    return this.choose(frame).dots.findLastIndex((index) => index < at) + 1;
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
    for (const index of this.choose(frame).dots) {
      if (index >= at) return;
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
    const ceiling = Math.min(frame.yRange[1] / lift, this.highest);
    const key = `${lo} ${hi} ${ceiling}`;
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
