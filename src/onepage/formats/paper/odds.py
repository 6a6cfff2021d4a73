"""The GM screen's tables, every figure from the engine that judges the rolls."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from onepage.game.attempts import harder
from onepage.game.character import Options
from onepage.game.check import Attempt, Switch
from onepage.game.game import Game
from onepage.game.odds import percent
from onepage.table import UnsavedTable
from onepage.verbs import Check

_HARDER_BY = (-5, -2, 0, 2, 5, 8)


class Figure(Struct, frozen=True):
    text: str
    share: float


class Chart(Struct, frozen=True):
    title: str
    caption: str
    heads: list[str]
    rows: list[tuple[str, list[Figure]]]
    """A stat's value, and its figure under each head."""


def bands(game: Game, options: Options) -> list[list[Chart]]:
    """Three charts for a plain check, and three more for each switch that changes how the dice are read."""
    engine = UnsavedTable(game, options=options)
    return [_band(engine, switch) for switch in (None, *(each for each in game.switches if not each.repeats))]


def _band(engine: UnsavedTable, switch: Switch | None) -> list[Chart]:
    game = engine.game

    def attempt(value: int) -> Attempt:
        return Attempt(values=(value,), switches=(switch.key,) if switch else ())

    def chart(title: str, caption: str, heads: list[str], row: Callable[[Attempt], Sequence[Fraction]]) -> Chart:
        rows = [(str(value), [_figure(chance) for chance in row(attempt(value))]) for value in game.bare_values]
        return Chart(f"{switch.label}: {title.lower()}" if switch else title, caption, heads, rows)

    def outcomes(first: Attempt) -> list[Fraction]:
        return [row.chance for row in engine.preview(Check(first)).rows]

    def successes(first: Attempt) -> list[Fraction]:
        return [engine.preview(Check(each)).success for each in _variations(game, first).values()]

    def wins(first: Attempt) -> list[Fraction]:
        return [engine.preview(Check(first, attempt(other))).success for other in game.bare_values]

    how, both = (f": {switch.hint}", f", {switch.label.lower()} on both sides") if switch else ("", "")
    return [
        chart("Outcomes", f"% chance of each{how}", [outcome.label for outcome in game.outcomes], outcomes),
        chart("Difficulty", "% chance to succeed", list(_variations(game, attempt(0))), successes),
        chart("Contests", f"% chance to win{both}", [f"vs {value}" for value in game.bare_values], wins),
    ]


def _variations(game: Game, first: Attempt) -> dict[str, Attempt]:
    """The attempt from easy to hard, and then with each unnamed trait."""
    rungs = (harder(game, first, step) for step in _HARDER_BY)
    ladder = {label.replace("-", "−"): attempt for label, attempt in rungs}
    traits = (switch for switch in game.switches if switch.repeats)
    return ladder | {switch.label: replace(first, switches=(*first.switches, switch.key)) for switch in traits}


def _figure(chance: Fraction) -> Figure:
    return Figure(percent(chance).removesuffix("%"), float(chance))
