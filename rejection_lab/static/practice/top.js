/** A new question or result starts at its top, however far down the last one was read. */

import "./options.js";

/** @type {string | undefined} */
let last;

/**
 * @param {HTMLElement} _element
 * @param {{screen: string, scrolls: boolean}} data
 */
export function show(_element, { screen, scrolls }) {
  // In a frame, only a slide needs small type.
  document.documentElement.toggleAttribute("data-scrolls", scrolls);
  const isNew = last !== undefined && screen !== last;
  last = screen;
  // Someone who is typing a question's number, far down the page, stays there.
  if (!isNew || document.activeElement?.closest(".st-key-practice-numbers")) return;
  // The app scrolls within its frame, and the site as a whole.
  document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  scrollTo(0, 0);
}
