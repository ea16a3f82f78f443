/**
 * The one owner of the state. Each page has a link, and a queue of the edits made since.
 *
 * A request gives Python both. Its answer has the link after those edits, which then leave the
 * queue. Edits are numbered, so that an answer never undoes a later one. See `ui/answer.py`.
 */

import { load, store } from "./storage.js";

/** @typedef {Record<string, string>} Texts */
/** @typedef {Record<string, string | null>} Changes Null returns a key to its default. */
/**
 * @typedef {object} Control How to turn the use of a control into an edit.
 * @property {string} [key]
 * @property {string} [text]
 * @property {"line" | "formula" | "table"} [kind]
 * @property {Record<string, Changes>} [options]
 * @property {Changes} [changes]
 */
/**
 * @typedef {object} Answer
 * @property {number} number
 * @property {string} page
 * @property {Texts} values
 * @property {Texts} defaults
 * @property {Texts} last
 * @property {Texts} drafts
 * @property {Changes} saved Only the entries that have changed. Null removes one.
 * @property {Record<string, Control>} controls
 * @property {{stops: Changes[], place: number} | null} [story]
 */
/**
 * @typedef {object} Request
 * @property {number} number
 * @property {string} page
 * @property {Texts} values
 * @property {Changes[]} edits
 * @property {Texts} last
 * @property {Texts} drafts
 * @property {Texts} saved
 */
/**
 * @typedef {object} PageState
 * @property {Texts} values
 * @property {Texts} defaults
 * @property {Texts} drafts
 * @property {{number: number, changes: Changes, quiet: boolean}[]} edits
 * @property {string[]} queries What the address bar has lately held for this page, the last first.
 */

/** Older Safari throws after 100 writes to the history in 30 seconds. */
const WRITE_EVERY_MS = 400;
/** A write takes some milliseconds, so the frame that shows a change goes before it. */
const PAINT_FIRST_MS = 50;
const MOST_SAVED = 2000;
const MOST_QUERIES = 12;
const push = history.pushState.bind(history);

/** A saved file has no Python to ask. */
export const served = document.getElementById("rl-assets") !== null;
/** A deck's presenter opens each link itself, and keeps them out of the address and of storage. */
const presenting = document.documentElement.hasAttribute("data-presenting");
/** Whether anything answers a request. A deck's file has some answers ready-made. */
const isLinked = served || presenting;
/**
 * `answer` and `address` tell of a new one, and `edit` comes just before each edit or new link.
 * At `pause`, whatever is playing stops. `dock` tells the player of a new place for its sliders.
 * At `closed`, a deck has taken its scene off the screen, and at `deck` the stored one changed.
 */
export const events = new EventTarget();

/** @type {Record<string, PageState>} */
const pages = (presenting ? null : load("sessionStorage", "pages")) ?? {};
/** @type {Record<string, Texts>} Each page's last good input, which a reload forgets. */
const lastGood = {};
/** @type {Texts} */
let saved = {};
/** @type {Map<string, number>} The number of each key's latest edit. */
const editedAt = new Map();
/** @type {Pick<Answer, "number" | "page" | "controls" | "story">} The answer on screen. */
export let shown = { number: -1, page: pageOf(location), controls: {} };

let page = shown.page;
/** The numbers of the latest edit, the latest that needs Python, and the latest whole link. */
let [count, asked, opened] = [0, 0, 0];
let [pressing, wanted, writing, written] = [false, false, 0, -WRITE_EVERY_MS];
/** @type {string[] | undefined} The keys of the latest whole link, unless it was as left. */
let openedWith;
/** @type {(request: Request) => void} */
let send = () => {};

/** @param {{pathname: string}} address */
function pageOf({ pathname }) {
  return pathname.split("/").pop() || "lab";
}

/** @param {Texts} values @param {Changes} changes */
export function apply(values, changes) {
  for (const [key, text] of Object.entries(changes)) {
    if (text === null) delete values[key];
    else values[key] = text;
  }
}

/** A page's link as the address bar shows it, with the edits that Python has not yet seen. */
export function linkValues(name = page) {
  const { values, defaults, edits } = pages[name];
  const now = { ...values };
  for (const { changes } of edits) apply(now, changes);
  const keys = Object.keys(Object.keys(defaults).length ? defaults : now);
  const spelled = keys.map((key) => [key, now[key] ?? defaults[key]]);
  // An absent f means the page's own example, so an f that was erased must be written too.
  return Object.fromEntries(spelled.filter(([key, text]) => text || (key === "f" && key in now)));
}

