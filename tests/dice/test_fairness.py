import random

import pytest

from onepage.dice.fairness import judge


def fair(rng, rolls):
    return {sides: rng.choices(range(1, sides + 1), k=count) for sides, count in rolls.items()}


def test_a_handful_of_rolls_is_too_few():
    found = judge({20: [20] * 5, 6: [], 1: [1] * 50})
    assert (found.count, found.p, found.verdict, found.unusual) == (5, None, "too few rolls to say", False)


def test_even_faces_are_nothing_unusual():
    found = judge({20: list(range(1, 21)) * 10, 6: [1, 2, 3, 4, 5, 6] * 2})
    assert (found.verdict, found.p) == ("nothing unusual in 212 rolls", 1)
    assert [(kind.sides, kind.mean, kind.expected_mean) for kind in found.kinds] == [(6, 3.5, 3.5), (20, 10.5, 10.5)]


@pytest.mark.parametrize("sides", [2, 20, 21, 37, 100, 1001])
def test_one_of_each_face_is_just_what_every_band_expects(sides):
    (kind,) = judge({sides: range(1, sides + 1)}).kinds
    assert len(kind.bands) <= 20
    assert all(band.seen == band.expected == band.high - band.low + 1 for band in kind.bands)
    assert sum(band.seen for band in kind.bands) == sides


@pytest.mark.parametrize(
    ("faces", "start"),
    [
        (list(range(11, 21)) * 6, "running high: the d20 averages 15.50 in 60 rolls, against 10.5"),
        (list(range(1, 11)) * 6, "running low"),
        ([10] * 30 + list(range(1, 21)), "uneven: the d20 showed 10 in 31 of 50 rolls, against 2.5 expected"),
        ([20] * 100_000, "running high"),
    ],
)
def test_the_verdict_says_what_is_odd(faces, start):
    assert judge({20: faces}).verdict.startswith(start)


def test_more_players_need_more_evidence():
    throws = {20: list(range(6, 21)) * 4}
    assert judge(throws, players=5).p == pytest.approx(5 * judge(throws).p)


@pytest.mark.parametrize("rolls", [{20: 20}, {2: 25}, {6: 300}, {4: 3, 6: 30, 8: 1, 20: 60, 100: 5, 10**6: 2}])
def test_fair_dice_raise_false_alarms_no_more_often_than_p_says(rolls):
    rng = random.Random(1)
    found = [judge(fair(rng, rolls)).p for _ in range(1500)]
    for level in (0.01, 0.05, 0.2):
        assert sum(p < level for p in found) <= level * len(found)


@pytest.mark.parametrize(
    ("weights", "rolls"),
    [
        pytest.param(range(1, 40, 2), 80, id="the better of two d20s"),
        pytest.param([1] * 19 + [4], 300, id="four times the twenties"),
        pytest.param([0] + [1] * 5, 100, id="never a one on a d6"),
    ],
)
def test_crooked_dice_are_caught_nine_times_in_ten(weights, rolls):
    rng, sides = random.Random(2), len(weights)
    caught = [judge({sides: rng.choices(range(1, sides + 1), weights, k=rolls)}).unusual for _ in range(200)]
    assert sum(caught) >= 180


def test_fate_dice_are_a_kind_of_their_own():
    found = judge({3: [1, 2, 3]}, fate=[3] * 40)
    assert [(kind.name, kind.mean, kind.expected_mean) for kind in found.kinds] == [("d3", 2, 2), ("dF", 1, 0)]
    assert [(band.low, band.seen) for band in found.kinds[1].bands] == [(-1, 0), (0, 0), (1, 40)]
    assert "dF" in found.verdict
