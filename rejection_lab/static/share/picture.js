/** The player's plots as a picture for a slide: the same axes and painters, with a pen for SVG. */

import { make } from "../core/dom.js";
import { drawFigure, loadPlotly } from "../core/plot.js";
import { lookOf } from "../core/theme.js";
import { Frame } from "../player/panel.js";
import { offscreen } from "../player/pen.js";
import { PAINTERS } from "../player/stage.js";
import { headline, plain, plotNotes, readings, stateSentence } from "../player/words.js";
import { lettering } from "./lettering.js";
import { ink, path, SvgPen, shape } from "./svg.js";

const [WIDTH, HEIGHT, MARGIN, EM] = [1280, 720, 24, 20];
const PNG_DENSITY = 2;
const MAIN_SHARE = 0.62;
/** Fonts that a slide program has: the page's own is not in the file. */
const FONT = 'Arial, Helvetica, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif';

/** @typedef {{x: number, y: number, width: number, height: number}} Place */
/** @typedef {[mark: "line" | "dashes" | "dot" | "cross", colour: string, label: string]} Key */

class Sheet {
  /**
   * @param {import("../player/scene.js").Scene} scene
   * @param {HTMLElement} easel Out of sight, for Plotly to draw on.
   */
  constructor(scene, easel) {
    this.scene = scene;
    this.easel = easel;
    this.look = lookOf(easel);
    this.ruler = offscreen(1, 1);
    const size = { width: WIDTH, height: HEIGHT };
    const paper = shape("rect", { ...size, ...ink("fill", this.look.colour("card")) });
    const attributes = { ...size, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "font-family": FONT };
    this.svg = shape("svg", attributes, shape("title", {}, scene.data.caption), paper);
  }

  /**
   * Write one line, smaller if it would not fit.
   * @param {string} text
   * @param {{x: number, y: number, width: number}} place `y` is the baseline.
   * @returns {number} Its width.
   */
  write(text, { x, y, width }, { ems = 0.9, colour = "ink", weight = "normal" } = {}) {
    this.ruler.font = `${weight} ${EM}px ${FONT}`;
    const natural = this.ruler.measureText(text).width;
    const fitting = Math.min(ems, width / natural);
    const font = { "font-size": (fitting * EM).toFixed(1), "font-weight": weight };
    this.svg.append(
      shape("text", { x, y, ...font, ...ink("fill", this.look.colour(colour)) }, text),
    );
    return natural * fitting;
  }

  /** @returns {Promise<number>} Where the plots may begin. */
  async heading() {
    const { scene } = this;
    const { f, support, g, note } = scene.data.formulas;
    const width = WIDTH - 2 * MARGIN;
    const latex = [f, support, g].filter(Boolean).join(",\\qquad ");
    const { parts, size } = await lettering(latex, this.easel);
    const scale = Math.min(1.2, width / size.width, (0.2 * HEIGHT) / size.height);
    const place = { transform: `translate(${MARGIN} ${EM}) scale(${scale})` };
    this.svg.append(shape("g", { ...place, ...ink("fill", this.look.colour("ink")) }, parts));
    const below = EM + scale * size.height;
    /** @param {number} y */
    const line = (y) => ({ x: MARGIN, y: below + y, width });
    const { code, first, second } = headline(scene);
    const warnings = ({ ok: [], M_too_small: [first] }[code] ?? [first, second]).map(plain);
    const lines = [scene.running ? stateSentence(scene) : "", note, ...warnings].filter(Boolean);
    lines.forEach((text, index) => {
      const colour = warnings.includes(text) ? "wrong" : "muted";
      this.write(text, line(1.3 * (index + 1) * EM), { ems: 1, colour });
    });
    return below + (0.7 + 1.3 * lines.length) * EM;
  }

  /**
   * @param {Key[]} keys
   * @param {{x: number, y: number, width: number}} place
   */
  legend(keys, { x, y, width }) {
    let left = x;
    for (const [mark, token, label] of keys) {
      const [colour, middle] = [this.look.colour(token), y - 0.3 * EM];
      const stroke = { stroke: colour, width: 3 };
      /** @type {Record<Key[0], Parameters<typeof path>>} */
      const samples = {
        line: [`M${left} ${middle}h${EM}`, stroke],
        dashes: [`M${left} ${middle}h${EM}`, { ...stroke, dash: [8, 4] }],
        dot: [`M${left + EM} ${middle}a6 6 0 0 0-12 0a6 6 0 0 0 12 0`, { fill: colour }],
        cross: [`M${left + EM} ${middle - 5}l-10 10m0-10l10 10`, stroke],
      };
      this.svg.append(path(...samples[mark]));
      left += 1.35 * EM;
      left += this.write(label, { x: left, y, width: x + width - left }) + 0.9 * EM;
    }
  }

