import random
from collections import Counter
from fractions import Fraction
from math import comb, log2

import icepool
import pytest

from onepage.dice import roller
from onepage.dice.odds import odds, planned
from onepage.dice.parser import parse
from onepage.text.refusals import Refusal
from tests.dice import expressions


def fractions(die):
    return {total: die.probability(total) for total in die if die[total]}


class Unfinished(Exception):
    pass


class Script:
    """Hands out a list of faces, and asks for one more when it runs out."""

    def __init__(self, faces):
        self.left = list(faces)

    def faces(self, count, sides, first=1):
        if count > len(self.left):
            raise Unfinished(range(first, first + sides))
        faces, self.left = self.left[:count], self.left[count:]
        return faces


def enumerated(text, floor=0):
    """The roller's totals over every way the dice can fall, and the chance of the paths too unlikely to follow."""
    chances, paths, lost = Counter(), [((), 1)], 0
    while paths:
        faces, ways = paths.pop()
        try:
            chances[roller.roll(text, Script(faces)).total] += Fraction(1, ways)
        except Unfinished as more:
            if 1 / ways < floor:
                lost += Fraction(1, ways)
            else:
                paths += [((*faces, face), ways * len(more.args[0])) for face in more.args[0]]
    return chances, lost


@pytest.mark.parametrize(
    ("text", "low", "high", "mean"),
    [
        ("3d6 x 10", 30, 180, "105"),
        ("4d6kh3", 3, 18, "15869/1296"),
        ("4d20kh2kl1", 1, 20, "999999/80000"),
        ("4dF", -4, 4, "0"),
        ("2d6ro<3", 2, 12, "25/3"),
        ("8d6mi2", 16, 48, "88/3"),
        ("1d6/2", 0, 3, "3/2"),
        ("-1d6/2", -3, -1, "-2"),
        ("3d6>3", 0, 3, "3/2"),
        ("d%", 1, 100, "101/2"),
        ("0d6 + 7", 7, 7, "7"),
        ("10000d1", 10000, 10000, "10000"),
        ("6 / (1d2 x 2 - 3)", -6, 6, "0"),
        ("1000d6", 1000, 6000, "3500"),
        ("100d100", 100, 10000, "5050"),
        ("1d1000000>=500001", 0, 1, "1/2"),
        ("+".join(["d2"] * 333), 333, 666, "999/2"),
    ],
)
def test_known_bounds_and_means(text, low, high, mean):
    found = odds(text)
    assert (found.min, found.max, found.mean, found.exact) == (low, high, Fraction(mean), True)


@pytest.mark.parametrize("seed", range(150))
def test_any_group_agrees_with_icepool(seed):
    text, die = expressions.group(random.Random(seed), 9, [1, 2, 3, 6, 10, 20])
    assert odds(text).odds == fractions(die), text


@pytest.mark.parametrize("seed", range(80))
def test_any_arithmetic_agrees_with_icepool(seed):
    rng = random.Random(seed)
    text, die = expressions.expression(rng, 2, lambda: expressions.group(rng, 4, [2, 4, 6, 8]))
    assert odds(text).odds == fractions(die), text


@pytest.mark.parametrize("seed", range(60))
def test_any_explosion_agrees_with_following_it_further(seed):
    text, chances = expressions.exploding_group(random.Random(seed))
    found = odds(text)
    assert sum(found.odds.values()) == 1
    assert sum(abs(found.odds.get(total, 0) - chances.get(total, 0)) for total in {*chances, *found.odds}) < 3e-12, text
    assert found.min in (None, min(chances)), text


@pytest.mark.parametrize("seed", range(60))
def test_odds_are_the_roller_over_every_way_the_dice_can_fall(seed):
    rng = random.Random(seed)
    dice, sides = (3, [2, 3, 4]) if seed % 2 else (2, [2, 3])
    text, _ = expressions.expression(rng, 1 - seed % 2, lambda: expressions.group(rng, dice, sides, ["ro"]))
    assert odds(text).odds == enumerated(text)[0], text


