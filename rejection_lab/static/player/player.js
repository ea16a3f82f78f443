/** The player: reveals a growing part of a run that Python drew, at any M, with no server. */

import { forgetPresses, tellStory } from "../core/clicker.js";
import { fill, make, write } from "../core/dom.js";
import { edit, editedSince, events, isCurrent, openedBetween, served } from "../core/link.js";
import { loadKatex } from "../core/maths.js";
import { reducedMotion } from "../core/theme.js";
import { drop, land } from "./drops.js";
import { Gestures } from "./gestures.js";
import { Handles } from "./handles.js";
import { handleKey } from "./keys.js";
import { Knobs } from "./knobs.js";
import { Live } from "./live.js";
import { Opening } from "./opening.js";
import { Scene, STAGES } from "./scene.js";
import { Sketch } from "./sketch.js";
import { Stage } from "./stage.js";
import { Story } from "./story.js";
import { Transport } from "./transport.js";
import { loadTrials } from "./trials.js";
import { spoken } from "./words.js";
import { Zoom } from "./zoom.js";

const REST_MS = 250;
const RETRY_MS = 2000;
const CALM_FRAME_MS = 600;
/** Up to this many trials a second, the eye can follow each one. */
const FOLLOWABLE = 10;
/** Up to this many, accepted points are seen to drop into the histogram. */
const DROPPING = 60;
/** A scene that is behind the visitor's hand for this long is greyed out. */
const BEHIND_MS = 200;

