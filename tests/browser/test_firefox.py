"""The player in Firefox, driven over WebDriver BiDi, as Playwright needs a patched build."""

import itertools
import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

import sampler
from tests.harness import free_port
from tests.tools import tool

USE_THE_PLAYER = """(async () => {
    const part = (name) => document.querySelector(`[data-testid=lab-${name}]`);
    const until = async (holds) => {
        while (!holds()) await new Promise((resolve) => setTimeout(resolve, 50));
    };
    await until(() => document.querySelector(".rl-player")?.dataset.drawn);
    part("play").click();
    await until(() => part("trials").dataset.value === "1000");
    part("m").value -= 20;
    part("m").dispatchEvent(new Event("input"));
    await until(() => !location.search.includes("M=auto"));
    const canvas = document.querySelector(".rl-main canvas");
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return JSON.stringify({
        M: new URLSearchParams(location.search).get("M"),
        accepted: Number(part("accepted").dataset.value),
        verdict: part("verdict").dataset.value,
        solid: pixels.filter((value, index) => index % 4 === 3 && value > 250).length,
    });
})()"""


@contextmanager
def firefox(profile):
    """Yields a function that sends one BiDi command and returns its result."""
    port, numbers = free_port(), itertools.count()
    options = ["--headless", "--profile", profile, f"--remote-debugging-port={port}"]
    # Left to itself, Firefox calls home.
    (profile / "user.js").write_text(
        'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
    )
    process = subprocess.Popen([tool("firefox-esr", "firefox-esr"), *options])
    try:
        deadline = time.monotonic() + 90
        while not (profile / "WebDriverBiDiServer.json").exists():
            assert time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:

            def send(method, **params):
                socket.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
                return json.loads(socket.recv(timeout=90))["result"]

            send("session.new", capabilities={})
            yield send
    finally:
        process.terminate()
        process.wait()


def test_the_player_plays_and_drags_in_firefox(server, tmp_path):
    with firefox(tmp_path) as send:
        context = send("browsingContext.create", type="tab")["context"]
        link = f"{server.url}?at=900"
        send("browsingContext.navigate", context=context, url=link, wait="complete")
        script = {"expression": USE_THE_PLAYER, "target": {"context": context}}
        seen = json.loads(send("script.evaluate", **script, awaitPromise=True)["result"]["value"])
    run = sampler.Problem("6x(1-x)", (0, 1), "uniform(0,1)").run(1000, 4, seen["M"])
    assert (seen["verdict"], seen["accepted"]) == ("M_too_small", run.accepted.sum())
    assert seen["solid"] > run.accepted.sum()
