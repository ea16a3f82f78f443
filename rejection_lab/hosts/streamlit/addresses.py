"""Where other people can reach this server. Nothing here sends a packet."""

import os
import socket
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import streamlit as st

PUBLIC_URL = "REJECTION_LAB_PUBLIC_URL"
EVERY_INTERFACE = ("0.0.0.0", "::")
# These lead only to this machine's own containers.
_BRIDGES = ("docker", "br-", "podman", "lxc", "lxd")
# Virtual machines and VPNs have addresses too, which a phone in the room can seldom reach.
_VIRTUAL = (
    *_BRIDGES,
    *("virbr", "veth", "vmnet", "vmware", "vbox", "virtualbox", "bridge"),
    *("tun", "utun", "tap", "ppp", "wg", "tailscale", "zt"),
)
# By default, Docker and then Podman give a container an address in one of these.
_CONTAINER_NETWORKS = tuple(map(IPv4Network, ("172.16.0.0/12", "10.88.0.0/15", "10.0.2.0/24")))
_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))


def base_path() -> str:
    """The path that the app is served under, with a slash at each end."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/") + "/"


def public_url() -> str | None:
    """The address that the host has set for visitors, ending in a slash."""
    text = os.environ.get(PUBLIC_URL, "").strip()
    if not text:
        return None
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError(f"The public address must be like https://example.edu/lab/, not {text}")
    return text.rstrip("/") + "/"


def server_url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    name = f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{st.get_option('server.port')}{base_path()}"


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith(("127.", "::ffff:127."))


def listening_on() -> str:
    return str(st.get_option("server.address") or EVERY_INTERFACE[0])


def room_urls() -> list[str]:
    """The addresses that other machines can use, likeliest first; none if it is loopback only."""
    address = listening_on()
    if address in EVERY_INTERFACE:
        return [server_url(host) for host in interface_addresses()]
    return [] if is_loopback(address) else [server_url(address)]


def is_behind_bridge() -> bool:
    """Whether this serves from a container whose only networks are its host's bridges."""
    in_container = "container" in os.environ or any(mark.exists() for mark in _CONTAINER_MARKS)
    if not in_container or listening_on() not in EVERY_INTERFACE:
        return False
    own = [IPv4Address(address) for address in interface_addresses()]
    return all(any(address in network for network in _CONTAINER_NETWORKS) for address in own)


def interface_addresses() -> list[str]:
    """This machine's IPv4 addresses on the networks that it is connected to, likeliest first."""
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower(), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in connected and entry.family == socket.AF_INET and not is_loopback(entry.address)
    ]
    if all(name.startswith(_BRIDGES) for name, _ in found):
        return []
    ranked = (
        (name.startswith(_VIRTUAL), IPv4Address(address).is_link_local, address)
        for name, address in found
    )
    return [address for *_, address in sorted(ranked)]
