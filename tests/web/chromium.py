"""Finding Chromium, or getting it: Debian's package where that can be installed, and otherwise Playwright's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find(playwright):
    """The path of a Chromium, or None if there is none and none can be had."""
    for get in (lambda: None, _from_debian, _from_playwright):
        get()
        own = playwright.chromium.executable_path
        if found := next(filter(None, map(shutil.which, _NAMES)), own if Path(own).exists() else None):
            return found
    return None


def _from_debian():
    # Ubuntu's package of this name only leads to a snap.
    release = Path("/etc/os-release")
    if not release.exists() or "ID=debian" not in release.read_text().splitlines():
        return
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if not as_root or shutil.which("sudo"):
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "--no-install-recommends", "chromium", "fonts-dejavu-core"], check=False)


def _from_playwright():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
