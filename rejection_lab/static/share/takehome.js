/** The Lab's downloads. Each file is built on click, from the scene as it is shown. */

import { fill, make, name, write } from "../core/dom.js";
import { download } from "../core/download.js";
import { count } from "../core/numbers.js";
import { fetchRoute } from "../core/routes.js";
import { clipType, recordClip } from "./clip.js";
import { drawSheet, rasterise } from "./picture.js";

/** A message from the server about why it will not build a file. */
class Refusal extends Error {}

/**
 * The link of what is on show. The address bar may hold text that could not be used.
 * @param {import("../player/player.js").Player} player
 */
function sceneValues({ loaded: scene, speed }) {
  const { trialsAddress, lang, names, title = "", note = "" } = scene.data;
  const run = Object.fromEntries(new URL(trialsAddress, location.href).searchParams);
  const M = scene.automatic || !scene.hasM ? "auto" : scene.textM;
  const look = {
    title,
    note,
    names: Object.values(names).join(),
    layers: [...scene.layers].join(),
    zoom: scene.isZoomed ? scene.window.join() : "",
  };
  return { ...run, M, at: String(scene.at), stage: String(scene.stage), lang, speed, ...look };
}

/**
 * @param {string} file
 * @param {Record<string, string>} values
 */
async function fetchFile(file, values) {
  const response = await fetchRoute(`_lab/export/${file}?${new URLSearchParams(values)}`);
  if (response.status === 400) throw new Refusal(await response.text());
  if (!response.ok) throw new Error(response.statusText);
  return response.blob();
}

class Shelf {
  /**
   * @param {import("../player/player.js").Player} player
   * @param {Sent.Text} text
   */
  constructor(player, text) {
    this.player = player;
    this.text = text;
    this.status = make("p.rl-share-hint", { role: "status" });
    this.error = make("p.rl-error", { role: "alert", "data-testid": "input-error" });
    const { at, data } = player.loaded;
    this.onlyShown = make("input", { type: "checkbox" });
    this.onlyShown.checked = at > 0;
    const choice = fill(text["home.prefix"], { shown: count(at), trials: count(data.trials) });
    this.prefix = make("label.rl-share-prefix", {}, this.onlyShown, choice);
    this.prefix.hidden = at === 0 || at === data.trials;
  }

