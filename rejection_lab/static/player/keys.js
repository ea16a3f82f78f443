/** The player's keyboard, and the list of keys that `?` shows. */

import { isShortcut, make, openDialog } from "../core/dom.js";
import { travel } from "./undo.js";

/** @typedef {(player: import("./player.js").Player, place: number) => void} Action */

/** @type {Record<string, {keys: string[], act?: Action, shown?: string[]}>} */
const BINDINGS = {
  play: { keys: [" "], shown: ["Space"], act: (player) => player.setPlaying(!player.playing) },
  trial: {
    keys: ["ArrowRight", "ArrowLeft"],
    shown: ["→", "←"],
    act: (player, place) => player.stepTrial(place ? -1 : 1),
  },
  stage: { keys: ["N", "B"], act: (player, place) => player.stepStage(place ? -1 : 1) },
  // `core/clicker.js` listens for these.
  story: { keys: ["PageDown", "PageUp"] },
  ends: {
    keys: ["Home", "End"],
    act: (player, place) => player.seek(place * player.loaded.data.trials),
  },
  speed: { keys: ["+", "-"], act: (player, place) => player.shiftSpeed(place ? -1 : 1) },
  M: {
    keys: ["[", "]"],
    act: (player, place) => player.moveM(player.loaded.stop + (place ? 1 : -1)),
  },
  auto: { keys: ["M"], act: (player) => player.followBest() },
  layers: {
    keys: ["1", "2", "3", "4"],
    act: (player, place) => player.toggleLayer(player.loaded.data.allLayers[place]),
  },
  zoom: { keys: ["Z", "X"], act: (player, place) => player.zoom.by(place ? 2 : 1 / 2) },
  pan: { keys: [",", "."], act: (player, place) => player.zoom.pan(place ? 0.2 : -0.2) },
  fit: { keys: ["F"], act: (player) => player.zoom.reset() },
  // `handleKey` listens for this one, as it needs Ctrl or Command.
  undo: { keys: [], shown: ["Ctrl+Z", "Ctrl+Shift+Z"] },
  // The header listens for this one, as it works on every page.
  projector: { keys: ["P"] },
  dark: { keys: ["D"], act: (player) => player.toggleTheme() },
  help: { keys: ["?"], act: (player) => showKeys(player.loaded.data) },
};

/**
 * @param {import("./player.js").Player} player
 * @param {KeyboardEvent} event
 */
export function handleKey(player, event) {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // A text box has an undo of its own.
  const isTyping = /** @type {Element} */ (event.target).matches("textarea, [type=text]");
  if ((event.ctrlKey || event.metaKey) && (key === "Z" || key === "Y") && !isTyping) {
    event.preventDefault();
    travel(event.shiftKey || key === "Y" ? 1 : -1);
  }
  if (key === "Escape" && player.sketch.isOpen) {
    event.preventDefault();
    player.sketch.toggle(false);
  }
  if (!isShortcut(event)) return;
  const binding = Object.values(BINDINGS).find(({ keys }) => keys.includes(key));
  if (!binding?.act) return;
  event.preventDefault();
  const { act, keys } = binding;
  player.inTurn(() => act(player, keys.indexOf(key)));
}

/** @param {Sent.Player} data */
export function showKeys({ text, view }) {
  /** @param {[string, unknown]} binding */
  const works = ([action]) => view !== "embed" || !["projector", "dark"].includes(action);
  const rows = Object.entries(BINDINGS)
    .filter(works)
    .flatMap(([action, { keys, shown }]) => [
      make("dt", {}, ...(shown ?? keys).map((key) => make("kbd", {}, key))),
      make("dd", {}, text[`keys.${action}`]),
    ]);
  openDialog(text["keys.title"], text.close, make("dl.rl-keys", {}, ...rows));
}
