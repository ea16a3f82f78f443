/** What the browser keeps for the visitor. Each entry is JSON: `{format, data}`. */

const FORMAT = 1;

/**
 * Two copies of the app on one host keep their entries apart.
 * @param {string} name
 */
function keyOf(name) {
  return `rejection-lab ${new URL("./", location.href).pathname} ${name}`;
}

/**
 * @param {"sessionStorage" | "localStorage"} place
 * @param {string} name
 * @returns {any} The data, or undefined if there is none of this format.
 */
export function load(place, name) {
  try {
    const entry = JSON.parse(window[place].getItem(keyOf(name)) ?? "null");
    return entry?.format === FORMAT ? entry.data : undefined;
  } catch {
    // A browser may forbid storage, as inside another site's frame.
    return undefined;
  }
}

/**
 * @param {"sessionStorage" | "localStorage"} place
 * @param {string} name
 * @param {unknown} data
 * @returns {boolean} Whether it was stored.
 */
export function store(place, name, data) {
  try {
    window[place].setItem(keyOf(name), JSON.stringify({ format: FORMAT, data }));
    return true;
  } catch {
    // Without storage, what was entered still lasts until the page is left.
    return false;
  }
}
