/**
 * Text boxes. What is typed becomes an edit on Enter, on leaving the box, or before any other
 * edit. No answer rewrites a box that has the focus, or whose text Python has not yet seen.
 */

import { edit, editedSince, events, shown } from "./link.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */
/** @typedef {import("./link.js").Control} Control */

/** @type {(box: Box) => Control | undefined} */
let controlOf = () => undefined;
/** @type {{box: Box, key: string, page: string} | null} Text that is not yet an edit. */
let typing = null;
/** @type {EventTarget | null} A box can be drawn, and typed in, just before its answer is read. */
let unknown = null;
/** @type {Map<Box, {key: string, write: (text: string) => void, withheld?: string}>} */
const guarded = new Map();

/** @param {EventTarget | null} target @returns {[Box, Control & {key: string}] | []} */
function fieldAt(target) {
  if (!(target instanceof Element) || !target.matches("input[type=text], textarea")) return [];
  const box = /** @type {Box} */ (target);
  const control = box.dataset.key ? { key: box.dataset.key } : controlOf(box);
  return control?.key ? [box, { ...control, key: control.key }] : [];
}

/** The text belongs to the key and the page that it was typed for, whatever is shown by now. */
function commit() {
  if (!typing) return;
  const { box, key, page } = typing;
  typing = null;
  delete guarded.get(box)?.withheld;
  edit({ [key]: box.value }, { on: page });
}

/**
 * Stand between the box and any script that sets its text.
 * @param {Box} box
 * @param {string} key
 */
function guard(box, key) {
  if (guarded.has(box)) return;
  const own = [box, Object.getPrototypeOf(box)].map((holder) =>
    Object.getOwnPropertyDescriptor(holder, "value"),
  );
  const { get, set } = /** @type {Required<PropertyDescriptor>} */ (own[0] ?? own[1]);
  guarded.set(box, { key, write: set.bind(box) });
  Object.defineProperty(box, "value", { configurable: true, get, set: (text) => offer(box, text) });
}

/** @param {Box} box @param {string | undefined} text */
function offer(box, text) {
  const entry = guarded.get(box);
  if (!entry || text === undefined || editedSince(entry.key, shown.number)) return;
  entry.withheld = box === document.activeElement ? text : undefined;
  if (entry.withheld === undefined && box.value !== text) entry.write(text);
}

/** @param {EventTarget | null} target */
function noteTyping(target) {
  const [box, control] = fieldAt(target);
  unknown = box ? null : target;
  if (!box || !control || typing?.box === box) return;
  commit();
  guard(box, control.key);
  typing = { box, key: control.key, page: shown.page };
}

/** @param {typeof controlOf} find Tells which of the answer's controls a box is. */
export function watchFields(find) {
  controlOf = find;
}

events.addEventListener("edit", commit);
events.addEventListener("answer", () => {
  if (fieldAt(unknown).length) {
    noteTyping(unknown);
    commit();
  }
  if (typing && fieldAt(typing.box)[1]?.key !== typing.key) commit();
  for (const box of guarded.keys()) {
    if (box.isConnected) offer(box, controlOf(box)?.text);
    else guarded.delete(box);
  }
});

addEventListener("focusin", (event) => {
  const [box, control] = fieldAt(event.target);
  if (box && control) guard(box, control.key);
});

addEventListener("input", (event) => noteTyping(event.target), true);

addEventListener(
  "focusout",
  (event) => {
    commit();
    const box = /** @type {Box} */ (event.target);
    offer(box, guarded.get(box)?.withheld);
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    const kind = fieldAt(event.target)[1]?.kind;
    // Enter also ends a word in Japanese input, which Safari reports by this code alone.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    if (kind === "table" ? !(event.ctrlKey || event.metaKey) : event.shiftKey) return;
    if (kind === "formula") event.preventDefault();
    commit();
  },
  true,
);

// Safari leaves the focus in a box when a button is pressed.
addEventListener(
  "click",
  (event) => {
    const [box] = fieldAt(document.activeElement);
    if (/** @type {Element} */ (event.target).closest("button, a")) box?.blur();
  },
  true,
);
