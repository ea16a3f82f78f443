/** Decides what a mouse, a pen or fingers do on the main plot. An upright swipe still scrolls. */

/** @typedef {{left: number, top: number}} Spot In pixels from the plot's corner. */
/** @typedef {(to: Spot) => void} Drag */

/** In pixels, for a mouse and for a finger: how near a line is on it, and how far is a drag. */
const [MOUSE, FINGER] = [
  { reach: 8, slip: 3 },
  { reach: 14, slip: 8 },
];
const DOUBLE_TAP_MS = 400;
/** The zoom for each pixel that a wheel turns. */
const WHEEL_RATE = 0.0025;
const LARGEST_TURN = 120;

export class Gestures {
  /** @type {Map<number, Spot>} */
  pointers = new Map();
  /** @type {{from: Spot, drag?: Drag, slip: number, handle?: string} | undefined} */
  current;
  lastTap = { handle: "", time: 0 };

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.panel = player.stage.panels.main;
    const plot = this.panel.element;
    plot.addEventListener("pointerdown", (event) => this.begin(event));
    plot.addEventListener("pointermove", (event) => this.move(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      plot.addEventListener(type, (event) => this.end(event));
    plot.addEventListener("wheel", (event) => this.turn(event), { passive: false });
    // A touch comes after its pointerdown, and only it can keep the page from scrolling.
    const keepStill = (/** @type {Event} */ event) =>
      (this.pointers.size > 1 || this.current?.handle !== undefined) && event.preventDefault();
    plot.addEventListener("touchstart", keepStill, { passive: false });
  }

  /** @param {MouseEvent} event @returns {Spot} */
  spot({ clientX, clientY }) {
    const corner = this.panel.element.getBoundingClientRect();
    return { left: clientX - corner.left, top: clientY - corner.top };
  }

  /**
   * The line that can be grabbed at a spot, if any.
   * @param {Spot} spot
   * @param {number} reach
   */
  lineAt({ left, top }, reach) {
    const { frame } = this.panel;
    const { loaded: scene, handles } = this.player;
    const { x, logF, logG } = scene.curves;
    if (!frame) return undefined;
    /** @param {(index: number) => number} height */
    const passes = (height) => {
      const near = [...x.keys()].filter((index) => Math.abs(frame.across(x[index]) - left) < reach);
      const downs = near.map((index) => frame.down(height(index)));
      return top > Math.min(...downs) - reach && top < Math.max(...downs) + reach;
    };
    if (top > frame.down(0) - reach) return undefined;
    if (handles.points.length && passes((index) => scene.height(logF[index]))) return "f";
    const hasEnvelope = scene.layers.has("envelope") && scene.data.verdict.runnable;
    return hasEnvelope && passes((index) => scene.envelope(logG[index])) ? "envelope" : undefined;
  }

  /** @param {PointerEvent} event */
  begin(event) {
    const { frame, element } = this.panel;
    const { handles, sketch, scene } = this.player;
    if (!frame || !scene || event.button) return;
    const from = this.spot(event);
    const { reach, slip } = event.pointerType === "mouse" ? MOUSE : FINGER;
    const target = /** @type {Element} */ (event.target);
    const handle = target.closest("[data-handle]")?.getAttribute("data-handle");
    const line = this.lineAt(from, reach);
    if (target.closest(".rl-button")) return;
    if (event.isPrimary) this.pointers.clear();
    this.pointers.set(event.pointerId, from);
    element.setPointerCapture(event.pointerId);
    /** @type {(drag: Drag | undefined, handle?: string) => Gestures["current"]} */
    const grabbing = (drag, handle = "") => ({ from, drag, slip: MOUSE.slip, handle });
    if (this.pointers.size > 1) this.current = { from, drag: this.pan(frame), slip: 0 };
    else if (sketch.isOpen) this.current = grabbing(sketch.begin(from, frame));
    else if (handle) this.current = grabbing(handles.grab(handle, from, frame), handle);
    else if (line === "envelope") this.current = grabbing(handles.lift(from, frame));
    else if (line === "f") {
      /** @param {Spot} to */
      const moved = (to) => ({ x: frame.xAt(to.left), y: frame.yAt(to.top) });
      this.current = grabbing(handles.reshape("point.new", moved(from).x, moved, frame));
    } else this.current = { from, drag: this.pan(frame), slip };
  }

  /**
   * Each finger keeps the x that it came down on: one pans, and two zoom.
   * @param {import("./panel.js").Frame} frame
   * @returns {Drag}
   */
  pan(frame) {
    const middle = () => {
      const [one, other = one] = this.pointers.values();
      const apart = Math.hypot(one.left - other.left, one.top - other.top) || 1;
      return { left: (one.left + other.left) / 2, apart };
    };
    const first = middle();
    return () => {
      const { left, apart } = middle();
      /** @param {number} edge */
      const xAt = (edge) => frame.xAt(first.left + ((edge - left) * first.apart) / apart);
      this.player.zoom.show(xAt(frame.box.left), xAt(frame.box.right));
    };
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { current, player } = this;
    const to = this.spot(event);
    if (!player.scene) return;
    if (!current || !this.pointers.has(event.pointerId)) {
      const line = player.sketch.isOpen ? "pen" : this.lineAt(to, MOUSE.reach);
      this.panel.element.dataset.over = line ?? "";
      return player.stage.point(line || event.target !== event.currentTarget ? undefined : to);
    }
    this.pointers.set(event.pointerId, to);
    const [across, down] = [to.left - current.from.left, to.top - current.from.top];
    if (Math.hypot(across, current.handle === undefined ? 0 : down) < current.slip) return;
    current.slip = 0;
    player.stage.point(undefined);
    current.drag?.(to);
  }

  /** @param {PointerEvent} event */
  end(event) {
    const { current, player } = this;
    this.pointers.delete(event.pointerId);
    this.current = undefined;
    if (!current) return;
    if (player.sketch.isOpen) return player.sketch.finish();
    if (!current.slip || event.type === "pointercancel") return;
    const { handle = "" } = current;
    if (!handle) player.stage.point(current.from);
    const { handle: last, time } = this.lastTap;
    const isDouble = handle === last && event.timeStamp - time < DOUBLE_TAP_MS;
    this.lastTap = { handle: isDouble ? "" : handle, time: event.timeStamp };
    if (isDouble) player.handles.remove(handle);
  }

  /** Where the page has more below the player, the wheel zooms only with Ctrl. @param {WheelEvent} event */
  turn(event) {
    const { frame } = this.panel;
    const { root, scene, zoom } = this.player;
    const fillsScreen = getComputedStyle(root).getPropertyValue("--rl-fills-screen");
    if (!frame || !scene || !(event.ctrlKey || fillsScreen)) return;
    event.preventDefault();
    const { left, right } = frame.box;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
      return zoom.pan(event.deltaX / (right - left));
    const turned = Math.max(
      -LARGEST_TURN,
      Math.min(event.deltaY * (event.ctrlKey ? 4 : 1), LARGEST_TURN),
    );
    const [lo, hi] = scene.window;
    const about = lo + ((hi - lo) * (this.spot(event).left - left)) / (right - left);
    zoom.by(Math.exp(turned * WHEEL_RATE), about);
  }
}
