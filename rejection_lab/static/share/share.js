/** The Share dialog: the link to this scene, its QR code, an iframe, and the Lab's downloads. */

import { make, name, openDialog, write } from "../core/dom.js";
import { address, answered, pause } from "../core/link.js";
import { fetchRoute } from "../core/routes.js";
import { currentPlayer } from "../player/player.js";
import { takeHome } from "./takehome.js";

/** These say how the sender is looking at the scene, not what it is. */
const PRIVATE_KEYS = ["view", "show", "theme"];
const THIS_MACHINE = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const COPIED_MS = 2000;
const PATIENCE_MS = 4000;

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
 */
function copyRow(kind, text) {
  const field = readOnlyField(text[kind]);
  field.dataset.share = kind;
  const button = make("button.rl-button", { type: "button", "aria-live": "polite" }, text.copy);
  button.classList.toggle("rl-primary", kind === "link");
  button.addEventListener("click", async () => {
    write(button, (await copy(field)) ? text.copied : text.copy_yourself);
    setTimeout(() => write(button, text.copy), COPIED_MS);
  });
  const group = { role: "group", "aria-label": text[kind] };
  const row = make("div.rl-share-row", {}, field, button);
  return { field, element: make("div", group, make("h3", {}, text[kind]), row) };
}

/**
 * @param {string} link
 * @param {Sent.Text} text
 */
function qrImage(link, text) {
  return make("img", { src: `_lab/qr?${new URLSearchParams({ link })}`, alt: text.qr });
}

/**
 * @param {string} link
 * @param {Sent.Text} text
 */
function fillScreen(link, text) {
  const dialog = openDialog(link.split("?")[0], text.close, qrImage(link, text));
  dialog.classList.add("rl-qr-screen");
  dialog.dataset.theme = "light";
  dialog.addEventListener("click", () => dialog.close());
}

/**
 * @param {string} link
 * @param {Sent.Sharing} facts
 */
function qrCode(link, { text, longestQr }) {
  if (link.length > longestQr) return make("p.rl-share-advice", {}, text.too_long);
  const attributes = { type: "button", onclick: () => fillScreen(link, text) };
  return make("button.rl-qr", attributes, qrImage(link, text), make("span", {}, text.enlarge));
}

/**
 * What to do about a link that no one else can open.
 * @param {Sent.Sharing} facts
 * @param {boolean} withFile
 */
function localAdvice({ text, servesRoom }, withFile) {
  const restart = [
    make("b", {}, text.local),
    make("span", {}, text.local_advice),
    make(
      "span",
      {},
      make("code", {}, "rejection-lab --lan"),
      text.in_clone,
      make("code", {}, "make lan"),
    ),
  ];
  const lines = servesRoom ? [make("b", {}, text.no_network)] : restart;
  if (withFile) lines.push(make("span", {}, text.local_file));
  return make("p.rl-share-advice", { "data-share": "local" }, ...lines);
}

/**
 * @param {Sent.Sharing} facts
 * @param {boolean} withFile
 */
function sharing(facts, withFile) {
  const { text } = facts;
  const own = new URL("./", location.href).href;
  const local = !facts.public && THIS_MACHINE.test(location.hostname);
  const roots = local && facts.room.length ? facts.room : [facts.public ?? own];
  const [link, iframe] = [copyRow("link", text), copyRow("iframe", text)];
  const code = make("div.rl-share-code");
  /** @param {string} root */
  const use = (root) => {
    link.field.value = linkAt(root);
    iframe.field.value = iframeOf(linkAt(root, "embed"));
    code.replaceChildren(qrCode(link.field.value, facts));
  };
  use(roots[0]);

  const notes = [];
  if (local && !facts.room.length) notes.push(localAdvice(facts, withFile));
  else if (local) notes.push(make("p.rl-share-hint", {}, text.lan));
  if (roots.length > 1) {
    const options = roots.map((root) => make("option", { value: root }, new URL(root).host));
    const menu = make("select.rl-button", { onchange: () => use(menu.value) }, ...options);
    name(menu, text.network);
    notes.push(menu);
  }
  const fields = make("div.rl-share-fields", {}, link.element, ...notes, iframe.element);
  return make("div.rl-share-top", {}, fields, code);
}

/**
 * With the server out of reach there is still the link.
 * @param {Sent.Text} shell
 */
function bareLink(shell) {
  const field = readOnlyField(shell.share);
  field.value = linkAt(location.href);
  return [make("p.rl-share-advice", {}, shell.offline), make("div.rl-share-row", {}, field)];
}

/** @param {Sent.Header} header */
export async function openShare({ page, lang, text: shell }) {
  pause();
  /** @type {Promise<Sent.Sharing | null>} */
  const asking = fetchRoute(`_lab/sharing?lang=${lang}`, {
    signal: AbortSignal.timeout(PATIENCE_MS),
  })
    .then((response) => response.json())
    .catch(() => null);
  const [facts] = await Promise.all([asking, answered(PATIENCE_MS)]);
  const player = currentPlayer();
  if (document.querySelector(".rl-share")) return;
  const home = facts && page === "lab" && player?.scene ? [takeHome(player, facts)] : [];
  const content = facts ? [sharing(facts, home.length > 0), ...home] : bareLink(shell);
  const dialog = openDialog(shell.share, facts?.text.close ?? "×", ...content);
  dialog.classList.add("rl-share");
}
