/** Joins the link to the static site: an answer is either ready-made, or comes from the worker. */

import * as figure from "../core/figure.js";
import * as header from "../core/header.js";
import * as link from "../core/link.js";
import { loadKatex, supplyKatex, typeset } from "../core/maths.js";
import { supplyPlotly } from "../core/plot.js";
import { answerRoutes } from "../core/routes.js";
import { chooseTheme } from "../core/theme.js";
import * as player from "../player/player.js";
import "./controls.js";
import { Engine } from "./engine.js";
import * as first from "./first.js";
import { showEngine } from "./notice.js";
import { patch } from "./patch.js";
import { ReadyAnswers } from "./ready.js";

/**
 * The views that a first picture needs. Any other is fetched when a page shows it.
 * @type {Record<string, {show: (element: HTMLElement, data: any) => unknown}>}
 */
const VIEWS = { "core/figure.js": figure, "core/header.js": header, "player/player.js": player };

const body = /** @type {HTMLElement} */ (document.getElementById("rl-body"));

supplyPlotly(first.plotly);
supplyKatex(first.katex);
const ready = new ReadyAnswers(await first.index);
const headerNow = () => ready.index.headers[ready.language(link.linkValues().lang)];
const engine = new Engine(first.plan, () => showEngine(engine, headerNow().text));

/** @param {Sent.Drawn} drawn */
async function draw({ page: { title, state, html }, views }) {
  await loadKatex();
  if (state.number <= link.shown.number) return;
  if (state.page !== link.shown.page) {
    body.querySelector("[data-name=page]")?.remove();
    scrollTo(0, 0);
  }
  link.receive(state);
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  patch(body, fresh.content, link.isCurrent());
  document.title = title;
  document.documentElement.toggleAttribute("data-answered", true);
  document.documentElement.dataset.view = views.header[0].view;
  chooseTheme(views.header[0].view === "projector");
  for (const formula of body.querySelectorAll("[data-tex]:empty")) {
    if (formula instanceof HTMLElement)
      typeset(formula, formula.dataset.tex ?? "", formula.matches("div"));
  }
  /** @type {HTMLDialogElement | null} */
  const dialog = body.querySelector("dialog:not([open])");
  if (link.isCurrent()) dialog?.showModal();
  const holders = /** @type {HTMLElement[]} */ ([...body.querySelectorAll("[data-module]")]);
  await Promise.all(
    holders.map(async (holder) => {
      const { name = "", module = "" } = holder.dataset;
      return (VIEWS[module] ?? (await import(`../${module}`))).show(
        holder,
        Object.assign({}, ...views[name], { answer: state.number }),
      );
    }),
  );
}

/** The menu works while the first answer is still on its way. */
function showHeaderAlone() {
  const holder = document.createElement("div");
  const { view } = link.linkValues();
  body.append(holder);
  header.show(holder, {
    ...headerNow(),
    page: link.shown.page,
    view: view === "projector" || view === "embed" ? view : "normal",
  });
}

/** @param {import("../core/link.js").Request} request */
async function ask(request) {
  const fetching = ready.find(request);
  if (fetching) engine.dropRequests();
  let drawn = await fetching;
  if (!drawn && link.isCurrent(request.number)) {
    if (!body.firstChild) showHeaderAlone();
    const reply = await engine.run({ request });
    drawn = reply && JSON.parse(await reply.content.text());
  }
  if (drawn) await draw(drawn);
  startInBackground();
}

let hasBegun = false;

/** These wait for the first picture, so as not to slow it down. */
function startInBackground() {
  if (hasBegun || link.shown.number < 0) return;
  hasBegun = true;
  engine.start();
  // A browser may forbid this, as inside another site's frame. The site then needs its network.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

answerRoutes(async (address) => {
  const known = ready.route(address);
  const reply = known ? undefined : await engine.run({ address });
  return known ?? new Response(reply?.content, { status: reply?.status ?? 503 });
});
addEventListener("online", () => hasBegun && engine.start());
link.connect(ask);
if (link.isCurrent(0)) link.ask();
