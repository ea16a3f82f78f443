/** Puts an answer from `hosts/site/markup.py` on the screen. */

import * as link from "../core/link.js";
import { loadKatex, typeset } from "../core/maths.js";
import { chooseTheme } from "../core/theme.js";
import "./controls.js";
import { patch } from "./patch.js";

/** @typedef {{show: (element: HTMLElement, data: any) => unknown}} View */

/**
 * Importing a module again would wait for a turn of the browser, behind any drawing.
 * @type {Record<string, View | Promise<View>>}
 */
const loaded = {};

export const body = /** @type {HTMLElement} */ (document.getElementById("rl-body"));

/**
 * @param {Sent.Drawn} drawn
 * @param {(module: string) => View | Promise<View>} loadView
 */
export async function draw({ page: { title, state, html }, views }, loadView) {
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
      loaded[module] ??= loadView(module);
      return (await loaded[module]).show(
        holder,
        Object.assign({}, ...views[name], { answer: state.number }),
      );
    }),
  );
}
