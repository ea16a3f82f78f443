/** A link's QR code. Python draws it, which on a static site may first take seconds to load. */

import { make, openDialog } from "../core/dom.js";
import { fetchRoute } from "../core/routes.js";

/**
 * @param {string} link
 * @param {AbortSignal} unwanted Once it fires, the image is let go.
 * @returns {Promise<string>} The image's address.
 */
async function fetchImage(link, unwanted) {
  const response = await fetchRoute(`_lab/qr?${new URLSearchParams({ link })}`);
  if (!response.ok) throw new Error(response.statusText);
  const image = new Blob([await response.arrayBuffer()], { type: "image/svg+xml" });
  unwanted.throwIfAborted();
  const address = URL.createObjectURL(image);
  unwanted.addEventListener("abort", () => URL.revokeObjectURL(address));
  return address;
}

/**
 * @param {string} link
 * @param {string} src
 * @param {Sent.Text} text
 */
function enlargeable(link, src, text) {
  const image = () => make("img", { src, alt: text.qr });
  const onclick = () => {
    const dialog = openDialog(link.split("?")[0], text.close, image());
    dialog.classList.add("rl-qr-screen");
    dialog.dataset.theme = "light";
    dialog.addEventListener("click", () => dialog.close());
  };
  return make("button.rl-qr", { type: "button", onclick }, image(), make("span", {}, text.enlarge));
}

/**
 * @param {string} link
 * @param {Sent.Sharing} facts
 * @param {AbortSignal} closed Fires when the dialog closes.
 */
export function qrCode(link, { text, longestQr }, closed) {
  if (link.length > longestQr) return make("p.rl-share-advice", {}, text.too_long);
  const holder = make("div");
  /**
   * @param {"status" | "alert"} role
   * @param {...(Node | string)} content
   */
  const say = (role, ...content) =>
    holder.replaceChildren(make("div.rl-qr-absent", { role }, ...content));
  const load = async () => {
    say("status", make("progress", { "aria-hidden": "true" }), text.qr_coming);
    try {
      holder.replaceChildren(enlargeable(link, await fetchImage(link, closed), text));
    } catch {
      const again = make("button.rl-button", { type: "button", onclick: load }, text.retry);
      say("alert", text.qr_failed, again);
    }
  };
  load();
  return holder;
}
