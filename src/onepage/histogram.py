"""The odds of free dice, cut down to what a front end draws."""

import subprocess
import sys

import msgspec
from msgspec import Struct

from onepage import typed
from onepage.dice.odds import Distribution, odds, seconds
from onepage.errors import Refusal

_QUICK_SECONDS = 0.02
_LONGEST_SECONDS = 30


class Bin(Struct, frozen=True):
    label: str
    chance: float
    at_least: float
    height: float
    """Its chance as a share of the tallest bin's."""


class Histogram(Struct, frozen=True):
    expression: str
    span: str
    mean: str
    caveat: str
    bins: list[Bin]


def of(found: Distribution, most: int) -> Histogram:
    rows = found.rows(most)
    tallest = max(row.chance for row in rows)
    low, high = ("no limit" if end is None else f"{end:,}" for end in (found.min, found.max))
    return Histogram(
        found.expression,
        f"from {low} to {high}",
        f"{float(found.mean):,.3f}".rstrip("0").rstrip("."),
        "" if found.exact else "Exploding dice have no end, so less than 1e-12 of the chance is left out.",
        [
            Bin(str(r.low) if r.low == r.high else f"{r.low} to {r.high}", r.chance, r.at_least, r.chance / tallest)
            for r in rows
        ],
    )


def apart(text: str, most: int) -> Histogram:
    """For a process that serves many tables. Large odds get a process of their own, since one product of huge numbers
    would hold up every thread."""
    text = typed.harmless(text)
    if seconds(text) <= _QUICK_SECONDS:
        return of(odds(text), most)
    try:
        # -P keeps the folder that the server was started in off the child's import path.
        command = [sys.executable, "-P", "-m", "onepage.histogram", str(most)]
        child = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_LONGEST_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise Refusal("The host is too busy to work out those odds. Try again, or with fewer dice.") from None
    answer: Histogram | str = msgspec.json.decode(child.stdout, type=Histogram | str)
    if isinstance(answer, str):
        raise Refusal(answer)
    return answer


def _answer(text: str, most: int) -> Histogram | str:
    try:
        return of(odds(text), most)
    except Refusal as refusal:
        return str(refusal)


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_answer(sys.stdin.buffer.read().decode(), int(sys.argv[1]))))
