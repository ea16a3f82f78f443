/** The player's sentence, plots, counters and steps: everything but its controls. */

import { fill, iconButton, make, name, write } from "../core/dom.js";
import { edit, pause, served } from "../core/link.js";
import { typesetToFit } from "../core/maths.js";
import { count } from "../core/numbers.js";
import { lookOf } from "../core/theme.js";
import { paintHistogram, paintMain, paintRate, paintStroke } from "./paint.js";
import { Panel } from "./panel.js";
import { PLOT_NAMES, STAGES } from "./scene.js";
import { canUndo, travel } from "./undo.js";
import {
  emptyNote,
  headline,
  intro,
  plain,
  plotNotes,
  readings,
  stageLines,
  stateSentence,
  writeTinted,
} from "./words.js";

export const PAINTERS = { main: paintMain, rate: paintRate, histogram: paintHistogram };
const STEP_NAMES = ["propose", "uniform", "decide"];
const LEGEND = {
  f: ["f"],
  envelope: ["envelope"],
  points: ["accepted", "rejected"],
  panels: ["panels"],
};
const HOVER_REACH = 16;

function diagnose() {
  pause();
  edit({ show: "diagnostics" });
}

export class Stage {
  formulas = { f: make("span.rl-of-f"), support: make("span"), g: make("span.rl-of-g") };
  caption = make("div.rl-caption.rl-formula", {}, ...Object.values(this.formulas));
  first = make("span");
  firstLine = make("p.rl-first", {}, this.first);
  second = make("span");
  note = make("span.rl-tint-envelope");
  repairs = make("span.rl-repairs");
  verdict = make("div.rl-verdict", { "data-testid": "lab-verdict" });
  tools = {
    undo: iconButton("undo", () => travel(-1)),
    draw: iconButton("draw", () => this.player.sketch.toggle()),
    closer: iconButton("closer", () => this.player.zoom.by(1 / 2)),
    farther: iconButton("farther", () => this.player.zoom.by(2)),
    fit: iconButton("fit", () => this.player.zoom.reset()),
  };
  diagnostics = make("button.rl-button.rl-diagnostics", { type: "button", onclick: diagnose });
  notes = make("p.rl-notes");
  notice = make("p.rl-notice", { role: "status" });
  tip = make("div.rl-tip", { hidden: "" });
  rateTitle = make("p.rl-title");
  histogramTitle = make("p.rl-title");
  sampledKey = make("span.rl-key.rl-key-sampled");
  empty = make("p.rl-empty");
  trialName = make("b.rl-trial");
  decision = make("b.rl-decision");
  stepParts = STEP_NAMES.map(() => [make("span.rl-label"), make("span.rl-sum")]);
  against = make("span.rl-aside");
  legend = Object.entries(LEGEND).map(([layer, keys]) => {
    const onclick = () => this.player.toggleLayer(layer);
    const button = make("button.rl-layer", { type: "button", "data-layer": layer, onclick });
    return { layer, keys, button };
  });
  /** @type {Record<string, HTMLElement[]>} */
  counters = {};

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    const resized = () => player.arrange();
    this.panels = {
      main: new Panel(resized),
      rate: new Panel(resized),
      histogram: new Panel(resized),
    };
    this.lead = this.buildLead();
    this.plots = make(
      "div.rl-plots",
      {},
      this.buildMain(),
      this.buildRate(),
      this.buildHistogram(),
    );
    this.steps = this.buildSteps();
  }

  buildLead() {
    const second = make("p.rl-second", {}, this.second, this.note, this.repairs);
    this.verdict.append(this.firstLine, second);
    return make("div.rl-lead", {}, this.caption, this.verdict);
  }

  buildMain() {
    const plot = this.panels.main.element;
    plot.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.tip.hidden = true;
    });
    plot.append(this.notes, this.tip);
    const legend = make("div.rl-legend", {}, ...this.legend.map(({ button }) => button));
    const tools = make("div.rl-plot-tools", {}, ...Object.values(this.tools));
    this.tools.undo.hidden = this.tools.draw.hidden = !served;
    return make("div.rl-card.rl-main", {}, legend, plot, tools, this.notice);
  }

  /** @param {...string} names */
  buildCounters(...names) {
    const counters = names.map((key) => {
      const parts = [make("span.rl-label"), make("b"), make("span.rl-truth")];
      this.counters[key] = parts;
      return make(`div.rl-counter.rl-counter-${key}`, {}, ...parts);
    });
    return make("div.rl-counters", {}, ...counters);
  }

  buildRate() {
    const counters = this.buildCounters("trials", "accepted", "rate", "theory");
    for (const key of ["trials", "accepted"]) this.counters[key][1].dataset.testid = `lab-${key}`;
    return make("div.rl-card.rl-rate", {}, counters, this.rateTitle, this.panels.rate.element);
  }

  buildHistogram() {
    const plot = this.panels.histogram.element;
    plot.append(this.empty);
    return make(
      "div.rl-card.rl-histogram",
      {},
      this.buildCounters("mean", "variance"),
      this.histogramTitle,
      plot,
    );
  }

  buildSteps() {
    const cards = this.stepParts.map((parts) => make("div.rl-step", {}, ...parts));
    const steps = make("div.rl-steps", {}, this.trialName, ...cards, this.decision);
    return make("div.rl-details", {}, steps, this.diagnostics);
  }

  /**
   * Write what may differ from one position of a drag to the next.
   * @param {Sent.Player} data
   * @param {HTMLElement[]} repairs
   */
  describe(data, repairs) {
    const { text } = data;
    // Room for either sentence, so that nothing moves under the finger when M becomes too small.
    const sentences =
      data.verdict.code === "ok"
        ? [intro(data), fill(text.too_small, { M: "0.000" })].map(plain)
        : ["", ""];
    Object.assign(this.firstLine.dataset, { valid: sentences[0], invalid: sentences[1] });
    write(this.note, data.formulas.note);
    write(this.notice, data.notice || "");
    this.repairs.replaceChildren(...repairs);
  }

  /** @param {Sent.Player} data */
  label({ text, view, lang }) {
    write(this.diagnostics, text.diagnostics);
    this.diagnostics.hidden = view !== "normal";
    for (const [key, button] of Object.entries(this.tools)) name(button, text[`tool.${key}`]);
    this.panels.main.element.dataset.updating = text.updating;
    for (const { keys, button } of this.legend) {
      button.replaceChildren(
        ...keys.map((key) => make(`span.rl-key.rl-key-${key}`, {}, text[`legend.${key}`])),
      );
      button.title = fill(text["legend.layer"], {
        name: keys.map((key) => text[`legend.${key}`]).join(", "),
      });
    }
    const gap = lang === "ja" ? "" : " ";
    const band = make("span.rl-aside", {}, gap, text["rate.band"]);
    this.rateTitle.replaceChildren(make("b", {}, text["rate.title"]), band);
    this.against.replaceChildren(gap, text["histogram.against"]);
    this.histogramTitle.replaceChildren(
      make("b", {}, text["histogram.title"]),
      this.against,
      this.sampledKey,
    );
    write(this.sampledKey, text["histogram.sampled"]);
    this.panels.rate.describe(this.rateTitle.textContent);
    STEP_NAMES.forEach((step, index) => {
      write(this.stepParts[index][0], text[`step.${step}`]);
    });
  }

  /** @param {import("./scene.js").Scene} scene */
  writeCaption({ data: { formulas }, isPreview }) {
    // Where the controls are beside the player, they show the formulas instead.
    if (!this.caption.clientWidth) return;
    const keys = /** @type {const} */ (["f", "support", "g"]);
    this.formulas.support.hidden = !formulas.support;
    typesetToFit(
      this.caption,
      keys.map((key) => [this.formulas[key], formulas[key]]),
      isPreview,
    );
  }

  /** @param {import("./scene.js").Scene} scene */
  arrange(scene) {
    this.writeCaption(scene);
    this.tools.fit.setAttribute("aria-pressed", String(scene.isZoomed));
    for (const { layer, button } of this.legend)
      button.setAttribute("aria-pressed", String(scene.layers.has(layer)));
    this.plots.classList.toggle("rl-alone", !scene.layers.has("panels"));
    const look = lookOf(this.plots);
    return Promise.all(
      PLOT_NAMES.map((key) => this.panels[key].arrange(scene.figure(key), scene.ranges[key], look)),
    );
  }

  /** @param {import("./scene.js").Scene} scene */
  paint(scene) {
    const { sketch, handles } = this.player;
    const { main } = this.panels;
    for (const key of PLOT_NAMES) {
      const isSketch = key === "main" && (sketch.isOpen || sketch.stroke.size);
      this.panels[key].paint((pen, frame) =>
        isSketch ? paintStroke(pen, frame, sketch.line) : PAINTERS[key](pen, frame, scene),
      );
    }
    handles.place();
    if (main.frame) write(this.notes, plotNotes(scene, main.frame));
    main.describe(`${stateSentence(scene)} ${this.notes.textContent}`);
  }

  /** @param {import("./scene.js").Scene} scene */
  show(scene) {
    const { code, first, second } = headline(scene);
    this.verdict.dataset.value = code;
    writeTinted(this.first, first);
    writeTinted(this.second, second);
    this.tools.undo.disabled = served && !canUndo();
    this.repairs.querySelector(".rl-anyway")?.toggleAttribute("hidden", scene.hasM);
    for (const [key, texts] of Object.entries(readings(scene))) {
      texts.forEach((text, index) => {
        write(this.counters[key][index], text);
      });
    }
    this.counters.trials[1].dataset.value = String(scene.tally.at);
    this.counters.accepted[1].dataset.value = String(scene.tally.accepted);
    write(this.empty, emptyNote(scene));
    const histogram = `${scene.data.text["histogram.title"]} ${this.empty.textContent}`;
    this.panels.histogram.describe(histogram);
    this.sampledKey.hidden = !scene.distorted;
    this.against.hidden = scene.distorted || !scene.data.law;
    this.tip.hidden = true;
    this.showSteps(scene);
  }

  /** @param {import("./scene.js").Scene} scene */
  showSteps(scene) {
    const { index, stages } = scene.focus;
    const lines = stages ? stageLines(scene, index) : [];
    write(
      this.trialName,
      fill(scene.data.text["step.trial"], { number: stages ? count(index + 1) : "–" }),
    );
    this.stepParts.forEach(([, sum], place) => {
      write(sum, place < stages ? lines[place] : "…");
      sum.parentElement?.classList.toggle("rl-now", scene.stepping && place === stages - 1);
    });
    write(this.decision, stages === STAGES ? lines[STAGES] : "");
    this.decision.dataset.accepted = String(stages === STAGES && scene.accepts(index));
  }

  /**
   * Tell the numbers of the dot nearest to a spot, or without one stop telling.
   * @param {import("./gestures.js").Spot | undefined} spot
   */
  point(spot) {
    const { scene } = this.player;
    const { frame } = this.panels.main;
    this.tip.hidden = true;
    if (!spot || !frame || !scene?.layers.has("points")) return;
    const { left, top } = spot;
    let nearest = { distance: HOVER_REACH * frame.look.scale, index: -1, x: 0, y: 0 };
    scene.cloud.each(scene.shown, scene.lift, frame, (index, x, y) => {
      const distance = Math.hypot(x - left, y - top);
      if (distance < nearest.distance) nearest = { distance, index, x, y };
    });
    this.tip.hidden = nearest.index < 0;
    if (this.tip.hidden) return;
    const title = fill(scene.data.text["step.trial"], { number: count(nearest.index + 1) });
    const [x, u, comparison, decision] = stageLines(scene, nearest.index);
    const box = make(
      "div",
      {},
      make("b", {}, `${title}  ${decision}`),
      `\n${x},  ${u}\n${comparison}`,
    );
    this.tip.replaceChildren(box);
    Object.assign(this.tip.style, { left: `${nearest.x}px`, top: `${nearest.y}px` });
    const shift = Math.min(
      Math.max(-box.offsetWidth / 2, -nearest.x),
      frame.width - nearest.x - box.offsetWidth,
    );
    box.style.left = `${shift}px`;
    box.style[nearest.y > frame.height / 2 ? "bottom" : "top"] = "1.5em";
  }
}
