/**
 * Presents a deck, on the app, on the static site and in a file alike.
 *
 * Each scene comes with an answer for every stop of its story, and is fetched ahead of its turn, so
 * the clicker never waits for Python. Only a scene's own controls ask for more.
 */

import { finishStory, press } from "../core/clicker.js";
import { fill, isShortcut, make } from "../core/dom.js";
import "../core/header.js";
import * as link from "../core/link.js";
import { loadKatex } from "../core/maths.js";
import { writeOwn } from "../core/own_words.js";
import { loadPlotly } from "../core/plot.js";
import { answerRoutes, fetchRoute } from "../core/routes.js";
import { chooseTheme } from "../core/theme.js";
import { body, draw } from "../site/draw.js";
import { Bar } from "./bar.js";
import { ReadyStory } from "./story.js";
import { hideToast, toast } from "./toast.js";

/** The scenes to have ready, by their distance from the one on show and in order of need. */
const NEARBY = [1, 2, -1, 3, 4];

/**
 * @typedef {object} Source Where a deck is presented from.
 * @property {(place: number) => Promise<Response>} pack A scene's.
 * @property {(request: link.Request) => Promise<Sent.Drawn>} [answer] For a link that is not in
 *   the pack. It takes Python.
 * @property {(module: string) => Promise<import("../site/draw.js").View>} view
 * @property {(header: Sent.Header) => void} [share]
 * @property {() => void} [leave]
 */

export class Presenter {
  /** @type {Map<number, Promise<ReadyStory>>} */
  stories = new Map();
  /** @type {ReadyStory | undefined} */
  story;
  /** @type {Sent.Header | undefined} */
  header;
  /** @type {Sent.Drawn | undefined} */
  latest;
  place = 0;
  /** It tells one showing of a scene from the next. */
  showing = 0;
  /** @type {(1 | -1)[] | undefined} While a scene is on its way, the presses made meanwhile. */
  waiting;
  /** Whether the scene on its way should show the end of its story. */
  atEnd = false;

