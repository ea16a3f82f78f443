"""Times a page from inside the browser: from a key press to the frame that shows its result."""

from collections.abc import Callable

from playwright.sync_api import Page

_ARM = """(source) => {
    const state = new Function(`return ${source}`);
    const before = state();
    window.stopwatch = new Promise((resolve) => {
        const start = (event) => {
            const look = () => {
                const now = state();
                if (!now || now === before) return requestAnimationFrame(look);
                setTimeout(() => resolve((performance.now() - event.timeStamp) / 1000));
            };
            requestAnimationFrame(look);
        };
        addEventListener("keydown", start, { capture: true, once: true });
    });
}"""


def time_change(page: Page, state: str, press: Callable[[], None]) -> float:
    """Seconds until the JavaScript expression `state` has a new value that is painted."""
    page.evaluate(_ARM, state)
    press()
    return float(page.evaluate("window.stopwatch"))


def changes_a_second(page: Page, state: str, seconds: float) -> float:
    """How many frames a second show a new value of the JavaScript expression `state`."""
    script = """([source, seconds]) => new Promise((resolve) => {
        const state = new Function(`return ${source}`);
        const start = performance.now();
        let last = state(), frames = 0;
        const look = () => {
            const now = state();
            if (now && now !== last) [last, frames] = [now, frames + 1];
            const passed = (performance.now() - start) / 1000;
            if (passed < seconds) requestAnimationFrame(look);
            else resolve(frames / passed);
        };
        requestAnimationFrame(look);
    })"""
    return float(page.evaluate(script, [state, seconds]))
