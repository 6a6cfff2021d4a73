"""Input at and past each stated limit, in a process that is not allowed much memory."""

import json
import subprocess
import sys

import pytest

PAST = {
    "roll 10001d6": "10,000",
    "roll 9999999999d6": "10,000",
    "roll 5000d6 --times 3": "10,000",
    "roll 9000d6!>=2": "10,000",
    "roll d1000001": "1,000,000",
    "roll " + "1+" * 500 + "1": "1,000",
    "roll " + "(" * 51 + "1" + ")" * 51: "50",
    "roll 10000d1000000 --odds": "odds",
    "create " + "x" * 101: "100",
    "note " + "x" * 10_001: "10,000",
    "create Ogre --kind npc strength=1001": "1,000",
    "create Ogre --kind npc level=1001": "1,000",
    "create Ogre proficiency=" + ",".join(f"t{n}" for n in range(201)): "200",
    "adjust mia damage +" + "9" * 13: "1,000,000,000,000",
    "check " + "1000 " * 10: "10,000",
    "note " + "x " * 50_000: "100,000",
}
WITHIN = [
    "roll 10000d1000000",
    "roll 1000d6 --odds",
    "roll 100d100 --odds",
    "create " + "x" * 100,
    "note " + "x" * 10_000,
    "create Titan --kind npc level=1000 strength=1000",
    "advance titan --odds",
    "check titan strength vitality duress vs 1000 1000 --odds",
]


def test_each_limit_holds_under_a_cap_of_1_gb(pool):
    pytest.importorskip("resource")
    capped = "import resource as r, onepage.cli as c; r.setrlimit(r.RLIMIT_AS, (2**30, 2**30)); c.main()"
    lines = "\n".join([*PAST, *WITHIN])
    played = subprocess.run(
        [sys.executable, "-c", capped, "play", "--json"], input=lines, capture_output=True, text=True
    )
    answers = [json.loads(line) for line in played.stdout.splitlines()]
    assert len(answers) == len(PAST) + len(WITHIN), played.stderr
    for (line, limit), answer in zip(PAST.items(), answers, strict=False):
        assert limit in answer.get("error", ""), line[:40]
    assert [answer["error"] for answer in answers[len(PAST) :] if "error" in answer] == []
