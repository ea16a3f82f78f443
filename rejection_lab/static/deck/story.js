/** A scene's ready-made answers, one for each stop of its story. See `deck/stories.py`. */

import { apply } from "../core/link.js";
import { inflate, textOf, unpack } from "../site/unpack.js";

/** @typedef {import("../core/link.js").Request} Request */

export class ReadyStory {
  /** @type {Map<string, unknown>} Each answer, still packed, under every link that leads to it. */
  answers = new Map();
  /** @type {Sent.Text} */
  defaults = {};

  /** @param {Response} pack */
  static async from(pack) {
    return new ReadyStory(unpack(await inflate(pack)));
  }

  /** @param {import("../site/unpack.js").Files} files */
  constructor(files) {
    this.files = files;
    /** @type {{problem?: string, page: string, values: Sent.Text, stops: any[], free: string[]}} */
    const { problem, page, values, stops = [], free } = JSON.parse(textOf(files.get("story")));
    this.problem = problem;
    this.page = page;
    /** The keys of the sliders that need no Python. */
    this.free = free;
    this.values = values;
    if (stops.length) this.defaults = this.whole(stops[0].drawn).page.state.defaults;
    // The link that an answer has outranks one that only leads to another.
    for (const rank of [2, 0, 1]) {
      for (const { links, drawn } of stops)
        if (links[rank]) this.answers.set(this.spelling(links[rank]), drawn);
    }
  }

  /**
   * A fresh copy, with each shared value in the place of its name.
   * @param {any} value
   * @returns {any}
   */
  whole(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => this.whole(item));
    if ("$" in value) return this.whole(JSON.parse(textOf(this.files.get(value.$))));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.whole(item)]));
  }

  /**
   * One text for all the ways of writing a link. An f that was erased is not an absent one.
   * @param {Sent.Text} values
   */
  spelling(values) {
    const entries = Object.entries({ ...this.defaults, ...values });
    return JSON.stringify(
      entries.filter(([key, text]) => text || (key === "f" && key in values)).sort(),
    );
  }

  /**
   * @param {Request} request
   * @returns {Sent.Drawn | undefined}
   */
  find({ values, edits }) {
    /** @type {Sent.Drawn | undefined} */
    let drawn;
    let now = values;
    for (const changes of edits.length ? edits : [{}]) {
      now = { ...now };
      apply(now, changes);
      drawn = this.whole(this.answers.get(this.spelling(now)));
      if (!drawn) break;
      now = drawn.page.state.values;
    }
    return drawn;
  }

  /**
   * A figure has all its frames, so it can show any of them if nothing else depends on that.
   * @param {Sent.Drawn} drawn It is altered to show the frames that the request asks for.
   * @param {Request} request
   * @returns {boolean} Whether the request asks for nothing else.
   */
  slide({ page, views }, { values, edits }) {
    const wanted = { ...values };
    for (const changes of edits) apply(wanted, changes);
    const others = new Set(Object.keys({ ...wanted, ...page.state.values }));
    for (const { slider } of Object.values(views).flat()) {
      /** @type {Sent.Slider["frames"]} */
      const frames = this.free.includes(slider?.key) ? slider.frames : [];
      const index = frames.findIndex(({ value }) => String(value) === wanted[slider.key]);
      if (index < 0) continue;
      slider.index = index;
      others.delete(slider.key);
    }
    return [...others].every((key) => wanted[key] === page.state.values[key]);
  }
}
