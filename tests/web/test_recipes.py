"""The systemd unit and the Containerfile, as far as they can be run without systemd or a container engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from string import Template

import httpx
import pytest

from onepage.web.server import listening

DEPLOY = Path(__file__).parents[2] / "deploy"


@contextmanager
def running(arguments):
    """On a free port of loopback, which it gives. What it prints would go to a log, so that must hold no link."""
    with listening.listen(0, share=False) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "onepage", *(word for word in arguments if word != "--share"), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            logged = server.stdout.readline()
            yield port
        finally:
            server.terminate()
            logged += server.stdout.read()
    assert ("onepage is at" in logged, "/t/" in logged) == (True, False), logged


def test_the_unit_passes_systemds_own_check():
    if not shutil.which("systemd-analyze"):
        pytest.skip("This system has no systemd.")
    checked = subprocess.run(["systemd-analyze", "verify", DEPLOY / "onepage.service"], capture_output=True, text=True)
    assert (checked.returncode, "onepage" in checked.stderr) == (0, False), checked.stderr


def test_the_units_command_starts_from_nothing_and_keeps_its_links_private(home):
    line = re.search("^ExecStart=.* onepage (.*)", (DEPLOY / "onepage.service").read_text(), re.MULTILINE)[1]
    words = Template(line).substitute(PUBLIC_URL="https://table.example.org", ONEPAGE_HOME=home.path.parent).split()
    with running(words) as port:
        links = home.path.with_name("links")
        path = re.search("https://table.example.org(/t/.*)", links.read_text())[1]
        assert httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, timeout=20).status_code == 200
    assert sys.platform == "win32" or links.stat().st_mode & 0o077 == 0


def test_the_containers_command_starts_and_its_health_check_tells_sound_from_damaged(abc, home):
    lists = re.findall(r"(?:CMD|ENTRYPOINT) (\[.*)", (DEPLOY / "Containerfile").read_text())
    check, entry, default = map(json.loads, lists)
    with running([word.replace("/data", str(home.path.parent)) for word in (*entry[1:], *default)]) as port:
        command = [sys.executable, *(word.replace("8420", str(port)) for word in check[1:])]
        assert subprocess.run(command).returncode == 0
        os.truncate(home.path, home.path.stat().st_size - 100)
        assert subprocess.run(command, capture_output=True).returncode == 1
