/** A link to copy, such as a student's work, at an address that other people can open. */

import { make, write } from "../core/dom.js";
import { isCurrent } from "../core/link.js";
import { fetchRoute } from "../core/routes.js";
import { reachOf } from "../share/reach.js";

/** @typedef {{name: string, address: string, lang: string, answer: number, text: Sent.Text}} Data */

const COPIED_MS = 2000;

/** @type {Promise<import("../share/reach.js").Reach> | undefined} */
let reach;

/** @param {string} lang */
function askReach(lang) {
  return fetchRoute(`_lab/sharing?lang=${lang}`)
    .then(async (response) => reachOf(await response.json()))
    .catch(() => ({ roots: [location.href], onlyHere: false }));
}

class LinkBox {
  /** A press that came just after an edit, as of the name, waits for the new link. */
  isWanted = false;

  /** @param {HTMLElement} parent @param {Data} data */
  constructor(parent, data) {
    this.data = data;
    this.field = make("input.rl-share-field", { type: "text", readonly: "" });
    this.field.dataset.testid = data.name;
    this.field.addEventListener("focus", () => this.field.select());
    const attributes = { type: "button", "aria-live": "polite", onclick: () => this.copy() };
    this.button = make("button.rl-button.rl-primary", attributes);
    this.note = make("p.rl-note");
    const row = make("div.rl-share-row", {}, this.field, this.button);
    parent.append(Object.assign(make("div.rl-link-box", {}, row, this.note), { view: this }));
  }

  /** @param {Data} data */
  async update(data) {
    reach ??= askReach(data.lang);
    const { roots, onlyHere } = await reach;
    this.data = data;
    this.field.value = new URL(data.address, roots[0]).href;
    this.field.setAttribute("aria-label", data.text.link);
    write(this.button, data.text.copy);
    write(this.note, onlyHere ? data.text.only_here : data.text.send);
    if (this.isWanted) this.copy();
  }

  copy() {
    const { answer, text } = this.data;
    this.isWanted = !isCurrent(answer);
    if (this.isWanted) return;
    // Unlike the clipboard API, this also works over plain http, as in a lecture room.
    this.field.select();
    write(this.button, document.execCommand("copy") ? text.copied : text.copy_yourself);
    setTimeout(() => write(this.button, this.data.text.copy), COPIED_MS);
  }
}

/**
 * @param {HTMLElement} element
 * @param {Data} data
 */
export function show(element, data) {
  /** @type {(Element & {view: LinkBox}) | null} */
  const root = element.querySelector(".rl-link-box");
  return (root?.view ?? new LinkBox(element, data)).update(data);
}
