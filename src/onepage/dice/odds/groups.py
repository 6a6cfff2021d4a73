"""The odds of one group of dice, with any modifiers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from math import gcd, log, log2

from onepage.dice.odds import arithmetic, keeps, sums
from onepage.dice.odds.plan import Budget, Counts, Plan, Run, adding, certain, dense, extent, multiplying, ways
from onepage.dice.tree import Dice, among, kept
from onepage.text import limits
from onepage.text.refusals import PastLimit

_FEW_FACES = 1500
"""All of a group's dice together."""


def at_once(dice: Dice) -> Counts | None:
    """The sum or one rank of a few fair dice, which takes less time to count than to plan. None for anything else."""
    _, number, sides, first, reroll, _, explode, _, least, most, keeping, success = dice
    if reroll or explode or (least, most, success) != (None, None, None) or not 0 < number * sides <= _FEW_FACES:
        return None
    if not keeping:
        return dict(enumerate(sums.fair(number, sides), number * first))
    start, stop = kept(keeping, number)
    return keeps.one_rank([Run(first, first + sides - 1, 1)], number, start) if stop - start == 1 else None


def plan(dice: Dice, budget: Budget, cut: float) -> Plan:
    """Explosions are followed until less than `cut` of the chance is left."""
    if not dice.number:
        return certain(0)
    runs = _runs(dice)
    if not dice.explode:
        return _fixed(dice, runs, budget)
    scored = dice.least is not None or dice.most is not None or dice.success is not None
    if dice.compound and (scored or dice.keeps):
        whole = _fixed(dice, _compounded(dice, budget, cut), budget)
    elif dice.keeps:
        whole = _growing_keep(dice, runs, budget, cut)
    else:
        whole = _growing_sum(runs, dice.number, budget, cut)
    falls = any(run.explodes and run.low < 0 for run in runs)
    return whole._replace(open_low=falls, open_high=True)


def _runs(dice: Dice) -> list[Run]:
    """One throw, after any rerolls: its scores and their weights, in the order of its faces."""
    if not (dice.reroll or dice.explode) and (dice.success, dice.least, dice.most) == (None, None, None):
        return [Run(dice.first, dice.first + dice.sides - 1, 1)]
    cuts = [] if dice.success is None else [dice.success.start, dice.success.stop]
    stretches = dice.stretches(*cuts, *(end for end in (dice.least, dice.most) if end is not None))
    rerolled = [among(span.start, dice.reroll) for span in stretches]
    again = sum(len(span) for span, matches in zip(stretches, rerolled, strict=True) if matches) * dice.reroll_once
    runs = []
    for span, matches in zip(stretches, rerolled, strict=True):
        weight = again + (0 if matches else dice.sides)
        low, high = dice.score(span[0]), dice.score(span[-1])
        runs.append(Run(low, high, weight * len(span) if low == high else weight, among(span.start, dice.explode)))
    return _merged(runs)


