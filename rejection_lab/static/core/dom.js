/** Small helpers for building pages. Text always goes in as text, never as markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} spec A tag with classes, such as "button.rl-button".
 * @param {Record<string, string | number | EventListener>} [attributes] A function is a listener,
 *   under a name such as "onclick".
 * @param {...(Node | string)} children
 */
export function make(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} template
 * @param {Record<string, string | number>} values
 */
export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * Writing the same text again would make the browser lay the page out again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} element
 * @param {string} label
 */
export function name(element, label) {
  element.setAttribute("aria-label", label);
  element.setAttribute("title", label);
}

const ICONS = {
  play: "M7 4.500v15l12.500-7.500z",
  pause: "M7.500 5v14M16.500 5v14",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  restart: "M6 5v14M19 5.500v13L9.500 12z",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  draw: "M4 20l1-4.500L16.500 4 20 7.500 8.500 19zM14 6.500l3.500 3.500",
  closer: "M10 3a7 7 0 1 0 .010 0M15.500 15.500L21 21M7 10h6M10 7v6",
  farther: "M10 3a7 7 0 1 0 .010 0M15.500 15.500L21 21M7 10h6",
  lift: "M12 3v18M7 8l5-5 5 5M7 16l5 5 5-5",
  move: "M3 12h18M8 7l-5 5 5 5M16 7l5 5-5 5",
  widen: "M12 5v14M7 8l-4 4 4 4M17 8l4 4-4 4",
  projector: "M3 4h18M5 4v11h14V4M12 15v3l-4 3M12 18l4 3",
  share: "M12 15V3M7.500 7.500L12 3l4.500 4.500M5 12v8h14v-8",
  close: "M5 5l14 14M19 5L5 19",
  deck: "M3 9h14v11H3zM7 5h14v11",
  add: "M12 5v14M5 12h14",
  menu: "M4 6h16M4 12h16M4 18h16",
  keys: "M8.500 8.500a3.500 3.500 0 1 1 5.500 2.900c-1.200.900-2 1.500-2 3.100M12 19v.100",
};

/** @param {keyof typeof ICONS} shape */
export function icon(shape) {
  const holder = document.createElement("template");
  holder.innerHTML = `<svg class="rl-icon rl-icon-${shape}" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[shape]}"/></svg>`;
  return /** @type {Element} */ (holder.content.firstChild);
}

/**
 * @param {keyof typeof ICONS} shape
 * @param {() => void} onclick
 */
export function iconButton(shape, onclick) {
  return make("button.rl-button.rl-square", { type: "button", onclick }, icon(shape));
}

/**
 * A modal dialog that removes itself when closed.
 * @param {string} title
 * @param {string} closeLabel
 * @param {...Node} content
 */
export function openDialog(title, closeLabel, ...content) {
  const close = iconButton("close", () => dialog.close());
  name(close, closeLabel);
  const head = make("div.rl-dialog-head", {}, make("h2", {}, title), close);
  const body = make("div.rl-dialog-body", {}, head, ...content);
  const dialog = make("dialog.rl-dialog", { "aria-label": title }, body);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function hasDialog() {
  return document.querySelector("dialog[open], [role=dialog]") !== null;
}

/**
 * Whether a key press is ours to use, rather than a field's, a dialog's or the browser's.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return false;
  if (hasDialog()) return false;
  const target = /** @type {Element} */ (event.target);
  if (target.closest("textarea, select, input:not([type=range]), [role=listbox]")) return false;
  if (target.closest("[type=range], [role=slider], [role=radio]")) {
    return !/^(Arrow|Home|End)/.test(event.key);
  }
  // After a click the space bar should play, not press that button again.
  return !(event.key === " " && target.matches("button, summary") && !cameByPointer);
}

/** Whether the focus was last moved by a mouse or a finger. It outlasts a button that is redrawn. */
export let cameByPointer = false;
for (const type of ["pointerdown", "keydown"]) {
  const note = (/** @type {Event} */ event) => {
    if (!(event instanceof KeyboardEvent) || event.key === "Tab")
      cameByPointer = type !== "keydown";
  };
  addEventListener(type, note, true);
}

// Where nothing plays, the space bar must still not press the button that was last clicked.
addEventListener("keyup", (event) => {
  const isButton = /** @type {Element} */ (event.target).matches("button");
  if (event.key === " " && isButton && isShortcut(event)) event.preventDefault();
});
