/** Draws a Plotly figure in the page's colours and at its type size. */

/** @type {Promise<any> | undefined} */
let loading;

/** @returns {Promise<any>} */
export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    if (window.Plotly) return resolve(window.Plotly);
    const script = document.createElement("script");
    script.src = new URL("plotly.js", import.meta.url).href;
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return loading;
}

/** @param {Promise<any>} coming Plotly, from a host that has its own way to fetch it. */
export function supplyPlotly(coming) {
  loading = coming;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

const SCALED = new Set([
  "line.width",
  "marker.size",
  "font.size",
  "textfont.size",
  "error_y.thickness",
]);

/**
 * A copy with colour tokens resolved and sizes scaled.
 * @param {any} value Any part of a Plotly figure.
 * @param {import("./theme.js").Look} look
 * @returns {any}
 */
function styled(value, look, parent = "", key = "") {
  if (typeof value === "string") {
    return /^@[a-z]+(\/[\d.]+)?$/.test(value) ? look.colour(value.slice(1)) : value;
  }
  if (typeof value === "number") return SCALED.has(`${parent}.${key}`) ? value * look.scale : value;
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) {
    if (["x", "y", "z"].includes(key)) return value;
    return value.map((item) => styled(item, look, parent, key));
  }
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([name, item]) => [name, styled(item, look, key, name)]));
}

/**
 * @param {HTMLElement} element
 * @param {Sent.Figure} figure
 * @param {import("./theme.js").Look} look
 * @param {object} [config]
 */
export async function drawFigure(element, figure, look, config = {}) {
  const Plotly = await loadPlotly();
  const { clientWidth: width, clientHeight: height } = element;
  if (width < 10 || height < 10) return;
  // Plotly takes tens of milliseconds even to find that nothing has changed.
  const key = JSON.stringify([figure, width, height, look.colour("ink"), look.smallSize]);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  const { data, layout } = styled(figure, look);
  const font = { family: look.font, size: look.smallSize, color: look.colour("muted") };
  const clear = "rgba(0,0,0,0)";
  const base = { width, height, font, paper_bgcolor: clear, plot_bgcolor: clear, dragmode: false };
  await Plotly.react(element, data, { ...base, ...layout }, { displayModeBar: false, ...config });
}

/**
 * Call `redraw` when the element's size, the screen's density or the theme changes, and free
 * what Plotly holds once the element has left the page.
 * @param {HTMLElement} element
 * @param {() => void} redraw
 */
export function keepDrawn(element, redraw) {
  const gone = new AbortController();
  const check = () => {
    if (element.isConnected) return redraw();
    gone.abort();
    sizes.disconnect();
    window.Plotly?.purge(element);
  };
  // A redraw may change sizes again, which is an error within the observer's own call.
  const sizes = new ResizeObserver(() => requestAnimationFrame(check));
  sizes.observe(element);
  addEventListener("rl-theme", check, { signal: gone.signal });
  const watchDensity = () => {
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    const changed = () => [check(), watchDensity()];
    density.addEventListener("change", changed, { once: true, signal: gone.signal });
  };
  watchDensity();
}
