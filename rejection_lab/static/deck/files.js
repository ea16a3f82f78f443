/** A deck's files: Markdown to open and save, and one HTML file that presents it. */

import { download } from "../core/download.js";
import { askRoute } from "./routes.js";

/**
 * @param {Sent.Deck} deck
 * @param {string} ending
 */
function fileName({ title }, ending) {
  const words = title.match(/[\p{L}\p{N}]+/gu) ?? ["deck"];
  return `${[...words.join("-")].slice(0, 60).join("")}.${ending}`;
}

/**
 * @param {Blob} file
 * @param {string} lang
 * @returns {Promise<Sent.Deck>}
 */
export async function readMarkdown(file, lang) {
  return (await askRoute("read", lang, file)).json();
}

/**
 * @param {Sent.Deck} deck
 * @param {string} lang
 * @returns {Promise<string>} The file's name.
 */
export async function saveMarkdown(deck, lang) {
  const root = new URL("./", location.href).href;
  const content = await (await askRoute("write", lang, { deck, root })).blob();
  download(new Blob([content], { type: "text/markdown" }), fileName(deck, "md"));
  return fileName(deck, "md");
}

/**
 * One part of the file, as `deck_file` in `hosts/site/deck/presenter.py` writes it.
 * @param {Blob} content
 */
async function part(content) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => {
    Object.assign(reader, { onload, onerror }).readAsDataURL(content);
  });
  const base64 = String(reader.result).split(",")[1];
  return new Blob([`<script type="text/plain" class="rl-part">${base64}</script>\n`]);
}

/**
 * @param {Sent.Deck} deck
 * @param {string} lang
 * @param {(number: number) => void} onScene It is told of each scene that is begun.
 * @returns {Promise<string>} The file's name.
 */
export async function exportDeck(deck, lang, onScene) {
  const parts = [await part(new Blob([JSON.stringify({ deck, lang })]))];
  for (const [place, scene] of deck.scenes.entries()) {
    onScene(place + 1);
    parts.push(await part(await (await askRoute("scene", lang, scene)).blob()));
  }
  const empty = await (await askRoute("file", lang)).blob();
  download(new Blob([empty, ...parts], { type: "text/html" }), fileName(deck, "html"));
  return fileName(deck, "html");
}
