/** Tells the visitor what they are waiting for, or what has failed. */

import { fill, make, write } from "../core/dom.js";

const words = make("span");
const bar = make("progress");
const retry = make("button.rl-button", { type: "button" });
const notice = make("div.rl-engine", { hidden: "" }, words, bar, retry);
const app = /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]"));
app.append(notice);

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/**
 * Loading goes unmentioned until something waits for it.
 * @param {import("./engine.js").Engine} engine
 * @param {Sent.Text} text The strings of `shell.toml`.
 */
export function showEngine(engine, text) {
  const { state, status, hasFailed } = engine;
  const { loaded, total } = engine.progress;
  const isAwaited = engine.queue.length > 0;
  const isLoading = state === "loading" && isAwaited;
  const amounts = { loaded: megabytes(loaded), total: megabytes(total) };
  const loading = loaded && loaded < total ? text["site.downloading"] : text["site.starting"];
  write(words, hasFailed ? text[`site.${state}`] : isLoading ? fill(loading, amounts) : status);
  write(retry, text["site.retry"]);
  // A page of a build that has gone must be loaded again. The link keeps what was entered.
  retry.onclick = () => (state === "outdated" ? location.reload() : engine.start());
  if (loaded < total) bar.value = loaded / total;
  else bar.removeAttribute("value");
  bar.setAttribute("aria-label", text["site.starting"]);
  [notice.hidden, bar.hidden, retry.hidden] = [!words.textContent, !isLoading, !hasFailed];
  // A figure that changes many times a second must not be read out each time.
  words.setAttribute("role", hasFailed ? "alert" : isLoading ? "none" : "status");
  app.dataset.engine = engine.prepared && state === "idle" ? "prepared" : state;
  app.dataset.testScriptState = state === "busy" ? "running" : "notRunning";
  document.documentElement.toggleAttribute("data-offline", hasFailed);
}
