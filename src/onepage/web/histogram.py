"""The odds of free dice, worked out in a process of their own, so that seconds of counting hold up no table."""

import subprocess
import sys

import msgspec
from msgspec import Struct

from onepage import typed
from onepage.dice.odds import Row, odds, planned
from onepage.dice.parser import parse
from onepage.errors import Refusal

_ROWS = 30
_SECONDS = 30


class Histogram(Struct, frozen=True):
    expression: str
    mean: float
    exact: bool
    rows: list[Row]


def drawn(text: str) -> Histogram:
    text = typed.harmless(text)
    planned(parse(text))
    try:
        # -P keeps the folder that the server was started in off the child's import path.
        command = [sys.executable, "-P", "-m", __name__]
        child = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise Refusal("The server is too busy to work out those odds. Try again, or with fewer dice.") from None
    answer: Histogram | str = msgspec.json.decode(child.stdout, type=Histogram | str)
    if isinstance(answer, str):
        raise Refusal(answer)
    return answer


def _answer(text: str) -> Histogram | str:
    try:
        found = odds(text)
    except Refusal as refusal:
        return str(refusal)
    return Histogram(found.expression, float(found.mean), found.exact, found.rows(_ROWS))


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_answer(sys.stdin.buffer.read().decode())))