  /**
   * @param {string} file
   * @param {string} label
   * @param {(file: string) => Promise<Blob>} build
   */
  button(file, label, build) {
    const button = make("button.rl-button", { type: "button", "data-file": file }, label);
    /** @param {string} key */
    const say = (key) => write(this.status, fill(this.text[key], { name: `rejection-${file}` }));
    button.addEventListener("click", async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      this.error.remove();
      say("home.working");
      try {
        // A heading that was typed just now is on its way to the scene.
        await new Promise((resolve) => this.player.inTurn(() => resolve(null)));
        download(await build(file), `rejection-${file}`);
        say("home.saved");
      } catch (error) {
        write(this.status, "");
        write(this.error, error instanceof Refusal ? error.message : this.text["home.failed"]);
        button.parentElement?.append(this.error);
        this.error.scrollIntoView({ block: "nearest" });
      }
      button.ariaBusy = null;
    });
    return button;
  }

  /**
   * A file about the run's trials.
   * @param {string} file
   * @param {string} label
   */
  runButton(file, label) {
    const button = this.button(file, label, () => {
      const values = sceneValues(this.player);
      return fetchFile(file, this.onlyShown.checked ? values : { ...values, at: "" });
    });
    button.disabled = !this.player.loaded.running;
    return button;
  }

  /**
   * @param {string} key
   * @param {...(Node | string)} controls
   */
  row(key, ...controls) {
    const title = this.text[`home.${key}`];
    const group = make("div.rl-share-row", { role: "group", "aria-label": title }, ...controls);
    return [make("span.rl-share-name", { "aria-hidden": "true" }, title), group];
  }

  /**
   * @param {string} key
   * @param {Record<string, string>} [values]
   */
  hint(key, values = {}) {
    return make("span.rl-share-hint", {}, fill(this.text[`home.${key}`], values));
  }

  /** @param {string} label */
  pageButton(label) {
    return this.button("scene.html", label, (file) => fetchFile(file, sceneValues(this.player)));
  }

  page() {
    return this.row("page", this.pageButton("HTML"), this.hint("page_hint"));
  }

  pictures() {
    const scene = this.player.loaded;
    const labels = {
      all: this.text["home.all"],
      main: this.text["home.main"],
      rate: scene.data.text["rate.title"],
      histogram: scene.data.text["histogram.title"],
    };
    const options = Object.entries(labels).map(([value, label]) =>
      make("option", { value }, label),
    );
    const menu = make("select.rl-button", {}, ...options);
    name(menu, this.text["home.plots"]);
    menu.value = scene.layers.has("panels") ? "all" : "main";
    const which = () => /** @type {keyof typeof labels} */ (menu.value);
    const drawing = async () => (await drawSheet(this.player.loaded, which())).file();
    const png = this.button("plots.png", "PNG", async () => rasterise(await drawing()));
    const pictures = this.row("pictures", png, this.button("plots.svg", "SVG", drawing), menu);
    return [...pictures, ...this.clip(which)];
  }

  /** @param {() => "all" | Sent.PlotName} which */
  clip(which) {
    const kind = /mp4|webm/.exec(clipType() ?? "")?.[0];
    if (!kind) return this.row("clip", this.hint("no_clip"));
    const bar = make("progress", { hidden: "", "aria-label": this.text["home.clip"] });
    const button = this.button(`clip.${kind}`, kind === "mp4" ? "MP4" : "WebM", () => {
      const closed = new AbortController();
      bar.closest("dialog")?.addEventListener("close", () => closed.abort());
      Object.assign(bar, { hidden: false, value: 0 });
      const report = (/** @type {number} */ value) => Object.assign(bar, { value });
      return recordClip(this.player.loaded, which(), report, closed.signal).finally(() => {
        bar.hidden = true;
      });
    });
    button.disabled = !this.player.loaded.running;
    return this.row("clip", button, bar, this.hint("clip_hint"));
  }

  tables() {
    const buttons = ["draws", "trials"].map((kind) =>
      this.runButton(`${kind}.csv`, this.text[`home.${kind}`]),
    );
    return this.row("tables", ...buttons, this.player.loaded.running ? "" : this.hint("no_run"));
  }

  scripts() {
    const buttons = [this.runButton("script.py", "NumPy"), this.runButton("script.R", "R")];
    return this.row("scripts", ...buttons, this.hint("scripts_hint"));
  }

  /** @param {number} most */
  sample(most) {
    const field = make("input.rl-share-field.rl-share-count", { type: "text", value: "10000" });
    name(field, this.text["home.count"]);
    const button = this.button("sample.csv", this.text["home.download"], (file) => {
      return fetchFile(file, { ...sceneValues(this.player), count: field.value });
    });
    field.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) button.click();
    });
    field.disabled = button.disabled = this.player.loaded.data.verdict.code !== "ok";
    const hint = button.disabled
      ? this.hint("no_sample")
      : this.hint("sample_hint", { most: count(most) });
    return this.row("sample", field, button, hint);
  }
}

/**
 * The offline page's button and its status, for a place of their own.
 * @param {import("../player/player.js").Player} player
 * @param {Sent.Text} text
 */
export function pageControls(player, text) {
  const shelf = new Shelf(player, text);
  const button = shelf.pageButton(text["others.file_button"]);
  button.classList.add("rl-primary");
  return [button, shelf.status];
}

/**
 * @param {import("../player/player.js").Player} player
 * @param {Sent.Sharing} facts
 * @param {boolean} withPage Whether the offline page is among them.
 */
export function takeHome(player, { text, mostDraws }, withPage) {
  const shelf = new Shelf(player, text);
  const scene = player.loaded;
  const doubt = scene.data.verdict.code === "unknown" ? "home.doubtful" : "home.wrong";
  const rows = make(
    "div.rl-share-files",
    {},
    ...(withPage ? shelf.page() : []),
    ...shelf.pictures(),
    ...shelf.tables(),
    ...shelf.scripts(),
    shelf.prefix,
    scene.distorted ? make("p.rl-share-advice", {}, text[doubt]) : "",
    ...shelf.sample(mostDraws),
  );
  const head = make("div.rl-share-head", {}, make("h3", {}, text["home.title"]), shelf.status);
  return make("section.rl-share-home", {}, head, rows);
}
