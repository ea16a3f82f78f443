/**
 * The sliders of f and g, and their typeset formulas. Beside the player they go into the docks
 * among the page's controls; elsewhere the sliders stay in the player, close to the plot.
 */

import { make, write } from "../core/dom.js";
import { events } from "../core/link.js";
import { typesetToFit } from "../core/maths.js";

/** The width from which `shell/lab.css` puts the controls beside the player. */
const besideControls = matchMedia("(min-width: 1081px)");
const NAMES = /** @type {const} */ (["f", "g"]);

/** A sum of floats such as 0.1 + 0.2 has stray last digits. @param {number} value */
const tidy = (value) => String(Number(value.toPrecision(12)));

class Knob {
  label = make("span.rl-label");
  slider = make("input.rl-range", { type: "range", "data-testid": "lab-knob" });

  /**
   * @param {Sent.Knob} knob
   * @param {import("./live.js").Live} live
   */
  constructor({ key, name, field }, live) {
    const typed = { type: "text", autocomplete: "off", spellcheck: "false" };
    this.reading = field
      ? make("input.rl-number", { ...typed, "data-key": field.key })
      : make("output", { "aria-live": "off" });
    this.element = make("div.rl-knob", {}, this.label, this.reading, this.slider);
    this.slider.dataset.name = name;
    this.slider.addEventListener("input", () => {
      live.move(key, this.slider.value);
      this.reading.value = this.slider.value;
    });
    this.slider.addEventListener("change", () => live.rest());
  }

  /**
   * @param {Sent.Knob} knob
   * @param {string} role What tells the slider's name from its field's.
   * @param {boolean} keepsRange A range that followed the value would move the thumb by itself.
   */
  show({ label, value, least, most, step, field }, role, keepsRange) {
    const { slider } = this;
    write(this.label, label);
    this.reading.setAttribute("aria-label", label);
    slider.setAttribute("aria-label", field ? role.replace("{name}", label) : label);
    if (!(keepsRange && value > Number(slider.min) && value < Number(slider.max)))
      Object.assign(slider, { min: tidy(least), max: tidy(most), step: tidy(step) });
    slider.value = String(value);
    this.reading.value = field?.text ?? tidy(value);
  }
}

export class Knobs {
  strip = make("div.rl-strip");
  groups = { f: make("div.rl-knobs.rl-of-f"), g: make("div.rl-knobs.rl-of-g") };
  echoes = { f: make("div.rl-formula.rl-of-f"), g: make("div.rl-formula.rl-of-g") };
  /** @type {Map<string, Knob>} */
  knobs = new Map();

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {boolean} keepsRanges
   */
  label({ data, isPreview }, keepsRanges) {
    const { live } = this.player;
    const wanted = data.knobs ?? { f: [], g: [] };
    /** @param {Sent.Knob} knob */
    const identity = (knob) => `${knob.key} ${knob.name} ${knob.field?.key}`;
    for (const name of isPreview ? [] : NAMES) {
      const elements = wanted[name].map((knob) => {
        const made = this.knobs.get(identity(knob)) ?? new Knob(knob, live);
        return this.knobs.set(identity(knob), made) && made.element;
      });
      const group = this.groups[name];
      const isSame = (/** @type {Element} */ one, place = 0) => one === group.children[place];
      if (elements.length !== group.children.length || !elements.every(isSame))
        group.replaceChildren(...elements);
    }
    for (const knob of [...wanted.f, ...wanted.g]) {
      // The slider in the hand is ahead of any scene.
      if (live.drag?.key === knob.key) continue;
      this.knobs.get(identity(knob))?.show(knob, data.text.slider, keepsRanges);
    }
    this.place();
  }

  place() {
    const { scene } = this.player;
    if (!scene) return;
    const { formulas, view, knobs } = scene.data;
    for (const name of NAMES) {
      const dock = view === "normal" ? document.querySelector(`[data-dock=${name}]`) : null;
      const [group, echo] = [this.groups[name], this.echoes[name]];
      const home = dock && besideControls.matches ? dock : this.strip;
      if (dock && echo.parentElement !== dock) dock.replaceChildren(echo);
      if (group.parentElement !== home)
        home[name === "f" && !(home === dock) ? "prepend" : "append"](group);
      // A family's fields already say what g is.
      echo.hidden = name === "g" && Boolean(knobs?.g[0]?.field || formulas.isAutomatic);
      if (!dock || echo.hidden) continue;
      typesetToFit(echo, [[echo, `\\displaystyle ${formulas[name]}`]], scene.isPreview);
    }
  }
}

besideControls.addEventListener("change", () => events.dispatchEvent(new Event("dock")));

/**
 * A dock, which the player fills.
 * @param {HTMLElement} element
 * @param {{name: string}} data
 */
export function show(element, { name }) {
  if (element.querySelector("[data-dock]")) return;
  element.append(make("div.rl-dock", { "data-dock": name }));
  events.dispatchEvent(new Event("dock"));
}
