/**
 * Joins the link to Streamlit, and holds the workarounds for its front end.
 *
 * Streamlit would keep its own account of the page, the address and each widget's value. Here its
 * widgets make edits of the link instead, and a request travels as one component's state.
 */

import { watchFields } from "../core/fields.js";
import * as link from "../core/link.js";
import { chooseTheme, DARK } from "../core/theme.js";
import { currentPlayer } from "../player/player.js";
import { supplyStreamlitsKatex } from "./katex.js";

const askBrowser = matchMedia.bind(window);
/** The calls by which widgets report a value: (id, value, source), or (id, source) for a button. */
const SETTERS = ["setStringValue", "setStringArrayValue", "setBoolValue", "setDoubleArrayValue"];
/** `widgets.py` gives each widget the key NAME--LANGUAGE. */
const IN_ID = /^\$\$ID-\w+-(.+)--\w+$/;
const IN_CLASS = /\bst-key-(\S+)--\w+/;
/** After this long without an element Python is at work, and what it has said so far is shown. */
const LULL_MS = 200;

let isConnected = false;

/**
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, ...given: any[]) => unknown} replacement
 */
function patch(owner, name, replacement) {
  if (typeof owner?.[name] !== "function") throw new Error(`Streamlit no longer has ${name}`);
  const original = owner[name].bind(owner);
  owner[name] = (/** @type {any[]} */ ...given) => replacement(original, ...given);
}

/**
 * The React component at the top of Streamlit.
 * @param {any} element
 */
function findApp(element) {
  let fiber = element[Object.keys(element).find((key) => key.startsWith("__reactFiber")) ?? ""];
  while (fiber && !fiber.stateNode?.hostCommunicationMgr) fiber = fiber.return;
  return fiber?.stateNode;
}

/** @param {string} id */
function controlOf(id) {
  return link.shown.controls[IN_ID.exec(id)?.[1] ?? ""];
}

/** @param {any} widgets Streamlit's WidgetStateManager. */
function takeOverWidgets(widgets) {
  for (const name of SETTERS) {
    patch(widgets, name, (set, id, value, source) => {
      set(id, value, { ...source, fromUser: false });
      const control = source.fromUser ? controlOf(id) : undefined;
      const used = [value].flat()[0];
      // Text boxes report through fields.js.
      if (control?.key && !control.kind) link.edit({ [control.key]: String(Number(used)) });
      else if (control?.options?.[used]) link.edit(control.options[used]);
    });
  }
  patch(widgets, "setTriggerValue", async (_, id) => {
    // A dialog is the only widget that has no key of ours.
    const changes = (IN_ID.test(id) ? controlOf(id) : link.shown.controls.close)?.changes;
    if (changes) link.edit(changes);
  });
  watchFields((box) => {
    const holder = box.closest("[data-testid=stElementContainer]");
    const control = link.shown.controls[IN_CLASS.exec(holder?.className ?? "")?.[1] ?? ""];
    return control?.kind && control;
  });
}

/**
 * Keep Streamlit away from the address, and tell a page that frames the app what ours is.
 * @param {any} host Streamlit's HostCommunicationManager.
 */
function takeOverAddress(host) {
  history.pushState = () => {};
  /** @type {Record<string, () => object>} */
  const ours = {
    SET_QUERY_PARAM: () => ({ queryParams: link.address().search }),
    SET_CURRENT_PAGE_NAME: () => ({ currentPageName: link.address().pathname.split("/").pop() }),
  };
  patch(host, "sendMessageToHost", (post, sent) => post({ ...sent, ...ours[sent.type]?.() }));
  link.events.addEventListener("address", () => {
    for (const type of ["SET_CURRENT_PAGE_NAME", "SET_QUERY_PARAM"])
      host.sendMessageToHost({ type });
  });
}

/**
 * A view's module and its data, as `mount` in `widgets.py` sends them.
 * @param {Uint8Array} bytes
 */
export function unpack(bytes) {
  const [module, ...parts] = JSON.parse(new TextDecoder().decode(bytes));
  return { module, data: Object.assign({}, ...parts) };
}

/**
 * Streamlit renders the page again for each element that arrives. Hand it a run's elements at once,
 * and only after the player, which needs nothing from it, has drawn the new scene.
 * @param {any} app
 */
function drawInOneGo(app) {
  /** @type {(() => void)[]} */
  const held = [];
  /** @type {Promise<void> | undefined} */
  let painting;
  let timer = 0;
  const release = () => {
    for (const handle of held.splice(0)) handle();
  };
  /** @param {() => void} handle */
  const hold = (handle) => {
    held.push(handle);
    clearTimeout(timer);
    timer = setTimeout(release, LULL_MS);
  };
  patch(app, "handleDeltaMsg", (draw, delta, ...more) => {
    const view = delta.newElement?.bidiComponent;
    // Streamlit would pass the answer on only after its controls could already be typed in.
    if (view?.id.endsWith("-answer")) hold(() => receive(unpack(view.bytes).data.answer));
    if (view?.id.endsWith("-player")) painting = currentPlayer()?.update(unpack(view.bytes).data);
    hold(() => draw(delta, ...more));
  });
  patch(app, "handleScriptFinished", async (finish, ...given) => {
    hold(() => finish(...given));
    await painting;
    requestAnimationFrame(() => setTimeout(release));
  });
  patch(app, "handleNewSession", (begin, ...given) => [release(), begin(...given)]);
}

function watchConnection() {
  const app = /** @type {Element} */ (document.querySelector("[data-test-connection-state]"));
  new MutationObserver(() => {
    const connected = app.getAttribute("data-test-connection-state") === "CONNECTED";
    document.documentElement.toggleAttribute("data-offline", !connected);
    if (connected && !link.isCurrent()) link.ask();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  // Streamlit's own dialog about a lost connection would block the player, which needs none.
  new MutationObserver(() => {
    if (!document.documentElement.hasAttribute("data-offline")) return;
    const close = document.querySelector("[data-testid=stDialog] button[aria-label=Close]");
    /** @type {HTMLElement | null} */ (close)?.click();
  }).observe(document.body, { childList: true });
}

/**
 * Keep the page light whatever the system prefers. Streamlit has no call for that: it takes its
 * theme from this media query, and asks again after printing.
 * @param {boolean} light
 */
function keepLight(light) {
  window.matchMedia = (query) => askBrowser(light && query === DARK ? "not all" : query);
  if (chooseTheme(light)) dispatchEvent(new Event("afterprint"));
}

/** @param {import("../core/link.js").Answer} answer */
function receive(answer) {
  if (answer.page !== link.shown.page)
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  link.receive(answer);
  document.documentElement.toggleAttribute("data-answered", true);
  keepLight(answer.values.view?.trim().toLowerCase() === "projector");
}

supplyStreamlitsKatex();

// Streamlit leaves a popover open after a click in it.
addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-edit]");
  button?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
});

/**
 * Mounted twice: once to carry requests, and once to bring each answer.
 * @param {HTMLElement} element
 * @param {{answer?: import("../core/link.js").Answer}} data
 * @param {(name: string, value: unknown) => void} setState
 */
export function show(element, { answer }, setState) {
  if (answer) return receive(answer);
  if (!isConnected) {
    isConnected = true;
    const app = findApp(element);
    takeOverWidgets(app?.widgetMgr);
    takeOverAddress(app?.hostCommunicationMgr);
    drawInOneGo(app);
    watchConnection();
  }
  link.connect((request) => setState("request", request));
}
