/** A visitor's own heading and caption: plain text, with mathematics between dollar signs. */

import { make } from "./dom.js";
import { loadKatex, typeset } from "./maths.js";

/** As in Pandoc, no space follows the first sign or precedes the second, so prices stay text. */
const MATHEMATICS = /\$([^\s$](?:[^$]*[^\s$])?)\$(?!\d)/;

/**
 * It needs `loadKatex` first.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function writeOwn(element, text) {
  if (element.dataset.text === text) return;
  element.dataset.text = text;
  const parts = text.split(MATHEMATICS).map((part, place) => {
    if (place % 2 === 0) return part;
    const formula = make("span");
    typeset(formula, part);
    return formula;
  });
  element.replaceChildren(...parts);
}

/**
 * @param {HTMLElement} element
 * @param {{title: string, note: string}} words
 */
export async function show(element, words) {
  await loadKatex();
  const holder = element.querySelector(".rl-own") ?? element.appendChild(make("div.rl-own"));
  const parts = Object.entries({ h1: words.title, p: words.note }).filter(([, text]) => text);
  holder.replaceChildren(
    ...parts.map(([tag, text]) => {
      const part = document.createElement(tag);
      writeOwn(part, text);
      return part;
    }),
  );
}
