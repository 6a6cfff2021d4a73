"""What one screen shows, and what must be sent to bring it up to date.

A push is worked out from the seat's own views alone, so an action that the seat cannot see sends it nothing.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.json import Encoder, encode

from onepage.engine.views import EntryView, SheetView, TableView
from onepage.text.refusals import Unknown
from onepage.web.board import Part, board_of
from onepage.web.markup import macros
from onepage.web.visitor import Visitor

PAGE = 30
"""Entries of the log that are sent at a time."""


class LogPage(Struct, frozen=True):
    entries: list[EntryView]
    """Newest first."""
    more: bool


def log_page(visitor: Visitor, before: str | None = None) -> LogPage:
    entries = visitor.table.log(visitor.seat, before=before, limit=PAGE + 1)[::-1]
    return LogPage(entries[:PAGE], len(entries) > PAGE)


class Drawings:
    """Most seats see most things alike. Within one round of pushes, each distinct view is drawn once."""

    def __init__(self) -> None:
        self._drawn: dict[Hashable, str] = {}
        self._encoder = Encoder(enc_hook=_contents)

    def entry(self, view: EntryView) -> str:
        draw, telling, note = macros("log"), view.telling, view.verb == "note"
        return self._once(encode(view), draw.entry, view, self._once((encode(telling), note), draw.told, telling, note))

    def fingerprint(self, part: Part) -> int:
        return hash(self._encoder.encode(part))

    def part(self, part: Part) -> str:
        return self._once(self.fingerprint(part), getattr(macros(part.template), part.macro), *part.arguments)

    def _once(self, key: Hashable, draw: Callable[..., str], *arguments: object) -> str:
        if key not in self._drawn:
            self._drawn[key] = draw(*arguments)
        return self._drawn[key]


def _contents(sheet: SheetView) -> object:
    return sheet.id, sheet.character, sheet.hidden, sheet.in_party, sheet.owner, sheet.mine


class Feed:
    """Remembers what a screen has been sent: a fingerprint of each part, and the order of each list."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self._parts: dict[str, int] = {}
        self._lists: dict[str, list[str]] = {}
        self._own: set[str] = set()

    def update(self, view: TableView, new: list[EntryView], drawings: Drawings) -> str | None:
        """The push that the screen needs, if any. Call it while reading the moment that `view` is of.

        `parts` replace the elements with their ids, `lists` name the children of those that gain or lose any,
        and `entries` are new, oldest first.
        """
        visitor, board, first = self._visitor, board_of(self._visitor, view), not self._parts
        fingerprints = {id: drawings.fingerprint(part) for id, part in board.parts.items()}
        parts = [drawings.part(part) for id, part in board.parts.items() if fingerprints[id] != self._parts.get(id)]
        lists = {id: children for id, children in board.lists.items() if children != self._lists.get(id)}
        self._parts, self._lists = fingerprints, board.lists
        touched = [earlier for entry in new[:PAGE] for earlier in self._touched_by(entry)]
        # A reveal puts an entry into the middle of a player's log, and undoing it takes that out again.
        reordered = not visitor.seat.is_gm and any(entry.verb == "reveal" for entry in (*new, *touched))
        if first or reordered or len(new) > PAGE:
            parts, new = [*parts, macros("log").entries(log_page(visitor))], []
        else:
            if self._reassigned(view):
                touched += (entry for entry in log_page(visitor).entries if entry.offers)
            parts += map(drawings.entry, touched)
        self._own = {sheet.id for sheet in view.playing if sheet.mine}
        push = {"parts": list(map(str, parts)), "lists": lists, "entries": [str(drawings.entry(each)) for each in new]}
        return encode(push).decode() if any(push.values()) else None

    def _reassigned(self, view: TableView) -> bool:
        """Whether the seat may take the offers of other sheets than before."""
        return self._own != {sheet.id for sheet in view.playing if sheet.mine}

    def _touched_by(self, entry: EntryView) -> Iterator[EntryView]:
        """The earlier entries that this one strikes out, brings back or takes an offer from, if the seat sees them."""
        with suppress(Unknown):
            while entry.about:
                yield (entry := self._visitor.table.entry(entry.about, self._visitor.seat))
