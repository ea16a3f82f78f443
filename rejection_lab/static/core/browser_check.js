/**
 * Gives a browser that is too old one sentence in place of the page.
 *
 * It is a classic script in ES5, so that any browser can read it. `ui/browser_check.py` inlines it.
 */

// biome-ignore-all lint/complexity/useArrowFunction: ES5 has no arrow functions

(function () {
  // Each is the last thing we need that one browser gained. Those that have all four also have
  // module workers, import maps, and the WebAssembly that Pyodide is built for.
  var isRecent =
    typeof DecompressionStream === "function" && // Safari 16.4
    typeof OffscreenCanvas === "function" && // Safari 16.4
    CSS.supports("color", "color-mix(in srgb, red, blue)") && // Chrome 111
    CSS.supports("selector(:has(a))"); // Firefox 121
  if (isRecent) return;

  var tag = /** @type {HTMLElement} */ (document.getElementById("rl-browser-check"));
  var inLink = /[?&]lang=(\w\w)/.exec(location.search);
  var wanted = (inLink ? inLink[1] : navigator.language || "").slice(0, 2).toLowerCase();
  var lang = tag.getAttribute("data-".concat(wanted)) ? wanted : "en";

  // The rest of the file becomes the text of a hidden element, so none of its scripts runs.
  document.write('<p id="rl-too-old" role="alert"></p><plaintext style="display: none">');
  var sentence = /** @type {HTMLElement} */ (document.getElementById("rl-too-old"));
  sentence.style.cssText =
    "max-width: 36em; margin: 2em auto; padding: 1em; font: 18px/1.5 sans-serif";
  sentence.textContent = tag.getAttribute("data-".concat(lang));
  document.documentElement.lang = lang;
})();
