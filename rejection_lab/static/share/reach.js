/** Who can open a link to this page, and what to do when no one else can. */

import { fill, make } from "../core/dom.js";

const THIS_MACHINE = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/**
 * @typedef {object} Reach
 * @property {string[]} roots The addresses that links may carry, likeliest first.
 * @property {boolean} onlyHere Whether they open on this computer alone.
 * @property {string} [note] Why they differ from the address in the browser.
 */

/**
 * @param {Sent.Sharing} facts
 * @returns {Reach}
 */
export function reachOf({ text, public: published, room }) {
  const own = new URL("./", location.href).href;
  if (published && published !== own) {
    return { roots: [published], onlyHere: false, note: fill(text.public, { address: published }) };
  }
  const isLocal = THIS_MACHINE.test(location.hostname);
  if (isLocal && room?.length) return { roots: room, onlyHere: false, note: text.lan };
  return { roots: [own], onlyHere: isLocal };
}

/**
 * One way to reach other people. In its words, what stands between backticks is a command.
 * @param {Sent.Text} text
 * @param {string} title
 * @param {string} words
 * @param {...Node} controls
 */
function way(text, title, words, ...controls) {
  const parts = text[`others.${words}`]
    .split("`")
    .map((part, place) => (place % 2 ? make("code", {}, part) : part));
  const how = make("dd.rl-share-row", {}, ...controls, make("span", {}, ...parts));
  return [make("dt", {}, text[`others.${title}`]), how];
}

/**
 * What will work for other people, where a link will not.
 * @param {Sent.Sharing} facts
 * @param {Node[]} fileControls Those that download the offline page, if this page has one.
 */
export function waysToOthers({ text, public: published, servesRoom }, fileControls) {
  const isSite = published === undefined;
  const ways = fileControls.length ? way(text, "file", "file_how", ...fileControls) : [];
  ways.push(...way(text, "publish", isSite ? "publish_this" : "publish_how"));
  // Behind a container's bridge the server cannot know the room, so it does not say.
  if (servesRoom !== undefined) {
    ways.push(...way(text, "room", servesRoom ? "no_network" : "room_how"));
  }
  const title = make("h3", {}, text[isSite ? "others.site_title" : "others.title"]);
  return make("section.rl-share-others", { "data-share": "local" }, title, make("dl", {}, ...ways));
}
