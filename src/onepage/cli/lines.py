"""Entries and odds as lines of text. In a pipe an entry is one line; on a screen it is wrapped and coloured."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from onepage.cli.session import Session
from onepage.engine.views import EntryView
from onepage.game.check import Result
from onepage.game.odds import Chance, Chances, percent
from onepage.present import wording
from onepage.table import Done

if TYPE_CHECKING:
    from onepage.dice.odds import Distribution

_INDENT = "    "


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, 110)) - 1


def wrapped(text: str, first: str = "", rest: str = _INDENT) -> list[str]:
    """Lines that a user wrote are indented, so that none can pass for an entry of its own."""
    lines = []
    for line in text.split("\n"):
        if sys.stdout.isatty():
            lines += textwrap.wrap(line, width(), initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
        else:
            lines.append(first + line)
        first = rest
    return lines


def paragraph(session: Session, text: str, first: str = "", rest: str = _INDENT, **look: Any) -> list[str]:
    """Wrapped, and then styled a line at a time."""
    return [session.style(line, **look) for line in wrapped(text, first, rest)]


def of_entry(session: Session, entry: EntryView, *, in_log: bool = False) -> Iterator[str]:
    telling = entry.telling
    number = f"#{entry.number} ".ljust(len(_INDENT)) if entry.number else ""
    by = f"{entry.by}: " if in_log and entry.verb == "note" else ""
    parts: list[tuple[str, Result | None]] = [(by + entry.text, telling.results[0] if telling.results else None)]
    if telling.contest and sys.stdout.isatty():
        opening = entry.text.partition(telling.results[0].line)[0]
        parts = [(f"{'' if place else opening}{each.line}.", each) for place, each in enumerate(telling.results)]
        parts.append((telling.ending, None))
    if tags := wording.tags(entry):
        parts[-1] = (f"{parts[-1][0]} [{', '.join(tags)}]", parts[-1][1])
    for place, (text, result) in enumerate(parts):
        lines = wrapped(text, _INDENT if place else number)
        if entry.struck:
            yield from (session.style(line, dim=True, strikethrough=True) for line in lines)
        else:
            yield from _highlighted(session, lines, result, bold=bool(place and not result))
    if telling.say:
        yield from paragraph(session, f"“{telling.say}”", _INDENT, italic=True)


def _highlighted(session: Session, lines: list[str], result: Result | None, *, bold: bool) -> list[str]:
    """Colour a check's outcome, or embolden the total of free dice, even where a line break falls inside it."""
    text = session.style("\n".join(lines))
    if result is None or not session.colour:
        return [session.style(line, bold=True) if bold else line for line in text.split("\n")]
    look: dict[str, Any] = {"fg": "green" if result.outcome.success else "red"} if result.outcome else {}
    words = f": {result.outcome.label}" if result.outcome else f"= {result.total}"
    found = list(re.finditer(r"\s+".join(map(re.escape, words.split())), text))
    if found:
        start, end = found[-1].start() + 1, found[-1].end()
        text = text[:start] + session.style(text[start:end], bold=True, **look) + text[end:]
    return text.split("\n")


def of_done(session: Session, done: Done) -> Iterator[str]:
    assert done.entry
    yield from of_entry(session, done.entry)
    results = done.entry.telling.results
    if done.entry.verb == "roll" and 1 < len(results) <= wording.MOST_ROLLS:
        for result in results:
            yield from paragraph(session, result.arithmetic, _INDENT, dim=True)
    for warning in done.warnings:
        yield from paragraph(session, f"Note: {warning}", _INDENT, fg="yellow")
    if done.entry.offers:
        yield session.style(f"{_INDENT}If it follows:", dim=True)
    for offer in done.entry.offers:
        yield f"{_INDENT}  {session.style(session.prefix + wording.command_for(offer), fg='cyan')}"


def bars(session: Session, rows: Sequence[tuple[str, Fraction | float, str, str]]) -> Iterator[str]:
    """A row for each label, share, text after the bar, and colour."""
    left, right = max(len(row[0]) for row in rows), max(len(row[2]) for row in rows)
    length = max(10, min(40, width() - left - right - 5))
    for label, share, text, colour in rows:
        drawn = session.style(wording.bar(share, length), fg=colour)
        yield f"  {session.style(label.rjust(left))} {drawn} {text}".rstrip()


def of_chances(session: Session, chances: Chances) -> Iterator[str]:
    def row(each: Chance) -> tuple[str, Fraction, str, str]:
        text = f"{percent(each.chance):>6}  {wording.exactly(each.chance)}"
        return each.label, each.chance, text, "green" if each.success else "red"

    yield from paragraph(session, chances.what)
    yield from bars(session, [row(each) for each in chances.shown])
    yield session.style(wording.chance(chances), bold=True)


def of_distribution(session: Session, odds: "Distribution") -> Iterator[str]:
    from onepage.present import histogram

    found = histogram.of(odds, most=30)
    yield from paragraph(session, f"{found.expression}: {found.span}, mean {found.mean}")
    rows = [(b.label, b.height, f"{percent(b.chance):>7} {percent(b.at_least):>9}", "cyan") for b in found.bins]
    yield from bars(session, [("total", 0, " chance  at least", "cyan"), *rows])
    if found.caveat:
        yield found.caveat
