/** The scenes that the Lab has shown in this tab, to go back and forward through. */

import { address, events, go, isCurrent, shown } from "../core/link.js";

/** A change of any other key, such as the position in the run, is not worth a step. */
const KEYS = ["f", "lo", "hi", "log", "discrete", "g", "M", "n", "seed"];
const MOST_STEPS = 200;

/** @type {URL[]} */
const before = [];
/** @type {URL[]} */
const after = [];
/** @type {URL | undefined} The link when it last had no edit on its way. */
let settled;
/** Whether the answer that is awaited is for a step of our own. */
let isReturning = false;

/** @param {URL} url */
function meaning({ searchParams }) {
  return JSON.stringify(KEYS.map((key) => searchParams.get(key)));
}

function note() {
  if (isReturning || shown.page !== "lab" || !isCurrent() || shown.number < 0) return;
  const now = address();
  if (settled && meaning(settled) !== meaning(now)) {
    before.push(settled);
    before.splice(0, before.length - MOST_STEPS);
    after.length = 0;
  }
  settled = now;
}

export function canUndo() {
  if (!settled) return false;
  return before.length > 0 || !isCurrent() || meaning(settled) !== meaning(address());
}

/** @param {1 | -1} by */
export function travel(by) {
  // Text that is typed, and a drag by keys, become edits now.
  events.dispatchEvent(new Event("edit"));
  const [from, to] = by < 0 ? [before, after] : [after, before];
  // An edit that Python has not yet answered is simply taken back.
  const isPending = !isCurrent() && !isReturning;
  if (!settled || (isPending ? by > 0 : !from.length)) return;
  if (!isPending) {
    to.push(settled);
    settled = /** @type {URL} */ (from.pop());
  }
  isReturning = true;
  go(settled, false);
}

events.addEventListener("edit", note);
events.addEventListener("answer", () => {
  isReturning &&= !isCurrent();
  note();
});
// A deck's scene must not be undone into the one before it.
events.addEventListener("closed", () => {
  before.length = after.length = 0;
  settled = undefined;
});
// A drag of M is many edits, and one step.
for (const type of ["pointerdown", "pointerup"]) addEventListener(type, note, true);
