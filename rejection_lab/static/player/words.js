/** A scene in words and figures, for the eye and for a screen reader. */

import { fill, make } from "../core/dom.js";
import { count, fromLog, position, raised, short } from "../core/numbers.js";
import { STAGES } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */

/**
 * The arithmetic of one trial, a line for each stage.
 * @param {Scene} scene
 * @param {number} index
 */
export function stageLines(scene, index) {
  const { x, u, logG, threshold } = scene.trials;
  const { text, discrete, names } = scene.data;
  const logRatio = threshold[index] + Math.log(u[index]) - scene.logM;
  const logEnvelope = scene.logM + logG[index];
  const accepted = scene.accepts(index);
  const ratio = `${fromLog(logRatio + logEnvelope)} / ${fromLog(logEnvelope)} = ${fromLog(logRatio)}`;
  const decision = accepted ? `● ${text["step.accept"]}` : `✕ ${text["step.reject"]}`;
  return [
    `${names.x} = ${discrete ? count(x[index]) : position(x[index], scene.data.bins)}`,
    `u = ${short(u[index])}`,
    `u ${accepted ? "≤" : ">"} ${ratio}`,
    decision,
  ];
}

/** In the catalogue, `[envelope:some words]` gives those words the colour of that role. */
const TINT = /\[([a-z]+):([^\]]+)\]/g;

/** @param {string} text */
export function plain(text) {
  return text.replace(TINT, "$2");
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function writeTinted(element, text) {
  if (element.dataset.text === text) return;
  element.dataset.text = text;
  // The split gives plain words, a role and its words, in turn.
  const parts = text.split(TINT);
  const nodes = parts.map((words, place) =>
    place % 3 === 2 ? make(`span.rl-tint-${parts[place - 1]}`, {}, words) : words,
  );
  element.replaceChildren(...nodes.filter((_, place) => place % 3 !== 1));
}

/** @param {Sent.Player} data */
export function intro({ text, discrete, title, note, verdict }) {
  // The visitor's own words stand for the usual ones, but never for a warning.
  if (title || note) return verdict.sentence;
  return text[discrete ? "intro_discrete" : "intro"];
}

/**
 * The sentence at the top, and the quieter one below it.
 * @param {Scene} scene
 */
export function headline(scene) {
  const { text, verdict } = scene.data;
  const values = { M: scene.textM };
  if (verdict.code !== "ok") {
    const running = verdict.code === "unknown" ? text.running_unknown : text.running_anyway;
    return {
      code: verdict.code,
      first: verdict.sentence,
      second: scene.running ? fill(running, values) : "",
    };
  }
  const usual = intro(scene.data);
  if (!scene.distorted)
    return { code: "ok", first: usual, second: usual === verdict.sentence ? "" : verdict.sentence };
  const visible = scene.curves.x.some((_, index) => scene.exceeds(index));
  const first = fill(visible ? text.too_small : text.too_small_unseen, values);
  return { code: "M_too_small", first, second: verdict.sentence };
}

/**
 * What the main plot does not show.
 * @param {Scene} scene
 * @param {import("./panel.js").Frame} frame
 */
export function plotNotes(scene, frame) {
  const { text, discrete } = scene.data;
  const { shown, cloud, curves } = scene;
  const outside = cloud.countOutside(shown, scene.lift, frame);
  const drawn = cloud.drawn(shown, frame);
  const isThinned = shown > cloud.choose(frame).thinnedFrom;
  return [
    curves.power && fill(text["note.unit"], { power: raised(curves.power) }),
    discrete && shown && text["note.spread"],
    outside && fill(text["note.outside"], { count: count(outside) }),
    isThinned && fill(text["note.thinned"], { drawn: count(drawn), trials: count(shown) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * The counters, each as its label, its value and what it should be.
 * @param {Scene} scene
 * @returns {Record<string, string[]>}
 */
export function readings(scene) {
  const { text, law, normalised, momentsKnown } = scene.data;
  const { tally } = scene;
  const theory = scene.distorted ? "actual" : normalised ? "normalised" : "unnormalised";
  const absent = text[momentsKnown ? "histogram.none" : "histogram.unknown"];
  /** @type {(moment: "mean" | "variance", spell: (value: number) => string) => string} */
  const truth = (moment, spell) => {
    if (!law) return "";
    const value = law[moment];
    return value === null ? absent : fill(text["histogram.true"], { value: spell(value) });
  };
  /** @param {number} rate */
  const share = (rate) => short(rate, rate < 0.001 ? 2 : rate < 0.1 ? 3 : 4);
  const { bins } = scene.data;
  /** @param {number} value */
  const place = (value) => position(Math.abs(value) < 1e-8 * bins.width ? 0 : value, bins);
  return {
    trials: [text["rate.trials"], count(tally.at)],
    accepted: [text["rate.accepted"], count(tally.accepted)],
    rate: [text["rate.rate"], share(tally.accepted / tally.at)],
    theory: [text[`rate.${theory}`], share(scene.running ? scene.rate : Number.NaN)],
    mean: [text["histogram.mean"], place(tally.mean), truth("mean", place)],
    variance: [
      text["histogram.variance"],
      short(tally.variance, 3),
      truth("variance", (value) => short(value, 3)),
    ],
  };
}

/**
 * Why the histogram is empty, if it is.
 * @param {Scene} scene
 */
export function emptyNote(scene) {
  const { text } = scene.data;
  if (scene.tally.accepted || scene.shown < scene.data.trials) return "";
  if (!(scene.rate > 0)) return text["histogram.empty_never"];
  return fill(text["histogram.empty_why"], { wait: short(1 / scene.rate, 2) });
}

/** @param {Scene} scene */
export function stateSentence(scene) {
  const { accepted, at } = scene.tally;
  return fill(scene.data.text.state, {
    accepted: count(accepted),
    trials: count(at),
    M: scene.textM,
  });
}

/**
 * What a screen reader says when the scene comes to rest.
 * @param {Scene} scene
 */
export function spoken(scene) {
  const { text } = scene.data;
  const { index, stages } = scene.focus;
  const warning = scene.distorted || !scene.running ? [plain(headline(scene).first)] : [];
  if (!scene.stepping || !stages) return [stateSentence(scene), ...warning].join(" ");
  const lines = stageLines(scene, index).slice(0, stages === STAGES ? undefined : stages);
  const trial = fill(text["step.trial"], { number: count(index + 1) });
  return `${trial}: ${lines.join(", ").replace(/[●✕] /, "")}. ${stateSentence(scene)}`;
}
