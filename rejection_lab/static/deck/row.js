/** One scene in the editor's list. */

import { fill, iconButton, make, name, write } from "../core/dom.js";

export class Row {
  /**
   * @param {import("./editor.js").Editor} editor
   * @param {number} place It never changes: when scenes move, the rows show other ones.
   */
  constructor(editor, place) {
    const { text } = editor.data;
    const number = place + 1;
    this.editor = editor;
    this.place = place;
    /** @type {<T extends Element>(element: T, label: string) => T} */
    const named = (element, label) => {
      name(element, fill(text[label], { number }));
      return element;
    };
    this.heading = make("input.rl-deck-heading", { type: "text", placeholder: text.heading });
    this.caption = make("textarea", { rows: 2, placeholder: text.caption_hint });
    for (const key of /** @type {const} */ (["heading", "caption"])) {
      this[key].setAttribute("aria-label", fill(text.of_scene, { what: text[key], number }));
      editor.watch(this[key], (deck, typed) => Object.assign(deck.scenes[place], { [key]: typed }));
    }
    this.link = make("a.rl-go", { title: text.link_label });
    this.problems = make("div");
    const move = (/** @type {number} */ by) => () => {
      editor.move(place, place + by);
      editor.rows[place + by][by < 0 ? "up" : "down"].focus();
    };
    this.up = named(iconButton("back", move(-1)), "up");
    this.down = named(iconButton("forward", move(1)), "down");
    const present = named(
      iconButton("play", () => editor.present("", number)),
      "present_from",
    );
    const remove = named(
      iconButton("close", () => editor.remove(place)),
      "remove",
    );
    const grip = make("b.rl-deck-grip", { draggable: "true", title: text.drag }, String(number));
    const words = make("div.rl-deck-words", {}, this.heading, this.caption, this.link);
    const tools = make("div.rl-deck-moves", {}, this.up, this.down, present, remove);
    words.append(this.problems);
    this.element = make("li", { "data-testid": "deck-row" }, grip, words, tools);
    this.watchDrags(grip);
  }

  /** @param {HTMLElement} grip */
  watchDrags(grip) {
    const { editor, element, place } = this;
    grip.addEventListener("dragstart", ({ dataTransfer }) => {
      editor.dragged = place;
      dataTransfer?.setData("application/x-scene", "");
      dataTransfer?.setDragImage(element, 0, 0);
    });
    grip.addEventListener("dragend", () => Object.assign(editor, { dragged: undefined }));
    element.addEventListener("dragover", (event) => {
      if (editor.dragged === undefined) return;
      event.preventDefault();
      element.dataset.drop = editor.dragged < place ? "after" : "before";
    });
    element.addEventListener("dragleave", () => delete element.dataset.drop);
    element.addEventListener("drop", () => {
      delete element.dataset.drop;
      if (editor.dragged !== undefined) editor.move(editor.dragged, place);
    });
  }

  /**
   * @param {Sent.DeckScene} scene
   * @param {boolean} isLast
   * @param {string[]} problems
   */
  show({ heading, caption, link }, isLast, problems) {
    const { text, pages } = this.editor.data;
    if (this.heading.value !== heading) this.heading.value = heading;
    if (this.caption.value !== caption) this.caption.value = caption;
    [this.up.disabled, this.down.disabled] = [this.place === 0, isLast];
    // Only a link that starts with one of our pages is ever followed.
    const [page, query = ""] = link.split(/\?(.*)/s);
    this.link.hidden = !Object.hasOwn(pages, page);
    if (!this.link.hidden) {
      const values = [...new URLSearchParams(query)].filter(([key]) => key !== "v");
      this.link.href = `./${page === "lab" ? "" : page}?${query}`;
      write(this.link, [pages[page], ...values.map((pair) => pair.join(" = "))].join(" · "));
    }
    const said = problems.map((problem) =>
      fill(text.bad_scene, { number: this.place + 1, heading, problem }),
    );
    if (this.problems.textContent === said.join("")) return;
    const message = (/** @type {string} */ words) =>
      make("p.rl-error", { "data-testid": "input-error" }, words);
    this.problems.replaceChildren(...said.map(message));
  }
}
