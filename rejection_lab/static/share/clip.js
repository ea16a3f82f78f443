/** The run as a short video for a slide: the picture of it, played from the first trial. */

import { make } from "../core/dom.js";
import { CanvasPen } from "../player/pen.js";
import { PAINTERS } from "../player/stage.js";
import { Tally } from "../player/trials.js";
import { drawSheet, HEIGHT, imageOf, WIDTH } from "./picture.js";

/** The run plays for this long, and its end is then held. */
const [PLAY_MS, HOLD_MS] = [8500, 1500];
const FRAMES_A_SECOND = 30;
/** Thousands of small dots need more than a browser's usual rate. */
const BITS_A_SECOND = 6e6;
/** For this many trials, each one is circled. */
const FOLLOWED = 12;
/** Slide programs prefer H.264. Safari names no codec, and has that one. */
const TYPES = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"];

/** The kind of video that this browser can record, if any. */
export function clipType() {
  return TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
}

/**
 * @param {import("../player/scene.js").Scene} shown
 * @param {"all" | Sent.PlotName} which
 * @param {(share: number) => void} report Told how much is done.
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>}
 */
export async function recordClip(shown, which, report, signal) {
  const { trials, bins, checkpoints } = shown.data;
  const own = { tally: new Tally(shown.trials, bins, checkpoints), stage: 0, falling: [] };
  /** @type {typeof shown} */
  const scene = Object.assign(Object.create(shown), own, { at: trials });
  scene.tally.countTo(trials, scene.logM);
  const sheet = await drawSheet(scene, which, true);
  const backdrop = await imageOf(sheet.file());
  const canvas = make("canvas", { width: WIDTH, height: HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const plots = sheet.plots.map((plot) => ({ ...plot, pen: new CanvasPen(make("canvas")) }));

  /** @param {number} elapsed */
  const draw = (elapsed) => {
    scene.at = elapsed < PLAY_MS ? Math.floor((trials + 1) ** (elapsed / PLAY_MS)) - 1 : trials;
    scene.stepping = scene.at < Math.min(FOLLOWED, trials);
    scene.tally.countTo(scene.at, scene.logM);
    context.drawImage(backdrop, 0, 0);
    for (const { name, frame, x, y, pen } of plots) {
      pen.begin(frame.width, frame.height, frame.box, 1);
      PAINTERS[name](pen, frame, scene);
      context.drawImage(pen.canvas, Math.round(x), Math.round(y));
    }
    for (const { text, x, y, width, font, fillStyle } of sheet.changing)
      Object.assign(context, { font, fillStyle }).fillText(text(), x, y, width);
  };

  draw(0);
  const options = { mimeType: clipType(), videoBitsPerSecond: BITS_A_SECOND };
  const recorder = new MediaRecorder(canvas.captureStream(FRAMES_A_SECOND), options);
  /** @type {Promise<BlobEvent>} */
  const recorded = new Promise((resolve, reject) => {
    Object.assign(recorder, { ondataavailable: resolve, onerror: reject });
  });
  recorder.start();
  // A hidden tab draws nothing, so the film waits for it.
  for (let elapsed = 0; elapsed < PLAY_MS + HOLD_MS && !signal.aborted; ) {
    const before = performance.now();
    draw(elapsed);
    report(elapsed / (PLAY_MS + HOLD_MS));
    const rest = before + 1000 / FRAMES_A_SECOND - performance.now();
    await new Promise((resolve) => setTimeout(resolve, rest));
    recorder[document.hidden ? "pause" : "resume"]();
    if (!document.hidden) elapsed += Math.min(performance.now() - before, HOLD_MS / 3);
  }
  recorder.stop();
  for (const track of recorder.stream.getTracks()) track.stop();
  signal.throwIfAborted();
  return (await recorded).data;
}
