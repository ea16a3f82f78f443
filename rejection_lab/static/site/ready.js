/** Finds the answers that were worked out when the site was built. See `hosts/site/ready.py`. */

import { apply } from "../core/link.js";
import { fetchPack } from "./packs.js";
import { textOf } from "./unpack.js";

/** @typedef {import("../core/link.js").Request} Request */

export class ReadyAnswers {
  /** @type {import("./unpack.js").Files} The last answer's pack, which has its trials. */
  files = new Map();

  /** @param {Sent.Index} index */
  constructor(index) {
    this.index = index;
    this.languages = Object.keys(index.headers);
    this.tracking = new RegExp(`^(${index.tracking})$`, "i");
    this.packs = new Map(
      index.answers.flatMap(({ page, links, packs }) =>
        links.map((values) => [this.spelling(page, values), packs]),
      ),
    );
  }

  /** The link's language, or else the browser's. @param {string | undefined} asked */
  language(asked) {
    const wanted = [asked ?? "", navigator.language.slice(0, 2)];
    return wanted.find((one) => this.languages.includes(one)) ?? this.languages[0];
  }

  /**
   * One text for all the links that differ only in order, language and keys that say nothing.
   * @param {string} page
   * @param {Sent.Text} values
   */
  spelling(page, values) {
    const defaults = this.index.defaults[page] ?? {};
    /** @type {(entry: [string, string]) => boolean} */
    const isSilent = ([key, text]) =>
      key in defaults
        ? (key === "lang" && this.languages.includes(text)) ||
          (text === defaults[key] && (key === "v" || (!text && key !== "f")))
        : this.tracking.test(key);
    const entries = Object.entries(values).filter((entry) => !isSilent(entry));
    return JSON.stringify([page, entries.sort()]);
  }

  /**
   * The link after the edits, unless it takes Python to know what follows from one of them.
   * @param {Request} request
   */
  after({ values, edits }) {
    const now = { ...values };
    for (const { example, ...changes } of edits) {
      const isPlain = Object.keys(changes).every((key) => key === "lang" || key === "view");
      if (!isPlain || (example && !this.index.examples[example])) return undefined;
      apply(now, example ? this.index.examples[example] : changes);
    }
    return now;
  }

  /**
   * @param {Request} request
   * @returns {Promise<Sent.Drawn | undefined> | undefined} Nothing if there is no such answer, and
   *   a promise of nothing if it cannot be fetched.
   */
  find(request) {
    const { page, drafts, saved } = request;
    const values = this.after(request);
    const packs = values && this.packs.get(this.spelling(page, values));
    // The visitor's own drafts and saved answers change what a page shows.
    const isPersonal =
      Object.keys(drafts).length || Object.keys(saved).some((key) => key.startsWith(`${page}/`));
    if (!packs || isPersonal) return undefined;
    return fetchPack(packs[this.language(values.lang)]).then(
      (files) => {
        this.files = files;
        /** @type {Sent.Drawn} */
        const drawn = JSON.parse(textOf(files.get("answer")));
        drawn.page.state.number = request.number;
        if (values.lang) drawn.page.state.values.lang = values.lang;
        return drawn;
      },
      () => undefined,
    );
  }

  /** @param {string} address */
  route(address) {
    const [path, query] = address.split("?");
    const lang = this.language(new URLSearchParams(query).get("lang") ?? "");
    if (path === "_lab/sharing") return new Response(JSON.stringify(this.index.sharing[lang]));
    return this.files.has(address) ? new Response(this.files.get(address)) : undefined;
  }
}