  /**
   * @param {Sent.Deck} deck
   * @param {Sent.Text} text
   * @param {Source} source
   */
  constructor(deck, text, source) {
    this.deck = deck;
    this.text = text;
    this.source = source;
    this.bar = new Bar(this);
    body.before(this.bar.element);
    document.documentElement.dataset.view = "projector";
    chooseTheme(true);
    loadPlotly();
    for (const module of ["core/figure.js", "player/player.js"]) source.view(module);
    const otherwise = fetchRoute;
    answerRoutes(async (address, options) => {
      const known = this.story?.files.get(address);
      return known ? new Response(known) : otherwise(address, options);
    });
    link.connect((request) => this.respond(request));
    link.events.addEventListener("beyond", (event) => {
      event.preventDefault();
      this.goBeyond(/** @type {CustomEvent} */ (event).detail);
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !isShortcut(event)) return;
      // The scene may want the key itself, to put its pencil down.
      setTimeout(() => event.defaultPrevented || source.leave?.());
    });
    addEventListener("hashchange", () => this.followAddress());
    this.followAddress();
  }

  followAddress() {
    const number = Number.parseInt(location.hash.slice(1), 10) || 1;
    this.jump(Math.max(0, Math.min(number, this.deck.scenes.length) - 1));
  }

  /** @param {number} place */
  headingOf(place) {
    return this.deck.scenes[place].heading || fill(this.text.scene, { number: place + 1 });
  }

  share() {
    if (this.header && this.story) this.source.share?.(this.header);
  }

  /** @param {1 | -1} by */
  goBeyond(by) {
    if (this.waiting) this.waiting.push(by);
    else if (this.deck.scenes[this.place + by]) this.jump(this.place + by, by < 0);
    else if (by > 0) toast(this.text.end);
  }

  /** @param {number} place */
  load(place) {
    const story = this.stories.get(place) ?? this.source.pack(place).then(ReadyStory.from);
    this.stories.set(place, story);
    story.catch(() => this.stories.delete(place));
    return story;
  }

  /** @param {number} place */
  async jump(place, atEnd = false) {
    const showing = ++this.showing;
    Object.assign(this, { place, atEnd, waiting: [], story: undefined });
    hideToast();
    link.closeScene();
    body.setAttribute("aria-busy", "true");
    body.replaceChildren(make("p.rl-working.rl-deck-plate", {}, this.text.preparing));
    const [story] = await Promise.all([this.load(place).catch(() => undefined), loadKatex()]);
    if (showing !== this.showing) return;
    if (!story || story.problem) return this.showProblem(story?.problem);
    this.story = story;
    link.openScene(story.page, story.values);
  }

  /** @param {string | undefined} problem None, if the scene could not be fetched. */
  showProblem(problem) {
    const { text, place } = this;
    const heading = make("h1");
    writeOwn(heading, this.headingOf(place));
    const alert = { role: "alert", "data-testid": "input-error" };
    const message = make("p.rl-error", alert, problem ?? text.unreachable);
    const plate = make("div.rl-deck-plate", {}, heading, message);
    const again = { type: "button", onclick: () => this.jump(place) };
    if (!problem) plate.append(make("button.rl-button", again, text.retry));
    body.replaceChildren(plate);
    this.arrive();
  }

  /** @param {link.Request} request */
  async respond(request) {
    const { story, showing } = this;
    const isWanted = () => showing === this.showing && link.isCurrent(request.number);
    body.setAttribute("aria-busy", "true");
    // Several presses may come at once, and only the last needs drawing.
    await null;
    if (!story || !isWanted()) return;
    const { page, views } = await this.answer(request, story);
    if (!isWanted()) return;
    this.latest = { page, views };
    // The link alters the values that it is given.
    const state = { ...page.state, values: { ...page.state.values }, number: request.number };
    // A letter's slider takes Python.
    if (!this.source.answer) views.player?.push({ knobs: undefined });
    if (this.atEnd && state.story) {
      this.atEnd = false;
      link.receive(state);
      finishStory();
      return link.ask();
    }
    const title = this.deck.title || page.title;
    await draw({ page: { ...page, title, state }, views }, (module) => this.view(module));
    if (!isWanted()) return;
    if (!this.waiting) return body.setAttribute("aria-busy", "false");
    if (this.atEnd) finishStory();
    this.arrive();
  }

  /**
   * If there is no answer to be had, the last one comes back, and with it the controls as they were.
   * @param {link.Request} request
   * @param {ReadyStory} story
   * @returns {Promise<Sent.Drawn>}
   */
  async answer(request, story) {
    const { answer } = this.source;
    const ready = story.find(request);
    hideToast();
    if (ready && !(answer && Object.keys(request.drafts).length)) return ready;
    const live = await answer?.(request).catch(() => undefined);
    if (live) return live;
    const latest = /** @type {Sent.Drawn} */ (this.latest);
    if (!story.slide(latest, request)) toast(answer ? this.text.unreachable : this.text.needs_app);
    return latest;
  }

  /**
   * The bar takes the place of the header.
   * @param {string} module
   */
  view(module) {
    if (module !== "core/header.js") return this.source.view(module);
    /** @type {(element: HTMLElement, header: Sent.Header) => void} */
    const show = (element, header) => {
      this.header = header;
      element.hidden = true;
      document.documentElement.lang = header.lang;
      document.documentElement.dataset.page = header.page;
    };
    return { show };
  }

  /** The scene is on the screen. */
  async arrive() {
    const { place, showing, waiting = [] } = this;
    Object.assign(this, { waiting: undefined, atEnd: false });
    this.bar.show(place + 1);
    body.setAttribute("aria-busy", "false");
    for (const by of waiting) press(by);
    if (showing !== this.showing) return;
    for (const kept of this.stories.keys())
      if (Math.abs(kept - place) > 2 * NEARBY.length) this.stories.delete(kept);
    // The scene is painted first. Safari also throws if the address changes too often.
    await new Promise((resolve) => setTimeout(resolve, 50));
    setTimeout(() => showing === this.showing && writeNumber(place + 1), 400);
    for (const near of NEARBY.map((by) => place + by).filter((one) => this.deck.scenes[one])) {
      if (showing === this.showing) await this.load(near).catch(() => {});
    }
  }
}

/** So a reload comes back to the scene. @param {number} number */
function writeNumber(number) {
  history.replaceState(null, "", new URL(`#${number}`, location.href));
}
