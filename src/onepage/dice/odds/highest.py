"""The sum of the highest few of like dice, whose `runs` are in the order of their faces and score from 0.

Let the lowest kept die show `face`, with `above` dice higher. Those are a sum of dice on the faces that remain, whose
polynomial is `(Q / (1 - x))^above`. `Q` has a term only where the weight changes, so its powers are short. Dividing by
`1 - x` is a running sum, which Horner's rule shares among all the faces.
"""

from collections import defaultdict
from itertools import accumulate
from math import comb, log2

from onepage.dice.odds.plan import Cost, Run, adding, multiplying, ways

Terms = dict[int, int]
"""A polynomial: the factor of each power that has one."""


def counts(runs: list[Run], number: int, kept: int, span: int) -> list[int]:
    """The ways to reach each total from 0 to `kept * span`."""
    stretches = []
    below = ways(runs)
    higher: Terms = {}
    for low, high, weight, _ in reversed(runs):
        upto, below = below, below - (high - low + 1) * weight
        ties = [_mostly_equal(under, weight, number - kept, kept) for under in range(below, upto, weight)]
        # Within a run, Q is `weight * x^(face + 1)` and a rest that is the same for every face.
        rest = _plus(higher, high + 1, -weight)
        stretches.append((low, weight if low < high else 0, ties, _powers(rest if low < high else higher, kept)))
        higher = _plus(rest, low, weight)
    totals = [0] * (kept * (span + 1) + 1)
    for above in range(kept - 1, -1, -1):
        equal = kept - above
        for low, weight, ties, powers in stretches:
            factor = comb(number, above)
            for moving in range(above + 1 if weight else 1):
                stride = equal + moving
                for power, share in powers[above - moving].items():
                    place, scale = low * stride + moving + power, factor * share
                    for tie in ties:
                        totals[place] += scale * tie[equal]
                        place += stride
                factor = factor * weight * (above - moving) // (moving + 1)
        if above:
            totals = list(accumulate(totals))
    return totals[: kept * span + 1]


def cost(runs: list[Run], number: int, kept: int, span: int) -> Cost:
    """An estimate for `counts`."""
    bits = number * log2(ways(runs))
    time, memory = kept * kept * (span + 1) * adding(bits), kept * span * (160 + bits / 6)
    changes, heaviest, last = 0, 1, None
    for run in reversed(runs):
        faces, heaviest = run.high - run.low + 1, max(heaviest, run.weight)
        factor = kept * (0.7 + log2(number / kept) + log2(heaviest) * 0.6)
        rest = changes + (last != run.high + 1)
        stored, used = _lengths(rest if faces > 1 else changes, kept, span + 1)
        used = used if faces > 1 else stored
        time += used * (
            faces * (multiplying(bits * 0.6, factor) + adding(bits)) + 250 + multiplying(factor, factor / 2)
        )
        time += stored * rest * (100 + multiplying(factor, log2(heaviest))) + kept * 1500
        time += faces * (2000 + (kept + 2) * multiplying(bits, kept + 30) * 3 + multiplying(bits, bits))
        memory += faces * kept * (40 + bits / 6) + stored * (120 + factor / 6)
        changes, last = rest + 1, run.low
    return Cost(time, memory)


def _lengths(terms: int, kept: int, reach: int) -> tuple[float, float]:
    """For a polynomial with so many terms: how many its first `kept` powers have, and how many times those are used."""
    if terms < 2:
        return kept, kept * (kept + 1) / 2
    stored = used = 0.0
    length = 1.0
    for power in range(kept):
        stored += length
        used += stored
        length = min(length * (power + terms) / (power + 1), (power + 1) * reach + 1)
    return stored, used


def _plus(terms: Terms, power: int, factor: int) -> Terms:
    terms = terms | {power: terms.get(power, 0) + factor}
    if not terms[power]:
        del terms[power]
    return terms


def _powers(terms: Terms, count: int) -> list[Terms]:
    powers = [{0: 1}]
    for _ in range(count - 1):
        product: Terms = defaultdict(int)
        for power, factor in terms.items():
            for other, share in powers[-1].items():
                product[power + other] += factor * share
        powers.append(product)
    return powers


def _mostly_equal(below: int, weight: int, dropped: int, kept: int) -> list[int]:
    """For 0 to `kept` dice more than `dropped`: the ways that none is above a face and at most `dropped` are below it.

    One die has `below` ways to be under that face, and `weight` ways to show it.
    """
    ties = [(below + weight) ** dropped]
    excess = below ** (dropped + 1)
    for extra in range(1, kept + 1):
        ties.append(ties[-1] * (below + weight) - excess)
        excess = excess * (weight * (dropped + extra)) // extra
    return ties
