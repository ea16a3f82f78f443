/** The visitor's deck, and the decks before and after it for Undo. All tabs share them. */

import { load, store } from "../core/storage.js";

const MOST_UNDOS = 50;
/** In characters. The deck itself must still fit in the browser's five million. */
const LONGEST_HISTORY = 2_200_000;
/** As in `decks/deck.py`. */
export const MOST_SCENES = 100;

/** @typedef {{past: Sent.Deck[], future: Sent.Deck[]}} History */

/** @type {{deck: Sent.Deck, history: History} | undefined} Only if the browser refuses to store. */
let unstored;

/** @param {any} kept @returns {Sent.Deck} */
function asDeck(kept) {
  /** @type {any[]} */
  const scenes = Array.isArray(kept?.scenes) ? kept.scenes : [];
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  return {
    title: text(kept?.title),
    scenes: scenes.map((one) => ({
      heading: text(one?.heading),
      link: text(one?.link),
      caption: text(one?.caption),
    })),
  };
}

export function ownDeck() {
  return asDeck(unstored?.deck ?? load("localStorage", "deck"));
}

/** @returns {History} */
export function deckHistory() {
  const kept = unstored?.history ?? load("localStorage", "deck-history");
  const decks = (/** @type {unknown} */ list) => (Array.isArray(list) ? list.map(asDeck) : []);
  return { past: decks(kept?.past), future: decks(kept?.future) };
}

export function isKept() {
  return !unstored;
}

/**
 * @param {Sent.Deck} deck
 * @param {History} history
 */
function keep(deck, { past, future }) {
  const history = { past: past.slice(-MOST_UNDOS), future };
  while (history.past.length > 1 && JSON.stringify(history).length > LONGEST_HISTORY)
    history.past.shift();
  store("localStorage", "deck-history", history);
  unstored = store("localStorage", "deck", deck) ? undefined : { deck, history };
}

/**
 * @param {(deck: Sent.Deck) => unknown} change It alters the deck that it is given.
 * @param {boolean} [continues] Whether one Undo takes back this change with the one before.
 */
export function changeDeck(change, continues = false) {
  const [before, deck, { past }] = [ownDeck(), ownDeck(), deckHistory()];
  change(deck);
  if (JSON.stringify(deck) === JSON.stringify(before)) return;
  keep(deck, { past: continues ? past : [...past, before], future: [] });
}

/** @param {"past" | "future"} to */
export function travel(to) {
  const history = deckHistory();
  const deck = history[to].pop();
  history[to === "past" ? "future" : "past"].push(ownDeck());
  if (deck) keep(deck, history);
}
