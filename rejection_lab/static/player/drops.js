/** While the run plays slowly, each accepted point drops from the main plot into the histogram. */

import { make } from "../core/dom.js";

const FALL_MS = 900;
/** More points than this in the air would be a blur. */
const MOST_FALLING = 24;

/**
 * @param {import("./player.js").Player} player
 * @param {number} index A trial that has just been made.
 */
export function drop(player, index) {
  const { loaded: scene, root } = player;
  const { main, histogram } = player.stage.panels;
  const { start, width, count } = scene.data.bins;
  const x = scene.trials.x[index];
  const bin = Math.floor((x - start) / width);
  if (!main.frame || !histogram.frame || !scene.accepts(index) || !scene.layers.has("points"))
    return;
  if (scene.falling.length >= MOST_FALLING || !(bin >= 0 && bin < count)) return;
  const corner = root.getBoundingClientRect();
  /** @type {(panel: import("./panel.js").Panel, x: number, y: number) => Keyframe} */
  const at = ({ element, frame }, across, height) => {
    const box = element.getBoundingClientRect();
    const spot = frame?.within({ left: frame.across(across), top: frame.down(height) });
    const [left, top] = [box.left - corner.left, box.top - corner.top + root.scrollTop];
    return { transform: `translate(${left + (spot?.left ?? 0)}px, ${top + (spot?.top ?? 0)}px)` };
  };
  const place = scene.cloud.place(index);
  const path = [
    { ...at(main, place, scene.cloud.heights[index] * scene.lift), easing: "ease-in" },
    { ...at(main, place, 0), offset: 0.4, easing: "ease-in-out" },
    at(histogram, start + (bin + 0.5) * width, scene.barHeight(bin)),
  ];
  const dot = root.appendChild(make("span.rl-drop"));
  scene.falling.push(bin);
  dot.animate(path, FALL_MS).onfinish = () => {
    dot.remove();
    scene.falling.shift();
  };
}

/** Put every point that is in the air straight into its bar. @param {import("./player.js").Player} player */
export function land({ root, loaded: scene }) {
  for (const dot of root.querySelectorAll(".rl-drop")) {
    for (const fall of dot.getAnimations()) fall.cancel();
    dot.remove();
  }
  scene.falling = [];
}
