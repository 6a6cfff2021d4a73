"""The odds of a sum of like dice. A die is a polynomial whose powers are scores, so a sum is a power of it."""

from collections import defaultdict
from itertools import accumulate
from math import log2

from onepage.dice.odds.plan import Budget, Counts, Plan, Run, adding, dense, extent, listed, multiplying, ways


def plan(runs: list[Run], number: int, budget: Budget) -> Plan:
    """`number` dice, summed."""
    low, high = extent(runs)
    each = log2(ways(runs))
    size, bits = number * (high - low) + 1, number * each
    if number == 1:
        budget.spend(size * 120, size * 130)
        return dense(low, high, bits, lambda: listed(low, list(accumulate(_spread(_steps(runs, low))))))
    memory = size * (130 + bits / 7)
    if len(runs) == 1 and runs[0].weight == 1:
        budget.spend(size * (500 + 3 * adding(bits)), memory)
        return dense(number * low, number * high, bits, lambda: listed(number * low, fair(number, high - low + 1)))
    steps = _steps(runs, low)
    terms = len(steps.keys() | {place + 1 for place in steps})
    budget.spend(size * (terms + 2) * (130 + multiplying(bits, each + 20) + adding(bits)), memory)
    return dense(number * low, number * high, bits, lambda: listed(number * low, _power(steps, number, size)))


def _steps(runs: list[Run], low: int) -> dict[int, int]:
    """Where the weight changes, counting from the score `low`, and by how much: the die times `1 - x`."""
    steps: dict[int, int] = defaultdict(int)
    for run in runs:
        steps[run.low - low] += run.weight
        steps[run.high + 1 - low] -= run.weight
    return {place: change for place, change in steps.items() if change}


def _spread(steps: dict[int, int]) -> list[int]:
    changes = [0] * (max(steps) + 1)
    for place, change in steps.items():
        changes[place] = change
    return changes[:-1]


def fair(number: int, sides: int) -> list[int]:
    """`_power` written out for a fair die, whose counts are the same read from either end."""
    size = number * (sides - 1) + 1
    counts = [0] * sides + [1]
    reach = sides * (number + 1)
    for k in range(1, (size + 1) // 2):
        counts.append(
            ((number + k - 1) * counts[-1] + (k - reach) * counts[k] + (reach - number + 1 - k) * counts[k - 1]) // k
        )
    half = counts[sides:]
    return half + half[: size // 2][::-1]


def _power(steps: dict[int, int], number: int, size: int) -> list[int]:
    """The coefficients of `P = (Q / (1 - x))^n`, where `Q` is `steps`.

    Differentiating gives `P' Q (1 - x) = n P (Q' (1 - x) + Q)`, so each coefficient follows from a few earlier ones.
    """
    terms = []
    for back in sorted((steps.keys() | {place + 1 for place in steps}) - {0}):
        here, before = steps.get(back, 0), steps.get(back - 1, 0)
        slope = here - before
        terms.append((back, number * (back * here - (back - 2) * before) + back * slope, slope))
    counts = [steps[0] ** number]
    for k in range(1, size):
        earlier = sum([(base - slope * k) * counts[k - back] for back, base, slope in terms if back <= k])
        counts.append(earlier // (steps[0] * k))
    return counts


def explosion_weights(number: int, whole: int, depth: int) -> list[int]:
    """For 0 to `depth` explosions among `number` dice: the orders they can come in, scaled to one denominator."""
    weights = [whole**depth]
    for extra in range(depth):
        weights.append(weights[-1] * (number + extra) // ((extra + 1) * whole))
    return weights


def exploded(runs: list[Run], number: int, whole: int, depth: int, budget: Budget) -> Plan:
    """What the throws that exploded add to `number` dice, which have `whole` ways to fall and explode on `runs`."""
    least, most = extent(runs)
    low, high = min(0, least), max(0, most)
    bits = depth * log2(whole) + number * log2(whole / (whole - ways(runs)))
    budget.spend(depth * (500 + 4 * multiplying(bits, bits)))

    def on_one_score() -> Counts:
        counts: Counts = defaultdict(int)
        for extra, weight in enumerate(explosion_weights(number, whole, depth)):
            counts[extra * least] += weight * ways(runs) ** extra
        return counts

    if least == most:
        return Plan(depth * low, depth * high, abs(least), depth + 1 if least else 1, bits, on_one_score)
    steps, size = _steps(runs, low), depth * (high - low) + 1
    budget.spend(depth * size * (len(steps) + 0.5) * (20 + adding(bits)) * 0.8, size * (200 + bits / 2))

    def by_horner() -> Counts:
        *weights, last = explosion_weights(number, whole, depth)
        counts = [last]
        for done, weight in enumerate(reversed(weights), 1):
            changes = [0] * (len(counts) + high - low + 1)
            for place, change in steps.items():
                span = slice(place, place + len(counts))
                changes[span] = [old + change * count for old, count in zip(changes[span], counts, strict=True)]
            counts = list(accumulate(changes[:-1]))
            counts[-low * done] += weight
        return listed(depth * low, counts)

    return dense(depth * low, depth * high, bits, by_horner)
