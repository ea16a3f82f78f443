/** One of the player's plots: Plotly's axes, over a canvas for all that is inside them. */

import { make } from "../core/dom.js";
import { drawFigure, keepDrawn } from "../core/plot.js";
import { CanvasPen } from "./pen.js";

/** Dashes are worked out along the whole of a line, so one must not run far off the plot. */
const FAR = 20_000;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Where data lies in a plot of a given size. */
export class Frame {
  /**
   * @param {Sent.Figure} figure
   * @param {[number, number]} yRange
   * @param {number} width
   * @param {number} height
   * @param {import("../core/theme.js").Look} look
   */
  constructor(figure, yRange, width, height, look) {
    this.yRange = yRange;
    this.width = width;
    this.height = height;
    this.look = look;
    /** @param {number} ems */
    const pixels = (ems) => Math.round(ems * look.smallSize);
    const wide = yRange[1] < 0.02 || yRange[1] > 5000;
    // A very low plot has no room for the titles of its axes.
    const isTitled = height > pixels(6.2);
    const margin = {
      l: pixels(wide ? 5.6 : 4.1),
      r: pixels(1.3),
      t: pixels(0.6),
      b: pixels(isTitled ? 3 : 1.8),
    };
    this.box = {
      left: margin.l,
      right: width - margin.r,
      top: margin.t,
      bottom: height - margin.b,
    };
    /** @type {[number, number]} */
    this.xRange = figure.layout.xaxis.range;
    this.logarithmic = figure.layout.xaxis.type === "log";
    this.perX = (this.box.right - this.box.left) / (this.xRange[1] - this.xRange[0]);
    this.perY = (this.box.bottom - this.box.top) / (yRange[1] - yRange[0]);
    // Plotly would make the titles larger than the numbers.
    const font = { size: look.smallSize / look.scale };
    const [xaxis, yaxis] = [figure.layout.xaxis, { ...figure.layout.yaxis, range: yRange }].map(
      (axis) => ({
        ...axis,
        title: isTitled ? { ...axis.title, font, standoff: 4 } : { text: "" },
      }),
    );
    this.figure = {
      ...figure,
      layout: { ...figure.layout, width, height, margin, xaxis, yaxis, showlegend: false },
    };
  }

  /** @param {number} x */
  across(x) {
    const along = (this.logarithmic ? Math.log10(x) : x) - this.xRange[0];
    return clamp(this.box.left + along * this.perX, -FAR, FAR);
  }

  /** @param {number} y */
  down(y) {
    return clamp(this.box.bottom - (y - this.yRange[0]) * this.perY, -FAR, FAR);
  }

  /** @param {number} left In pixels, on an axis that is not logarithmic. */
  xAt(left) {
    return this.xRange[0] + (left - this.box.left) / this.perX;
  }

  /** @param {number} top */
  yAt(top) {
    return this.yRange[0] + (this.box.bottom - top) / this.perY;
  }

  /** The nearest spot inside the axes. @param {import("./gestures.js").Spot} spot */
  within({ left, top }) {
    const { box } = this;
    return { left: clamp(left, box.left, box.right), top: clamp(top, box.top, box.bottom) };
  }

  /**
   * A point as SVG path text.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    return `${Math.round(this.across(x) * 10) / 10} ${Math.round(this.down(y) * 10) / 10}`;
  }
}

export class Panel {
  /** @type {Frame | null} */
  frame = null;

  /** @param {() => void} resized */
  constructor(resized) {
    const canvas = make("canvas", { role: "img" });
    this.axes = make("div.rl-axes", { "aria-hidden": "true" });
    this.element = make("div.rl-plot", {}, canvas, this.axes);
    this.pen = new CanvasPen(canvas);
    keepDrawn(this.axes, resized);
  }

  /**
   * Lay the plot out; `frame` is null while it is hidden.
   * @param {Sent.Figure} figure
   * @param {[number, number]} yRange
   * @param {import("../core/theme.js").Look} look
   */
  arrange(figure, yRange, look) {
    const { clientWidth: width, clientHeight: height } = this.axes;
    this.frame = width > 60 && height > 40 ? new Frame(figure, yRange, width, height, look) : null;
    return this.frame && drawFigure(this.axes, this.frame.figure, look, { staticPlot: true });
  }

  /** @param {string} text What a screen reader says of the plot. */
  describe(text) {
    this.pen.canvas.setAttribute("aria-label", text);
  }

  /** @param {(pen: import("./pen.js").Pen, frame: Frame) => void} painter */
  paint(painter) {
    if (!this.frame) return;
    this.pen.begin(this.frame.width, this.frame.height, this.frame.box);
    painter(this.pen, this.frame);
  }
}
