"""A check is a value, built before any die is thrown. Its roll and its odds go through the same `judge`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, product
from typing import Literal

from msgspec import Struct

Contest = Literal["win", "lose", "tie", "neither"]
CONTESTS: tuple[Contest, ...] = ("win", "lose", "tie", "neither")
_MOST_DICE_IN_A_LINE = 60


class Outcome(Struct, frozen=True):
    key: str
    label: str
    success: bool


class Switch(Struct, frozen=True):
    """A word that changes a check, such as duress."""

    key: str
    label: str
    hint: str
    repeats: bool = False


class Dial(Struct, frozen=True):
    """A word with a number that sets a check's difficulty, such as a DC. Higher is harder."""

    key: str
    label: str
    default: int


class Attempt(Struct, frozen=True, omit_defaults=True):
    """One side of a check: who tries what. With no `who`, bare `values` stand in for stats."""

    who: str = ""
    stats: tuple[str, ...] = ()
    values: tuple[int, ...] = ()
    traits: tuple[str, ...] = ()
    condition: str = ""
    modifier: int = 0
    switches: tuple[str, ...] = ()
    dials: dict[str, int] = {}


class Verdict(Struct, frozen=True):
    total: int
    outcome: Outcome


class Face(Struct, frozen=True, array_like=True):
    value: int
    sides: int
    counted: bool = True
    note: str = ""
    """The stat that the die belongs to in a combined roll, or what became of it in free dice."""


class Result(Struct, frozen=True, omit_defaults=True):
    """One side's roll, explained. Free dice have no outcome."""

    who: str
    what: str
    dice: tuple[Face, ...]
    total: int
    arithmetic: str
    outcome: Outcome | None = None
    ruling: str = ""
    facts: dict[str, int | str | list[str] | None] = {}
    """The game's own JSON fields."""

    @property
    def line(self) -> str:
        subject = ", ".join(part for part in (self.who, self.what) if part)
        if self.outcome is None:
            return f"{subject}: {self.arithmetic}" if subject else self.arithmetic
        ruling = f" ({self.ruling})" if self.ruling else ""
        dice = listing(self.dice, "{}" if all(die.counted for die in self.dice) else "[{}]")
        return f"{subject}: rolled {dice}; {self.arithmetic}: {self.outcome.label}{ruling}"


def listing(dice: Sequence[Face], counted: str, safe: Callable[[str], str] = str) -> str:
    """A check's dice, by stat. Those that count are put in `counted`, and the stats' names go through `safe`."""
    if len(dice) > _MOST_DICE_IN_A_LINE:
        best = sorted((die.value for die in dice), reverse=True)[:5]
        return f"{len(dice):,} dice, the highest {', '.join(map(str, best))}"
    groups = []
    for note, group in groupby(dice, lambda die: die.note):
        faces = ", ".join(counted.format(die.value) if die.counted else str(die.value) for die in group)
        groups.append(f"{safe(note)} {faces}".strip())
    return " and ".join(groups)


class Offer(Struct, frozen=True, omit_defaults=True):
    """A likely consequence: a move of a meter, or the easing of a condition. Offers in one group are alternatives."""

    label: str
    group: str
    meter: str = ""
    amount: str = ""
    condition: str = ""
    eases: Literal["severity", "ticks", ""] = ""
    """What of the condition goes down by `amount`. Empty ends it."""
    automatic: bool = False


class Check(ABC):
    who: str
    what: str
    needs: str
    """What the dice must show, for a player who is about to roll."""
    count: int
    sides: int

    @abstractmethod
    def read(self, faces: Sequence[int]) -> int:
        """The number that the faces come to, before any modifier."""

    @abstractmethod
    def judge(self, reading: int) -> Verdict: ...

    @abstractmethod
    def explain(self, faces: Sequence[int]) -> Result: ...

    def ways(self) -> Mapping[int, int]:
        """How many throws give each reading. A check with more than a few dice overrides this with a formula."""
        return Counter(map(self.read, product(range(1, self.sides + 1), repeat=self.count)))


def term(amount: int, label: str = "") -> str:
    """' + 4 Hunting', or nothing for 0."""
    return f" {'+' if amount > 0 else '-'} {abs(amount)} {label}".rstrip() if amount else ""
