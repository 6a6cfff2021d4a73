"""What one screen shows, and what must be sent to bring it up to date.

A push is worked out from the seat's own views alone, so an action that the seat cannot see sends it nothing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.json import encode

from onepage.engine.views import EntryView, SheetView, TableView
from onepage.game.odds import percent
from onepage.table import JOIN, lessons
from onepage.text.refusals import Unknown
from onepage.web.markup import macros
from onepage.web.visitor import Visitor

PAGE = 30
"""Entries of the log that are sent at a time."""


class LogPage(Struct, frozen=True):
    entries: list[EntryView]
    """Newest first."""
    more: bool


class Board(Struct, frozen=True):
    """All of a table's page but the log."""

    view: TableView
    invitation: str = ""
    shared: bool = False
    lesson: lessons.Progress | None = None
    chance: str = ""
    """Of the lesson's next step, if that is a check."""


def log_page(visitor: Visitor, before: str | None = None) -> LogPage:
    entries = visitor.table.log(visitor.seat, before=before, limit=PAGE + 1)[::-1]
    return LogPage(entries[:PAGE], len(entries) > PAGE)


def board_of(visitor: Visitor, view: TableView) -> Board:
    if not visitor.seat.is_gm:
        return Board(view)
    site, table = visitor.site, visitor.table
    lesson = lessons.progress(site.home, table)
    odds = lesson and lesson.upcoming and lessons.chances(table, lesson.upcoming)
    chance = f"{percent(odds.success)} to {odds.aim}" if odds else ""
    return Board(view, site.link(table.token(JOIN)), site.shared, lesson, chance)


class Drawings:
    """Most seats see most things alike. Within one round of pushes, each distinct view is drawn once."""

    def __init__(self) -> None:
        self._drawn: dict[Hashable, str] = {}

    def entry(self, view: EntryView) -> str:
        draw, telling = macros("log"), view.telling
        return self._once(encode(view), draw.entry, view, self._once(encode(telling), draw.told, telling))

    def sheet(self, view: SheetView, role: str) -> tuple[str, str]:
        draw, may_claim = macros("board"), role == "player" and not view.mine
        card = self._once((view.id, view.mine), draw.card, view)
        return card, self._once((view.id, view.mine, may_claim), draw.sheet, view, may_claim)

    def _once(self, key: Hashable, draw: Callable[..., str], *arguments: object) -> str:
        if key not in self._drawn:
            self._drawn[key] = draw(*arguments)
        return self._drawn[key]


class Feed:
    """Remembers a fingerprint of each part that a screen has been sent."""

    def __init__(self, visitor: Visitor) -> None:
        self._visit = visitor
        self._sent: dict[str, int] = {}

    def update(self, view: TableView, new: list[EntryView], drawings: Drawings) -> str | None:
        """The push that the screen needs, if any. Call it while reading the moment that `view` is of."""
        visitor, board = self._visit, board_of(self._visit, view)
        before, self._sent = self._sent, _fingerprints(board)
        changed = {part for part, fingerprint in self._sent.items() if before.get(part) != fingerprint}
        parts = list(_parts(board, changed, drawings))
        touched = [each for entry in new[:PAGE] for each in self._touched_by(entry)]
        # A reveal puts an entry into the middle of a player's log, and undoing it takes that out again.
        reordered = not visitor.seat.is_gm and any(entry.verb == "reveal" for entry in (*new, *touched))
        if not before or reordered or len(new) > PAGE:
            return _push([*parts, macros("log").entries(log_page(visitor))], [])
        if "layout" in changed:
            touched += (entry for entry in log_page(visitor).entries if entry.offers)
        return _push([*parts, *map(drawings.entry, touched)], map(drawings.entry, new))

    def _touched_by(self, entry: EntryView) -> Iterator[EntryView]:
        """The earlier entries that this one strikes out, brings back or takes an offer from, if the seat sees them."""
        with suppress(Unknown):
            while entry.about:
                yield (entry := self._visit.table.entry(entry.about, self._visit.seat))


def _fingerprints(board: Board) -> dict[str, int]:
    view = board.view
    places = [(each.id, each.name, each.hidden, each.retired, each.owner) for each in view.sheets]
    parts: dict[str, Any] = {each.id: each.character for each in view.sheets if not each.retired}
    parts |= {"layout": (places, board.invitation), "notices": (view.calls, board.lesson, board.chance)}
    return {part: hash(encode(content)) for part, content in parts.items()}


def _parts(board: Board, changed: set[str], drawings: Drawings) -> Iterator[str]:
    draw = macros("board")
    if "notices" in changed:
        yield macros("notices").notices(board)
    if "layout" in changed:
        yield from (draw.company(board.view), draw.stage(board))
        return
    for each in board.view.sheets:
        if each.id in changed:
            yield from drawings.sheet(each, board.view.seat.role)


def _push(parts: Iterable[str], entries: Iterable[str]) -> str | None:
    """`parts` replace the elements with their ids, where a page has those. `entries` are new, and oldest first."""
    push = {"parts": list(map(str, parts)), "entries": list(map(str, entries))}
    return encode(push).decode() if any(push.values()) else None
