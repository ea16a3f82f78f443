/** "Add to deck": the scene on the screen becomes the deck's last. */

import { fill, make } from "../core/dom.js";
import { answered, caughtUp, events, linkValues, pause } from "../core/link.js";
import { askRoute } from "./routes.js";
import { changeDeck, isKept, MOST_SCENES, ownDeck } from "./store.js";
import { hideToast, toast } from "./toast.js";

const PATIENCE_MS = 4000;

/** @param {Sent.Header} header That of the page that was clicked, which may since have been left. */
export async function addToDeck({ text, lang, page }) {
  pause();
  // What was typed counts, and so does what Python makes of it.
  caughtUp();
  await answered(PATIENCE_MS);
  const { title, note = "", view, theme, show, ...values } = linkValues(page);
  const pageName = text[`pages.${page}`];
  const heading = title ?? (values.f?.length < 60 ? `${pageName}: ${values.f}` : pageName);
  const scene = { heading, link: `${page}?${new URLSearchParams(values)}`, caption: note };
  const { scenes } = ownDeck();
  const isFull = scenes.length >= MOST_SCENES;
  // A double click adds one scene.
  const last = scenes.at(-1);
  const isNew =
    last?.link !== scene.link || last.caption !== note || (title && title !== last.heading);
  if (isNew && !isFull) changeDeck((deck) => deck.scenes.push(scene));
  events.dispatchEvent(new Event("deck"));
  const said = isNew && isFull ? "full" : isKept() ? "added" : "not_kept";
  const open = { href: "./deck", "data-page": "deck", onclick: hideToast };
  const words = fill(text[`deck.${said}`], { number: ownDeck().scenes.length });
  toast(words, " ", make("a.rl-go", open, text["deck.open"]));
  if (isNew && !title && page !== "lab") await giveOwnHeading(scene, lang);
}

/**
 * The heading that a lesson gives this scene says more than the page's name, but takes Python.
 * @param {Sent.DeckScene} scene
 * @param {string} lang
 */
async function giveOwnHeading(scene, lang) {
  const reply = await askRoute("heading", lang, scene).catch(() => undefined);
  const heading = await reply?.text();
  const isUntouched = (/** @type {Sent.DeckScene} */ one) =>
    one.link === scene.link && one.heading === scene.heading;
  if (!heading) return;
  changeDeck(({ scenes }) => Object.assign(scenes.findLast(isUntouched) ?? {}, { heading }), true);
  events.dispatchEvent(new Event("deck"));
}
