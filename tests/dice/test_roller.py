import random
import subprocess
import sys

import pytest

from onepage.api.dice import roll
from onepage.text.refusals import Refusal


@pytest.mark.parametrize(
    ("text", "dice", "line"),
    [
        ("4d6kh3+2", [6, 5, 3, 1], "4d6kh3 [6, 5, 3, (1)] + 2 = 16"),
        ("2D20KH1 + 5 perception", [4, 13], "2d20kh1 [(4), 13] + 5 = 18 (perception)"),
        ("4d20kh2kl1", [3, 20, 11, 7], "4d20kh2kl1 [(3), (20), 11, (7)] = 11"),
        ("2d6kh5", [1, 2], "2d6kh5 [1, 2] = 3"),
        ("1 + 3d6 x 10", [2, 3, 4], "1 + 3d6 [2, 3, 4] x 10 = 91"),
        ("-1d6/2", [3], "-1d6 [3] / 2 = -2"),
        ("4dF", [-1, 0, 1, 1], "4dF [-1, 0, 1, 1] = 1"),
        ("2d6!", [6, 2, 6, 1], "2d6! [6!, 2, 6!, 1] = 15"),
        ("2d6!kh1", [6, 2, 3], "2d6!kh1 [6!, (2), (3)] = 6"),
        ("2d6!!kh1", [6, 2, 3], "2d6!!kh1 [6!+3, (2)] = 9"),
        ("2d6ro1", [1, 4, 1], "2d6ro1 [(1r) 1, 4] = 5"),
        ("1d6rr<3", [1, 2, 3], "1d6rr<3 [(1r) (2r) 3] = 3"),
        ("1d6ro1!", [1, 6, 1, 2], "1d6ro1! [(1r) 6!, (1r) 2] = 8"),
        ("3d6min2max5", [1, 3, 6], "3d6min2max5 [1->2, 3, 6->5] = 10"),
        ("3d10>8", [8, 9, 10], "3d10>8 [8, 9*, 10*] = 2"),
    ],
)
def test_every_die_is_shown_with_what_became_of_it(text, dice, line):
    rolled = roll(text, dice=dice)
    assert (rolled.text, rolled.dice) == (line, tuple(dice))


def test_shown_follows_the_order_thrown():
    rolled = roll("2d6ro1!kh2 + 1dF", dice=[1, 2, 6, 4, -1])
    assert [tuple(die) for die in rolled.shown] == [
        (1, 6, False, "rerolled"),
        (2, 6, False, "dropped"),
        (6, 6, True, "exploded"),
        (4, 6, True, ""),
        (-1, 3, True, "fate"),
    ]


@pytest.mark.parametrize("text", ["9d6kh4", "9d6dl2dh3", "5d4!kl3", "5d4!!dl1", "6d6rr1kh2"])
def test_the_dice_shown_as_counted_add_up_to_the_total(text):
    for seed in range(30):
        rolled = roll(text, rng=random.Random(seed))
        assert sum(die.face for die in rolled.shown if die.counted) == rolled.total


@pytest.mark.parametrize("text", ["10000d1000000", "1d2 + 5000d6!", "+".join(["1000d100"] * 10)])
def test_a_huge_roll_is_summarised_and_keeps_every_die(text):
    rolled = roll(text, rng=random.Random(1))
    assert len(rolled.text) < 700
    assert "..." in rolled.text
    assert sum(rolled.dice) == rolled.total


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9999d2!", "10,000"),
        ("100d1000000rr>1", "10,000"),
        ("100d2! + 9900d6", "10,000"),
        ("1d6 / (1d1 - 1)", "zero"),
        ("x".join(["1d1000000"] * 90), "limit for a total"),
    ],
)
def test_a_roll_that_runs_past_a_limit_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        roll(text, rng=random.Random(1))


@pytest.mark.parametrize(("dice", "cause"), [([6], "needs 2 dice"), ([1, 2], "needs 1 die"), ([7], "cannot show 7")])
def test_real_dice_must_fit_the_roll(dice, cause):
    with pytest.raises(Refusal, match=cause):
        roll("1d6!", dice=dice)


def test_rolling_imports_no_front_end():
    code = "import sys, onepage.api.dice; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "onepage" in loaded
    assert not {"click", "rich", "starlette", "sqlite3", "msgspec", "discord"} & set(loaded)
