/** The packs that the first picture needs. This runs ahead of the other scripts, to start them. */

import { fetchPack, scriptAddress } from "./packs.js";
import { textOf } from "./unpack.js";

/** @type {Sent.Plan} */
export const plan = JSON.parse(document.getElementById("rl-plan")?.textContent ?? "");

/** Without these there is no page, and no catalogue to say so in. */
function giveUp() {
  document.documentElement.toggleAttribute("data-not-loaded", true);
  return /** @type {Promise<never>} */ (new Promise(() => {}));
}

/** @param {string} address A pack that holds one classic script. */
async function runScript(address) {
  const src = scriptAddress((await fetchPack(address)).get("code"));
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

export const plotly = runScript(plan.plotly).then(() => window.Plotly, giveUp);
/** @type {Promise<Sent.Index>} */
export const index = fetchPack(plan.index).then((files) => {
  // It goes after the linked style sheets, so that it overrules them.
  const textContent = textOf(files.get("style"));
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
  return JSON.parse(textOf(files.get("index")));
}, giveUp);
export const katex = runScript(plan.katex).then(() => window.katex, giveUp);
