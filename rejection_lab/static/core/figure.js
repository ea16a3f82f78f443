/** A figure on a lesson page, with an optional slider through frames that Python made ready. */

import { icon, iconButton, isShortcut, make, name, write } from "./dom.js";
import { ask, edit, editedSince, events, isCurrent } from "./link.js";
import { drawFigure, keepDrawn, loadPlotly } from "./plot.js";
import { lookOf, reducedMotion } from "./theme.js";

/** Below this width a figure's `narrow` layout applies, so that its panels can stack. */
const NARROW = 560;
const OFF_SCREEN_WAIT_MS = 120;
const FRAME_MS = 700;
const ASK_AFTER_MS = 250;

/** @typedef {Element & {view: FigureView}} Root */

/**
 * A slide's large type leaves little room for the plot. So the axes' titles are no larger than
 * their numbers, and each entry of the legend is a group, which Plotly packs into rows. Gaps
 * grow with the type.
 * @param {Sent.Figure["data"]} traces
 * @param {Sent.Figure["layout"]} layout
 * @param {import("./theme.js").Look} look
 * @returns {Sent.Figure}
 */
function compact(traces, layout, look) {
  const axis = { nticks: 7, title: { font: { size: look.smallSize / look.scale } } };
  const legend = { traceorder: "grouped", tracegroupgap: 0, itemwidth: 22 * look.scale };
  /** @type {{xshift?: number}[]} */
  const notes = layout.annotations ?? [];
  const annotations = notes.map((one) => ({ ...one, xshift: (one.xshift ?? 0) * look.scale }));
  const axes = Object.entries(layout)
    .filter(([name]) => /^[xy]axis/.test(name))
    .map(([name, one]) => [name, { ...one, title: { ...one.title, standoff: 8 * look.scale } }]);
  const template = { layout: { xaxis: axis, yaxis: axis, legend } };
  return {
    data: traces.map((trace, index) => ({ legendgroup: String(index), ...trace })),
    layout: { ...layout, ...Object.fromEntries(axes), annotations, template },
  };
}

class FigureView {
  timer = 0;
  reporting = 0;
  moved = false;
  drawing = false;
  stale = false;

  /**
   * @param {HTMLElement} parent
   * @param {Sent.Chart} data
   */
  constructor(parent, data) {
    this.data = data;
    this.index = data.slider?.index ?? 0;
    this.plot = make("div.rl-figure-plot", { role: "img" });
    this.caption = make("p.rl-figure-caption", { "aria-live": "polite" });
    this.play = iconButton("play", () => this.setPlaying(!this.timer));
    this.back = iconButton("back", () => this.step(-1));
    this.forward = iconButton("forward", () => this.step(1));
    this.range = make("input.rl-range", { type: "range", min: 0 });
    this.range.addEventListener("input", () => this.moveTo(this.range.valueAsNumber));
    this.label = make("span");
    this.value = make("b");
    const slider = make("label", {}, make("span", {}, this.label, " ", this.value), this.range);
    this.controls = make("div.rl-figure-controls", {}, this.back, this.play, this.forward, slider);
    this.root = make("div.rl-figure", {}, this.plot, this.controls, this.caption);
    Object.assign(this.root, { view: this });
    parent.append(this.root);
    keepDrawn(this.plot, () => this.draw());
  }

  /** @param {Sent.Chart} data */
  update(data) {
    const { slider } = data;
    const isAhead = slider && this.data.slider && editedSince(slider.key, data.answer);
    // A frame that only a link asked for may have come or gone, so values are compared.
    const here = this.data.slider?.frames[this.index].value;
    const place = slider?.frames.findIndex((frame) => frame.value === here) ?? -1;
    const keep = isAhead || slider?.index === place;
    this.data = data;
    this.plot.setAttribute("aria-label", data.description);
    this.controls.hidden = !slider;
    this.caption.hidden = !slider?.frames[0].caption;
    if (slider) {
      this.index = keep && place >= 0 ? place : slider.index;
      // A clicker moves the slider through the link.
      this.moved = place >= 0 && place !== this.index;
      this.root.classList.toggle("rl-playable", slider.playable);
      this.range.max = String(slider.frames.length - 1);
      write(this.label, slider.label);
      for (const button of [this.play, this.back, this.forward]) button.hidden = !slider.playable;
      name(this.back, slider.text.back);
      name(this.forward, slider.text.forward);
      this.setPlaying(keep && Boolean(this.timer));
    }
    return this.draw();
  }

