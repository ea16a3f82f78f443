/** Typesets LaTeX with KaTeX, which each host already has. */

/** @type {Promise<any> | undefined} */
let loading;
/** @type {any} */
let katex;
let output = "htmlAndMathml";
/** Smaller than this, a formula scrolls instead. */
const LEAST_SIZE = 0.6;

/**
 * @param {Promise<any>} coming KaTeX, which each host has its own way to fetch.
 * @param {boolean} [hasFonts] Without KaTeX's fonts, the browser lays the formula out itself.
 */
export function supplyKatex(coming, hasFonts = true) {
  loading = coming;
  if (!hasFonts) output = "mathml";
}

export async function loadKatex() {
  katex = await loading;
}

/**
 * It needs `loadKatex` first. The same formula again costs nothing.
 * @param {HTMLElement} element
 * @param {string} latex
 */
export function typeset(element, latex, displayMode = false) {
  if (element.dataset.tex === latex && element.firstChild) return;
  element.dataset.tex = latex;
  katex.render(latex, element, {
    displayMode,
    output,
    throwOnError: false,
    strict: false,
    maxSize: 4,
  });
}

/**
 * Typeset formulas so that all of them show in their holder, however narrow it is.
 * @param {HTMLElement} holder
 * @param {[HTMLElement, string][]} formulas Each one's element, which may be the holder itself.
 * @param {boolean} [asBefore] Whether to keep the last fit, as measuring makes the browser wait.
 */
export function typesetToFit(holder, formulas, asBefore = false) {
  // A line cannot break between brackets that stretch, but it can between plain ones.
  const write = (/** @type {boolean} */ isWide) => {
    holder.toggleAttribute("data-wide", isWide);
    for (const [element, latex] of formulas)
      typeset(element, isWide ? latex.replace(/\\(left|right)([()])/g, "$2") : latex);
  };
  write(asBefore && holder.hasAttribute("data-wide"));
  if (asBefore) return;
  holder.style.fontSize = "";
  if (holder.scrollWidth <= holder.clientWidth) return;
  write(true);
  const share = holder.clientWidth / holder.scrollWidth;
  if (share < 1) holder.style.fontSize = `${Math.max(LEAST_SIZE, 0.97 * share)}em`;
}
