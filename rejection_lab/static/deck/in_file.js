/** The presenter in a deck's own file. See `hosts/site/deck/presenter.py`. */

import { supplyPlotly } from "../core/plot.js";
import { inflate } from "../site/unpack.js";
import { supplyStreamlitsKatex } from "../streamlit/katex.js";
import { Presenter } from "./presenter.js";
import { toast } from "./toast.js";

/** @param {string} id */
const contentOf = (id) => document.getElementById(id)?.textContent ?? "";

/** @param {Element} part */
const open = (part) => fetch(`data:;base64,${part.textContent}`);

async function runPlotly() {
  const text = new TextDecoder().decode(await inflate(await fetch(contentOf("rl-plotly"))));
  document.head.append(Object.assign(document.createElement("script"), { text }));
  return window.Plotly;
}

/** @param {Promise<{default: any}>} katex */
export async function start(katex) {
  supplyStreamlitsKatex(katex);
  supplyPlotly(runPlotly());
  const [first, ...packs] = document.querySelectorAll(".rl-part");
  const { deck, lang } = await (await open(first)).json();
  const text = JSON.parse(contentOf("rl-text"))[lang];
  document.documentElement.lang = lang;
  document.documentElement.toggleAttribute("data-in-file", true);
  addEventListener(
    "click",
    (event) => {
      if (!(/** @type {Element} */ (event.target).closest('a[href^="./"]'))) return;
      event.preventDefault();
      event.stopPropagation();
      toast(text.needs_app);
    },
    true,
  );
  new Presenter(deck, text, { pack: (place) => open(packs[place]), view: (name) => import(name) });
}
