"""Work that is sized before it is done. Costs are rough nanoseconds, checked by `benchmarks/dice_limits.py`."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from onepage.dice.tree import bounded
from onepage.text.refusals import PastLimit

Counts: TypeAlias = dict[int, int]
"""The number of ways to reach each total. None is zero."""

_TIME = 1.8e9
_MEMORY = 420e6


class Plan(NamedTuple):
    """Bounds on the counts that `run` will give."""

    low: int
    high: int
    step: int
    """Divides the gap between any two totals; 0 if there is only one."""
    size: int
    """How many totals there are, at most."""
    bits: float
    """The logarithm to base 2 of the sum of the counts."""
    run: Callable[[], Counts]
    open_low: bool = False
    open_high: bool = False
    """Whether explosions that were cut off could have gone higher."""


class Run(NamedTuple):
    """Neighbouring faces of one die, which score `low` to `high` with `weight` ways each."""

    low: int
    high: int
    weight: int
    explodes: bool = False


class Cost(NamedTuple):
    time: float
    memory: float


class Budget:
    """Adds up the estimates for one expression, and refuses as soon as they pass a limit."""

    __slots__ = ("spent",)

    def __init__(self) -> None:
        self.spent = 0.0

    def spend(self, time: float, memory: float = 0) -> None:
        self.spent += time
        if self.spent > _TIME or memory > _MEMORY:
            raise PastLimit(
                "Exact odds for that would take more than the limit of a few seconds or 500 MB. "
                "Try fewer dice, or dice with fewer sides."
            )

    def report(self, plan: Plan) -> None:
        """Allow for reducing every chance to a fraction, and printing it."""
        bounded(plan.low)
        bounded(plan.high)
        bits = plan.bits
        self.spend(plan.size * (6500 + 15 * bits + bits * bits / 300), plan.size * (380 + 2.6 * bits))


def certain(total: int) -> Plan:
    return Plan(total, total, 0, 1, 0, lambda: {total: 1})


def dense(low: int, high: int, bits: float, run: Callable[[], Counts]) -> Plan:
    return Plan(low, high, int(low < high), high - low + 1, bits, run)


def listed(low: int, counts: list[int]) -> Counts:
    """Counts from a list whose first place is the total `low`."""
    if all(counts):
        return dict(enumerate(counts, low))
    return {total: count for total, count in enumerate(counts, low) if count}


def ways(runs: list[Run]) -> int:
    total = 0
    for low, high, weight, _ in runs:
        total += (high - low + 1) * weight
    return total


def extent(runs: list[Run]) -> tuple[int, int]:
    """The lowest and highest score."""
    if len(runs) == 1:
        return runs[0].low, runs[0].high
    return min(run.low for run in runs), max(run.high for run in runs)


def adding(bits: float) -> float:
    """The cost of one addition of numbers this long."""
    return 40 + bits / 18


def multiplying(left: float, right: float) -> float:
    """The cost of one multiplication. Python's digits have 30 bits, and it turns to Karatsuba's method at 70."""
    short, long = min(left, right) / 30 + 1, max(left, right) / 30 + 1
    return 40 + 1.5 * long * (short if short < 70 else 70 * (short / 70) ** 0.62)
