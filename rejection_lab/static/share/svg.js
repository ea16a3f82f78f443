/** Builds an SVG picture that slide programs can read. Text always goes in as text. */

/** @typedef {import("../player/pen.js").Pen} Pen */

const SVG = "http://www.w3.org/2000/svg";
const XLINK = "http://www.w3.org/1999/xlink";

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Office programs do not know `rgba()`.
 * @param {"fill" | "stroke"} role
 * @param {string} [colour] From `Look.colour`.
 * @returns {Record<string, string>}
 */
export function ink(role, colour) {
  if (!colour) return { [role]: "none" };
  const [red, green, blue, opacity] = colour.match(/[\d.]+/g) ?? [];
  return { [role]: `rgb(${red},${green},${blue})`, [`${role}-opacity`]: opacity };
}

/**
 * @param {string} outline
 * @param {import("../player/pen.js").Stroke} style
 */
export function path(outline, { stroke, fill, width = 1, dash = [] }) {
  /** @type {Record<string, string | number>} */
  const line = { "stroke-width": width, "stroke-linejoin": "round" };
  if (dash.length) line["stroke-dasharray"] = dash.join(" ");
  return shape("path", { d: outline, ...ink("fill", fill), ...ink("stroke", stroke), ...line });
}

/** @implements {Pen} */
export class SvgPen {
  /**
   * @param {string} id Sets this pen's definitions apart from those of the picture's other pens.
   * @param {{left: number, right: number, top: number, bottom: number}} box Confines the paths.
   */
  constructor(id, { left, right, top, bottom }) {
    this.id = id;
    const box = { x: left, y: top - 1, width: right - left, height: bottom - top + 2 };
    this.definitions = shape("defs", {}, shape("clipPath", { id }, shape("rect", box)));
    this.dots = shape("g");
    this.paths = shape("g", { "clip-path": `url(#${id})` });
    this.element = shape("g", {}, this.definitions, this.dots, this.paths);
  }

  /** @type {Pen["path"]} */
  path(outline, style) {
    if (outline) this.paths.append(path(outline, style));
  }

  /** @type {Pen["marks"]} */
  marks(kinds, place) {
    kinds.forEach((mark, kind) => {
      this.definitions.append(shape("g", { id: `${this.id}-${kind}` }, path(mark.shape, mark)));
    });
    // Declared once here, or each dot would repeat it.
    this.dots.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns:xlink", XLINK);
    place((kind, x, y) => {
      const dot = shape("use", { x: x.toFixed(1), y: y.toFixed(1) });
      dot.setAttributeNS(XLINK, "xlink:href", `#${this.id}-${kind}`);
      this.dots.append(dot);
    });
  }
}
