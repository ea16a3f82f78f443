"""A lecture room: a laptop and a phone on one network, with no way out. Prints what happened.

`test_room.py` runs this inside a new network namespace, which is the laptop.
"""

import json
import subprocess
import sys
from pathlib import Path

from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.lab_page import count
from tests.browser.share_dialog import open_share, pasted, shared_link
from tests.harness import LAPTOP, PHONE, Server, chromium, fetch, settle
from tests.tools import CLI

LAPTOP_IP, PHONE_IP, CONTAINERS_IP = "192.168.77.10", "192.168.77.20", "172.17.0.1"


def _ip(*commands, inside=()):
    subprocess.run([*inside, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def _build_network():
    """Returns the prefix that runs a command on the phone."""
    hold = ["unshare", "--net", "sh", "-c", "echo; exec sleep infinity"]
    phone = subprocess.Popen(hold, stdout=subprocess.PIPE)
    phone.stdout.readline()
    on_phone = ["nsenter", f"--target={phone.pid}", "--net"]
    _ip(
        "link add docker0 type veth peer name container",
        f"address add {CONTAINERS_IP}/16 dev docker0",
        f"link add wifi type veth peer name wifi netns {phone.pid}",
        f"address add {LAPTOP_IP}/24 dev wifi",
        *(f"link set {name} up" for name in ("lo", "docker0", "container", "wifi")),
    )
    _ip(
        f"address add {PHONE_IP}/24 dev wifi", "link set wifi up", "link set lo up", inside=on_phone
    )
    return on_phone


def _share(link, screen):
    with chromium() as browser:
        page = browser.new_page(**screen)
        page.set_default_timeout(120_000)
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(link)
        settle(page)
        open_share(page)
        page.locator(".rl-qr img").wait_for()
        seen = {
            "link": shared_link(page),
            "qr": next(address for address in asked if "/_lab/qr?" in address),
            "networks": page.locator(".rl-share-fields option").all_text_contents(),
            "warned": page.locator("[data-share=local]").count(),
            "accepted": count(page, "accepted"),
            "clipboard_api": page.evaluate("'clipboard' in navigator"),
        }
        page.get_by_role("button", name="Copy").first.click()
        hosts = {address.split("/")[2] for address in asked}
        return {**seen, "pasted": pasted(page), "hosts": sorted(hosts)}


def _unknown_origin(server):
    """The status with which the server answers a websocket from another site's page."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    try:
        with connect(address, origin="http://elsewhere.test", proxy=None, open_timeout=60):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def _hold_lecture(folder):
    on_phone = _build_network()
    modes = {
        "default": CLI,
        "lan": [*CLI, "--lan"],
        "public": [*CLI, "--lan", "--public-url=https://example.edu/lab"],
    }
    report = {}
    for mode, command in modes.items():
        trace = folder / f"{mode}.trace"
        calls = "trace=bind,connect,sendto,sendmsg,sendmmsg"
        traced = ["strace", "-D", "-f", "--seccomp-bpf", "-s0", "-e", calls, "-o", trace, *command]
        with Server(command=traced) as server:
            seen = report[mode] = {"port": server.port, "unknown_origin": _unknown_origin(server)}
            seen["facts"] = json.loads(fetch(f"{server.url}_lab/sharing"))
            reach = f"import socket; socket.create_connection(('{LAPTOP_IP}', {server.port}))"
            attempt = subprocess.run([*on_phone, sys.executable, "-c", reach], capture_output=True)
            seen["reachable"] = attempt.returncode == 0
            if mode == "lan":
                bridged = f"http://{CONTAINERS_IP}:{server.port}/_lab/sharing"
                seen["facts_over_bridge"] = json.loads(fetch(bridged))
                seen["laptop"] = _share(f"{server.url}?at=500&seed=8", LAPTOP)
                visit = [*on_phone, sys.executable, "-m", __spec__.name, seen["laptop"]["link"]]
                seen["phone"] = json.loads(subprocess.check_output(visit))
            seen["output"] = server.output()
        seen["trace"] = trace.read_text()
    return report


if __name__ == "__main__":
    given = sys.argv[1]
    print(json.dumps(_share(given, PHONE) if "://" in given else _hold_lecture(Path(given))))
