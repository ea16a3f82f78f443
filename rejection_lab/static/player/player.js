/** The player: reveals a growing part of a run that Python drew, at any M, with no server. */

import { go, note, report, served } from "../core/address.js";
import { fill, make, write } from "../core/dom.js";
import { handleKey } from "./keys.js";
import { Scene, STAGES } from "./scene.js";
import { Stage } from "./stage.js";
import { reducedMotion } from "../core/theme.js";
import { Transport } from "./transport.js";
import { loadTrials } from "./trials.js";
import { spoken } from "./words.js";

const REST_MS = 250;
const NOTE_EVERY_MS = 1000;
const RETRY_MS = 2000;
const CALM_FRAME_MS = 600;
/** Up to this many trials a second, the eye can follow each one. */
const FOLLOWABLE = 10;

export class Player {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.playing = false;
    this.unreported = {};
    this.stage = new Stage(this);
    this.transport = new Transport(this);
    this.speech = make("p.rl-spoken", { "aria-live": "polite" });
    const { lead, plots, steps } = this.stage;
    this.root = make("div.rl-player", {}, lead, plots, steps, this.transport.element, this.speech);
    this.root.player = this;
    this.root.style.visibility = "hidden";
    parent.append(this.root);
  }

  /** @param {any} data From `player/payload.py`. */
  async update(data) {
    this.latest = data;
    if (data.trialsAddress !== this.loading?.address) {
      this.loading = { address: data.trialsAddress, trials: loadTrials(data.trialsAddress) };
    }
    const trials = await this.loading.trials.catch(() => null);
    if (data !== this.latest) return;
    if (trials) this.adopt(data, trials);
    else this.retry(data);
    await this.arrange();
  }

  /** @param {any} data */
  retry(data) {
    this.loading = null;
    write(this.stage.notice, data.text.not_loaded);
    this.stage.notice.style.visibility = "visible";
    setTimeout(() => data === this.latest && this.root.isConnected && this.update(data), RETRY_MS);
  }

  /**
   * An answer to our own report must not undo what the visitor has done since.
   * @param {any} data
   * @param {import("./trials.js").Trials} trials
   */
  adopt(data, trials) {
    const fresh = trials !== this.scene?.trials || data.revision !== this.scene.data.revision;
    const answered = data.typedM === this.askedM;
    if (fresh) {
      Object.assign(this, { scene: new Scene(data, trials), speed: data.speed, theme: data.theme });
      Object.assign(this, { playing: false, unreported: {} });
    }
    this.scene.data = data;
    if (answered && !fresh) this.scene.takeM(data);
    if (fresh || answered) {
      this.askedM = null;
      const current = this.scene.hasM ? this.scene.textM : "";
      this.transport.showTypedM(data.errorM ? data.typedM : current, data.errorM);
    }
    this.root.classList.toggle("rl-stale", Boolean(data.notice));
    this.root.dataset.view = data.view;
    this.stage.label(data, this.repairButtons(data));
    this.transport.label(data);
    this.root.style.visibility = "";
  }

  /** @param {any} data */
  repairButtons({ verdict, text, stops }) {
    const button = (kind, label, onclick) =>
      make(`button.rl-button.${kind}`, { type: "button", onclick }, label);
    const buttons = (served ? verdict.repairs : []).map(({ label, changes }) => {
      return button("rl-primary", label, () => {
        this.unreported = {};
        go(location.href, changes);
      });
    });
    if (verdict.code === "ok" || !verdict.runnable) return buttons;
    const anyway = fill(text.run_anyway, { M: stops.text[stops.reference] });
    return [...buttons, button("rl-anyway", anyway, () => this.moveM(this.scene.stops.reference))];
  }

  /** Lay the plots out again, after new data, a resize or a change of theme or axes. */
  async arrange() {
    if (!this.scene || !this.root.isConnected) return;
    const { scene } = this;
    if (scene.data.view === "projector") this.root.dataset.theme = this.theme;
    else delete this.root.dataset.theme;
    // The words come first, as they decide how much room the plots have.
    this.writeWords();
    const axesDrawn = this.stage.arrange(scene);
    this.stage.paint(scene);
    await axesDrawn;
    this.root.dataset.drawn = scene.data.trialsAddress.slice(0, 2000);
  }

  writeWords() {
    const { scene } = this;
    scene.tally.countTo(scene.shown, scene.logM);
    this.stage.show(scene);
    this.transport.show(scene);
  }

  draw() {
    this.writeWords();
    this.stage.paint(this.scene);
  }

  /**
   * Draw a change now, and tell the address bar, Python and a screen reader once it has settled.
   * @param {Record<string, string>} changes
   */
  changed(changes) {
    this.draw();
    Object.assign(this.unreported, changes);
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.settle(), REST_MS);
  }

  settle() {
    if (!this.root.isConnected || !Object.keys(this.unreported).length) return;
    report({ ...this.unreported, at: String(this.scene.at) });
    this.unreported = {};
    write(this.speech, spoken(this.scene));
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    const { scene } = this;
    if (!scene.running) return;
    this.playing = playing;
    cancelAnimationFrame(this.frameRequest);
    if (!playing) return this.changed({ at: String(scene.at) });
    if (scene.at === scene.data.trials) scene.at = 0;
    this.clock = scene.at + scene.stage / STAGES;
    this.lastFrame = this.lastNote = performance.now();
    this.tick();
  }

  tick() {
    if (!this.playing || !this.root.isConnected) return;
    this.frameRequest = requestAnimationFrame(() => this.tick());
    const { scene } = this;
    const now = performance.now();
    if (reducedMotion.matches && now - this.lastFrame < CALM_FRAME_MS)
      return this.transport.show(scene);
    const perSecond = this.speed === "auto" ? 3 + 0.6 * this.clock : Number(this.speed);
    // A tab that was hidden goes on from where it was.
    const seconds = Math.min(now - this.lastFrame, CALM_FRAME_MS) / 1000;
    this.clock = Math.min(this.clock + perSecond * seconds, scene.data.trials);
    this.lastFrame = now;
    scene.at = Math.floor(this.clock);
    scene.stage = perSecond < 1 ? Math.floor((this.clock % 1) * STAGES) : 0;
    scene.stepping = perSecond <= FOLLOWABLE;
    if (scene.at === scene.data.trials) return this.setPlaying(false);
    this.draw();
    if (now - this.lastNote > NOTE_EVERY_MS) {
      this.lastNote = now;
      note({ at: String(scene.at) });
    }
  }

  /** @param {number} at */
  seek(at, stage = 0, stepping = false) {
    if (!this.scene.running) return;
    Object.assign(this.scene, { at, stage, stepping });
    this.setPlaying(false);
  }

  /**
   * Going on from the last trial starts again at the first.
   * @param {1 | -1} by
   */
  stepTrial(by) {
    const { at, stage, data } = this.scene;
    const next = by > 0 ? (at % data.trials) + 1 : Math.max(0, stage ? at : at - 1);
    this.seek(next, 0, true);
  }

  /** @param {1 | -1} by */
  stepStage(by) {
    const { at, stage, data } = this.scene;
    const stages = Math.max(0, (by > 0 ? at % data.trials : at) * STAGES + stage + by);
    this.seek(Math.floor(stages / STAGES), stages % STAGES, true);
  }

  /** @param {string} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.changed({ speed: speed === "auto" ? "" : speed });
  }

  /** @param {1 | -1} by */
  shiftSpeed(by) {
    const { speeds } = this.scene.data;
    this.setSpeed(speeds[speeds.indexOf(this.speed) + by] ?? this.speed);
  }

  /** @param {number} stop */
  moveM(stop) {
    const { scene } = this;
    if (scene.stops.logM[stop] === undefined || !scene.data.verdict.runnable) return;
    const first = !scene.hasM;
    // The best stop is the bound itself, of which its text is only a rounding.
    Object.assign(scene, { stop, hasM: true, automatic: stop === scene.stops.best });
    this.askedM = null;
    this.transport.showTypedM(scene.textM);
    if (first) this.refit();
    this.changed({ M: scene.automatic ? "auto" : scene.textM });
  }

  followBest() {
    this.moveM(this.scene.stops.best);
  }

  /**
   * Only Python reads numbers, so a typed M takes a round trip.
   * @param {string} text
   */
  typeM(text) {
    this.askedM = text.trim() || "auto";
    delete this.unreported.M;
    if (this.askedM === this.scene.data.typedM) this.update(this.scene.data);
    report({ M: this.askedM, at: String(this.scene.at) });
  }

  refit() {
    this.scene.fit();
    this.arrange();
  }

  /** @param {string} layer */
  toggleLayer(layer) {
    const { layers, data } = this.scene;
    if (!layers.delete(layer)) layers.add(layer);
    const shown = data.allLayers.filter((name) => layers.has(name));
    this.arrange();
    this.changed({
      layers: shown.length === data.allLayers.length ? "" : shown.join(",") || "none",
    });
  }

  toggleTheme() {
    if (this.scene.data.view !== "projector") return;
    this.theme = this.theme === "dark" ? "light" : "dark";
    this.arrange();
    this.changed({ theme: this.theme === "dark" ? "dark" : "" });
  }
}

/** @returns {Player | undefined} The player now on the page. */
export function currentPlayer() {
  return document.querySelector(".rl-player")?.player;
}

// A change must reach Python before whatever the visitor does next, or it would apply to that.
for (const type of ["pointerdown", "focusin"]) {
  addEventListener(type, (event) => {
    if (!event.target.closest?.(".rl-player")) currentPlayer()?.settle();
  });
}

addEventListener("keydown", (event) => {
  const player = currentPlayer();
  if (player?.scene) handleKey(player, event);
});

/**
 * @param {HTMLElement} element
 * @param {any} data
 */
export function show(element, data) {
  return (element.querySelector(".rl-player")?.player ?? new Player(element)).update(data);
}
