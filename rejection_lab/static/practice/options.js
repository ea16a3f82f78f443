/** A first answer is marked, so the arrow keys only move among the options, and Space chooses. */

/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

addEventListener(
  "keydown",
  (event) => {
    const option = /** @type {HTMLInputElement} */ (event.target);
    const step = STEPS[event.key];
    if (!step || event.altKey || !option.matches(".st-key-practice-answers [type=radio]")) return;
    event.preventDefault();
    event.stopPropagation();
    const options = [...document.getElementsByName(option.name)];
    options.at((options.indexOf(option) + step) % options.length)?.focus();
  },
  true,
);
