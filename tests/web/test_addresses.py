"""Which of a machine's addresses are offered to the room, with its interfaces made up."""

import socket
from types import SimpleNamespace

import pytest

from rejection_lab.hosts.streamlit import addresses


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def describe(interfaces, in_container=False, listening="0.0.0.0"):
        every = {"lo": "127.0.0.1", **interfaces}
        states = dict.fromkeys(every, SimpleNamespace(isup=True))
        entries = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in every.items()
        }
        monkeypatch.setattr(addresses.psutil, "net_if_stats", lambda: states)
        monkeypatch.setattr(addresses.psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(addresses, "listening_on", lambda: listening)
        monkeypatch.setattr(addresses, "_CONTAINER_MARKS", [tmp_path] if in_container else [])
        monkeypatch.delenv("container", raising=False)

    return describe


@pytest.mark.parametrize(
    ("interfaces", "in_container", "listening", "is_behind"),
    [
        ({"eth0": "172.17.0.2"}, True, "0.0.0.0", True),
        ({"eth0": "10.88.0.5"}, True, "0.0.0.0", True),
        # A container that shares its host's network sees the room.
        ({"wlan0": "192.168.1.7", "docker0": "172.17.0.1"}, True, "0.0.0.0", False),
        # A campus may use the same range as Docker.
        ({"wlan0": "172.17.3.9"}, False, "0.0.0.0", False),
        ({"eth0": "172.17.0.2"}, True, "127.0.0.1", False),
    ],
)
def test_a_container_on_a_bridge_is_recognised(
    machine, interfaces, in_container, listening, is_behind
):
    machine(interfaces, in_container, listening)
    assert addresses.is_behind_bridge() == is_behind


def test_a_laptop_with_only_its_containers_bridge_is_on_no_network(machine):
    machine({"docker0": "172.17.0.1"})
    assert addresses.interface_addresses() == []
    machine({"docker0": "172.17.0.1", "wlan0": "192.168.1.7"})
    assert addresses.interface_addresses() == ["192.168.1.7", "172.17.0.1"]
