/** Asks the routes under `_lab/deck/`. See `hosts/site/deck/routes.py`. */

import { fetchRoute } from "../core/routes.js";

/** Python's reason for refusing, in the visitor's language. */
export class Refusal extends Error {}

/**
 * @param {"shelf" | "file" | "read" | "write" | "check" | "heading" | "scene" | "answer"} name
 * @param {string} lang
 * @param {Blob | object} [given] A file, or else data to send as JSON.
 */
export async function askRoute(name, lang, given = {}) {
  const body = given instanceof Blob ? given : JSON.stringify(given);
  const response = await fetchRoute(`_lab/deck/${name}?lang=${lang}`, { method: "POST", body });
  if (response.status === 400) throw new Refusal(await response.text());
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

/** @returns {Promise<Sent.Shelf>} */
export async function fetchShelf() {
  return (await askRoute("shelf", "")).json();
}
