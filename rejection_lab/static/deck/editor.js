/** The page `/deck`: the visitor's scenes in order, their files, and the decks on offer. */

import { fill, make, name } from "../core/dom.js";
import { events } from "../core/link.js";
import { exportDeck, readMarkdown, saveMarkdown } from "./files.js";
import { askRoute, fetchShelf, Refusal } from "./routes.js";
import { Row } from "./row.js";
import { changeDeck, deckHistory, isKept, ownDeck, travel } from "./store.js";

/** @type {Map<string, string[]>} What is wrong with each scene that Python has looked at. */
const checked = new Map();

export class Editor {
  /** @type {Row[]} */
  rows = [];
  /** @type {number | undefined} */
  dragged;
  /** @type {Element | undefined} The box whose text the latest change came from. */
  typedIn;
  isChecking = false;
  isWorking = false;

  /** @param {Sent.DeckPage} data */
  constructor(data) {
    const { text } = data;
    this.data = data;
    this.title = make("input.rl-deck-title", { type: "text", placeholder: text.name });
    this.title.setAttribute("aria-label", text.name);
    this.watch(this.title, (deck, title) => Object.assign(deck, { title }));
    this.picker = make("input", { type: "file", accept: ".md,.markdown,.txt,text/*", hidden: "" });
    this.picker.addEventListener("change", () => this.openFile(this.picker.files?.[0]));
    const actions = {
      present: () => this.present(),
      undo: () => this.travel("past"),
      redo: () => this.travel("future"),
      open: () => this.picker.click(),
      save: () => this.save(),
      export: () => this.export(),
      clear: () =>
        this.change((deck) => Object.assign(deck, { title: "", scenes: [] }), text.cleared),
    };
    this.buttons = Object.fromEntries(
      Object.entries(actions).map(([key, onclick]) => [key, button(text[key], onclick)]),
    );
    this.buttons.present.classList.add("rl-primary");
    this.status = make("div.rl-deck-status", { role: "status" });
    this.empty = make("p.rl-deck-empty", {}, text.empty);
    this.list = make("ol.rl-deck-scenes");
    this.shelf = make("section.rl-deck-shelf");
    const tools = make("div.rl-deck-tools", {}, ...Object.values(this.buttons), this.picker);
    const parts = [tools, this.status, this.title, this.empty, this.list];
    const own = make("div", {}, make("p.rl-note", {}, text.lead), ...parts);
    this.root = make("div.rl-deck", { lang: data.lang }, own, this.shelf);
    Object.assign(this.root, { editor: this });
    this.root.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    this.root.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (file) event.preventDefault();
      this.openFile(file);
    });
    fetchShelf().then(
      (shelf) => this.showShelf(shelf),
      () => this.say(text.unreachable, true),
    );
  }

  /**
   * Each key is stored as it is typed, so nothing is lost. One Undo takes back a run of them.
   * @param {HTMLInputElement | HTMLTextAreaElement} box
   * @param {(deck: Sent.Deck, typed: string) => unknown} set
   */
  watch(box, set) {
    box.addEventListener("input", () => {
      changeDeck((deck) => set(deck, box.value), this.typedIn === box);
      this.typedIn = box;
      this.show();
    });
    box.addEventListener("blur", () => {
      this.typedIn = undefined;
      this.check();
    });
  }

  /** @param {(deck: Sent.Deck) => unknown} change */
  change(change, news = "") {
    changeDeck(change);
    this.refresh(news);
  }

  /** @param {"past" | "future"} to */
  travel(to) {
    travel(to);
    this.refresh("");
  }

  /** @param {string} news */
  refresh(news) {
    this.typedIn = undefined;
    this.say(news);
    this.show();
    this.check();
  }

  /** @param {number} from @param {number} to */
  move(from, to) {
    this.change(({ scenes }) => scenes.splice(to, 0, ...scenes.splice(from, 1)));
  }

  /** @param {number} place */
  remove(place) {
    const news = fill(this.data.text.removed, { number: place + 1 });
    this.change(({ scenes }) => scenes.splice(place, 1), news);
  }

  /** @param {Sent.Deck} deck */
  open(deck) {
    const { text } = this.data;
    const news = ownDeck().scenes.length ? text.replaced : text.opened;
    const title = deck.title || text.untitled;
    this.change((own) => Object.assign(own, deck), fill(news, { title }));
    this.title.scrollIntoView({ block: "nearest" });
  }

  /** @param {File | undefined} file */
  async openFile(file) {
    const { text, lang, mostBytes } = this.data;
    if (!file) return;
    await this.work(text.reading, async () => {
      if (file.size > mostBytes) throw new Refusal(text.too_large);
      this.open(await readMarkdown(file, lang));
    });
    // The same file may be chosen again, once it has been corrected.
    this.picker.value = "";
  }

  save() {
    const { text, lang } = this.data;
    return this.work(text.saving, async () => {
      this.say(fill(text.saved, { file: await saveMarkdown(ownDeck(), lang) }));
    });
  }

  export() {
    const [{ text, lang }, deck] = [this.data, ownDeck()];
    const report = (/** @type {number} */ number) =>
      this.say(fill(text.exporting, { number, count: deck.scenes.length }));
    return this.work(text.saving, async () => {
      this.say(fill(text.exported, { file: await exportDeck(deck, lang, report) }));
    });
  }

  /** @param {string} news @param {() => Promise<void>} job */
  async work(news, job) {
    this.isWorking = true;
    this.say(news);
    this.show();
    await job().catch((error) =>
      this.say(error instanceof Refusal ? error.message : this.data.text.unreachable, true),
    );
    this.isWorking = false;
    this.show();
    this.check();
  }

  /** @param {string} [deck] The name of one on the shelf. */
  present(deck = "", number = 1) {
    const query = new URLSearchParams({ ...(deck && { deck }), lang: this.data.lang });
    location.assign(`present?${query}#${number}`);
  }

  /** @param {string} words */
  say(words, isError = false) {
    const error = make("p.rl-error", { "data-testid": "input-error" }, words);
    this.status.replaceChildren(isError ? error : words);
  }

  /** @param {Sent.DeckScene} scene */
  keyOf(scene) {
    return JSON.stringify([scene, this.data.lang]);
  }

  /** Python looks at one scene at a time, so that it is soon free for what the visitor asks. */
  async check() {
    if (this.isChecking) return;
    this.isChecking = true;
    while (this.root.isConnected && !this.isWorking && !this.typedIn) {
      const scene = ownDeck().scenes.find((one) => !checked.has(this.keyOf(one)));
      const reply = scene && (await askRoute("check", this.data.lang, scene).catch(() => {}));
      if (!reply) break;
      checked.set(this.keyOf(scene), await reply.json());
      this.show();
    }
    this.isChecking = false;
  }

  show() {
    const [{ title, scenes }, { past, future }] = [ownDeck(), deckHistory()];
    const { rows, buttons, isWorking } = this;
    if (this.title.value !== title) this.title.value = title;
    for (const { element } of rows.splice(scenes.length)) element.remove();
    for (const [place, scene] of scenes.entries()) {
      rows[place] ??= new Row(this, place);
      if (!rows[place].element.parentNode) this.list.append(rows[place].element);
      rows[place].show(scene, place === scenes.length - 1, checked.get(this.keyOf(scene)) ?? []);
    }
    [this.empty.hidden, this.title.hidden] = [scenes.length > 0, !scenes.length];
    for (const key of ["present", "clear"]) buttons[key].disabled = !scenes.length;
    for (const key of ["save", "export"]) buttons[key].disabled = !scenes.length || isWorking;
    [buttons.undo.disabled, buttons.redo.disabled] = [!past.length, !future.length];
    if (!isKept() && !this.status.textContent) this.say(this.data.text.not_kept, true);
  }

  /** @param {Sent.Shelf} shelf */
  showShelf({ decks }) {
    const { text, lang } = this.data;
    const cards = decks
      .filter((one) => !one.lang || one.lang === lang)
      .map(({ deck, name: deckName }) => {
        const title = deck.title || deckName;
        const open = button(text.open_copy, () => this.open(structuredClone(deck)));
        const present = button(text.present, () => this.present(deckName));
        name(open, fill(text.open_named, { title }));
        name(present, fill(text.present_named, { title }));
        const count = make("p.rl-note", {}, fill(text.count, { count: deck.scenes.length }));
        return make("li", {}, make("b", {}, title), count, make("div", {}, present, open));
      });
    this.shelf.replaceChildren(make("h2", {}, text.shelf), make("ul", {}, ...cards));
  }
}

/** @param {string} label @param {() => unknown} onclick */
function button(label, onclick) {
  return make("button.rl-button", { type: "button", onclick }, label);
}

function currentEditor() {
  /** @type {(Element & {editor: Editor}) | null} */
  const root = document.querySelector(".rl-deck");
  return root?.editor;
}

// Another tab has added a scene, or Back has brought this page out of the browser's cache.
for (const type of ["storage", "pageshow"])
  addEventListener(type, () => currentEditor()?.refresh(""));

events.addEventListener("deck", () => currentEditor()?.refresh(""));

addEventListener("keydown", (event) => {
  const isTyping = /** @type {Element} */ (event.target).matches("textarea, input");
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping) return;
  currentEditor()?.travel(event.shiftKey ? "future" : "past");
});

/**
 * @param {HTMLElement} element
 * @param {Sent.DeckPage} data
 */
export function show(element, data) {
  const editor = currentEditor();
  if (editor?.data.lang === data.lang && element.contains(editor.root)) return;
  editor?.root.remove();
  const fresh = new Editor(data);
  element.append(fresh.root);
  fresh.refresh("");
}
