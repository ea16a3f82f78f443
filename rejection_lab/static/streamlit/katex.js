/** KaTeX as Streamlit's folder has it. */

import { supplyKatex } from "../core/maths.js";

/**
 * Streamlit's one copy of KaTeX that stands alone is newer than its style sheet, in which the
 * inner classes have no prefix.
 * @param {{default: any}} module
 */
function forOlderStyles({ default: katex }) {
  /** @type {(latex: string, element: HTMLElement, options: object) => void} */
  const render = (latex, element, options) => {
    katex.render(latex, element, options);
    for (const part of element.querySelectorAll(".katex-html [class*=katex-]"))
      part.classList.value = part.classList.value.replaceAll("katex-", "");
  };
  return { render };
}

/** @param {Promise<{default: any}>} [coming] By default, the copy that the page names. */
export function supplyStreamlitsKatex(coming) {
  const named = /** @type {HTMLLinkElement} */ (document.getElementById("rl-katex"));
  supplyKatex((coming ?? import(named.href)).then(forOlderStyles));
}
