"""Odds as bars. A code block keeps their columns straight, and holds only numbers and a game's own words."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from fractions import Fraction

from onepage.bot.markup import Escape, Message, fitted
from onepage.campaign.advice import Rung
from onepage.dice.odds import odds, planned
from onepage.dice.parser import parse
from onepage.errors import Refusal
from onepage.phrases import wording
from onepage.rules.odds import Chances, percent

_BAR = 10
"""Narrow enough for a phone."""
_ROWS = 20
_SMALL = 100_000
"""Bits in all the counts of an answer."""
_working: set[int] = set()


def _bars(rows: Sequence[tuple[str, Fraction | float, str]]) -> str:
    left = max(len(label) for label, _, _ in rows)
    lines = (f"{label:>{left}} {wording.bar(share, _BAR)} {text}".rstrip() for label, share, text in rows)
    return "```\n" + "\n".join(lines) + "\n```"


def of_chances(chances: Chances) -> Message:
    rows = [(r.label, r.chance, f"{percent(r.chance):>6}") for r in chances.rows if r.chance or r.key != "neither"]
    exactly = f" ({chances.success})" if 1 < chances.success.denominator < 10**9 else ""
    chance = f"Chance to {'win' if chances.contest else 'succeed'}: **{percent(chances.success)}**{exactly}"
    return Message(fitted(lambda safe: f"📊 {safe(chances.what)}\n{chance}\n{_bars(rows)}")[0])


def of_ladder(what: str, rungs: Sequence[Rung]) -> Message:
    rows = [(rung.label, rung.success, f"{percent(rung.success):>6}{' as asked' * rung.current}") for rung in rungs]
    return Message(fitted(lambda safe: f"📊 {safe(what)}\n{_bars(rows)}")[0])


def of_dice(expression: str, person: int) -> Message:
    """Large odds get a process: one product of huge numbers would hold up every thread here, and so every table."""
    plan = planned(parse(expression))
    with _alone(person):
        if plan.size * plan.bits <= _SMALL:
            return Message(_histogram(expression))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return Message(pool.submit(_histogram, expression).result())


@contextmanager
def _alone(person: int) -> Iterator[None]:
    if person in _working:
        raise Refusal("Your last odds are still being worked out. Ask again when they are here.")
    _working.add(person)
    try:
        yield
    finally:
        _working.discard(person)


def _histogram(expression: str) -> str:
    found = odds(expression)
    rows = found.rows(most=_ROWS)
    tallest = max(row.chance for row in rows)
    drawn = [
        (
            str(row.low) if row.low == row.high else f"{row.low} to {row.high}",
            row.chance / tallest,
            f"{percent(row.chance):>6} {percent(row.at_least):>8}",
        )
        for row in rows
    ]
    least, most = ("no limit" if end is None else f"{end:,}" for end in (found.min, found.max))
    mean = f"{float(found.mean):,.3f}".rstrip("0").rstrip(".")
    cut = "" if found.exact else "\n-# Exploding dice have no end, so less than 1e-12 of the chance is left out."

    def draw(safe: Escape) -> str:
        heading = f"📊 {safe(found.expression)}: from {least} to {most}, mean **{safe(mean)}**"
        return f"{heading}\n{_bars([('total', 0, 'chance at least'), *drawn])}{cut}"

    return fitted(draw)[0]
