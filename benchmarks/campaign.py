"""Whether a long campaign stays quick: `.venv/bin/python benchmarks/campaign.py`.

Every figure is a ratio of medians, of runs that are taken in turns. d20 gets a temporary environment of its own on the
same Python, and both sides run from compiled bytecode. The tables are played through the product itself.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.parse import urlsplit

from websockets.sync.client import connect

from onepage import verbs
from onepage.game.check import Attempt
from onepage.table import Home
from onepage.text import limits

UV = Path(__file__).parent.parent / ".tools/bin/uv"
ONEPAGE = Path(sys.executable).with_name("onepage")
D20 = "d20==1.1.2"
NEW, MIDDLING, LONG = 100, 10_000, 100_000
"""A new table has enough entries to fill its first page."""
PARTY = ("Gero", "Ada", "Bo", "Cy")
CHECK = verbs.Check(Attempt("Gero", traits=("Hunting",)))
MEGABYTE = 2**20


def play(folder, entries):
    """Four adventurers and a hidden opponent. Of ten entries about four are checks, and two are contests."""
    home, rng = Home(folder), random.Random(1)
    with home.writing():
        home.use(table := home.new("Campaign", "abc"))
        stats = (("athletics", "13"), ("brains", "10"), ("character", "7"), ("athletics.Hunting", "4"))
        for name in PARTY:
            table.do(verbs.Create(name, stats), rng=rng)
        table.do(verbs.Create("Machine", (("bridge", "25"),), "npc", hidden=True))
        while table.head() < entries:
            attempt = Attempt(who := rng.choice(PARTY), (rng.choice(stats[:3])[0],), modifier=rng.randint(-5, 5))
            action = rng.choice(
                [
                    *[verbs.Check(attempt)] * 4,
                    *[verbs.Check(attempt, Attempt("Machine", ("bridge",)))] * 2,
                    verbs.Adjust(who, "brains", rng.choice("+-") + "2d6"),
                    verbs.Roll("3d6"),
                    verbs.Note("The bridge is out, and the Machine is getting closer.", secret=rng.random() < 0.3),
                    verbs.Undo(),
                ]
            )
            table.do(verbs.Note("It begins.") if table.head() < 50 else action, rng=rng)
    return table


def environment(folder):
    return {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"} | {
        "ONEPAGE_HOME": str(folder)
    }


def run(folder, *command, status=0):
    """Runs a process, and returns the most memory that it had, in MB."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment(folder), **quiet) as process:
        _, ended, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ended) == status, command
    return usage.ru_maxrss / (MEGABYTE if sys.platform == "darwin" else 1024)


def race(runs, *works, between=lambda: None):
    """The median seconds of each, after one run to warm up."""
    times = [[] for _ in works]
    for _ in range(runs + 1):
        between()
        for work, taken in zip(works, times, strict=True):
            start = perf_counter()
            work()
            taken.append(perf_counter() - start)
    return [median(taken[1:]) for taken in times]


def report(work, goal, ours, theirs):
    verdict = "met" if ours / theirs <= goal else "MISSED"
    times = f"{ours * 1000:.4g} ms against {theirs * 1000:.4g} ms"
    print(f"{work:44} {ours / theirs:5.2f}x  goal {goal}x {verdict:6}  {times}", flush=True)


def against_d20(folder, home):
    python = folder / "d20/bin/python"
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, folder / "d20"], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, D20], check=True)
    times = race(
        31,
        lambda: run(home, ONEPAGE, "check", "gero", "hunting"),
        lambda: run(home, python, "-c", "import d20; print(d20.roll('1d20+4'))"),
    )
    report("a check process, against d20's one-liner", 1.0, *times)


@contextmanager
def page_load(home):
    """Gives a function that fetches the GM's page from a real server, and then its first live update."""
    command = [ONEPAGE, "serve", "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, env=environment(home), stdout=subprocess.PIPE) as server:
        try:
            link = urlsplit(json.loads(server.stdout.readline())["gm_url"])

            def load():
                connection = HTTPConnection("127.0.0.1", link.port)
                connection.request("GET", link.path)
                assert b"Gero" in connection.getresponse().read()
                connection.close()
                with connect(f"ws://127.0.0.1:{link.port}{link.path}/live", proxy=None, max_size=None) as socket:
                    socket.recv(10)

            yield load
        finally:
            server.terminate()


def long_against_new(homes, tables):
    with page_load(homes[0]) as long, page_load(homes[1]) as new:
        report(f"the GM's page, {LONG:,} entries against new", 1.2, *race(61, long, new))
    checks = [lambda table=table: table.do(CHECK) for table in tables]
    undos = [lambda table=table: table.do(verbs.Undo()) for table in tables]
    report(f"a check, {LONG:,} entries against new", 1.2, *race(201, *checks))
    report(f"an undo, {LONG:,} entries against new", 1.2, *race(201, *undos, between=lambda: [go() for go in checks]))


def transfers(folder, homes):
    """Each is a whole process. In proportion means that ten times the entries take about ten times as long."""
    files = [folder / f"{home.name}.json" for home in homes]
    exports = [
        lambda home=home, file=file: run(home, ONEPAGE, "export", "-o", file, "--force")
        for home, file in zip(homes, files, strict=True)
    ]
    imports = [lambda file=file: run(tempfile.mkdtemp(dir=folder), ONEPAGE, "import", file) for file in files]
    for name, works in (("export", exports), ("import", imports)):
        long, middling = race(3, *works)
        report(f"{name} per entry, {LONG:,} against {MIDDLING:,}", 1.2, long / LONG, middling / MIDDLING)
    size = files[0].stat().st_size
    print(f"{LONG:,} entries export to {size / MEGABYTE:.0f} MB, of {limits.FILE_BYTES // MEGABYTE} MB", flush=True)
    return size / LONG


def largest_import(folder, entry_size):
    home, file = folder / "largest", folder / "largest.json"
    play(home, int(limits.FILE_BYTES * 0.98 / entry_size))
    exporting = run(home, ONEPAGE, "export", "-o", file)
    importing = run(folder / "into", ONEPAGE, "import", file)
    size = file.stat().st_size / MEGABYTE
    print(f"a file of {size:.0f} MB: export peaks at {exporting:.0f} MB, import at {importing:.0f} MB, goal 1,024 MB")
    os.truncate(file, limits.FILE_BYTES + 1)
    times = race(11, lambda: run(home, ONEPAGE, "import", file, status=2), lambda: run(home, ONEPAGE, "tables"))
    report("refusing a larger file, against `tables`", 2.0, *times)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        long, middling, new = (folder / str(entries) for entries in (LONG, MIDDLING, NEW))
        tables = [play(home, int(home.name)) for home in (long, new, middling)]
        long_against_new((long, new), tables[:2])
        against_d20(folder, new)
        largest_import(folder, transfers(folder, (long, middling)))


if __name__ == "__main__":
    main()
