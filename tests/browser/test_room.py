"""`rejection-lab --lan`, and that no mode reaches outside, in network namespaces of our own."""

import json
import re
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.browser.room import CONTAINERS_IP, LAPTOP_IP
from tests.harness import ROOT
from tests.tools import tool, unavailable


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    tool("ip", "iproute2")
    tool("strace", "strace")
    # Its own process namespace ends everything that the lecture started.
    apart = [tool("unshare", "util-linux"), "--net", "--pid", "--kill-child", "--mount-proc"]
    if subprocess.run([*apart, "true"], capture_output=True, check=False).returncode:
        unavailable("NOT TESTED: making network namespaces needs root")
    lecture = [sys.executable, "-m", "tests.browser.room", tmp_path_factory.mktemp("room")]
    return json.loads(subprocess.check_output([*apart, *lecture], cwd=ROOT, timeout=900))


def test_only_lan_lets_the_room_in(room):
    assert (room["default"]["reachable"], room["lan"]["reachable"]) == (False, True)
    assert room["default"]["facts"]["room"] == []
    assert f"For the room: http://{LAPTOP_IP}:{room['lan']['port']}/" in room["lan"]["output"]


def test_the_laptop_shares_its_lan_address_and_the_phone_sees_the_same_trial(room):
    laptop, phone, port = (room["lan"][key] for key in ("laptop", "phone", "port"))
    assert laptop["link"].startswith(f"http://{LAPTOP_IP}:{port}/?v=1&")
    assert parse_qs(urlsplit(laptop["qr"]).query)["link"] == [laptop["link"]]
    assert laptop["networks"] == [f"{LAPTOP_IP}:{port}", f"{CONTAINERS_IP}:{port}"]
    assert not laptop["warned"]
    assert (phone["accepted"], phone["link"]) == (laptop["accepted"], laptop["link"])


def test_the_phone_copies_over_plain_http(room):
    phone = room["lan"]["phone"]
    assert not phone["clipboard_api"]
    assert phone["pasted"] == phone["link"]
    assert phone["hosts"] == [f"{LAPTOP_IP}:{room['lan']['port']}"]


def test_a_visitor_who_comes_over_a_bridge_is_told_nothing_of_the_room(room):
    assert room["lan"]["facts"].keys() - room["lan"]["facts_over_bridge"].keys() == {
        "room",
        "servesRoom",
    }


def test_the_public_address_is_offered(room):
    assert room["public"]["facts"]["public"] == "https://example.edu/lab/"
    assert "For visitors: https://example.edu/lab/" in room["public"]["output"]


@pytest.mark.parametrize("mode", ["default", "lan", "public"])
def test_the_server_addresses_no_one(room, mode):
    seen = room[mode]
    assert seen["unknown_origin"] == 403
    addressed = re.findall(r"(\w+)\(.*sa_family=AF_INET", seen["trace"])
    assert set(addressed) == {"bind"}
