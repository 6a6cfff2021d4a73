"""Exact chances of a check or a contest, from the same judging as a roll."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from onepage.game.check import CONTESTS, Check, Verdict
from onepage.game.game import Game
from onepage.text import limits
from onepage.text.refusals import Refusal


class Chance(Struct, frozen=True):
    key: str
    label: str
    success: bool
    chance: Fraction


class Chances(Struct, frozen=True):
    what: str
    rows: tuple[Chance, ...]
    """Every outcome, best first, or every result of a contest."""
    success: Fraction
    contest: bool
    dice: tuple[int, ...]
    """The sides of each die that the roll takes, in order."""

    @property
    def aim(self) -> str:
        """What `success` is the chance to do."""
        return "win" if self.contest else "succeed"

    @property
    def shown(self) -> list[Chance]:
        """The rows worth drawing: all but a contest that nobody wins, where that cannot happen."""
        return [row for row in self.rows if row.chance or row.key != "neither"]


def chances(game: Game, checks: Sequence[Check]) -> Chances:
    if sum(check.count for check in checks) > limits.DICE:
        raise Refusal(f"That would throw more than {limits.DICE:,} dice, the limit for one command.")
    ways: Counter[str] = Counter()
    if len(checks) == 1:
        rows = [(outcome.key, outcome.label, outcome.success) for outcome in game.outcomes]
        for verdict, count in _verdicts(checks[0]):
            ways[verdict.outcome.key] += count
    else:
        rows = [(key, key, key == "win") for key in CONTESTS]
        opposing = _verdicts(checks[1])
        for verdict, count in _verdicts(checks[0]):
            for other, other_count in opposing:
                ways[game.contest(verdict, other)[0]] += count * other_count
    total = ways.total()
    return Chances(
        " vs ".join(f"{', '.join(filter(None, (check.who, check.what)))} ({check.needs})" for check in checks),
        tuple(Chance(key, label, success, Fraction(ways[key], total)) for key, label, success in rows),
        Fraction(sum(ways[key] for key, _, success in rows if success), total),
        len(checks) > 1,
        tuple(check.sides for check in checks for _ in range(check.count)),
    )


def _verdicts(check: Check) -> list[tuple[Verdict, int]]:
    return [(check.judge(reading), count) for reading, count in check.ways().items()]


def percent(chance: Fraction | float) -> str:
    """Rounded for reading, but never to a certainty that is not one."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1:
        return ">99.9%"
    return f"{(chance * 2000 + 1) // 2 / 10:g}%"
