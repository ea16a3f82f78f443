/** What the static site has in place of a server: its packs, its worker, and the routes. */

import { supplyKatex } from "../core/maths.js";
import { supplyPlotly } from "../core/plot.js";
import { answerRoutes } from "../core/routes.js";
import { Engine } from "./engine.js";
import * as first from "./first.js";
import { showEngine } from "./notice.js";
import { ReadyAnswers } from "./ready.js";

supplyPlotly(first.plotly);
supplyKatex(first.katex);
export const ready = new ReadyAnswers(await first.index);
export const engine = new Engine(first.plan, () => showEngine(engine, headerNow().text));

/** The header's data, in the language of the page or else of its address. */
export function headerNow() {
  const { lang, dataset } = document.documentElement;
  const asked = "answered" in dataset ? lang : new URLSearchParams(location.search).get("lang");
  return ready.index.headers[ready.language(asked ?? "")];
}

export function keepForOffline() {
  // A browser may forbid this, as inside another site's frame. The site then needs its network.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

answerRoutes(async (address, options) => {
  const body = options?.body
    ? new Uint8Array(await new Response(options.body).arrayBuffer())
    : undefined;
  const known = address.startsWith("_lab/deck/")
    ? await (await import("../deck/published.js")).published(first.plan.decks, address, body)
    : ready.route(address);
  const reply = known ? undefined : await engine.run({ address, body });
  return known ?? new Response(reply?.content, { status: reply?.status ?? 503 });
});
