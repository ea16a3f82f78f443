/** Light or dark, and the colours and sizes that canvases and Plotly must take from the CSS. */

const DARK = "(prefers-color-scheme: dark)";

export function followSystem() {
  document.documentElement.dataset.theme = matchMedia(DARK).matches ? "dark" : "light";
  dispatchEvent(new Event("rl-theme"));
}
matchMedia(DARK).addEventListener("change", followSystem);
followSystem();

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const BASE_FONT_SIZE = 15;

/**
 * @typedef {object} Look
 * @property {(token: string) => string} colour From a token such as "accept" or "accept/0.3".
 * @property {number} scale How much larger than usual lines and points should be.
 * @property {number} fontSize
 * @property {string} font
 */

/**
 * @param {Element} element
 * @returns {Look}
 */
export function lookOf(element) {
  const style = getComputedStyle(element);
  const fontSize = Number.parseFloat(style.fontSize);
  const known = new Map();
  /** @param {string} token */
  const lookUp = (token) => {
    const [role, opacity = "1"] = token.split("/");
    const hex = style.getPropertyValue(`--rl-${role}`).trim();
    const channels = [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
    return `rgba(${channels.join(",")},${opacity})`;
  };
  return {
    colour: (token) => known.get(token) ?? known.set(token, lookUp(token)).get(token),
    scale: Math.max(1, fontSize / BASE_FONT_SIZE),
    fontSize,
    font: style.fontFamily,
  };
}
