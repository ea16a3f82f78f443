/** A visitor's formula, typeset so that all of it shows however narrow the page is. */

import { make } from "./dom.js";
import { loadKatex, shrinkToFit, typeset } from "./maths.js";

/** @param {HTMLElement} formula */
function fit(formula) {
  const latex = `\\displaystyle ${formula.dataset.whole}`;
  formula.style.fontSize = "";
  typeset(formula, latex);
  if (formula.scrollWidth <= formula.clientWidth) return;
  // A line cannot break between brackets that stretch, but it can between plain ones.
  typeset(formula, latex.replace(/\\(left|right)([()])/g, "$2"));
  shrinkToFit(formula);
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