export function address() {
  const query = new URLSearchParams(linkValues()).toString();
  const url = new URL(`./${page === "lab" ? "" : page}`, location.href);
  // Chat programs take a pair of stars for emphasis, and people a plus for itself.
  url.search = query.replaceAll("*", "%2A").replaceAll("+", "%20");
  return url;
}

/** @param {typeof push} write */
function writeAddress(write) {
  if (presenting) return;
  clearTimeout(writing);
  writing = 0;
  const url = address();
  // An edit that leaving a page sets off must not write that page's address over the next one.
  if (write === replace && pageOf(location) !== page) return;
  try {
    if (url.href !== location.href) {
      written = performance.now();
      write(null, "", url);
    }
    const queries = new Set([location.search, ...pages[page].queries]);
    pages[page].queries = [...queries].slice(0, MOST_QUERIES);
    events.dispatchEvent(new Event("address"));
  } catch {
    writing = setTimeout(writeAddress, 10 * WRITE_EVERY_MS, write);
  }
  store("sessionStorage", "pages", pages);
}

/** @type {typeof push} */
const replace = (...given) => history.replaceState(...given);

function changed() {
  const wait = written + WRITE_EVERY_MS - performance.now();
  writing ||= setTimeout(writeAddress, Math.max(wait, PAINT_FIRST_MS), replace);
}

/** Have Python draw the link again. An answer in the middle of a click could move its button. */
export function ask() {
  if (!isLinked) return;
  asked = ++count;
  wanted = pressing;
  if (pressing) return;
  const { values, drafts, edits } = pages[page];
  saved = latestSaved();
  const changes = edits.map((one) => one.changes);
  send({ number: count, page, values, drafts, saved, last: lastGood[page] ?? {}, edits: changes });
}

/**
 * Change some keys of the link whose controls are on screen.
 * @param {Changes} changes
 * @param {{quiet?: boolean, on?: string}} [options] The page already shows a quiet edit, and
 *   nothing else follows from it, so Python is not asked.
 */
export function edit(changes, { quiet = false, on = shown.page } = {}) {
  if (!isLinked) return;
  if (!quiet) events.dispatchEvent(new Event("edit"));
  const state = pages[on];
  const number = ++count;
  for (const key of Object.keys(changes)) editedAt.set(key, number);
  const previous = state.edits.at(-1);
  if (quiet && !previous) apply(state.values, changes);
  else if (quiet && previous?.quiet && previous.number > asked) {
    Object.assign(previous, { number, changes: { ...previous.changes, ...changes } });
  } else state.edits.push({ number, changes, quiet });
  if (!quiet && on === page) ask();
  changed();
}

/**
 * The same for a key that every page has, such as the language.
 * @param {Changes} changes
 */
export function editEverywhere(changes) {
  edit(changes, { on: page });
}

/**
 * @param {string} name
 * @param {string | null} query A whole link, or null for the page as it was left.
 * @param {Changes} changes
 */
function open(name, query, changes) {
  pages[name] ??= { values: {}, defaults: {}, drafts: {}, edits: [], queries: [] };
  const state = pages[name];
  openedWith = undefined;
  if (query !== null) {
    const values = Object.fromEntries(new URLSearchParams(query));
    openedWith = Object.keys(values);
    Object.assign(state, { values, defaults: {}, edits: [], queries: [query] });
    delete lastGood[name];
  }
  page = name;
  opened = ++count;
  for (const one of state.edits) one.number = opened;
  state.edits.push({ number: opened, changes, quiet: false });
}

/**
 * The address bar may lag behind the state that it stands for.
 * @param {number} lag How many of the latest addresses count as standing for it.
 */
function openAddress(lag = 1) {
  const name = pageOf(location);
  const isOurs = location.search && pages[name]?.queries.slice(0, lag).includes(location.search);
  open(name, isOurs ? null : location.search, {});
}

/**
 * Open a link of this app without loading it again. Only another page adds to the history.
 * @param {URL} url
 * @param {boolean} asLeft Whether to return to the page as it was left, if it has been open.
 */
export function go(url, asLeft) {
  events.dispatchEvent(new Event("edit"));
  const { lang = "", view = "" } = linkValues();
  const name = pageOf(url);
  const write = name === page ? replace : push;
  writeAddress(replace);
  open(name, asLeft && name in pages ? null : url.search, { lang, view });
  // Python works while the address is written.
  ask();
  writeAddress(write);
}

