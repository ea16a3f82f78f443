/** Hands the visitor a file that was made in the browser. */

import { make } from "./dom.js";

/**
 * @param {Blob} content
 * @param {string} fileName
 */
export function download(content, fileName) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
