/** The presenter's own controls. They keep out of the room's sight until the mouse moves. */

import { press } from "../core/clicker.js";
import { iconButton, make, name, openDialog, write } from "../core/dom.js";
import { loadKatex } from "../core/maths.js";
import { writeOwn } from "../core/own_words.js";

const AWAKE_MS = 2500;

export class Bar {
  sleeping = 0;

  /** @param {import("./presenter.js").Presenter} presenter */
  constructor(presenter) {
    const { text, source } = presenter;
    this.presenter = presenter;
    /** @type {(shape: Parameters<typeof iconButton>[0], label: string, act: () => void) => Element} */
    const button = (shape, label, act) => {
      const made = iconButton(shape, act);
      name(made, text[label]);
      return made;
    };
    const attributes = { type: "button", "data-testid": "deck-scene", onclick: () => this.list() };
    this.counter = make("button.rl-button.rl-deck-counter", { ...attributes, title: text.go_to });
    const tools = [
      source.share && button("share", "share", () => presenter.share()),
      document.fullscreenEnabled && button("fit", "full_screen", toggleFullScreen),
      button("back", "back", () => press(-1)),
      button("forward", "next", () => press(1)),
      this.counter,
      source.leave && button("close", "leave", source.leave),
    ];
    this.element = make("nav.rl-deck-bar", {}, ...tools.filter((tool) => tool instanceof Element));
    addEventListener("pointermove", () => this.wake());
    this.wake();
  }

  wake() {
    this.element.classList.add("rl-awake");
    clearTimeout(this.sleeping);
    this.sleeping = setTimeout(() => this.element.classList.remove("rl-awake"), AWAKE_MS);
  }

  /** @param {number} number */
  show(number) {
    this.counter.dataset.value = String(number);
    write(this.counter, `${number} / ${this.presenter.deck.scenes.length}`);
  }

  async list() {
    await loadKatex();
    const { deck, text, place } = this.presenter;
    const items = deck.scenes.map((_, index) => {
      const onclick = () => [dialog.close(), this.presenter.jump(index)];
      const button = make("button", { type: "button", onclick });
      writeOwn(button, this.presenter.headingOf(index));
      if (index === place) button.setAttribute("aria-current", "step");
      return make("li", {}, button);
    });
    const dialog = openDialog(text.go_to, text.close, make("ol.rl-deck-list", {}, ...items));
  }
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}
