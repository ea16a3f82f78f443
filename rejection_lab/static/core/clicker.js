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
/** A link that opens at the end of its story would leave nothing to press, so it starts again. */
let opensAtEnd = false;
/** Whether the answer on its way may bring another story, and so presses must wait for it. */
let isChanging = false;
/** Whether it brings back a scene whose story has been told. */
let isReturning = false;
/** @type {(() => void)[]} */
const waiting = [];
/** The number of the last answer that had a story, or -1 if the last had none. */
let toldIn = -1;

/** @returns {{stops: link.Changes[], place: number, previous?: string, next?: string}} */
function story() {
  return link.shown.story ?? { stops: [], place: -1 };
}

/** @param {number} stop */
function goTo(stop) {
  const changes = story().stops[stop];
  if (!changes) return undefined;
  const [from, wasAtEnd, values] = [place, opensAtEnd, link.linkValues()];
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, values[key] ?? null]));
  [place, opensAtEnd] = [stop, false];
  link.pause();
  link.edit(changes);
  return () => {
    [place, opensAtEnd] = [from, wasAtEnd];
    link.edit(before);
  };
}

/** @param {string | URL} address */
function openScene(address) {
  isChanging = true;
  link.go(new URL(address, location.href), false);
}

/** @param {1 | -1} by */
function leaveScene(by) {
  const [{ previous, next }, here, presses] = [story(), link.address(), undoings];
  if (by > 0 && next) {
    openScene(next);
    const comeBack = () => {
      isReturning = true;
      openScene(here);
    };
    undoings = [...presses, comeBack];
  } else if (by < 0 && !goTo(place - 1) && previous) {
    openScene(previous);
    finishStory();
  }
}

/** @type {Teller} */
const lesson = {
  next: () => goTo(opensAtEnd && place === story().stops.length - 1 ? 0 : place + 1),
  beyond: leaveScene,
  inTurn: (action) => (isChanging && !link.isCurrent() ? waiting.push(action) : action()),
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

link.events.addEventListener("edit", () => {
  forgetPresses();
  isChanging ||= !isPressing;
});
link.events.addEventListener("answer", () => {
  if (!link.isCurrent()) return;
  const { number, story: told } = link.shown;
  place = story().place;
  if (toldIn < 0 || link.openedBetween(toldIn, number))
    opensAtEnd = !isReturning && place > 0 && place === story().stops.length - 1;
  [toldIn, isChanging, isReturning] = [told ? number : -1, false, false];
  for (const action of waiting.splice(0)) lesson.inTurn(action);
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
