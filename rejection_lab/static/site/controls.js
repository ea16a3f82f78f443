/** Turns the use of the controls that `hosts/site/markup.py` draws into edits of the link. */

import { watchFields } from "../core/fields.js";
import { edit, shown } from "../core/link.js";

/** @param {Element} element */
function controlOf(element) {
  const holder = element.closest("[data-testid=stElementContainer]");
  return shown.controls[holder?.getAttribute("data-name") ?? ""];
}

watchFields((box) => controlOf(box)?.kind && controlOf(box));

addEventListener("change", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const { key, kind, options } = controlOf(input) ?? {};
  if (options) edit(options[input.value]);
  // Text boxes report through fields.js.
  else if (key && !kind)
    edit({ [key]: input.type === "range" ? input.value : `${+input.checked}` });
});

addEventListener("input", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.matches(".rl-dial input")) input.nextElementSibling?.replaceChildren(input.value);
});

/** @param {Element | null} kept */
function closePopovers(kept) {
  for (const open of document.querySelectorAll("details[open]:not([data-open])")) {
    if (open !== kept) open.removeAttribute("open");
  }
}

/** @param {HTMLButtonElement} pill */
function choose(pill) {
  for (const each of pill.parentElement?.children ?? []) {
    each.setAttribute("aria-checked", String(each === pill));
  }
  edit(controlOf(pill).options?.[pill.value] ?? {});
}

addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  closePopovers(target.closest("[data-edit]") ? null : target.closest("details"));
  const changes = target.closest("button.rl-push") && controlOf(target)?.changes;
  if (changes) edit(changes);
  /** @type {HTMLButtonElement | null} */
  const pill = target.closest("button[role=radio][aria-checked=false]");
  if (pill) choose(pill);
  if (target instanceof HTMLDialogElement && target.dataset.name) target.close();
});

addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") closePopovers(null);
  if (!(target instanceof HTMLElement && target.matches("button[role=radio]"))) return;
  const beside = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  if (beside instanceof HTMLElement) beside.focus();
});

addEventListener(
  "close",
  (event) => {
    const { dataset, isConnected } = /** @type {HTMLElement} */ (event.target);
    const changes = shown.controls[dataset.name ?? ""]?.changes;
    if (changes && isConnected) edit(changes);
  },
  true,
);
