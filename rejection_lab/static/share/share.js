/** The Share dialog: the link to this scene, its QR code, an iframe, and the Lab's downloads. */

import { make, name, openDialog, write } from "../core/dom.js";
import { address, answered, ask, edit, linkValues, pause } from "../core/link.js";
import { fetchRoute } from "../core/routes.js";
import { currentPlayer } from "../player/player.js";
import { qrCode } from "./qr.js";
import { reachOf, waysToOthers } from "./reach.js";
import { pageControls, takeHome } from "./takehome.js";

/** These say how the sender is looking at the scene, not what it is. */
const PRIVATE_KEYS = ["view", "show", "theme"];
/** The QR code waits for a pause in the typing. */
const TYPING_MS = 400;
const COPIED_MS = 2000;
const PATIENCE_MS = 4000;
/** After this long the dialog opens with the link alone, and the rest follows. */
const PROMPT_MS = 1000;

/**
 * This page's link at another root, for someone else to open.
 * @param {string} root
 * @param {string} [view]
 */
function linkAt(root, view) {
  const { pathname, search } = address();
  const link = new URL(`./${pathname.split("/").pop()}${search}`, root);
  for (const key of PRIVATE_KEYS) link.searchParams.delete(key);
  if (view) link.searchParams.set("view", view);
  // Chat programs take a pair of stars for emphasis.
  return link.href.replaceAll("*", "%2A");
}

/** @param {string} link */
function iframeOf(link) {
  const size = { width: "100%", height: "620", style: "border: 0" };
  const template = document.createElement("template");
  // An element of a template loads nothing.
  const frame = template.content.ownerDocument.createElement("iframe");
  const attributes = { src: link, title: document.title, ...size };
  for (const [key, value] of Object.entries(attributes)) frame.setAttribute(key, value);
  return frame.outerHTML;
}

/**
 * Browsers offer the clipboard API only over https and on localhost.
 * @param {HTMLInputElement} field
 * @returns {Promise<boolean>} Whether it worked.
 */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.select();
    return document.execCommand("copy");
  }
}

/** @param {string} label */
function readOnlyField(label) {
  const field = make("input.rl-share-field", { type: "text", readonly: "", "aria-label": label });
  field.addEventListener("focus", () => field.select());
  return field;
}

/**
 * @param {"link" | "iframe"} kind
 * @param {Sent.Text} text
 * @param {boolean} onlyHere
 */
function copyRow(kind, text, onlyHere) {
  const title = text[onlyHere ? `here.${kind}` : kind];
  const field = readOnlyField(title);
  field.dataset.share = kind;
  const button = make("button.rl-button", { type: "button", "aria-live": "polite" }, text.copy);
  button.classList.toggle("rl-primary", kind === "link" && !onlyHere);
  button.addEventListener("click", async () => {
    write(button, (await copy(field)) ? text.copied : text.copy_yourself);
    setTimeout(() => write(button, text.copy), COPIED_MS);
  });
  const group = { role: "group", "aria-label": title };
  const row = make("div.rl-share-row", {}, field, button);
  return { field, element: make("div", group, make("h3", {}, title), row) };
}

/**
 * @param {Sent.Sharing} facts
 * @param {import("./reach.js").Reach} reach
 * @param {AbortSignal} closed
 */
function links(facts, { roots, onlyHere, note }, closed) {
  const { text } = facts;
  const [link, iframe] = [copyRow("link", text, onlyHere), copyRow("iframe", text, onlyHere)];
  const code = make("div.rl-share-code");
  let [chosen, coding] = [roots[0], 0];
  /** @param {string} root */
  const use = (root, wait = 0) => {
    chosen = root;
    link.field.value = linkAt(root);
    iframe.field.value = iframeOf(linkAt(root, "embed"));
    clearTimeout(coding);
    const encode = () => code.replaceChildren(qrCode(link.field.value, facts, closed));
    coding = setTimeout(encode, wait);
  };
  use(roots[0]);

  /** @type {Element[]} */
  const notes = note ? [make("p.rl-share-hint", { "data-share": "note" }, note)] : [];
  if (roots.length > 1) {
    const options = roots.map((root) => make("option", { value: root }, new URL(root).host));
    const menu = make("select.rl-button", { onchange: () => use(menu.value) }, ...options);
    name(menu, text.network);
    notes.push(menu);
  }
  const own = ownWords(text, () => use(chosen, TYPING_MS));
  const fields = make("div.rl-share-fields", {}, link.element, ...notes, iframe.element, own);
  const section = make("div.rl-share-top", {}, fields, code);
  section.classList.toggle("rl-share-here", onlyHere);
  return section;
}

