"""Firefox and WebKit as Debian ships them. Playwright drives only its own patched builds."""

import itertools
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.error import HTTPError
from urllib.request import Request

from websockets.sync.client import connect

from tests.harness import LAPTOP, fetch, free_port
from tests.tools import tool

PATIENCE_SECONDS = 60
SCREEN = LAPTOP["viewport"]


@dataclass(frozen=True)
class Tab:
    open: Callable[[str], object]
    # Takes a JavaScript expression, waits if it is a promise, and gives its value as JSON has it.
    evaluate: Callable[[str], object]
    # Takes one source of input with its actions, which both protocols write in the same way.
    perform: Callable[[dict], object]


def wait_until(holds, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := holds()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.1)
    return found


def _as_json(expression):
    return f"(async () => JSON.stringify((await ({expression})) ?? null))()"


@contextmanager
def _running(command, **options):
    """Ends what the program started too, as a browser that hangs outlives its driver."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    """Over WebDriver BiDi, which Firefox speaks itself."""
    port, numbers = free_port(), itertools.count()
    options = ["--headless", "--profile", folder, f"--remote-debugging-port={port}"]
    # Left to itself, Firefox calls home.
    (folder / "user.js").write_text(
        'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
    )
    with _running([tool("firefox-esr", "firefox-esr"), *options]):
        wait_until((folder / "WebDriverBiDiServer.json").exists, "Firefox to start")
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
                reply = json.loads(socket.recv(timeout=PATIENCE_SECONDS))
                assert reply["type"] == "success", reply
                return reply["result"]

            def evaluate(expression):
                script = {"expression": _as_json(expression), "awaitPromise": True}
                outcome = send("script.evaluate", target=tab, **script)
                assert outcome["type"] == "success", outcome
                return json.loads(outcome["result"]["value"])

            send("session.new", capabilities={})
            tab = {"context": send("browsingContext.create", type="tab")["context"]}
            send("browsingContext.setViewport", **tab, viewport=SCREEN)
            yield Tab(
                lambda url: send("browsingContext.navigate", **tab, url=url, wait="complete"),
                evaluate,
                lambda source: send("input.performActions", **tab, actions=[source]),
            )


@contextmanager
def _virtual_screen():
    """Yields its name, for DISPLAY. WebKitGTK cannot run without one."""
    options = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
    with _running([tool("Xvfb", "xvfb"), *options], stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"


@contextmanager
def webkit(folder):
    """Over classic WebDriver, which is JSON over HTTP."""
    driver, port = tool("WebKitWebDriver", "webkit2gtk-driver"), free_port()

    def send(path, body=None, method="POST"):
        content = None if body is None else json.dumps(body).encode()
        try:
            reply = fetch(Request(f"http://127.0.0.1:{port}/{path}", content, method=method))
        except HTTPError as refusal:
            raise AssertionError(refusal.read().decode()) from refusal
        return json.loads(reply)["value"]

    def is_ready():
        try:
            return send("status", method="GET")["ready"]
        except OSError:
            return False

    def evaluate(expression):
        script = {"script": f"return {_as_json(expression)}", "args": []}
        return json.loads(send(f"{session}/execute/sync", script))

    own = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
    # With no graphics card, compositing takes most of the processor.
    own["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
    with (
        _virtual_screen() as display,
        _running([driver, f"--port={port}"], env={**os.environ, **own, "DISPLAY": display}),
    ):
        wait_until(is_ready, "WebKit's driver to start")
        wishes = {"proxy": {"proxyType": "direct"}, "timeouts": {"script": PATIENCE_SECONDS * 1000}}
        session = (
            f"session/{send('session', {'capabilities': {'alwaysMatch': wishes}})['sessionId']}"
        )
        try:
            send(f"{session}/window/rect", SCREEN)
            yield Tab(
                lambda url: send(f"{session}/url", {"url": url}),
                evaluate,
                lambda source: send(f"{session}/actions", {"actions": [source]}),
            )
        finally:
            send(session, method="DELETE")
