/** The player's plots as a picture for a slide: the same axes and painters, with a pen for SVG. */

import { make } from "../core/dom.js";
import { typeset } from "../core/maths.js";
import { writeOwn } from "../core/own_words.js";
import { drawFigure, loadPlotly } from "../core/plot.js";
import { lookOf } from "../core/theme.js";
import { Frame } from "../player/panel.js";
import { offscreen } from "../player/pen.js";
import { PAINTERS } from "../player/stage.js";
import { headline, plain, plotNotes, readings, stateSentence } from "../player/words.js";
import { lettering } from "./lettering.js";
import { ink, path, SvgPen, shape } from "./svg.js";

export const [WIDTH, HEIGHT] = [1280, 720];
const [MARGIN, EM] = [24, 20];
const PNG_DENSITY = 2;
const MAIN_SHARE = 0.62;
/** Fonts that a slide program has: the page's own is not in the file. */
const FONT = 'Arial, Helvetica, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif';

/** @typedef {{x: number, y: number, width: number, height: number}} Place */
/** @typedef {[mark: "line" | "dashes" | "dot" | "cross", colour: string, label: Words]} Key */
/** @typedef {string | (() => string)} Words A function gives words that change as the run plays. */

class Sheet {
  /** @type {{name: Sent.PlotName, frame: Frame, x: number, y: number}[]} */
  plots = [];
  /** @type {(Omit<Place, "height"> & {text: () => string, font: string, fillStyle: string})[]} */
  changing = [];

  /**
   * @param {import("../player/scene.js").Scene} scene
   * @param {HTMLElement} easel Out of sight, for Plotly to draw on.
   * @param {boolean} isBackdrop Whether all that moves is left out, and listed for a video instead.
   */
  constructor(scene, easel, isBackdrop) {
    this.isBackdrop = isBackdrop;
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
   * @param {Words} words
   * @param {{x: number, y: number, width: number}} place `y` is the baseline.
   * @returns {number} Its width.
   */
  write(words, { x, y, width }, { ems = 0.9, colour = "ink", weight = "normal" } = {}) {
    const text = typeof words === "string" ? words : words();
    this.ruler.font = `${weight} ${EM}px ${FONT}`;
    const natural = this.ruler.measureText(text).width;
    const fitting = Math.min(ems, width / natural);
    const [size, fillStyle] = [(fitting * EM).toFixed(1), this.look.colour(colour)];
    if (this.isBackdrop && typeof words !== "string") {
      const font = `${weight} ${size}px ${FONT}`;
      this.changing.push({ text: words, x, y, width, font, fillStyle });
    } else {
      const font = { "font-size": size, "font-weight": weight };
      this.svg.append(shape("text", { x, y, ...font, ...ink("fill", fillStyle) }, text));
    }
    return natural * fitting;
  }

  file() {
    return new Blob([new XMLSerializer().serializeToString(this.svg)], { type: "image/svg+xml" });
  }

  /**
   * Write a line that may hold mathematics.
   * @param {(holder: HTMLElement) => void} fill
   * @param {number} top
   * @param {number} largest Its scale, if there is room.
   * @returns {Promise<number>} Its bottom.
   */
  async letter(fill, top, largest) {
    const { parts, size } = await lettering(fill, this.easel);
    const scale = Math.min(largest, (WIDTH - 2 * MARGIN) / size.width, HEIGHT / 5 / size.height);
    const place = { transform: `translate(${MARGIN} ${top}) scale(${scale})` };
    this.svg.append(shape("g", { ...place, ...ink("fill", this.look.colour("ink")) }, parts));
    return top + scale * size.height;
  }

  /** @returns {Promise<number>} Where the plots may begin. */
  async heading() {
    const { scene } = this;
    const { formulas, title, note } = scene.data;
    const latex = [formulas.f, formulas.support, formulas.g].filter(Boolean).join(",\\qquad ");
    let y = EM;
    if (title) y = await this.letter((holder) => writeOwn(holder, title), y, 1.5);
    if (note) y = await this.letter((holder) => writeOwn(holder, note), y, 1);
    y = await this.letter((holder) => typeset(holder, latex), y, 1.2);
    const { code, first, second } = headline(scene);
    const warnings = ({ ok: [], M_too_small: [first] }[code] ?? [first, second]).map(plain);
    const state = scene.running ? () => stateSentence(scene) : "";
    for (const words of [state, formulas.note, ...warnings].filter(Boolean)) {
      const colour = warnings.some((warning) => warning === words) ? "wrong" : "muted";
      y += 1.3 * EM;
      this.write(words, { x: MARGIN, y, width: WIDTH - 2 * MARGIN }, { ems: 1, colour });
    }
    return y + 0.7 * EM;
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
    const { text, law, verdict, names } = this.scene.data;
    const { layers, distorted } = this.scene;
    const { theory } = readings(this.scene);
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
        ["line", "accept", () => readings(this.scene).rate.join(" ")],
        ["dashes", "envelope", theory.join(" ")],
      ],
      histogram: [
        law !== null && ["line", "target", this.scene.data.normalised ? names.f : `${names.f} / Z`],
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
    if (this.isBackdrop) this.plots.push({ name, frame, x, y: top });
    else PAINTERS[name](pen, frame, scene);
    const axes = await this.axes(frame);
    this.svg.append(shape("g", { transform: `translate(${x} ${top})` }, pen.element, ...axes));
    if (name !== "main") return;
    const foot = { x: MARGIN, y: HEIGHT - 0.5 * EM, width };
    this.write(() => plotNotes(scene, frame), foot, { ems: 0.7, colour: "muted" });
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
 * @returns {Promise<Sheet>} In light colours.
 */
export async function drawSheet(scene, which, isBackdrop = false) {
  const style = `position: fixed; left: -9999px; top: 0; font: ${EM}px ${FONT}`;
  const easel = make("div", { "data-theme": "light", "aria-hidden": "true", style });
  document.body.append(easel);
  try {
    const sheet = new Sheet(scene, easel, isBackdrop);
    const top = Math.round(await sheet.heading());
    const room = { x: MARGIN, y: top, width: WIDTH - 2 * MARGIN, height: HEIGHT - MARGIN - top };
    for (const [name, place] of places(which, room)) await sheet.plot(name, place);
    return sheet;
  } finally {
    easel.remove();
  }
}

/** @param {Blob} svg */
export async function imageOf(svg) {
  const image = make("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  return image;
}

/**
 * @param {Blob} svg
 * @returns {Promise<Blob>} A PNG file.
 */
export async function rasterise(svg) {
  const image = await imageOf(svg);
  const context = offscreen(WIDTH * PNG_DENSITY, HEIGHT * PNG_DENSITY);
  const { canvas } = context;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
