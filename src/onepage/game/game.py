"""The questions that a game answers. The table owns the verbs; most answers here have a default."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from onepage.dice.sources import Source
from onepage.game.character import Character, Options, Values
from onepage.game.check import Attempt, Check, Contest, Dial, Offer, Outcome, Result, Switch, Verdict
from onepage.game.kind import Box, Kind, Option, Topic
from onepage.game.meter import Meter
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal

if TYPE_CHECKING:
    from onepage.game.lesson import Lesson


class Game(ABC):
    key: str
    title: str
    pitch: str
    """The game in one line."""
    kinds: tuple[Kind, ...]
    """The first is the default, and makes up the party."""
    outcomes: tuple[Outcome, ...]
    """Best first."""
    options: tuple[Option, ...] = ()
    switches: tuple[Switch, ...] = ()
    dials: tuple[Dial, ...] = ()
    combines_stats: bool = False
    combines_traits: bool = True
    resists: tuple[tuple[str, str], ...] = ()
    """Each kind of condition, with the stat that resists it. With none, a condition is only a label."""
    reward: str = "a point"
    """What `award` gives."""
    bare_values: range = range(6)
    """The stat values that a table of odds should cover."""

    def kind(self, name: str = "") -> Kind:
        for kind in self.kinds:
            if name in (kind.key, ""):
                return kind
        choices = [(each, kind) for kind in self.kinds for each in (kind.key, *kind.aliases)]
        return names.find(name, choices, f"kind of sheet in {self.title}")

    def option(self, name: str) -> Option:
        return names.find(name, [(option.key, option) for option in self.options], f"option in {self.title}")

    def default_options(self) -> dict[str, str]:
        return {option.key: option.default for option in self.options}

    def read_options(self, values: Values) -> dict[str, str]:
        """Options as typed, under their keys and as their proper choices."""
        chosen: dict[str, str] = {}
        for key, word in values:
            option = self.option(key)
            if option.choices:
                value = names.find(word, [(each, each) for each in option.choices], f"{option.key} choice")
            else:
                value = str(clean.number(word, option.key, low=1))
            if chosen.setdefault(option.key, value) != value:
                raise Refusal(f"{option.key} is given twice: {chosen[option.key]} and {value}.")
        return chosen

    def topics(self) -> tuple[Topic, ...]:
        """The rules reference."""
        return ()

    def lesson(self) -> "Lesson | None":
        """A short guided scene that teaches the game."""
        return None

    # Sheets

    def blank(self, kind: Kind, options: Options) -> Character:
        return Character("", kind.key, {box.key: box.least for box in kind.boxes if box.type == "stat"})

    def stats(self, character: Character) -> list[Box]:
        usual = [box for box in self.kind(character.kind).boxes if box.key in character.stats]
        keys = {box.key for box in usual}
        added = (Box(key, key[0].upper() + key[1:], "stat", aliases=self.aliases(key)) for key in character.stats)
        return usual + [box for box in added if box.key not in keys]

    def stat_names(self, character: Character) -> list[tuple[str, Box]]:
        """Each of its stats under every name that it has, as choices for `names.find`."""
        return [(name, box) for box in self.stats(character) for name in box.names]

    def aliases(self, key: str) -> tuple[str, ...]:
        """Other names for a stat that was added to an open kind of sheet."""
        return ()

    def value(self, character: Character, stat: str) -> int:
        return character.stats[stat]

    def meters(self, character: Character) -> Sequence[Meter]:
        return ()

    def meter(self, character: Character, name: str) -> Meter:
        meters = self.meters(character)
        aliases = {box.key: box.aliases for box in (*self.kind(character.kind).boxes, *self.stats(character))}
        choices = [(each, meter) for meter in meters for each in (meter.label, meter.key, *aliases.get(meter.key, ()))]
        return names.find(name, choices, f"meter of {character.name}")

    def flags(self, character: Character) -> Sequence[str]:
        return ()

    def budget(self, character: Character) -> int | None:
        budget = self.kind(character.kind).budget
        return character.stats[budget] if isinstance(budget, str) else budget

    def spent(self, character: Character) -> int:
        return sum(character.stats[box.key] for box in self.stats(character) if box.bought)

    def restate(self, before: Character, after: Character) -> Character:
        """Bring the rest of a sheet into line with its stats, which have been given or corrected."""
        return after

    def roll_bonus(self, dice: Source) -> int:
        """The bonus of a trait that was given none."""
        return 1

    def equip(self, character: Character, dice: Source) -> Character:
        """Roll whatever else a new sheet was not given."""
        return character

    def invent(self, character: Character, given: Values, setting: str, dice: Source) -> Values:
        """Flavour for a random sheet whose stats are settled: a `name`, text and traits that `given` lacks."""
        return ()

    # Verbs

    def adjust(self, character: Character, meter: Meter, amount: int) -> tuple[Character, str]:
        """Move a meter. Also returns why it moved by another amount, if it did."""
        value = meter.value + amount
        if value < 0 and meter.max is None:
            raise Refusal(f"{character.name} has {meter.value:,} {meter.label}, which is {-value:,} too little.")
        top = value if meter.rises or meter.max is None else meter.max
        stopped = clean.within(max(0, min(value, top)), meter.label, high=limits.AMOUNT)
        return character.with_meter(meter.key, stopped), "" if stopped == value else f"it stops at {stopped}"

    def suffer(self, character: Character, severity: int) -> Character:
        """Take one tick's harm from conditions."""
        return character

    def award(self, character: Character) -> Character:
        return replace(character, points=clean.within(character.points + 1, "Points"))

    def improvements(self, character: Character) -> list[str]:
        """The names of what a point can raise."""
        return [box.label for box in self.stats(character) if box.bought]

    def advance(self, character: Character, what: str) -> Character:
        """The sheet with one improvement. The table takes the point."""
        box = None if "=" in what else names.find(what, self.stat_names(character), "stat")
        if box is None or not box.bought:
            cause = f"A point cannot raise {box.label}" if box else f"In {self.title} a point buys only a stat"
            raise Refusal(f"{cause}. Choose {english.listed(self.improvements(character))}.")
        return character.with_stat(box.key, clean.within(character.stats[box.key] + 1, box.label))

    # Checks

    @abstractmethod
    def check(self, character: Character | None, attempt: Attempt, options: Options) -> Check:
        """`attempt` has been through `rules.attempts.settle`, so its names are this character's own keys."""

    def contest(self, first: Verdict, second: Verdict) -> tuple[Contest, str]:
        """How the first side fared, and why."""
        if first.total == second.total:
            return "tie", f"both total {first.total}"
        high, low = sorted((first.total, second.total), reverse=True)
        return "win" if first.total == high else "lose", f"{high} beats {low}"

    def offers(
        self, character: Character, attempt: Attempt, result: Result, contest: Contest | None, options: Options
    ) -> Sequence[Offer]:
        """The likely consequences for one side. `contest` is from that side's point of view."""
        return ()

    # Fights

    def harm(self, character: Character, attempt: Attempt) -> Sequence[Offer]:
        """What losing a contest with that attempt costs in a fight. Empty if the game has no such rule."""
        return ()

    def is_down(self, character: Character) -> bool:
        """Whether the character is out of a fight."""
        return False

    def bare_fighter(self, attempt: Attempt, options: Options) -> tuple[Character, Attempt] | None:
        """A sheet that stands for a bare number in a fight, with its attempt. None if a number is not enough."""
        return None
