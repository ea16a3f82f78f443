/**
 * Goes through a deck inside its page, for the browser tests and the benchmarks.
 * Each press gives its scene, its time, whether the screen changed, and what is cut off.
 */
async (key) => {
  const body = document.getElementById("rl-body");
  const scene = () => Number(document.querySelector("[data-testid=deck-scene]")?.dataset.value);
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const all = (selector) => [...body.querySelectorAll(selector)];
  const isVisible = (part) => part.checkVisibility({ visibilityProperty: true });
  const isDrawn = () =>
    scene() &&
    body.ariaBusy === "false" &&
    all(".rl-figure").every(({ view }) => !view.drawing) &&
    all(".rl-figure-plot, .rl-main .rl-axes").every(
      (plot) =>
        !plot.clientWidth ||
        Math.abs(plot.querySelector("svg")?.clientWidth - plot.clientWidth) < 2,
    );
  const drawn = async () => {
    for (let looks = 0; looks === 0 || !isDrawn(); looks++) {
      if (looks > 5000) throw new Error(`Scene ${scene()} was never drawn`);
      await frame();
    }
  };

  const thumbnail = new OffscreenCanvas(160, 90).getContext("2d", { willReadFrequently: true });
  const pixels = (canvas) => {
    thumbnail.clearRect(0, 0, 160, 90);
    if (canvas.width && canvas.height) thumbnail.drawImage(canvas, 0, 0, 160, 90);
    return new Uint32Array(thumbnail.getImageData(0, 0, 160, 90).data.buffer).join();
  };
  const shapes = (path) => ["d", "style", "transform"].map((name) => path.getAttribute(name));
  const screen = () =>
    JSON.stringify([
      body.innerText,
      all("svg path").map(shapes),
      all("canvas").filter(isVisible).map(pixels),
      all("[aria-current], :checked").map((part) => part.parentNode.innerHTML),
    ]);

  const UNSEEN = ".rl-spoken, .katex-mathml, .katex svg, svg *:not(text), [role=slider] *";
  const cutOff = () => {
    const page = document.documentElement;
    if (page.scrollHeight > innerHeight + 1 || page.scrollWidth > innerWidth + 1)
      return [`the page is ${page.scrollWidth}x${page.scrollHeight}`];
    const parts = all("p, li, h1, h2, h3, td, button, input, label, text, .katex-html > span");
    const isCut = (part) => {
      const box = part.getBoundingClientRect();
      if (!box.width || part.closest(UNSEEN) || !isVisible(part)) return false;
      for (let holder = part.parentElement; holder; holder = holder.parentElement) {
        if (holder !== page && getComputedStyle(holder).overflow === "visible") continue;
        const edge =
          holder === page
            ? new DOMRect(0, 0, innerWidth, innerHeight)
            : holder.getBoundingClientRect();
        // A line's box is a little taller than its letters.
        const slack = part.matches("text, span") ? box.height / 4 : 2;
        if (box.left < edge.left - 2 || box.right > edge.right + 2) return true;
        if (box.top < edge.top - slack || box.bottom > edge.bottom + slack) return true;
      }
      return false;
    };
    return parts
      .filter(isCut)
      .map((part) => part.textContent.slice(0, 40) || part.outerHTML.slice(0, 80));
  };

  await drawn();
  await document.fonts.ready;
  await drawn();
  const presses = [{ scene: scene(), changed: true, words: body.innerText, cut: cutOff() }];
  const last =
    key === "PageUp"
      ? 1
      : Number(document.querySelector("[data-testid=deck-scene]").textContent.split("/")[1]);
  for (let before = screen(); presses.length < 1000; ) {
    await window.beforePress?.();
    const [from, start] = [scene(), performance.now()];
    document.body.dispatchEvent(
      new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }),
    );
    await drawn();
    const ms = performance.now() - start;
    if (from === last && key === "PageDown" && document.querySelector(".rl-toast:not([hidden])"))
      break;
    // Playing takes a moment to show, and a figure may move smoothly to its next frame.
    let now = screen();
    for (let looks = 0; looks < 20 && now === before; looks++) now = await frame().then(screen);
    if (now === before && from === last && key === "PageUp") break;
    const errors = [...document.querySelectorAll("[data-testid=input-error], .rl-toast")]
      .filter(isVisible)
      .map((one) => one.textContent);
    presses.push({
      scene: scene(),
      isNew: scene() !== from,
      words: body.innerText,
      ms,
      changed: now !== before,
      cut: [...cutOff(), ...errors],
    });
    before = now;
  }
  return presses;
};
