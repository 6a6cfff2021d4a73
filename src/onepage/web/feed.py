"""What one screen shows, and what must be sent to bring it up to date.

A push is worked out from the seat's own views alone, so an action that the seat cannot see sends it nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from onepage import demo
from onepage.campaign.views import EntryView, TableView
from onepage.errors import Unknown
from onepage.table import JOIN
from onepage.web.markup import macros
from onepage.web.visit import Visit

PAGE = 30
"""Entries of the log that are sent at a time."""


class LogPage(Struct, frozen=True):
    entries: list[EntryView]
    """Newest first."""
    more: bool


class Board(Struct, frozen=True):
    """All of a table's page but the log."""

    view: TableView
    invitation: str
    shared: bool
    lesson: "demo.Progress | None"


class Push(Struct, omit_defaults=True):
    parts: list[str] = []
    """Elements to bring up to date, where the page has one with that id."""
    entries: list[str] = []
    """New entries, oldest first."""


def log_page(visit: Visit, before: str | None = None) -> LogPage:
    entries = visit.table.log(visit.seat, before=before, limit=PAGE + 1)[::-1]
    return LogPage(entries[:PAGE], len(entries) > PAGE)


def board_of(visit: Visit) -> Board:
    site, table = visit.site, visit.table
    if not visit.seat.is_gm:
        return Board(table.view(visit.seat), "", site.shared, None)
    return Board(table.view(), site.link(table.token(JOIN)), site.shared, demo.progress(site.home, table))


class Feed:
    """Remembers a fingerprint of each part that a screen has been sent, and its place in the log."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self._head = 0
        self._sent: dict[str, int] = {}

    def update(self, head: int) -> str | None:
        """The push that takes the screen as far as entry `head`, if it needs one. Call it while reading one moment."""
        visit, board = self.visit, board_of(self.visit)
        before, self._sent = self._sent, _fingerprints(board)
        changed = {part for part, fingerprint in self._sent.items() if before.get(part) != fingerprint}
        new = [] if "layout" in changed else visit.table.log(visit.seat, after=self._head, limit=PAGE + 1)
        self._head = head
        touched = [each for entry in new for each in self._touched_by(entry)]
        if len(new) > PAGE or any(entry.verb == "reveal" for entry in (*new, *touched)):
            changed.add("layout")
        push = _whole(visit, board) if "layout" in changed else _changes(board, changed, new, touched)
        return msgspec.json.encode(push).decode() if push.parts or push.entries else None

    def _touched_by(self, entry: EntryView) -> Iterator[EntryView]:
        """The earlier entries that this one strikes out, brings back or takes an offer from, if the seat sees them."""
        table = self.visit.table
        about = table.entry(entry.id).about if entry.verb == "take" else entry.about
        while about:
            with suppress(Unknown):
                yield table.entry(about, self.visit.seat)
            about = table.entry(about).about


def _fingerprints(board: Board) -> dict[str, int]:
    view = board.view
    places = [(each.id, each.name, each.hidden, each.retired, each.owner) for each in view.sheets]
    parts: dict[str, Any] = {each.id: each.character for each in view.playing}
    parts |= {"layout": (places, view.players, board.invitation), "calls": view.calls, "lesson": board.lesson}
    return {part: hash(msgspec.json.encode(content)) for part, content in parts.items()}


def _whole(visit: Visit, board: Board) -> Push:
    draw, log = macros("board"), macros("log").entries(log_page(visit))
    return Push([str(part) for part in (draw.notices(board), draw.company(board.view), draw.stage(board), log)])


def _changes(board: Board, changed: set[str], new: list[EntryView], touched: list[EntryView]) -> Push:
    draw, entry = macros("board"), macros("log").entry
    parts = [entry(each) for each in touched]
    if changed & {"calls", "lesson"}:
        parts.append(draw.notices(board))
    for each in board.view.sheets:
        if each.id in changed:
            parts += (draw.card(each), draw.sheet(each, board.view))
    return Push([str(part) for part in parts], [str(entry(each)) for each in new])
