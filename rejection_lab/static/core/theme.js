/** Light or dark, and the colours and sizes that canvases and Plotly must take from the CSS. */

export const DARK = "(prefers-color-scheme: dark)";
const systemIsDark = matchMedia(DARK);
let isProjected = false;

/**
 * Follow the system, except that a projector is always light.
 * @param {boolean} projected
 * @returns {boolean} Whether the theme has changed.
 */
export function chooseTheme(projected) {
  isProjected = projected;
  const { dataset } = document.documentElement;
  const theme = systemIsDark.matches && !projected ? "dark" : "light";
  if (dataset.theme === theme) return false;
  dataset.theme = theme;
  return dispatchEvent(new Event("rl-theme"));
}
systemIsDark.addEventListener("change", () => chooseTheme(isProjected));
chooseTheme(false);

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const BASE_FONT_SIZE = 15;
const SMALL = 0.84;

/**
 * @typedef {object} Look
 * @property {(token: string) => string} colour From a token such as "accept" or "accept/0.3".
 * @property {number} scale How much larger than usual lines and points should be.
 * @property {number} fontSize
 * @property {number} smallSize That of the words and numbers in a plot.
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
    smallSize: fontSize * Number(style.getPropertyValue("--rl-small") || SMALL),
    font: style.fontFamily,
  };
}
