"""Odds as bars. A code block keeps their columns straight, and holds only numbers and a game's own words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from onepage.bot.messages.markup import Escape, Message, clipped, fitted
from onepage.game.odds import Chances, percent
from onepage.present import histogram, wording
from onepage.table.previews import Rung
from onepage.text.refusals import Conflict

_BAR = 10
"""Narrow enough for a phone."""
_ROWS, _LABEL = 20, 28
_working: set[int] = set()


def _bars(rows: Sequence[tuple[str, Fraction | float, str]]) -> str:
    rows = [(clipped(label, _LABEL).replace("`", "ˋ"), share, text) for label, share, text in rows]
    left = max(len(label) for label, _, _ in rows)
    lines = (f"{label:>{left}} {wording.bar(share, _BAR)} {text}".rstrip() for label, share, text in rows)
    return "```\n" + "\n".join(lines) + "\n```"


def of_chances(chances: Chances) -> Message:
    rows = [(row.label, row.chance, f"{percent(row.chance):>6}") for row in (*chances.shown, *chances.also)]
    chance = wording.chance(chances, "**{}**")
    return Message(fitted(lambda safe: f"📊 {safe(chances.what)}\n{chance}\n{_bars(rows)}")[0])


def of_ladder(what: str, rungs: Sequence[Rung]) -> Message:
    if not rungs:
        raise Conflict("That roll has no difficulty to vary. /odds gives its chances.")
    rows = [(rung.label, rung.success, f"{percent(rung.success):>6}{' as asked' * rung.current}") for rung in rungs]
    return Message(fitted(lambda safe: f"📊 {safe(what)}\n{_bars(rows)}")[0])


def of_dice(expression: str, person: int) -> Message:
    with _alone(person):
        found = histogram.apart(expression, _ROWS)
    rows = [(each.label, each.height, f"{percent(each.chance):>6} {percent(each.at_least):>8}") for each in found.bins]
    body = _bars([("total", 0, "chance at least"), *rows]) + (found.caveat and f"\n-# {found.caveat}")

    def draw(safe: Escape) -> str:
        return f"📊 {safe(found.expression)}: {found.span}, mean **{safe(found.mean)}**\n{body}"

    return Message(fitted(draw)[0])


@contextmanager
def _alone(person: int) -> Iterator[None]:
    if person in _working:
        raise Conflict("Your last odds are still being worked out. Ask again when they are here.")
    _working.add(person)
    try:
        yield
    finally:
        _working.discard(person)
