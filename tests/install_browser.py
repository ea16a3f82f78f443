"""Makes sure that the browser tests have a browser."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from tests.harness import HEADLESS_SHELL, find_browser


def apt_install(*packages):
    """Install Debian packages if this user may; says whether it could."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return False
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    commands = (["update"], ["install", "-y", "--no-install-recommends", *packages])
    return all(
        subprocess.run(["apt-get", "-qq", *command], env=quiet, check=False).returncode == 0
        for command in commands
    )


def main():
    if not shutil.which(HEADLESS_SHELL):
        apt_install(HEADLESS_SHELL, "fonts-noto-cjk")
    with sync_playwright() as playwright:
        if find_browser(playwright, [HEADLESS_SHELL]):
            return
    if not apt_install("chromium", "fonts-noto-cjk"):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    main()
