"""The log. An entry records what came out, so that a later fix to a rule never rewrites history. All is format."""

from collections.abc import Collection, Iterator
from typing import Protocol

from msgspec import Struct

from onepage.engine.actions import Check, Ref, Roll
from onepage.engine.changes import Change
from onepage.game.check import Contest, Offer, Result

CHECKS = ("check", "answer", "amend")
REVERSALS = ("undo", "redo")


class Offered(Struct, frozen=True):
    sheet: str
    offer: Offer

    @property
    def group(self) -> str:
        return f"{self.sheet}/{self.offer.group}"


class Telling(Struct, frozen=True, omit_defaults=True):
    """An entry as one audience is told it."""

    text: str
    """All of it, but for `say`."""
    results: tuple[Result, ...] = ()
    contest: Contest | None = None
    ending: str = ""
    """What `text` has after its results: who won and why, and anything applied automatically."""
    say: str = ""


class Thrown(Struct, frozen=True, array_like=True):
    """Dice that the product threw, numbered from 1, and the sheet they were for, if any."""

    sheet: str
    sides: int
    faces: tuple[int, ...]


class Entry(Struct, frozen=True, omit_defaults=True):
    number: int
    """Counts every entry, secret ones too, so only the GM sees it."""
    id: str
    at: str
    seat: str
    by: str
    verb: str
    telling: Telling
    secret: bool = False
    public: Telling | None = None
    """What players are told instead, where only a part is secret."""
    changes: tuple[Change, ...] = ()
    sheets: tuple[str, ...] = ()
    offers: tuple[Offered, ...] = ()
    action: Check | Roll | None = None
    applied: tuple[tuple[str, str, int], ...] = ()
    """The sheet, meter and amount of each automatic consequence. 0 is one that an amendment found rested away."""
    thrown: tuple[Thrown, ...] = ()
    by_hand: bool = False
    about: str = ""
    """The id of the entry that this one undoes, redoes, amends, reveals, answers or follows from."""
    about_a_secret: bool = False


class Mark(Struct, frozen=True):
    """What later entries have done to an entry. The numbers are theirs."""

    undone: int = 0
    amended: int = 0
    revealed: bool = False
    taken: dict[str, bool] = {}


class Logged(Struct, frozen=True):
    entry: Entry
    mark: Mark

    @property
    def public(self) -> Telling | None:
        """What players have been told."""
        if self.mark.revealed:
            return self.entry.telling
        return None if self.entry.secret else self.entry.public or self.entry.telling

    @property
    def open(self) -> bool:
        """Whether players have been told all of it."""
        return self.public is self.entry.telling


class History(Protocol):
    """The few questions that a verb asks of the log. None of them reads all of it."""

    def entry(self, ref: Ref) -> Logged | None: ...

    def last_standing(self, seat: str | None, verbs: Collection[str] | None = None) -> Logged | None:
        """The newest entry of that seat, or any, that is no undo or redo and is not undone."""

    def last_undone(self, seat: str | None) -> Logged | None:
        """The entry that that seat, or any, most recently took back, and that is still undone."""

    def standing_after(self, number: int) -> Iterator[Entry]:
        """Later entries that changed something, are no undo or redo and are not undone. Newest first."""
