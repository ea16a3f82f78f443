/** All that is inside the three plots, drawn with any pen. */

import { STAGES } from "./scene.js";

/** @typedef {(pen: import("./pen.js").Pen, frame: import("./panel.js").Frame,
 *   scene: import("./scene.js").Scene) => void} Painter */
/** @typedef {(index: number) => number} Height A curve's height at each of its points. */
/** @typedef {{x: number[], discrete: boolean}} Grid */

/** More stems than this would merge into a block. */
const MOST_STEMS = 120;

/** @param {number} radius */
function circle(radius, x = 0, y = 0) {
  const arc = `a${radius} ${radius} 0 1 0`;
  return `M${x - radius} ${y}${arc} ${2 * radius} 0${arc} ${-2 * radius} 0`;
}

/** @param {number} radius */
function cross(radius, x = 0, y = 0) {
  const span = 2 * radius;
  return `M${x - radius} ${y - radius}l${span} ${span}m0 ${-span}l${-span} ${span}`;
}

/**
 * A curve through the points, or for a discrete problem a short bar at each.
 * @param {import("./panel.js").Frame} frame
 * @param {Grid} grid
 * @param {Height} height
 */
function outline(frame, { x: places, discrete }, height) {
  if (!discrete) return `M${places.map((x, index) => frame.at(x, height(index))).join("L")}`;
  /** @type {(x: number, y: number) => string} */
  const bar = (x, y) => (y > 0 ? `M${frame.at(x - 0.36, y)}L${frame.at(x + 0.36, y)}` : "");
  return places.map((x, index) => bar(x, height(index))).join("");
}

/**
 * The area between two curves, or for a discrete problem a column at each point.
 * @param {import("./panel.js").Frame} frame
 * @param {Grid} grid
 * @param {Height} low
 * @param {Height} high
 */
function area(frame, { x: places, discrete }, low, high) {
  if (discrete)
    return places
      .map((x, index) => column(frame, x - 0.36, x + 0.36, low(index), high(index)))
      .join("");
  /** @param {Height} height */
  const edge = (height) => places.map((x, index) => frame.at(x, height(index)));
  return `M${[...edge(high), ...edge(low).reverse()].join("L")}Z`;
}

/**
 * @param {import("./panel.js").Frame} frame
 * @param {number} from
 * @param {number} to
 * @param {number} bottom
 * @param {number} top
 */
function column(frame, from, to, bottom, top) {
  if (!(top > bottom)) return "";
  const corners = [
    frame.at(from, bottom),
    frame.at(from, top),
    frame.at(to, top),
    frame.at(to, bottom),
  ];
  return `M${corners.join("L")}Z`;
}

/**
 * f as a line, or for a discrete problem as stems.
 * @param {import("./pen.js").Pen} pen
 * @param {import("./panel.js").Frame} frame
 * @param {Grid} grid
 * @param {Height} height
 */
function paintTarget(pen, frame, grid, height) {
  const { colour, scale } = frame.look;
  const stroke = colour("target");
  if (!grid.discrete) return pen.path(outline(frame, grid, height), { stroke, width: 2.5 * scale });
  const stems = grid.x.map((x, index) => [x, height(index)]).filter(([, y]) => y);
  const radius = Math.min(Math.max(120 / stems.length, 1), 4) * scale;
  const heads = stems.map(([x, y]) => circle(radius, frame.across(x), frame.down(y)));
  pen.path(heads.join(""), { fill: stroke });
  if (stems.length > MOST_STEMS) return;
  const lines = stems.map(([x, y]) => `M${frame.at(x, 0)}L${frame.at(x, y)}`);
  pen.path(lines.join(""), { stroke, width: 0.4 * radius });
}

/** @type {Painter} */
function paintDots(pen, frame, scene) {
  const { colour, scale } = frame.look;
  const { cloud, shown, lift } = scene;
  const room = Math.sqrt((frame.width * frame.height) / (cloud.drawn(shown, frame) + 1)) / scale;
  const radius = (Math.round(4 * Math.min(4, Math.max(1.4, 0.62 * Math.sqrt(room)))) / 4) * scale;
  const kinds = [
    { shape: cross(radius), radius, stroke: colour("reject"), width: Math.max(0.9, radius / 2) },
    { shape: circle(radius * 0.92), radius, fill: colour("accept") },
  ];
  const { threshold } = scene.trials;
  const { logM } = scene;
  pen.marks(kinds, (put) => {
    cloud.each(shown, lift, frame, (index, x, y) => put(threshold[index] >= logM ? 1 : 0, x, y));
  });
}

