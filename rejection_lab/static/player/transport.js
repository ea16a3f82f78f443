/** The player's controls: playback, and the slider and field for M. */

import { cameByPointer, fill, icon, iconButton, make, name, write } from "../core/dom.js";
import { served } from "../core/link.js";
import { count } from "../core/numbers.js";
import { showKeys } from "./keys.js";

const MOST_CHARACTERS = 15;

export class Transport {
  scrub = make("input.rl-range.rl-timeline", { type: "range", min: 0 });
  scrubLabel = make("span.rl-label");
  speed = make("select.rl-button");
  keys = iconButton("keys", () => showKeys(this.player.loaded.data));
  slider = make("input.rl-range", { type: "range", min: 0, "data-testid": "lab-m" });
  labelM = make("span");
  symbol = make("b");
  field = make("input.rl-field", { type: "text", autocomplete: "off", spellcheck: "false" });
  auto = make("button.rl-button", { type: "button", onclick: () => this.player.followBest() });
  error = make("div.rl-error", { role: "alert", "data-testid": "input-error" });
  /** @type {boolean | undefined} What the play button shows. */
  playing;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    /** @type {typeof iconButton} */
    const button = (shape, action) => iconButton(shape, () => player.inTurn(action));
    this.buttons = {
      restart: button("restart", () => player.seek(0)),
      back: button("back", () => player.stepTrial(-1)),
      // The press means what the button shows now, even if a new scene comes first.
      play: iconButton("play", () => {
        if (player.playing) player.setPlaying(false);
        else player.inTurn(() => player.setPlaying(true));
      }),
      forward: button("forward", () => player.stepTrial(1)),
    };
    this.element = make("div.rl-transport", {}, this.buildPlayback(), this.buildM());
  }

  buildPlayback() {
    const { player } = this;
    this.buttons.play.classList.add("rl-primary");
    this.buttons.play.dataset.testid = "lab-play";
    this.scrub.addEventListener("input", () => player.seek(this.scrub.valueAsNumber));
    this.speed.addEventListener("change", () => player.setSpeed(this.speed.value));
    // A menu that was used by a pointer gives the keys back.
    this.speed.addEventListener("change", () => cameByPointer && this.speed.blur());
    this.keys.classList.add("rl-keys-button");
    return make(
      "div.rl-row.rl-playback",
      {},
      ...Object.values(this.buttons),
      make("label.rl-scrub", {}, this.scrubLabel, this.scrub),
      this.speed,
      this.keys,
    );
  }

  buildM() {
    const { player } = this;
    this.slider.addEventListener("input", () => player.moveM(this.slider.valueAsNumber));
    this.field.readOnly = !served;
    // Only Python reads numbers, so a typed M is an edit like that of any other text box.
    this.field.dataset.key = "M";
    const field = make("label.rl-m", {}, this.labelM, this.symbol, this.field);
    return make("div.rl-row", {}, field, this.slider, this.auto);
  }

  /** @param {Sent.Player} data */
  label(data) {
    const { text } = data;
    for (const [key, button] of Object.entries(this.buttons))
      name(button, text[`transport.${key}`]);
    write(this.scrubLabel, text["transport.scrub"]);
    write(this.symbol, data.names.M);
    write(this.labelM, text["M.label"]);
    name(this.speed, text["transport.speed"]);
    name(this.keys, text["keys.title"]);
    name(this.slider, text["M.slider"]);
    name(this.field, text["M.field"]);
    write(this.auto, text["M.auto"]);
    this.auto.title = text["M.auto_hint"];
    const options = data.speeds.map((value) => {
      const fixed = fill(text["transport.speed_fixed"], { rate: count(Number(value)) });
      return make("option", { value }, value === "auto" ? text["transport.speed_auto"] : fixed);
    });
    if (this.speed.lang !== data.lang) this.speed.replaceChildren(...options);
    this.speed.lang = data.lang;
    // A box that cut `9.7e-21` short would show another number.
    const longest = Math.max(...data.stops.text.map((one) => one.length));
    this.field.style.minWidth = `calc(${Math.min(longest, MOST_CHARACTERS)}ch + 1.3em)`;
    this.scrub.max = String(data.trials);
    this.playing = undefined;
  }

  /**
   * Show the text of M, and the message about it if it is bad.
   * @param {string} typed
   * @param {string | false} [message]
   */
  showTypedM(typed, message) {
    this.field.value = typed;
    this.field.setAttribute("aria-invalid", String(Boolean(message)));
    write(this.error, message || "");
    if (message) this.element.append(this.error);
    else this.error.remove();
  }

  /** @param {import("./scene.js").Scene} scene */
  show(scene) {
    const { playing, speed } = this.player;
    const { stops, data } = scene;
    if (playing !== this.playing) {
      this.playing = playing;
      this.buttons.play.replaceChildren(icon(playing ? "pause" : "play"));
      name(this.buttons.play, data.text[playing ? "transport.pause" : "transport.play"]);
    }
    for (const control of [...Object.values(this.buttons), this.scrub])
      control.disabled = !scene.running;
    this.slider.disabled = this.field.disabled = !data.verdict.runnable;
    this.auto.disabled = stops.best === null;
    this.auto.setAttribute("aria-pressed", String(scene.automatic && scene.hasM));
    this.speed.value = speed;
    this.scrub.value = String(scene.shown);
    this.scrub.style.setProperty("--rl-split", `${(100 * scene.shown) / data.trials}%`);
    this.slider.max = String(stops.logM.length - 1);
    this.slider.value = String(scene.stop);
    this.slider.setAttribute("aria-valuetext", scene.textM);
    const firstValid = stops.valid.indexOf(true);
    const share = firstValid < 0 ? 2 : firstValid / (stops.logM.length - 1);
    this.slider.style.setProperty("--rl-split", `calc(0.65em + (100% - 1.3em) * ${share})`);
  }
}
