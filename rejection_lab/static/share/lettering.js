/** A formula as plain SVG, in a font that slide programs have. KaTeX lays it out, and we copy. */

import { make } from "../core/dom.js";
import { offscreen } from "../player/pen.js";
import { shape } from "./svg.js";

const SERIF = '"Times New Roman", Times, "Liberation Serif", serif';

/**
 * One run of letters. A tall bracket or a sum sign is stretched to the height that KaTeX's has.
 * @param {Node} node
 * @param {DOMRect} corner
 */
function letters(node, corner) {
  const text = node.textContent ?? "";
  const range = new Range();
  range.selectNode(node);
  const { left, top } = range.getBoundingClientRect();
  const { fontStyle, fontSize, fontFamily } = getComputedStyle(
    /** @type {Element} */ (node.parentElement),
  );
  const font = fontFamily.startsWith("KaTeX") ? SERIF : fontFamily;
  const [theirs, ours] = [fontFamily, font].map((family) =>
    Object.assign(offscreen(1, 1), { font: `${fontStyle} ${fontSize} ${family}` }).measureText(
      text,
    ),
  );
  /** @param {TextMetrics} size */
  const height = (size) => size.actualBoundingBoxAscent + size.actualBoundingBoxDescent;
  const isTall = fontFamily.includes("Size");
  const stretch = isTall ? height(theirs) / height(ours) : 1;
  const squeeze = Math.min(theirs.width / ours.width || 1, isTall ? 2 : 1);
  const lift = isTall ? theirs.actualBoundingBoxAscent - stretch * ours.actualBoundingBoxAscent : 0;
  const [x, y] = [left - corner.left, top - corner.top + theirs.fontBoundingBoxAscent - lift];
  const transform = `matrix(${squeeze} 0 0 ${stretch} ${x} ${y})`;
  const style = { "font-family": font, "font-size": fontSize, "font-style": fontStyle };
  return shape("text", { transform, ...style }, text.replaceAll(" ", "\u00a0"));
}

/**
 * @param {Element} part
 * @param {DOMRect} corner
 * @returns {Element[]}
 */
function copy(part, corner) {
  const { left, top, width, height } = part.getBoundingClientRect();
  const place = { x: left - corner.left, y: top - corner.top, width, height };
  if (part.matches(".katex-mathml")) return [];
  if (part.matches(".frac-line")) return [shape("rect", place)];
  if (part instanceof SVGElement) {
    // A root sign is far too long, and is cut off by its box.
    const box = { ...place, width: part.parentElement?.getBoundingClientRect().width ?? width };
    const kept = ["viewBox", "preserveAspectRatio"].map((key) => [key, part.getAttribute(key)]);
    return [shape("svg", { ...box, ...Object.fromEntries(kept) }, ...part.children)];
  }
  return [...part.childNodes].flatMap((node) => {
    if (node instanceof Element) return copy(node, corner);
    return node.textContent?.replace("\u200b", "").trim() ? [letters(node, corner)] : [];
  });
}

/**
 * @param {(holder: HTMLElement) => void} fill Writes one line of text and formulas.
 * @param {HTMLElement} easel Out of sight, with the size of type that is wanted.
 */
export async function lettering(fill, easel) {
  const holder = easel.appendChild(make("div", { style: "width: max-content" }));
  fill(holder);
  // Only a layout makes the browser fetch the fonts.
  holder.getBoundingClientRect();
  await document.fonts.ready;
  const corner = holder.getBoundingClientRect();
  const parts = copy(holder, corner);
  holder.remove();
  return { parts: shape("g", {}, ...parts), size: corner };
}
