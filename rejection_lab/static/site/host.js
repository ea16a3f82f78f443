/** Joins the link to the static site: an answer is either ready-made, or comes from the worker. */

import "../core/figure.js";
import * as header from "../core/header.js";
import * as link from "../core/link.js";
import { body, draw } from "./draw.js";
import { engine, headerNow, keepForOffline, ready } from "./supplies.js";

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
  if (drawn) await draw(drawn, (module) => import(`../${module}`));
  startInBackground();
}

let hasBegun = false;

/** These wait for the first picture, so as not to slow it down. */
function startInBackground() {
  if (hasBegun || link.shown.number < 0) return;
  hasBegun = true;
  engine.start();
  keepForOffline();
  // A lesson's first picture does without it.
  import("../player/player.js");
}

addEventListener("online", () => hasBegun && engine.start());
link.connect(ask);
if (link.isCurrent(0)) link.ask();
