"""Starts the real app and a real browser, for the browser tests and the benchmarks."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
_BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# Chromium without its own window, in which a page takes a third less work.
HEADLESS_SHELL = "chromium-headless-shell"
_BROWSER_PATHS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(address):
    with _DIRECT.open(address, timeout=120) as response:
        return response.read()


class Server:
    """The app in a process of its own. `command` replaces `streamlit run app.py`."""

    # A page of the same origin that runs none of our code.
    BLANK = "_stcore/health"

    def __init__(self, *options, command=None, cwd=ROOT, base="", env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/{base}"
        start = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
        self.command = [*start, f"--server.port={self.port}", "--server.headless=true", *options]
        self.cwd, self.env = cwd, {**os.environ, **(env or {})}
        self.log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def __enter__(self):
        self.process = subprocess.Popen(
            self.command, cwd=self.cwd, env=self.env, stdout=self.log, stderr=self.log
        )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                fetch(f"{self.url}_stcore/health")
                return self
            except OSError:
                time.sleep(0.05)
        self.__exit__()
        raise RuntimeError(f"The app did not start:\n{self.output()}")

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def output(self):
        self.log.seek(0)
        return self.log.read()

    def memory_mb(self, field="VmRSS"):
        """Linux only. `VmHWM` is the peak."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000

    def cpu_seconds(self):
        """Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _FileServer(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_):
        """A browser that is closed in the middle of a download is no fault of ours."""


@cache
def built_site():
    """The folder of a site that is built from this checkout, once for each process."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    command = [sys.executable, "-m", "rejection_lab", "site", Path(folder, Site.SUB_PATH)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return Path(folder)


class Site:
    """The static site under a sub-path, on a plain file server. It stands in for `Server`."""

    SUB_PATH, BLANK = "course/lab", "service-worker.js"

    def __init__(self, folder=None, handler=QuietFiles):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/{self.SUB_PATH}/"
        self._handler = partial(handler, directory=folder or built_site())

    def __enter__(self):
        self._server = _FileServer(("127.0.0.1", self.port), self._handler)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def output(self):
        return ""


def find_browser(playwright, first=()):
    """$CHROME, then the names in `first`, any Chrome or Chromium here, and Playwright's own."""
    names = (*first, *_BROWSER_NAMES, HEADLESS_SHELL)
    candidates = [os.environ.get("CHROME"), *map(shutil.which, names), *_BROWSER_PATHS]
    candidates.append(playwright.chromium.executable_path)
    return next((path for path in candidates if path and Path(path).exists()), None)


@contextmanager
def chromium(first=(), flags=()):
    with sync_playwright() as playwright:
        path = find_browser(playwright, first)
        if path is None:
            raise RuntimeError("No Chrome or Chromium was found. `make test` installs one.")
        options = {"executable_path": path, "args": ["--disable-quic", *flags]}
        browser = playwright.chromium.launch(**options)
        browser.options = options
        yield browser
        browser.close()


def settle(page):
    """Wait until Python has answered and every plot is drawn."""
    wait = """async () => {
        const assets = document.getElementById('rl-assets').href;
        const link = await import(new URL('link.js', assets));
        const isReady = () => {
            const app = document.querySelector('[data-test-script-state=notRunning]');
            const plots = [...document.querySelectorAll('.rl-figure-plot, .rl-main .rl-axes')];
            const player = document.querySelector('.rl-player')?.player;
            return app && link.isCurrent() && link.address().href === location.href
                && document.querySelector('.rl-header')
                && (plots.length || document.querySelector('.rl-error, h1'))
                && plots.every((plot) => !plot.clientWidth || plot.querySelector('svg'))
                && (!player || player.scene?.data === player.latest);
        };
        // One answer can lead to another, so the page must be ready several times in a row.
        for (let inARow = 0, looks = 0; inARow < 5; inARow = isReady() ? inARow + 1 : 0) {
            if (looks++ > 4500) throw new Error('The page did not settle');
            await new Promise((resolve) => setTimeout(resolve, 20));
        }
    }"""
    page.evaluate(wait)


def await_engine(page):
    """Wait until the site's Python has started, and all that a visit offline needs is kept."""
    page.wait_for_selector("[data-engine=prepared]", state="attached", timeout=120_000)
    page.wait_for_function("navigator.serviceWorker.controller", timeout=120_000)
