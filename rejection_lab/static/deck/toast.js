/** A short message at the foot of the screen, which goes away by itself. */

import { make } from "../core/dom.js";

const SHOWN_MS = 5000;
const element = make("p.rl-toast", { role: "status", hidden: "" });
let hiding = 0;

export function hideToast() {
  element.hidden = true;
}

/** @param {...(Node | string)} content */
export function toast(...content) {
  (document.querySelector("[data-testid=stApp]") ?? document.body).append(element);
  element.hidden = false;
  element.replaceChildren(...content);
  clearTimeout(hiding);
  hiding = setTimeout(hideToast, SHOWN_MS);
}