/**
 * The scene's own heading and caption, within the limits of `ui/story.py`.
 * @param {Sent.Text} text
 * @param {() => void} onChange
 */
function ownWords(text, onChange) {
  const fields = Object.entries({ title: 200, note: 1000 }).map(([key, maxlength]) => {
    const given = { type: "text", maxlength, value: linkValues()[key] ?? "" };
    const words = { placeholder: text[`own.${key}`], title: text["own.hint"] };
    const field = make("input.rl-share-field", { ...given, ...words });
    field.setAttribute("aria-label", words.placeholder);
    // The link must have the words at once, as Copy may be the very next click.
    field.addEventListener("input", () => {
      edit({ [key]: field.value }, { quiet: true });
      onChange();
      ask();
    });
    return field;
  });
  return make("div.rl-share-own", {}, ...fields);
}

/**
 * @param {string} title
 * @param {string} closeLabel
 * @param {...Node} content
 */
function present(title, closeLabel, ...content) {
  const dialog = openDialog(title, closeLabel, ...content);
  dialog.classList.add("rl-share");
  return dialog;
}

/**
 * @param {Sent.Header} header
 * @param {Sent.Sharing} facts
 */
function showAll({ page, text: shell }, facts) {
  const player = page === "lab" && currentPlayer()?.scene ? currentPlayer() : undefined;
  const reach = reachOf(facts);
  const closing = new AbortController();
  /** @type {Node[]} */
  const content = [links(facts, reach, closing.signal)];
  if (reach.onlyHere) {
    content.unshift(waysToOthers(facts, player ? pageControls(player, facts.text) : []));
  }
  if (document.querySelector("[data-testid=input-error]"))
    content.unshift(make("p.rl-share-advice", { role: "alert" }, facts.text.has_error));
  if (player) content.push(takeHome(player, facts, !reach.onlyHere));
  const dialog = present(shell.share, facts.text.close, ...content);
  dialog.addEventListener("close", () => closing.abort());
}

/**
 * Until Python answers, or if it cannot, there is still the link.
 * @param {Sent.Header} header
 * @param {Element} state What is said above it.
 */
function showBareLink({ text: shell }, state) {
  const field = readOnlyField(shell.share);
  field.value = linkAt(location.href);
  return present(shell.share, "×", state, make("div.rl-share-row", {}, field));
}

/**
 * @param {string} lang
 * @returns {Promise<Sent.Sharing | null>}
 */
async function askPython(lang) {
  const asking = fetchRoute(`_lab/sharing?lang=${lang}`)
    .then((response) => response.json())
    .catch(() => null);
  const [facts] = await Promise.all([asking, answered(PATIENCE_MS)]);
  return facts;
}

/** @param {Sent.Header} header */
export async function openShare(header) {
  pause();
  const asking = askPython(header.lang);
  const late = new Promise((resolve) => setTimeout(resolve, PROMPT_MS, true));
  const isLate = await Promise.race([asking.then(() => false), late]);
  if (document.querySelector(".rl-share")) return;
  if (isLate) {
    const waiting = showBareLink(header, make("progress", { "aria-label": header.text.share }));
    waiting.ariaBusy = "true";
    await asking;
    if (!waiting.open) return;
    // Closing returns the focus to the Share button, but removes the dialog only later.
    waiting.close();
    waiting.remove();
  }
  const facts = await asking;
  if (facts) showAll(header, facts);
  else showBareLink(header, make("p.rl-share-advice", {}, header.text.offline));
}
