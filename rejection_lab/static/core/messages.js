/** Brings a new message into view when it appears just under the field that is being typed in. */

/** In pixels. A message that is further down is about something else. */
const NEAR = 300;

/** @type {WeakSet<Element>} */
const seen = new WeakSet();

function unseenMessages() {
  const all = [...document.querySelectorAll(".rl-error, .rl-warning")];
  const unseen = all.filter((message) => !seen.has(message));
  for (const message of unseen) seen.add(message);
  return unseen;
}

const watcher = new MutationObserver(() => {
  const field = document.activeElement;
  const below = unseenMessages().find((message) => {
    const gap = message.getBoundingClientRect().top - (field?.getBoundingClientRect().bottom ?? 0);
    return gap >= 0 && gap < NEAR;
  });
  below?.scrollIntoView({ block: "nearest" });
});

addEventListener("focusin", ({ target }) => {
  // The Lab's player changes the page in every frame, which is too often to watch.
  if (document.documentElement.dataset.page === "lab") return;
  if (!(/** @type {Element} */ (target).matches("textarea, input[type=text]"))) return;
  unseenMessages();
  watcher.observe(document.body, { childList: true, subtree: true });
});
addEventListener("focusout", () => watcher.disconnect());
