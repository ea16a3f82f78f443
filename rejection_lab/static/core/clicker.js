/**
 * PageDown and PageUp, which are all that a clicker has, take a scene through its story.
 *
 * A lesson's story is a list of edits from Python (`ui/story.py`). The player tells its own.
 */

import { hasDialog } from "./dom.js";
import * as link from "./link.js";

/**
 * @typedef {object} Teller
 * @property {() => (() => void) | undefined} next Does the next thing and returns what undoes it,
 *   or nothing at the story's end.
 * @property {(by: 1 | -1) => void} beyond What a press past either end does, if no deck takes it.
 * @property {(action: () => void) => void} inTurn Waits until the scene is there to act on.
 */

/** @type {(() => void)[]} */
let undoings = [];
/** The stop that the lesson is at, or has last passed. It runs ahead of Python's answers. */
let place = -1;
/** @type {() => Teller | undefined} */
let findPlayer = () => undefined;
let isPressing = false;

/** @param {number} stop */
function goTo(stop) {
  const changes = link.shown.story?.stops[stop];
  if (!changes) return undefined;
  const [from, values] = [place, link.linkValues()];
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, values[key] ?? null]));
  place = stop;
  link.edit(changes);
  return () => {
    place = from;
    link.edit(before);
  };
}

/** @type {Teller} */
const lesson = {
  next: () => goTo(place + 1),
  beyond: (by) => by < 0 && goTo(place - 1),
  inTurn: (action) => action(),
};

/** @param {typeof findPlayer} find The player's story, if the page has a player. */
export function tellStory(find) {
  findPlayer = find;
}

/** The presses so far can no longer be undone, as the visitor has taken the scene elsewhere. */
export function forgetPresses() {
  if (!isPressing) undoings = [];
}

/**
 * @param {Teller} teller
 * @param {1 | -1} by
 * @returns {boolean} Whether the story had anything left in that direction.
 */
function step(teller, by) {
  isPressing = true;
  const undo = by > 0 ? teller.next() : undoings.pop();
  if (undo && by > 0) undoings.push(undo);
  else undo?.();
  isPressing = false;
  return Boolean(undo);
}

/**
 * Past either end of the story, `link.events` gets `beyond`, with `by` as its detail. A deck
 * cancels that event and shows another scene.
 * @param {1 | -1} by
 */
export function press(by) {
  const teller = findPlayer() ?? lesson;
  teller.inTurn(() => {
    if (step(teller, by)) return;
    const beyond = new CustomEvent("beyond", { detail: by, cancelable: true });
    if (link.events.dispatchEvent(beyond)) teller.beyond(by);
  });
}

/** Make every press that is left, as when PageUp comes back from the scene after this one. */
export function finishStory() {
  const teller = findPlayer() ?? lesson;
  teller.inTurn(() => {
    while (step(teller, 1));
  });
}

link.events.addEventListener("edit", forgetPresses);
link.events.addEventListener("answer", () => {
  if (link.isCurrent()) place = link.shown.story?.place ?? -1;
});

// In the capture phase, so that no field, menu or slider that has the focus takes these keys.
addEventListener(
  "keydown",
  (event) => {
    const by = /** @type {1 | -1 | undefined} */ ({ PageDown: 1, PageUp: -1 }[event.key]);
    const isRead = document.documentElement.dataset.view === "normal" && !findPlayer();
    if (!by || isRead || event.ctrlKey || event.metaKey || event.altKey || hasDialog()) return;
    if (!findPlayer() && !link.shown.story && document.documentElement.dataset.view === "embed")
      return;
    event.preventDefault();
    event.stopPropagation();
    // What was typed applies first.
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    press(by);
  },
  true,
);