def _merged(runs: Iterable[Run]) -> list[Run]:
    """The same die in as few runs, and with as small weights, as will do."""
    merged: list[Run] = []
    for run in runs:
        last = merged[-1] if merged and merged[-1].explodes == run.explodes else None
        if last and last.low == last.high == run.low == run.high:
            merged[-1] = Run(run.low, run.high, last.weight + run.weight, run.explodes)
        elif last and last.weight == run.weight and last.high + 1 == run.low:
            merged[-1] = Run(last.low, run.high, run.weight, run.explodes)
        elif run.weight:
            merged.append(run)
    common = gcd(*[run.weight for run in merged])
    return [Run(low, high, weight // common, explodes) for low, high, weight, explodes in merged]


def _fixed(dice: Dice, runs: list[Run], budget: Budget) -> Plan:
    """A group whose number of dice is known."""
    if not dice.keeps:
        return sums.plan(runs, dice.number, budget)
    return _ranks(runs, dice.number, *kept(dice.keeps, dice.number), budget)


def _ranks(runs: list[Run], number: int, start: int, stop: int, budget: Budget) -> Plan:
    """The sum of ranks `start` up to `stop` of `number` dice, which may be all of them or none."""
    if start >= stop:
        bits = number * log2(ways(runs))
        budget.spend(2000 + multiplying(bits, bits))
        return dense(0, 0, bits, lambda: {0: ways(runs) ** number})
    if stop - start == number:
        return sums.plan(runs, number, budget)
    return keeps.plan(runs, number, start, stop, budget)


def _compounded(dice: Dice, budget: Budget, cut: float) -> list[Run]:
    """One die with its explosions added in. What comes next cannot be sized without it, so it is worked out now."""
    unscored = dice._replace(least=None, most=None, success=None)
    die = _growing_sum(_runs(unscored), 1, budget, cut / dice.number)
    budget.spend(die.size * (4000 + die.bits * 4), die.size * (400 + die.bits))
    return _merged(Run(score := dice.score(value), score, count) for value, count in sorted(die.run().items()))


def _growing_sum(runs: list[Run], number: int, budget: Budget, cut: float) -> Plan:
    """Each die ends on one throw that does not explode, so the sum is `number` of those, and the explosions."""
    whole, depth = ways(runs), _depth(runs, number, budget, cut)
    ending = sums.plan([run for run in runs if not run.explodes], number, budget)
    extra = sums.exploded([run for run in runs if run.explodes], number, whole, depth, budget)
    both = arithmetic.chain(ending, [("+", extra)], budget)
    return both._replace(run=lambda: _completed(both.run(), whole ** (number + depth)))


def _growing_keep(dice: Dice, runs: list[Run], budget: Budget, cut: float) -> Plan:
    """One keep for each number of explosions, since every explosion adds a die to choose from."""
    whole, depth = ways(runs), _depth(runs, dice.number, budget, cut)
    if runs[0].explodes or dice.success is not None:
        # The lowest total may need every kept die to have exploded.
        depth = max(depth, dice.number)
    bits = (dice.number + depth) * log2(whole)
    windows = [kept(dice.keeps, dice.number + extra) for extra in range(depth + 1)]
    budget.spend(depth * 1500)
    weights = cache(lambda: sums.explosion_weights(dice.number, whole, depth))
    ending = [run for run in runs if not run.explodes]
    if runs[: len(ending)] == ending:
        parts = _layered(ending, runs[len(ending) :], dice.number, windows, weights, bits, budget)
        both = _mixture(parts, lambda: [1] * len(parts), bits, budget)
    else:
        parts = [keeps.mixed(runs, (dice.number, extra), *window, budget) for extra, window in enumerate(windows)]
        both = _mixture(parts, weights, bits, budget)
    return both._replace(run=lambda: _completed(both.run(), whole ** (dice.number + depth)))


def _layered(
    ending: list[Run],
    exploding: list[Run],
    number: int,
    windows: list[tuple[int, int]],
    weights: Callable[[], list[int]],
    bits: float,
    budget: Budget,
) -> list[Plan]:
    """Where only the top faces explode, the dice that did rank above the `number` that did not, and are kept apart.

    Many numbers of explosions keep the same ranks of the lower dice, so there is one plan for each choice of those.
    """
    shared: dict[tuple[int, int], dict[int, Plan]] = defaultdict(dict)
    for extra, (start, stop) in enumerate(windows):
        upper = max(start - number, 0), max(stop - number, 0)
        shared[min(start, number), min(stop, number)][extra] = _exploded_ranks(exploding, extra, *upper, budget)
    parts = []
    for window, uppers in shared.items():
        lower = _ranks(ending, number, *window, budget)
        shares = partial(lambda extras: [weights()[extra] for extra in extras], uppers)
        parts.append(
            arithmetic.chain(lower, [("+", _mixture([*uppers.values()], shares, bits - lower.bits, budget))], budget)
        )
    return parts


def _exploded_ranks(runs: list[Run], number: int, start: int, stop: int, budget: Budget) -> Plan:
    low, high = extent(runs)
    if low < high:
        return _ranks(runs, number, start, stop, budget)
    total = low * (stop - start)
    return dense(total, total, number * log2(ways(runs)), lambda: {total: ways(runs) ** number})


def _mixture(parts: list[Plan], weights: Callable[[], list[int]], bits: float, budget: Budget) -> Plan:
    """The counts of the parts, each times its weight, added up."""
    size = sum(part.size for part in parts)
    for part in parts:
        budget.spend(2000 + part.size * (100 + multiplying(part.bits, max(bits - part.bits, 0)) + adding(bits)))

    def run() -> Counts:
        counts: Counts = defaultdict(int)
        for part, weight in zip(parts, weights(), strict=True):
            for total, count in part.run().items():
                counts[total] += weight * count
        return counts

    whole = dense(min(part.low for part in parts), max(part.high for part in parts), bits, run)
    return whole._replace(size=min(size, whole.size))


def _depth(runs: list[Run], number: int, budget: Budget, cut: float) -> int:
    """A number of explosions that `number` dice pass with a chance below `cut`."""
    chance = ways([run for run in runs if run.explodes]) / ways(runs)
    # The count of explosions is negative binomial. Past its peak, a geometric series bounds the tail.
    term, goal = number * log(1 - chance), log(cut * 0.999)
    for depth in range(limits.DICE):
        ratio = chance * (number + depth) / (depth + 1)
        term += log(ratio)
        if ratio < 1 and term - log(1 - ratio) < goal:
            budget.spend(depth * 500)
            return max(depth, 1)
    raise PastLimit(
        "Exact odds for that would follow more than {most:,} explosions, the limit on dice.", most=limits.DICE
    )


def _completed(counts: Counts, whole: int) -> Counts:
    """Give the chance that was cut off to the highest total, so that the chances add up to 1."""
    counts[max(counts)] += whole - sum(counts.values())
    return counts
