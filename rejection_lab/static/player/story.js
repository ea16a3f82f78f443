/**
 * The Lab under a clicker: the layers that are hidden come in one by one, three trials go stage by
 * stage, and the rest play.
 */

import { STAGES } from "./scene.js";

const STEPPED_TRIALS = 3;

/** @typedef {import("../core/clicker.js").Teller} Teller */

/** @implements {Teller} */
export class Story {
  /** The trial at which stepping gives way to playing. It is 0 until the first step. */
  playFrom = 0;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
  }

  /** @param {() => void} action */
  inTurn(action) {
    this.player.inTurn(action);
  }

  next() {
    const { player, playFrom } = this;
    const { at, stage, stepping, layers, data, running, stops } = player.loaded;
    const layer = data.allLayers.find((name) => !layers.has(name));
    if (layer) {
      player.toggleLayer(layer);
      return () => player.loaded.layers.has(layer) && player.toggleLayer(layer);
    }
    if (!running && data.verdict.runnable) {
      player.moveM(stops.reference);
      return () => player.dropM();
    }
    const isPlaying = player.playing;
    if (!running || (playFrom && at === data.trials)) return undefined;
    // A run that is shown whole begins again.
    this.playFrom ||= (at % data.trials) + STEPPED_TRIALS;
    if (isPlaying) player.seek(data.trials);
    else if (playFrom && at >= playFrom) player.setPlaying(true);
    else player.stepStage(1);
    return () => {
      this.playFrom = playFrom;
      player.seek(at, stage % STAGES, stepping);
    };
  }

  /** @param {1 | -1} by */
  beyond(by) {
    this.playFrom = 0;
    if (by < 0) this.player.stepStage(by);
    else if (this.player.loaded.running) this.next();
  }
}
