/** Draws paths and many small marks on a canvas. A picture for export has a pen of its own. */

/**
 * @typedef {object} Stroke
 * @property {string} [stroke]
 * @property {string} [fill]
 * @property {number} [width]
 * @property {number[]} [dash]
 *
 * @typedef {Stroke & {shape: string, radius: number}} Mark `shape` is an SVG path around 0,0.
 *
 * @typedef {object} Pen
 * @property {(outline: string, style: Stroke) => void} path Draws an SVG path.
 * @property {(kinds: Mark[], place: (put: (kind: number, x: number, y: number) => void) => void)
 *   => void} marks Must come before any path.
 */

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context
 * @param {string} outline
 * @param {Stroke} style
 */
function paint(context, outline, { stroke, fill, width = 1, dash = [] }) {
  const path = new Path2D(outline);
  if (fill) {
    context.fillStyle = fill;
    context.fill(path);
  }
  if (stroke) {
    Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
    context.setLineDash(dash);
    context.stroke(path);
  }
}

/**
 * A new canvas always has a 2D context to give.
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function offscreen(width, height, settings) {
  const context = new OffscreenCanvas(width, height).getContext("2d", settings);
  return /** @type {OffscreenCanvasRenderingContext2D} */ (context);
}

/** @implements {Pen} */
export class CanvasPen {
  density = 0;
  /** @type {ImageData | null} */
  image = null;
  /** @type {Map<string, {offsets: Int32Array, colours: Uint32Array}>} */
  sprites = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Clear the canvas, and confine paths to the box.
   * @param {number} width
   * @param {number} height
   * @param {{left: number, right: number, top: number, bottom: number}} box
   */
  begin(width, height, box, density = devicePixelRatio) {
    const { canvas, context } = this;
    const size = [width, height].map((length) => Math.round(length * density));
    if (canvas.width !== size[0] || canvas.height !== size[1] || this.density !== density) {
      [canvas.width, canvas.height] = size;
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      Object.assign(this, { image: null, density, sprites: new Map() });
    }
    // Safari has `context.reset` only from 17.2. On a new canvas there is nothing to restore.
    context.restore();
    context.save();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.beginPath();
    context.scale(this.density, this.density);
    context.rect(box.left, box.top - 1, box.right - box.left, box.bottom - box.top + 2);
    context.clip();
  }

  /** @type {Pen["path"]} */
  path(outline, style) {
    paint(this.context, outline, style);
  }

  /**
   * Copies pixels, which without a graphics card is many times faster than drawing paths.
   * @type {Pen["marks"]}
   */
  marks(kinds, place) {
    const { width, height } = this.canvas;
    const { density } = this;
    this.image ??= new ImageData(width, height);
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const sprites = kinds.map((kind) => this.sprite(kind));
    place((kind, x, y) => {
      const { offsets, colours } = sprites[kind];
      const centre = Math.round(y * density) * width + Math.round(x * density);
      for (let dot = 0; dot < offsets.length; dot++) {
        const target = centre + offsets[dot];
        if (colours[dot] >>> 24 >= pixels[target] >>> 24) pixels[target] = colours[dot];
      }
    });
    this.context.putImageData(this.image, 0, 0);
  }

  /** @param {Mark} mark */
  sprite(mark) {
    const key = JSON.stringify(mark);
    const known = this.sprites.get(key);
    if (known) return known;
    const reach = Math.ceil((mark.radius + 1) * this.density);
    const side = 2 * reach + 1;
    const context = offscreen(side, side, { willReadFrequently: true });
    context.setTransform(this.density, 0, 0, this.density, side / 2, side / 2);
    paint(context, mark.shape, mark);
    const pixels = new Uint32Array(context.getImageData(0, 0, side, side).data.buffer);
    const inked = [...pixels.keys()].filter((index) => pixels[index] >>> 24 > 12);
    /** @param {number} index */
    const offset = (index) =>
      (Math.floor(index / side) - reach) * this.canvas.width + (index % side) - reach;
    const sprite = {
      offsets: Int32Array.from(inked, offset),
      colours: Uint32Array.from(inked, (index) => pixels[index]),
    };
    this.sprites.set(key, sprite);
    return sprite;
  }
}
