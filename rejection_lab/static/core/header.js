/** The bar above every page: pages, language, projector view and sharing. */

import "./clicker.js";
import { icon, iconButton, isShortcut, make, name } from "./dom.js";
import { edit, editEverywhere, go, linkValues } from "./link.js";
import "./messages.js";
import { load, store } from "./storage.js";

/** A link to a scene of this app: a button, or a link in a lesson's prose. */
const OWN_LINK = 'a.rl-go, [data-testid="stMarkdown"] a[href^="./"]';

/** @type {Sent.Header | undefined} */
let current;

function toggleProjector() {
  editEverywhere({ view: linkValues().view === "projector" ? "" : "projector" });
}

addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const changes = target.closest("[data-edit]")?.getAttribute("data-edit");
  if (changes) edit(JSON.parse(changes));
  if (target.closest("[data-print]")) print();
  const link = /** @type {HTMLAnchorElement | null} */ (target.closest(OWN_LINK));
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link
    .closest(".rl-open")
    ?.parentElement?.querySelector(".rl-menu")
    ?.dispatchEvent(new Event("click"));
  go(new URL(link.href), "page" in link.dataset);
});

addEventListener("keydown", (event) => {
  if (!current || current.view === "embed" || !isShortcut(event)) return;
  const leaving = event.key === "Escape" && current.view === "projector";
  if (leaving || event.key.toLowerCase() === "p") toggleProjector();
});

/**
 * @param {"projector" | "share" | "close" | "add"} shape
 * @param {string} label
 * @param {() => void} onclick
 */
function tool(shape, label, onclick) {
  const attributes = { type: "button", onclick, "data-tool": shape };
  const button = make("button.rl-button", attributes, icon(shape), make("span", {}, label));
  name(button, label);
  return button;
}

/**
 * "Add to deck", joined to the link that leads to the deck.
 * @param {Sent.Header} data
 */
function deckTools(data) {
  const { text, page } = data;
  const open = make("a.rl-button.rl-go", { href: "./deck", "data-page": "deck" }, icon("deck"));
  open.append(make("span", {}, text["pages.deck"]));
  name(open, text["pages.deck"]);
  if (page === "deck") open.setAttribute("aria-current", "page");
  const add = async () => (await import("../deck/add.js")).addToDeck(data);
  const isScene = data.pages.some((one) => one.name === page);
  return make(
    "div.rl-deck-pair",
    {},
    ...(isScene ? [tool("add", text["deck.add"], add)] : []),
    open,
  );
}

/**
 * Note this page among those that the visitor has been to. A frame on another site is no visit.
 * @param {Sent.Header} data
 * @returns {string[]} All of them.
 */
function noteVisit({ page, view }) {
  const kept = load("localStorage", "visited");
  const visited = Array.isArray(kept) ? kept : [];
  if (view === "embed" || visited.includes(page)) return visited;
  store("localStorage", "visited", [...visited, page]);
  return [...visited, page];
}

/** @param {Element} parent */
function controlsIn(parent) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("a, button")]);
}

/**
 * @param {HTMLElement} element
 * @param {Sent.Header} data
 */
export function show(element, data) {
  current = data;
  const { text } = data;
  Object.assign(document.documentElement.dataset, { view: data.view, page: data.page });
  document.documentElement.lang = data.lang;

  const visited = noteVisit(data);
  const links = data.pages.map((page) => {
    /** @type {Record<string, string>} */
    const attributes = { href: page.href, "data-page": page.name };
    if (page.name === data.page) attributes["aria-current"] = "page";
    // The Lab is no step of the course.
    if (page.name !== "lab" && visited.includes(page.name)) {
      Object.assign(attributes, { "data-visited": "", title: text.visited });
    }
    return make("a.rl-go", attributes, text[`pages.${page.name}`]);
  });
  const nav = make("nav", { "aria-label": text.navigation }, ...links);
  const menu = iconButton("menu", () => {
    menu.setAttribute("aria-expanded", String(nav.classList.toggle("rl-open")));
  });
  menu.classList.add("rl-menu");
  menu.setAttribute("aria-expanded", "false");
  name(menu, text.navigation);

  const lang = data.lang === "en" ? "ja" : "en";
  const switching = {
    type: "button",
    lang,
    "data-tool": "language",
    onclick: () => editEverywhere({ lang }),
  };
  const projecting = data.view === "projector";
  const tools = make(
    "div.rl-tools",
    {},
    make("button.rl-button", switching, text.other_language),
    deckTools(data),
    tool("share", text.share, async () => (await import("../share/share.js")).openShare(data)),
    tool(
      projecting ? "close" : "projector",
      projecting ? text.leave_projector : text.projector,
      toggleProjector,
    ),
  );
  const logo = make("img", { src: new URL("icon.svg", import.meta.url).href, alt: "" });
  const brand = make("a.rl-brand.rl-go", { href: "./", "data-page": "lab" }, logo, "Rejection Lab");
  const offline = make("p.rl-offline", { role: "status" }, text.offline);
  const header = make("header.rl-header", {}, menu, brand, nav, tools, offline);

  /** @type {HTMLElement | null} */
  const focused = element.querySelector(":focus");
  const place = focused ? controlsIn(element).indexOf(focused) : -1;
  element.querySelector(".rl-header")?.remove();
  element.append(header);
  if (focused?.matches("button")) controlsIn(header)[place].focus();
}