export class Player {
  /** @type {Scene | undefined} There is none until the first trials have arrived. */
  scene;
  /** @type {Sent.Player | undefined} */
  latest;
  /** @type {{address: string, trials: ReturnType<typeof loadTrials>} | null} */
  loading = null;
  /** @type {(() => void)[]} What was asked of the player while a new scene was on its way. */
  waiting = [];
  playing = false;
  speed = "auto";
  theme = "light";
  linkM = "";
  clock = 0;
  lastFrame = 0;
  frameRequest = 0;
  resting = 0;
  greying = 0;
  /** Whether the scene on its way comes from a drag, and so should keep the axes still. */
  holdsAxes = false;
  live = new Live(this);
  zoom = new Zoom(this);
  handles = new Handles(this);
  sketch = new Sketch(this);
  knobs = new Knobs(this);
  opening = new Opening(this);
  story = new Story(this);

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.stage = new Stage(this);
    this.transport = new Transport(this);
    this.speech = make("p.rl-spoken", { "aria-live": "polite" });
    const { lead, plots, steps } = this.stage;
    const controls = [this.transport.element, this.knobs.strip];
    this.root = make("div.rl-player", {}, this.opening.element, lead, plots, steps, ...controls);
    this.root.append(this.speech);
    this.stage.panels.main.element.append(this.handles.element, this.sketch.element);
    this.gestures = new Gestures(this);
    Object.assign(this.root, { player: this });
    this.root.style.visibility = "hidden";
    parent.append(this.root);
  }

  /** The scene, for the controls, which stay hidden until there is one. */
  get loaded() {
    if (!this.scene) throw new Error("The player has no scene yet");
    return this.scene;
  }

  /** @param {Sent.Player} data */
  async update(data) {
    this.latest = data;
    if (data.trialsAddress !== this.loading?.address) {
      this.loading = { address: data.trialsAddress, trials: loadTrials(data.trialsAddress) };
    }
    const [trials] = await Promise.all([this.loading.trials, loadKatex()]).catch(() => []);
    if (data !== this.latest) return;
    // A drag has gone on from the link that this answer is for.
    if (this.scene?.isPreview && (this.live.isHeld || !isCurrent(data.answer))) return;
    if (trials) this.adopt(data, trials);
    else this.retry(data);
    await this.arrange();
    if (trials) this.opening.begin();
    if (trials && isCurrent(data.answer)) for (const action of this.waiting.splice(0)) action();
  }

  /**
   * Do something now, or else once the scene has caught up with the edits made before it.
   * @param {() => void} action
   */
  inTurn(action) {
    const offline = document.documentElement.hasAttribute("data-offline");
    if (offline || isCurrent(this.loaded.data.answer)) action();
    else this.waiting.push(action);
  }

  /** @param {Sent.Player} data */
  retry(data) {
    this.loading = null;
    this.refuse(data.text.not_loaded);
    this.stage.notice.style.visibility = "visible";
    setTimeout(() => data === this.latest && this.root.isConnected && this.update(data), RETRY_MS);
  }

  /** Grey the scene out, and say why it is not the one that was asked for. @param {string} why */
  refuse(why) {
    write(this.stage.notice, why);
    this.root.classList.add("rl-stale");
  }

  /** A verdict or a count for an earlier position must not pass for the current one. */
  showWhetherBehind() {
    const { root, scene, live } = this;
    const isBehind = Boolean(scene && (live.isBehind || !isCurrent(scene.data.answer)));
    root.setAttribute("aria-busy", String(isBehind));
    if (isBehind) this.greying ||= setTimeout(() => root.classList.add("rl-behind"), BEHIND_MS);
    else this.stopGreying();
  }

  stopGreying() {
    clearTimeout(this.greying);
    this.greying = 0;
    this.root.classList.remove("rl-behind");
  }

  /**
   * Show a scene that a drag is passing through.
   * @param {Sent.Player} data
   * @param {import("./trials.js").Trials} trials
   * @param {string} pinned See `Scene.holdAxes`.
   */
  preview(data, trials, pinned) {
    const before = this.loaded;
    // If the verdict grew or shrank, the plot and the sliders would move under the finger.
    if (!before.isPreview) this.stage.verdict.style.height = `${this.stage.verdict.offsetHeight}px`;
    const scene = Object.assign(new Scene(data, trials), {
      isPreview: true,
      layers: before.layers,
    });
    scene.holdAxes(before, pinned);
    this.scene = scene;
    this.loading = { address: data.trialsAddress, trials: Promise.resolve(trials) };
    this.transport.showTypedM(scene.hasM ? scene.textM : "");
    this.stopGreying();
    this.label(true);
    this.arrange();
  }

  /**
   * Take the position, M and the rest from an answer, unless the visitor has changed them since.
   * @param {Sent.Player} data
   * @param {import("./trials.js").Trials} trials
   */
  adopt(data, trials) {
    const before = this.scene;
    const follows = (/** @type {string} */ key) => !before || !editedSince(key, data.answer);
    const holdsAxes = this.holdsAxes || this.live.isHeld;
    if (isCurrent(data.answer) && !this.live.isHeld) {
      this.live.drag = this.handles.held = undefined;
      if (!this.sketch.isOpen) this.sketch.stroke.clear();
    }
    const isOpened = before && openedBetween(before.data.answer, data.answer);
    if (trials !== before?.trials || before.isPreview || isOpened) {
      Object.assign(this, { scene: new Scene(data, trials), playing: false, linkM: data.typedM });
      if (before && holdsAxes) this.loaded.holdAxes(before, this.live.isHeld ? "x" : "");
      this.stage.verdict.style.height = "";
      this.story.playFrom = 0;
      forgetPresses();
      this.opening.offer(!before || Boolean(isOpened));
      if (!follows("zoom") && !holdsAxes)
        edit({ zoom: data.zoom?.join() ?? null }, { quiet: true });
      // A position or an M that was chosen meanwhile was meant for the scene that has gone.
      if (!follows("at")) edit(this.loaded.position, { quiet: true });
      if (!follows("M") && isCurrent(data.answer)) edit({ M: data.typedM }, { quiet: true });
    }
    const scene = this.loaded;
    scene.data = data;
    if (follows("at") && !this.playing && data.at !== scene.at) {
      Object.assign(scene, { at: data.at, stage: data.stage });
    }
    if (follows("M") && data.typedM !== this.linkM) {
      this.linkM = data.typedM;
      scene.takeM(data);
    }
    if (follows("M") || scene !== before) {
      this.transport.showTypedM(
        data.errorM ? data.typedM : scene.hasM ? scene.textM : "",
        data.errorM,
      );
    }
    scene.layers = before && !follows("layers") ? before.layers : new Set(data.layers);
    if (follows("speed")) this.speed = data.speed;
    if (follows("theme")) this.theme = data.theme ?? "light";
    this.root.dataset.view = data.view;
    this.label(holdsAxes);
    this.zoom.refresh();
    this.root.style.visibility = "";
  }

  /** Write the words that change only with new data. @param {boolean} isDragged */
  label(isDragged) {
    const { data, isPreview } = this.loaded;
    this.root.classList.toggle("rl-stale", Boolean(data.notice));
    this.stage.describe(data, isPreview ? [] : this.repairButtons(data));
    this.handles.label(data);
    if (!isPreview)
      for (const part of [this.stage, this.transport, this.sketch, this.opening]) part.label(data);
    this.knobs.label(this.loaded, isDragged);
    this.showWhetherBehind();
  }

  /** @param {Sent.Player} data */
  repairButtons({ verdict, text, stops }) {
    /** @type {(kind: string, label: string, onclick: () => void) => HTMLElement} */
    const button = (kind, label, onclick) =>
      make(`button.rl-button.${kind}`, { type: "button", onclick }, label);
    const buttons = (served ? verdict.repairs : []).map(({ label, changes }) =>
      button("rl-primary", label, () => edit(changes)),
    );
    if (verdict.code === "ok" || !verdict.runnable) return buttons;
    const anyway = fill(text.run_anyway, { M: stops.text[stops.reference] });
    return [...buttons, button("rl-anyway", anyway, () => this.moveM(this.loaded.stops.reference))];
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
    const scene = this.loaded;
    scene.tally.countTo(scene.shown, scene.logM);
    this.stage.show(scene);
    this.transport.show(scene);
  }

  draw() {
    this.writeWords();
    this.stage.paint(this.loaded);
  }

  /**
   * Draw a change and put it in the link. A screen reader hears of it once it has settled.
   * @param {import("../core/link.js").Changes} changes
   */
  changed(changes) {
    this.draw();
    edit(changes, { quiet: true });
    clearTimeout(this.resting);
    this.resting = setTimeout(() => write(this.speech, spoken(this.loaded)), REST_MS);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    const scene = this.loaded;
    if (!scene.running) return;
    this.playing = playing;
    cancelAnimationFrame(this.frameRequest);
    if (!playing) {
      this.opening.end();
      land(this);
      return this.changed(scene.position);
    }
    if (scene.at === scene.data.trials) scene.at = 0;
    this.clock = scene.at + scene.stage / STAGES;
    this.lastFrame = performance.now();
    this.tick();
  }

  tick() {
    if (!this.playing || !this.root.isConnected) return;
    this.frameRequest = requestAnimationFrame(() => this.tick());
    const scene = this.loaded;
    const now = performance.now();
    if (reducedMotion.matches && now - this.lastFrame < CALM_FRAME_MS)
      return this.transport.show(scene);
    const [first, growth] = this.opening.isPlaying ? [1.2, 0.3] : [3, 0.6];
    const perSecond = this.speed === "auto" ? first + growth * this.clock : Number(this.speed);
    // A tab that was hidden goes on from where it was.
    const seconds = Math.min(now - this.lastFrame, CALM_FRAME_MS) / 1000;
    this.clock = Math.min(this.clock + perSecond * seconds, scene.data.trials);
    this.lastFrame = now;
    const before = scene.at;
    scene.at = Math.floor(this.clock);
    scene.stage = perSecond < 1 ? Math.floor((this.clock % 1) * STAGES) : 0;
    scene.stepping = perSecond <= FOLLOWABLE;
    if (scene.at === scene.data.trials) return this.setPlaying(false);
    if (perSecond <= DROPPING && !reducedMotion.matches)
      for (let index = before; index < scene.at; index++) drop(this, index);
    this.draw();
    // While another edit is on its way, this run may no longer be the link's.
    if (isCurrent(scene.data.answer) && !this.opening.isPlaying)
      edit(scene.position, { quiet: true });
  }

  /** @param {number} at */
  seek(at, stage = 0, stepping = false) {
    if (!this.loaded.running) return;
    Object.assign(this.loaded, { at, stage, stepping });
    this.setPlaying(false);
  }

  /**
   * Going on from the last trial starts again at the first.
   * @param {1 | -1} by
   */
  stepTrial(by) {
    const { at, stage, data } = this.loaded;
    const next = by > 0 ? (at % data.trials) + 1 : Math.max(0, stage ? at : at - 1);
    this.seek(next, 0, true);
  }

  /** @param {1 | -1} by */
  stepStage(by) {
    const { at, stage, data } = this.loaded;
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
    const { speeds } = this.loaded.data;
    this.setSpeed(speeds[speeds.indexOf(this.speed) + by] ?? this.speed);
  }

  /** @param {number} stop */
  moveM(stop) {
    const scene = this.loaded;
    if (scene.stops.logM[stop] === undefined || !scene.data.verdict.runnable) return;
    const first = !scene.hasM;
    // The best stop is the bound itself, of which its text is only a rounding.
    Object.assign(scene, { stop, hasM: true, automatic: stop === scene.stops.best });
    this.linkM = scene.automatic ? "auto" : scene.textM;
    this.transport.showTypedM(scene.textM);
    if (first) {
      scene.fit();
      this.arrange();
    }
    this.changed({ M: this.linkM });
  }

  /** Back to having no M, for a pair that was run anyway. */
  dropM() {
    Object.assign(this.loaded, { hasM: false, automatic: true, stage: 0 });
    this.linkM = "auto";
    this.transport.showTypedM("");
    this.loaded.fit();
    this.arrange();
    this.changed({ M: this.linkM });
  }

  followBest() {
    const { best } = this.loaded.stops;
    if (best !== null) this.moveM(best);
  }

  /** @param {string} layer */
  toggleLayer(layer) {
    const { layers, data } = this.loaded;
    if (!layers.delete(layer)) layers.add(layer);
    const shown = data.allLayers.filter((name) => layers.has(name));
    this.arrange();
    this.changed({
      layers: shown.length === data.allLayers.length ? "" : shown.join(",") || "none",
    });
  }

  toggleTheme() {
    if (this.loaded.data.view !== "projector") return;
    this.theme = this.theme === "dark" ? "light" : "dark";
    this.arrange();
    this.changed({ theme: this.theme === "dark" ? "dark" : "" });
  }
}

