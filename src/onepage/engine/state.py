"""A table as it stands now: its options, sheets and waiting calls, each a stored document with a subject."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from onepage.engine.actions import Check
from onepage.engine.changes import Change, differences, written
from onepage.game.character import Character
from onepage.game.check import Attempt
from onepage.game.game import Game

OPTIONS, SHEET, CALL, MARK = "options", "sheet/", "call/", "entry/"


class Seat(Struct, frozen=True):
    id: str
    name: str
    role: Literal["gm", "player", "watcher"] = "player"

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"


GM = Seat("gm", "GM", "gm")
WATCHER = Seat("watcher", "", "watcher")
"""Sees what is public, and does nothing."""


class Record(Struct, frozen=True):
    """A character at a table."""

    character: Character
    hidden: bool = False
    retired: bool = False
    owner: str = ""
    """A seat's id."""


class Waiting(Struct, frozen=True):
    """One sheet's part of a call. Its check names sheets by id."""

    call: str
    number: int
    check: Check


class State:
    def __init__(self, game: Game, documents: Mapping[str, Any], players: Mapping[str, Seat]) -> None:
        self.game, self.players = game, players
        self.chosen: dict[str, str] = {}
        self.sheets: dict[str, Record] = {}
        self.calls: dict[str, Waiting] = {}
        for subject, document in documents.items():
            self._load(subject, document)

    @property
    def options(self) -> dict[str, str]:
        return self.game.default_options() | self.chosen

    def in_party(self, record: Record) -> bool:
        return not record.retired and record.character.kind == self.game.kinds[0].key

    def open_calls(self) -> list[tuple[str, Waiting]]:
        """Oldest first, as they can be rolled now."""
        calls = []
        for subject, waiting in sorted(self.calls.items(), key=lambda item: item[1].number):
            sides = [side for each in waiting.check.sides if (side := self._still(each))]
            if len(sides) == len(waiting.check.sides):
                check = replace(waiting.check, first=sides[0], against=sides[1] if sides[1:] else None)
                calls.append((subject, replace(waiting, check=check)))
        return calls

    def _still(self, side: Attempt) -> Attempt | None:
        """The side, less any trait or condition that its sheet has lost. None if the sheet or its stat has gone."""
        if not side.who:
            return side
        record = self.sheets.get(side.who)
        if record is None or record.retired or not set(side.stats) <= record.character.stats.keys():
            return None
        traits = tuple(name for name in side.traits if name in record.character.traits)
        condition = record.character.conditions.get(side.condition)
        resisted = condition and dict(self.game.resists).get(condition.kind) in side.stats
        return replace(side, traits=traits, condition=side.condition if resisted else "")

    def copy(self) -> "State":
        copy = State(self.game, {}, self.players)
        copy.chosen, copy.sheets, copy.calls = dict(self.chosen), dict(self.sheets), dict(self.calls)
        return copy

    def document(self, subject: str) -> Any:
        if subject == OPTIONS:
            return _plain(self.chosen)
        return _plain((self.sheets if subject.startswith(SHEET) else self.calls).get(subject.partition("/")[2]))

    def apply(self, change: Change) -> None:
        self._load(change.subject, written(self.document(change.subject), change.path, change.after))

    def changes_since(self, earlier: "State") -> Iterator[Change]:
        before, after = earlier._records(), self._records()
        for subject in before | after:
            if before.get(subject) != after.get(subject):
                yield from differences(subject, _plain(before.get(subject)), _plain(after.get(subject)))

    def _records(self) -> dict[str, object]:
        sheets: dict[str, object] = {SHEET + key: record for key, record in self.sheets.items()}
        return {OPTIONS: self.chosen} | sheets | {CALL + key: call for key, call in self.calls.items()}

    def _load(self, subject: str, document: Any) -> None:
        key = subject.partition("/")[2]
        if subject == OPTIONS:
            self.chosen = msgspec.convert(document or {}, dict[str, str])
        elif document is None:
            (self.sheets if subject.startswith(SHEET) else self.calls).pop(key, None)
        elif subject.startswith(SHEET):
            self.sheets[key] = msgspec.convert(document, Record)
        else:
            self.calls[key] = msgspec.convert(document, Waiting)


def _plain(record: object) -> Any:
    """Exactly what comes back from storage, so that the two compare equal."""
    return msgspec.json.decode(msgspec.json.encode(record))
