/** A visitor's formula, typeset so that all of it shows however narrow the page is. */

import { make } from "./dom.js";
import { loadKatex, typesetToFit } from "./maths.js";

/** @param {HTMLElement} formula */
function fit(formula) {
  typesetToFit(formula, [[formula, `\\displaystyle ${formula.dataset.whole}`]]);
}

/**
 * @param {HTMLElement} element
 * @param {{latex: string}} data
 */
export async function show(element, { latex }) {
  await loadKatex();
  /** @type {HTMLElement | null} */
  const present = element.querySelector(".rl-echo");
  const formula = present ?? element.appendChild(make("div.rl-echo"));
  formula.dataset.whole = latex;
  fit(formula);
  if (!present)
    new ResizeObserver(() => requestAnimationFrame(() => fit(formula))).observe(element);
  // Its fonts are fetched only now, and may be wider.
  document.fonts.ready.then(() => fit(formula));
}