  /** @param {Sent.PlotName} name */
  keys(name) {
    const { text, law, verdict } = this.scene.data;
    const { layers, distorted } = this.scene;
    const { rate, theory } = readings(this.scene);
    /** @type {Record<Sent.PlotName, (Key | false)[]>} */
    const keys = {
      main: [
        layers.has("f") && ["line", "target", text["legend.f"]],
        layers.has("envelope") &&
          verdict.runnable && ["dashes", "envelope", text["legend.envelope"]],
        layers.has("points") && ["dot", "accept", text["legend.accepted"]],
        layers.has("points") && ["cross", "reject", text["legend.rejected"]],
      ],
      rate: [
        ["line", "accept", rate.join(" ")],
        ["dashes", "envelope", theory.join(" ")],
      ],
      histogram: [
        law !== null && ["line", "target", this.scene.data.normalised ? "f" : "f / Z"],
        distorted && ["dashes", "wrong", text["histogram.sampled"]],
      ],
    };
    return keys[name].filter((key) => key !== false);
  }

  /**
   * @param {Sent.PlotName} name
   * @param {Place} place
   */
  async plot(name, { x, y, width, height }) {
    const { scene } = this;
    const { text, lang } = scene.data;
    const gap = lang === "ja" ? "" : " ";
    const titles = {
      main: "",
      rate: `${text["rate.title"]}${gap}${text["rate.band"]}`,
      histogram: text["histogram.title"],
    };
    let line = { x, y: y + EM, width };
    if (titles[name]) {
      this.write(titles[name], line, { weight: "bold" });
      line = { ...line, y: line.y + 1.3 * EM };
    }
    this.legend(this.keys(name), line);
    const top = line.y + 0.4 * EM;
    const frame = new Frame(
      scene.figure(name),
      scene.ranges[name],
      width,
      y + height - top,
      this.look,
    );
    const pen = new SvgPen(name, frame.box);
    PAINTERS[name](pen, frame, scene);
    const axes = await this.axes(frame);
    this.svg.append(shape("g", { transform: `translate(${x} ${top})` }, pen.element, ...axes));
    if (name !== "main") return;
    const foot = { x: MARGIN, y: HEIGHT - 0.5 * EM, width };
    this.write(plotNotes(scene, frame), foot, { ems: 0.7, colour: "muted" });
  }

  /** @param {Frame} frame */
  async axes({ figure, width, height }) {
    const Plotly = await loadPlotly();
    Object.assign(this.easel.style, { width: `${width}px`, height: `${height}px` });
    await drawFigure(this.easel, figure, this.look, { staticPlot: true });
    const request = { format: "svg", width, height, imageDataOnly: true };
    const source = await Plotly.toImage(this.easel, request);
    Plotly.purge(this.easel);
    return [...new DOMParser().parseFromString(source, "image/svg+xml").documentElement.children];
  }
}

/**
 * @param {"all" | Sent.PlotName} which
 * @param {Place} room
 * @returns {[Sent.PlotName, Place][]}
 */
function places(which, room) {
  if (which !== "all") return [[which, room]];
  const split = Math.round(room.width * MAIN_SHARE);
  const side = { x: room.x + split + EM, width: room.width - split - EM };
  const height = Math.floor(room.height / 2);
  return [
    ["main", { ...room, width: split }],
    ["rate", { ...side, y: room.y, height }],
    ["histogram", { ...side, y: room.y + height, height }],
  ];
}

/**
 * @param {import("../player/scene.js").Scene} scene
 * @param {"all" | Sent.PlotName} which
 * @returns {Promise<Blob>} An SVG file, in light colours.
 */
export async function drawPicture(scene, which) {
  const style = `position: fixed; left: -9999px; top: 0; font: ${EM}px ${FONT}`;
  const easel = make("div", { "data-theme": "light", "aria-hidden": "true", style });
  document.body.append(easel);
  try {
    const sheet = new Sheet(scene, easel);
    const top = Math.round(await sheet.heading());
    const room = { x: MARGIN, y: top, width: WIDTH - 2 * MARGIN, height: HEIGHT - MARGIN - top };
    for (const [name, place] of places(which, room)) await sheet.plot(name, place);
    return new Blob([new XMLSerializer().serializeToString(sheet.svg)], { type: "image/svg+xml" });
  } finally {
    easel.remove();
  }
}

/**
 * @param {Blob} svg
 * @returns {Promise<Blob>} A PNG file.
 */
export async function rasterise(svg) {
  const image = make("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const context = offscreen(WIDTH * PNG_DENSITY, HEIGHT * PNG_DENSITY);
  const { canvas } = context;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