/** @type {Painter} */
function paintFocus(pen, frame, scene) {
  const { colour, scale } = frame.look;
  const { index, stages } = scene.focus;
  if (!stages) return;
  const { logG } = scene.trials;
  const across = frame.across(scene.cloud.place(index));
  const down = frame.down(scene.cloud.heights[index] * scene.lift);
  const ceiling = frame.down(scene.envelope(logG[index]));
  const floor = frame.down(0);
  const ink = colour("ink");
  pen.path(`M${across} ${floor}V${ceiling}`, {
    stroke: ink,
    width: 1.6 * scale,
    dash: [5 * scale, 4 * scale],
  });
  pen.path(`M${across} ${floor - 10 * scale}l${6 * scale} ${10 * scale}h${-12 * scale}Z`, {
    fill: ink,
  });
  if (stages === 1) return;
  pen.path(circle(10 * scale, across, down), {
    fill: colour("card"),
    stroke: ink,
    width: 2 * scale,
  });
  if (stages < STAGES) pen.path(circle(3 * scale, across, down), { fill: ink });
  else if (scene.accepts(index))
    pen.path(circle(6 * scale, across, down), { fill: colour("accept") });
  else pen.path(cross(4.5 * scale, across, down), { stroke: colour("reject"), width: 3 * scale });
}

/** @type {Painter} */
export function paintMain(pen, frame, scene) {
  const { colour, scale } = frame.look;
  const { data, curves, layers } = scene;
  const grid = { x: curves.x, discrete: data.discrete };
  const hasEnvelope = layers.has("envelope") && data.verdict.runnable;
  /** @type {Height} */
  const f = (index) => curves.below?.[index] || scene.height(curves.logF[index]);
  /** @type {Height} */
  const envelope = (index) => scene.envelope(curves.logG[index]);
  if (layers.has("points")) paintDots(pen, frame, scene);
  if (hasEnvelope)
    pen.path(
      area(frame, grid, () => 0, envelope),
      { fill: colour("envelope/0.06") },
    );
  if (hasEnvelope && scene.distorted && layers.has("f")) {
    /** @type {Height} */
    const above = (index) => Math.max(f(index), envelope(index));
    pen.path(area(frame, grid, envelope, above), { fill: colour("wrong/0.45") });
  }
  if (layers.has("f")) paintTarget(pen, frame, grid, f);
  if (hasEnvelope) {
    // Dashes over f, so that both show where they meet. Without an M the envelope is only a hint.
    const stroke = colour(scene.hasM ? "envelope" : "envelope/0.5");
    const dash = data.discrete ? [] : [9 * scale, 6 * scale];
    pen.path(outline(frame, grid, envelope), { stroke, width: 3 * scale, dash });
  }
  if (layers.has("points") && scene.stepping) paintFocus(pen, frame, scene);
}

/** @type {Painter} */
export function paintRate(pen, frame, scene) {
  if (!scene.running) return;
  const { colour, scale } = frame.look;
  const { rate, tally } = scene;
  const { checkpoints, narrowing } = scene.data;
  const spread = scene.stops.spread[scene.stop];
  /** @param {1 | -1} side */
  const edge = (side) =>
    checkpoints.map((trials, index) => {
      return frame.at(trials, Math.min(1, Math.max(0, rate + side * spread * narrowing[index])));
    });
  pen.path(`M${[...edge(1), ...edge(-1).reverse()].join("L")}Z`, { fill: colour("envelope/0.14") });
  const theory = { stroke: colour("envelope"), width: 1.6 * scale, dash: [6 * scale, 4 * scale] };
  pen.path(`M${frame.box.left} ${frame.down(rate)}H${frame.box.right}`, theory);
  if (!tally.at) return;
  const now = tally.accepted / tally.at;
  const points = [
    ...tally.rates.map((value, index) => frame.at(checkpoints[index], value)),
    frame.at(tally.at, now),
  ];
  pen.path(`M${points.join("L")}`, { stroke: colour("accept"), width: 2.2 * scale });
  pen.path(circle(3.5 * scale, frame.across(tally.at), frame.down(now)), {
    fill: colour("accept"),
  });
}

/** @type {Painter} */
export function paintHistogram(pen, frame, scene) {
  const { colour, scale } = frame.look;
  const { data, tally } = scene;
  const { start, width } = data.bins;
  const gap = width * (data.discrete && width === 1 ? 0.14 : 0.04);
  const bars = Array.from(tally.heights, (_, bin) => {
    const from = start + bin * width;
    return column(frame, from + gap, from + width - gap, 0, scene.barHeight(bin));
  });
  pen.path(bars.join(""), { fill: colour("accept/0.55") });
  const { law, curves } = data;
  const grid = { x: curves.x, discrete: data.discrete };
  if (law) paintTarget(pen, frame, grid, (index) => Math.exp(curves.logF[index] - law.logZ));
  if (!scene.distorted || !(scene.rate > 0)) return;
  /** @type {Height} */
  const sampled = (index) => scene.sampled(index);
  const dash = data.discrete ? [] : [6 * scale, 3 * scale];
  pen.path(outline(frame, grid, sampled), { stroke: colour("wrong"), width: 2.8 * scale, dash });
}

/**
 * The line that the visitor is drawing.
 * @param {import("./pen.js").Pen} pen
 * @param {import("./panel.js").Frame} frame
 * @param {[number, number][]} line In pixels.
 */
export function paintStroke(pen, { look }, line) {
  pen.path(`M${line.join("L")}`, { stroke: look.colour("target"), width: 3 * look.scale });
}
