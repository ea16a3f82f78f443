/** Presents the deck that the address names, or else the visitor's own, where there is Python. */

import { make } from "../core/dom.js";
import { body } from "../site/draw.js";
import { Presenter } from "./presenter.js";
import { askRoute, fetchShelf } from "./routes.js";
import { ownDeck } from "./store.js";

export async function present() {
  const query = new URLSearchParams(location.search);
  const [shelf, name] = [await fetchShelf(), query.get("deck")];
  const offered = shelf.decks.find((one) => one.name === name);
  const wanted = [offered?.lang, query.get("lang"), navigator.language.slice(0, 2)];
  const lang = wanted.find((one) => one && Object.hasOwn(shelf.text, one)) ?? "en";
  const [deck, text] = [name ? offered?.deck : ownDeck(), shelf.text[lang]];
  const editor = `deck?lang=${lang}`;
  document.documentElement.lang = lang;
  if (!deck?.scenes.length) {
    const back = make("a.rl-button", { href: editor }, text.title);
    return body.append(make("div.rl-deck-plate", {}, make("p", {}, text.nothing), back));
  }
  // A link in a scene opens beside the lecture.
  addEventListener(
    "click",
    (event) => {
      const anchor = /** @type {Element} */ (event.target).closest("#rl-body a:not([download])");
      if (!anchor) return;
      anchor.setAttribute("target", "_blank");
      event.stopPropagation();
    },
    true,
  );
  new Presenter(deck, text, {
    pack: (place) => askRoute("scene", lang, deck.scenes[place]),
    answer: async (request) => (await askRoute("answer", lang, request)).json(),
    view: (module) => import(`../${module}`),
    share: async (header) => (await import("../share/share.js")).openShare(header),
    leave: () => location.assign(editor),
  });
}
