/** Makes the page match new HTML, and keeps what the visitor holds: focus, selection and views. */

/** Parts with the same identity are the same part, in order. @param {Node} node */
function identity(node) {
  const { name, testid } = node instanceof HTMLElement ? node.dataset : {};
  return `${node.nodeName} ${name} ${testid}`;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  // The visitor opens and closes dialogs, and folds too until Python changes its mind.
  const own = old.getAttribute("data-open") === fresh.getAttribute("data-open") ? "open" : "";
  for (const { name } of [...old.attributes]) {
    if (name !== own && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== own && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 * @param {boolean} isCurrent
 */
function update(old, fresh, isCurrent) {
  const isTypeset = old.hasAttribute("data-tex");
  if (isTypeset && old.getAttribute("data-tex") === fresh.getAttribute("data-tex")) return;
  const [control, wanted] = /** @type {HTMLInputElement[]} */ ([old, fresh]);
  const isControl = old.matches("input, select, textarea");
  const { value, checked } = isCurrent ? wanted : control;
  copyAttributes(old, fresh);
  if (!old.matches("[data-module], textarea")) patch(old, fresh, isCurrent);
  // `core/fields.js` stands guard over a box that is being typed in.
  if (isControl && control.value !== value) control.value = value;
  if (isControl) control.checked = checked;
}

/**
 * @param {Element} parent
 * @param {ParentNode} wanted
 * @param {boolean} isCurrent Unless the answer includes every edit, controls stay as they were set.
 */
export function patch(parent, wanted, isCurrent) {
  const unused = [...parent.childNodes];
  const pairs = [...wanted.childNodes].map((fresh) => {
    const place = unused.findIndex((old) => identity(old) === identity(fresh));
    return { fresh, old: place < 0 ? undefined : unused.splice(place, 1)[0] };
  });
  // These go first, so that no part that stays has to be moved, which would cost it the focus.
  for (const old of unused) old.remove();
  let next = parent.firstChild;
  for (const { old, fresh } of pairs) {
    if (old instanceof Element) update(old, /** @type {Element} */ (fresh), isCurrent);
    else if (old && old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    if (old && old === next) next = old.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
  }
}