/**
 * The player now on the page, or in one part of it.
 * @param {ParentNode} [within]
 */
export function currentPlayer(within = document) {
  /** @type {(Element & {player: Player}) | null} */
  const root = within.querySelector(".rl-player");
  return root?.player;
}

events.addEventListener("pause", () => {
  const player = currentPlayer();
  player?.live.release();
  if (player?.playing) player.setPlaying(false);
});

events.addEventListener("edit", () => {
  const player = currentPlayer();
  player?.live.release();
  if (player) player.holdsAxes = false;
  // The edit is made just after this event.
  queueMicrotask(() => player?.showWhetherBehind());
});

tellStory(() => (currentPlayer()?.scene ? currentPlayer()?.story : undefined));

events.addEventListener("dock", () => currentPlayer()?.knobs.place());
document.fonts.addEventListener("loadingdone", () => {
  currentPlayer()?.knobs.place();
  currentPlayer()?.arrange();
});

for (const type of ["pointerup", "pointercancel"])
  addEventListener(type, () => currentPlayer()?.live.release());

for (const type of /** @type {const} */ (["pointerdown", "click", "keydown", "input"]))
  addEventListener(type, (event) => currentPlayer()?.opening.giveWay(event), true);

addEventListener("keydown", (event) => {
  const player = currentPlayer();
  if (player?.scene) handleKey(player, event);
});

/**
 * @param {HTMLElement} element
 * @param {Sent.Player} data
 */
export function show(element, data) {
  return (currentPlayer(element) ?? new Player(element)).update(data);
}
