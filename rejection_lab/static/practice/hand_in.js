/** The link that a student hands in, at an address that the lecturer can open. */

import { make, write } from "../core/dom.js";
import { isCurrent } from "../core/link.js";
import { fetchRoute } from "../core/routes.js";
import { reachOf } from "../share/reach.js";

/** @typedef {{address: string, lang: string, answer: number, text: Sent.Text}} Data */

const COPIED_MS = 2000;

/** @type {Promise<import("../share/reach.js").Reach> | undefined} */
let reach;

/** @param {string} lang */
function askReach(lang) {
  return fetchRoute(`_lab/sharing?lang=${lang}`)
    .then(async (response) => reachOf(await response.json()))
    .catch(() => ({ roots: [location.href], onlyHere: false }));
}

class HandIn {
  /** A press that came just after the name was changed waits for the new link. */
  isWanted = false;

  /** @param {HTMLElement} parent @param {Data} data */
  constructor(parent, data) {
    this.data = data;
    this.field = make("input.rl-share-field", { type: "text", readonly: "" });
    this.field.dataset.testid = "practice-link";
    this.field.addEventListener("focus", () => this.field.select());
    const attributes = { type: "button", "aria-live": "polite", onclick: () => this.copy() };
    this.button = make("button.rl-button.rl-primary", attributes);
    this.note = make("p.rl-note");
    const row = make("div.rl-share-row", {}, this.field, this.button);
    parent.append(Object.assign(make("div.rl-hand-in", {}, row, this.note), { view: this }));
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
  /** @type {(Element & {view: HandIn}) | null} */
  const root = element.querySelector(".rl-hand-in");
  return (root?.view ?? new HandIn(element, data)).update(data);
}
