/** The address bar holds the whole state. Python is told of a change through Streamlit's router. */

let notices = Date.now();

/** A saved file has no server to tell. */
export const served = document.getElementById("rl-assets") !== null;

/** @param {string} key */
export function addressValue(key) {
  return new URLSearchParams(location.search).get(key);
}

/**
 * Change keys in the address bar only. An empty value removes its key.
 * @param {Record<string, string>} changes
 */
export function note(changes) {
  if (!served) return;
  const address = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
}

/**
 * Streamlit reads the address on `popstate`. The extra key makes each notice differ from the last.
 * @param {string[]} keys The keys that changed; none stands for a whole new link.
 */
function tellPython(keys) {
  const clean = location.href;
  note({ _: [++notices, ...keys].join(",") });
  dispatchEvent(new PopStateEvent("popstate"));
  history.replaceState(null, "", clean);
}

/**
 * Change keys and have Python draw the page again, leaving the position and M with the player.
 * @param {Record<string, string>} changes
 */
export function report(changes) {
  if (!served) return;
  note(changes);
  tellPython(Object.keys(changes));
}

/**
 * Open a link of this app without loading it again. Only another page adds to the history.
 * @param {string} href
 * @param {Record<string, string>} [changes]
 */
export function go(href, changes = {}) {
  if (!served) return;
  const address = new URL(href, location.href);
  if (address.pathname === location.pathname) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  note(changes);
  tellPython([]);
}

// Going back or forward opens a whole link, also where it is of the same page.
addEventListener("popstate", (event) => event.isTrusted && go(location.href));

/** After a restart the server knows nothing, and after an outage it has missed changes. */
export function resend() {
  tellPython(["at", "M", "layers", "lang", "view"]);
}

/**
 * @param {HTMLElement} _element
 * @param {{page: string, query: string}} data
 */
export function show(_element, { page, query }) {
  const address = new URL(`${page}?${query}`, location.href);
  // An answer that arrives after the visitor has moved on must not pull the address back.
  if (address.pathname === location.pathname) history.replaceState(null, "", address);
}