/** The presenter has taken the scene off the screen, so no answer to it is wanted any more. */
export function closeScene() {
  events.dispatchEvent(new Event("edit"));
  shown = { number: count, page, controls: {} };
  saved = {};
  events.dispatchEvent(new Event("closed"));
}

/**
 * Open a deck's scene as if for the first time.
 * @param {string} name
 * @param {Texts} values
 */
export function openScene(name, values) {
  delete pages[name];
  open(name, new URLSearchParams(values).toString(), {});
  ask();
}

/** @param {Answer} answer */
export function receive({ number, page: name, values, defaults, drafts, last, ...answer }) {
  const state = pages[name];
  if (number <= shown.number || !state) return;
  shown = { number, page: name, controls: answer.controls, story: answer.story };
  if (number >= opened) {
    Object.assign(state, { values, defaults, drafts });
    lastGood[name] = last;
    state.edits = state.edits.filter((one) => one.number > number);
    while (state.edits[0]?.quiet) apply(state.values, state.edits.shift()?.changes ?? {});
    save(answer.saved);
    changed();
  }
  events.dispatchEvent(new Event("answer"));
}

/** @param {Changes} entries */
function save(entries) {
  if (!Object.keys(entries).length) return;
  const others = Object.entries(latestSaved());
  const fresh = Object.entries(entries).filter(([, text]) => text !== null);
  const all = [...others.filter(([key]) => !(key in entries)), ...fresh];
  saved = Object.fromEntries(all.slice(-MOST_SAVED));
  if (!presenting) store("localStorage", "saved", saved);
}

/**
 * Another tab may have added to it. A room does not see the lecturer's own answers.
 */
function latestSaved() {
  return presenting ? saved : (load("localStorage", "saved") ?? saved);
}

/** Whether the answer with this number includes every edit that needs Python. */
export function isCurrent(number = shown.number) {
  return !isLinked || number >= asked;
}

/** Stop all playback, so that the link says what is on screen. */
export function pause() {
  events.dispatchEvent(new Event("pause"));
}

/**
 * Wait until Python has answered every edit.
 * @param {number} patience In milliseconds.
 */
export function answered(patience) {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(isCurrent() ? 0 : patience);
    signal.addEventListener("abort", resolve);
    events.addEventListener("answer", () => isCurrent() && resolve(null), { signal });
  });
}

/** Send at once what is typed or held back, and wait for its answer, however long that takes. */
export function caughtUp() {
  events.dispatchEvent(new Event("edit"));
  pressing = false;
  if (wanted) ask();
  return answered(2 ** 31 - 1);
}

/** Whether the page was opened by an address with no scene in it, and has had no edit since. */
export function isBare() {
  const { defaults } = pages[page];
  const isSilent = (/** @type {string} */ key) =>
    key === "lang" || (defaults.v && !(key in defaults));
  return Boolean(openedWith?.every(isSilent)) && [...editedAt.values()].every((at) => at < opened);
}

/** @param {string} key @param {number} number An answer's. */
export function editedSince(key, number) {
  return (editedAt.get(key) ?? -1) > number;
}

/** Whether a whole link was opened between two answers. @param {number} old @param {number} next */
export function openedBetween(old, next) {
  return old < opened && opened <= next;
}

/** @param {typeof send} sender The host's way of sending a request. */
export function connect(sender) {
  send = sender;
  if (!isCurrent(Math.max(shown.number, 0))) ask();
}

/** Python's first answer is for the address alone, so there is a request if we know more. */
function start() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // A reload takes the address as it was when it began, and edits can be written after that.
  openAddress(arrival?.type === "reload" ? MOST_QUERIES : 1);
  const { drafts, edits } = pages[page];
  const isBehind =
    edits.length > 1 || (pages[page].defaults.v && address().search !== location.search);
  if (isBehind || Object.keys({ ...drafts, ...load("localStorage", "saved") }).length) ask();
  else [pages[page].edits, opened] = [[], 0];
}

if (served && !presenting) {
  start();
  // In the capture phase, so that no router of the host's hears of it.
  addEventListener(
    "popstate",
    (event) => {
      event.stopImmediatePropagation();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
      openAddress();
      ask();
      changed();
    },
    true,
  );
  addEventListener("pagehide", () => {
    events.dispatchEvent(new Event("edit"));
    store("sessionStorage", "pages", pages);
  });
}

if (isLinked) {
  addEventListener(
    "pointerdown",
    () => {
      pressing = true;
    },
    true,
  );
  for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
    addEventListener(
      type,
      () => {
        pressing = false;
        setTimeout(() => wanted && ask());
      },
      true,
    );
  }
}