  async draw() {
    if (this.drawing) {
      this.stale = true;
      return;
    }
    const { figure, slider } = this.data;
    const frame = slider?.frames[this.index];
    if (frame) {
      this.range.value = String(this.index);
      this.range.setAttribute("aria-valuetext", frame.text);
      write(this.value, frame.text);
      write(this.caption, frame.caption ?? "");
      for (const cell of document.querySelectorAll("[data-fill]")) {
        write(cell, frame.fills?.[cell.getAttribute("data-fill") ?? ""] ?? cell.textContent);
      }
    }
    const data = figure.data.map((trace, index) => ({ ...trace, ...frame?.traces?.[index] }));
    const { height = this.data.height, ...narrow } =
      (this.plot.clientWidth < NARROW && figure.narrow) || {};
    this.plot.style.height = `${height}em`;
    /** @type {Sent.Figure["layout"]} */
    const layout = { ...figure.layout, ...frame?.layout, ...narrow };
    if (reducedMotion.matches || !this.moved) delete layout.transition;
    [this.drawing, this.stale] = [true, false];
    // Let the figures that can be seen go first.
    if (this.plot.getBoundingClientRect().top > innerHeight) {
      await loadPlotly();
      await new Promise((resolve) => setTimeout(resolve, OFF_SCREEN_WAIT_MS));
    }
    const look = lookOf(this.root);
    const whole = this.root.closest(".st-key-slide")
      ? compact(data, layout, look)
      : { data, layout };
    await drawFigure(this.plot, whole, look);
    this.drawing = false;
    if (this.stale) await this.draw();
  }

  /** @param {number} index */
  moveTo(index) {
    if (!this.data.slider) return;
    const { key, frames, followed } = this.data.slider;
    this.index = index;
    this.moved = true;
    this.draw();
    edit({ [key]: String(frames[index].value) }, { quiet: true });
    clearTimeout(this.reporting);
    // The words around the figure may depend on its frame.
    if (this.timer && followed) ask();
    else if (!this.timer)
      this.reporting = setTimeout(() => this.root.isConnected && ask(), ASK_AFTER_MS);
  }

  /** @param {number} by */
  step(by) {
    if (!this.data.slider) return;
    this.setPlaying(false);
    this.moveTo(Math.max(0, this.index + by) % this.data.slider.frames.length);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    if (!this.data.slider) return;
    const { frames, text } = this.data.slider;
    const was = this.timer;
    clearInterval(this.timer);
    this.timer = playing ? setInterval(() => this.advance(), FRAME_MS) : 0;
    if (playing && !was && this.index === frames.length - 1) this.moveTo(0);
    if (was && !playing) this.moveTo(this.index);
    this.play.replaceChildren(icon(playing ? "pause" : "play"));
    name(this.play, playing ? text.pause : text.play);
  }

  advance() {
    const { slider } = this.data;
    if (!slider || !this.root.isConnected) clearInterval(this.timer);
    else if (!isCurrent(this.data.answer)) return;
    else if (this.index < slider.frames.length - 1) this.moveTo(this.index + 1);
    else this.setPlaying(false);
  }
}

/** @param {Element} element */
function onScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < innerHeight * 0.7 && bottom > innerHeight * 0.3;
}

function playable() {
  return /** @type {Root[]} */ ([...document.querySelectorAll(".rl-playable")]);
}

events.addEventListener("pause", () => {
  for (const { view } of playable()) view.setPlaying(false);
});

addEventListener("keydown", (event) => {
  const view = playable().find(onScreen)?.view;
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!view || !isShortcut(event) || !(by || event.key === " ")) return;
  event.preventDefault();
  if (by) view.step(by);
  else view.setPlaying(!view.timer);
});

/**
 * @param {HTMLElement} element
 * @param {Sent.Chart} data
 */
export function show(element, data) {
  /** @type {Root | null} */
  const root = element.querySelector(".rl-figure");
  return (root?.view ?? new FigureView(element, data)).update(data);
}
