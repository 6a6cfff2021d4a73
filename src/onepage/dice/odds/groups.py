"""The odds of one group of dice, with any modifiers."""

from collections import defaultdict
from collections.abc import Iterable
from math import gcd, log, log2

from onepage.dice.odds import arithmetic, keeps, sums
from onepage.dice.odds.plan import Budget, Counts, Plan, Run, adding, certain, dense, multiplying, ways
from onepage.dice.tree import Dice, among, kept
from onepage.text import limits
from onepage.text.refusals import PastLimit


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
    start, stop = kept(dice.keeps, dice.number)
    if stop - start == dice.number:
        return sums.plan(runs, dice.number, budget)
    return keeps.plan(runs, dice.number, start, stop, budget)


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
    parts = []
    for extra in range(depth + 1):
        parts.append(keeps.mixed(runs, (dice.number, extra), *kept(dice.keeps, dice.number + extra), budget))
        budget.spend(parts[-1].size * (100 + multiplying(parts[-1].bits, bits - parts[-1].bits) + adding(bits)))

    def run() -> Counts:
        counts: Counts = defaultdict(int)
        for part, weight in zip(parts, sums.explosion_weights(dice.number, whole, depth), strict=True):
            for total, count in part.run().items():
                counts[total] += weight * count
        return _completed(counts, whole ** (dice.number + depth))

    return dense(min(part.low for part in parts), max(part.high for part in parts), bits, run)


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
