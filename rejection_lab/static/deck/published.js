/** The replies about decks that the static site has ready. See `hosts/site/deck/publishing.py`. */

import { fetchPack } from "../site/packs.js";
import { textOf } from "../site/unpack.js";

/** @type {Sent.Published | undefined} */
let index;

/** @param {string} pack */
async function replyIn(pack) {
  return new Response((await fetchPack(pack)).get("reply"));
}

/**
 * @param {string} indexPack
 * @param {string} address
 * @param {Uint8Array | undefined} body
 * @returns {Promise<Response | undefined>} Nothing, if it takes Python.
 */
export async function published(indexPack, address, body) {
  index ??= JSON.parse(textOf((await fetchPack(indexPack)).get("index")));
  const { shelf, scenes, file } = /** @type {Sent.Published} */ (index);
  const [name, lang] = address.replace("_lab/deck/", "").split("?lang=");
  if (name === "shelf") return new Response(JSON.stringify(shelf));
  if (name === "file") return replyIn(file);
  if (name !== "check" && name !== "scene") return undefined;
  const asked = JSON.parse(textOf(body));
  const found = scenes.find(
    (one) =>
      one.lang === lang && Object.entries(one.scene).every(([key, text]) => asked[key] === text),
  );
  if (!found) return undefined;
  if (name === "check") return new Response(JSON.stringify(found.problems));
  return replyIn(found.pack).catch(() => undefined);
}