@pytest.mark.parametrize(
    "text",
    ["2d4!", "2d4!kh2", "2d4!2dl1", "2d4!!kl1", "1d4ro1!", "1d4rr1!!max6", "2d4!4>=3", "2dF!=-1", "2d4!!4>5", "2d4rr2"],
)
def test_endless_rolls_agree_with_the_roller_as_far_as_it_is_followed(text):
    chances, lost = enumerated(text, floor=1e-5)
    found = odds(text).odds
    assert lost < 0.01
    assert all(-1e-12 <= found.get(total, 0) - chances[total] <= lost + 1e-12 for total in {*chances, *found})


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("12d20kh6", lambda: icepool.d20.highest(12, 6)),
        ("30d6kl29", lambda: icepool.d6.lowest(30, 29)),
        ("9d12ro1kh5", lambda: icepool.d12.reroll([1], depth=1).highest(9, 5)),
        ("9d12rr5min3max10kl6", lambda: icepool.d12.reroll([5], depth="inf").clip(3, 10).lowest(9, 6)),
        ("30d6ro3dl1", lambda: icepool.d6.reroll([3], depth=1).highest(30, 29)),
        ("60d20kh2kl1", lambda: icepool.d20.pool(60)[-2]),
        ("40d6 - 30d8", lambda: 40 @ icepool.d6 - 30 @ icepool.d8),
        ("30d6 x 4 + 30d6 x 6", lambda: (30 @ icepool.d6) * 4 + (30 @ icepool.d6) * 6),
    ],
)
def test_large_pools_agree_with_icepool(text, die):
    assert odds(text).odds == fractions(die())


def test_counts_longer_than_python_will_print_are_still_summed():
    found = odds("750d1000000kh40>1 + 750d1000000kl40>1")
    assert found.odds[0] == Fraction(1, 10**4500) * sum(
        Fraction(comb(750, ones) * 999_999 ** (750 - ones), 10**4500) for ones in range(40, 751)
    )


def test_exploding_dice_are_exact_short_of_the_cut():
    found = odds("1d6!")
    assert (found.min, found.max, found.exact) == (1, None, False)
    assert (found.odds[1], found.odds[7], found.at_least(13)) == (Fraction(1, 6), Fraction(1, 36), Fraction(1, 36))
    assert 6 not in found.odds
    assert float(odds("8d6!").mean) == pytest.approx(33.6, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("10 - 1d6!", None, 9),
        ("1d6! x -2", None, -2),
        ("1d6! x 0", 0, 0),
        ("1d6! x 1dF", None, None),
        ("1d6! / 2", 0, None),
        ("10 / 1d6!", 0, 10),
        ("1000 / 1d6!", None, 1000),
        ("9d50!1kl9", 9, None),
        ("9d1000!1000kh9<1000", 0, None),
    ],
)
def test_an_end_that_explosions_could_pass_is_left_open(text, low, high):
    found = odds(text)
    assert (found.min, found.max) == (low, high)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10000d1000000", "limit"),
        ("10000d6", "limit"),
        ("500d100kh250", "limit"),
        ("1d100000 x 1d100000", "limit"),
        ("1d1000000!>1", "10,000"),
        ("+".join(["d999999!!k1"] * 80), "limit"),
        ("1d6 x 1000000 x 1000000", "1,000,000,000,000"),
        ("1d6 / (1d6 - 1)", "zero"),
        ("1d6 / (2 - 2)", "zero"),
    ],
)
def test_what_has_no_odds_within_the_limits_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        odds(text)


@pytest.mark.parametrize("seed", range(40))
def test_a_plan_bounds_what_it_counts(seed):
    rng = random.Random(seed)
    groups = ["3d6", "2d4!kh1", "2dF!=-1", "2dF!0", "2d6!!min3", "3d6!6<3", "4d6kh2kl1", "3d6ro1dl1dh1", "0d6", "5"]
    one, two, three = rng.choices(groups, k=3)
    plan = planned(parse(f"({one} {rng.choice('+-x')} {two}) {rng.choice('+-x')} {three} / 1d2"))
    counts = plan.run()
    assert set(counts) <= set(range(plan.low, plan.high + 1, plan.step or 1))
    assert len(counts) <= plan.size
    assert log2(sum(counts.values())) == pytest.approx(plan.bits)


def test_few_totals_get_a_row_each():
    assert [tuple(row) for row in odds("2d2 x 10").rows()] == [
        (20, 20, 0.25, 1),
        (30, 30, 0.5, 0.75),
        (40, 40, 0.25, 0.25),
    ]


@pytest.mark.parametrize("text", ["1000d6", "d100", "3d6!", "d20 x d20", "100d6 x 10", "5", "d2 x 1000 + d30", "-d6!"])
@pytest.mark.parametrize("most", [1, 7, 40])
def test_rows_hold_every_total_once(text, most):
    found = odds(text)
    rows = found.rows(most)
    assert 1 <= len(rows) <= most
    assert [total for row in rows for total in found.odds if row.low <= total <= row.high] == list(found.odds)
    for row in rows:
        assert row.at_least == float(found.at_least(row.low))
        assert row.chance == float(found.at_least(row.low) - found.at_least(row.high + 1))


def test_rows_are_spent_on_the_likely_totals():
    rows = odds("1000d6").rows()
    assert rows[0].high > 3200
    assert max(row.chance for row in rows) < 0.1
