import random

import pytest

from onepage.api.dice import odds, roll
from onepage.dice.parser import parse
from onepage.dice.tree import written
from onepage.text.refusals import Refusal


@pytest.mark.parametrize(
    ("typed", "read", "label"),
    [
        ("d20", "1d20", None),
        (" 2 D 6 ", "2d6", None),
        ("d%+4df", "1d100 + 4dF", None),
        ("２ｄ６＋１", "2d6 + 1", None),
        ("1d20\u00a0−5 – 1", "1d20 - 5 - 1", None),
        ("\ufeff1d20+-5\r\n", "1d20 + -5", None),
        ("3d6x10", "3d6 x 10", None),
        ("3d6 X10", "3d6 x 10", None),
        ("3d6 × d4 ÷ 2", "3d6 x 1d4 / 2", None),
        ("3d6xd4", "3d6 x 1d4", None),
        ("-(2d6+1)*2", "-(2d6 + 1) x 2", None),
        ("4d6 k3", "4d6kh3", None),
        ("4d6 d1", "4d6dl1", None),
        ("8d100d4", "8d100dl4", None),
        ("4d6 kh 3", "4d6kh3", None),
        ("5d6dhdl", "5d6dh1dl1", None),
        ("2d20khx2", "2d20kh1 x 2", None),
        ("2d20kh>=15", "2d20kh1>=15", None),
        ("4dFkh", "4dFkh1", None),
        ("3d6!-1", "3d6! - 1", None),
        ("3d6 ! kh2", "3d6!kh2", None),
        ("6d10!>=8", "6d10!>=8", None),
        ("6d10≥8!", "6d10!10>=8", None),
        ("3d6!ro=1", "3d6ro1!", None),
        ("3d6rr1rr6", "3d6rr1rr6", None),
        ("4d6kh3mi2ma5", "4d6min2max5kh3", None),
        ("4d6min2!", "4d6!min2", None),
        ("8d6 [Fire]", "8d6", "Fire"),
        ("3d6 [fire] + 1d4 [cold]", "3d6 [fire] + 1d4 [cold]", None),
        ("3d6 [fire] + 2 sneak attack", "3d6 [fire] + 2", "sneak attack"),
        ("3d6 #  why + 2d6", "3d6", "why + 2d6"),
        ("2d6 + 1d4 fire", "2d6 + 1d4", "fire"),
        ("2d6 slashing + 1d4 fire", "2d6 [slashing] + 1d4 [fire]", None),
        ("d20+5 to hit", "1d20 + 5", "to hit"),
        ("1d6! fire", "1d6!", "fire"),
        *[
            (f"1d20+2 {label}", "1d20 + 2", label)
            for label in ["dex", "xp", "half-orc", "vs DC 15", "Goblin 2", "Attack #2", "Скрытность", "🔥", "go!"]
        ],
        *[
            (f"1d20 {label}", "1d20", label)
            for label in ["khopesh", "drop kick", "keep watch", "rope", "mind", "magic", "dmg", "damage (level 3)"]
        ],
    ],
)
def test_text_is_read_as_its_writer_meant(typed, read, label):
    parsed = parse(typed)
    assert (written(parsed.root), parsed.label) == (read, label)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Say what to roll"),
        ("2d", "sides"),
        ("d0", "sides"),
        ("d00", "d%"),
        ("1d20 5", "Put \\+"),
        ("1d20 1d4", "Put \\+"),
        ("2(1d6)", "Put \\+"),
        ("2d20kh 5", "kh5 with no space"),
        ("8d6! 1d4", "!1 with no space"),
        ("1d20 dex 3", "sums"),
        ("2d6 fire and 3 cold", "sums"),
        ("4d6 top 3", "kh3"),
        ("3d6 х10", "not notation"),
        ("8d6 d4", "\\+ d4 .* dl4"),
        ("1,000", "commas"),
        ("1d6 x 1.5", "whole numbers"),
        ("1d20, 1d6", "one roll at a time"),
        ("1d20 + dex", "'dex' is not a number"),
        ("attack 1d20", "label last"),
        ("1d20+", "should come here"),
        ("(1d6", "never closed"),
        ("1d6)", "never opened"),
        ("1d6 [fire", "needs a ]"),
        ("1d6/0", "zero"),
        ("d20fire", "space before"),
        ("1d6!p", "'p'"),
        ("d20 adv", "2d20kh1"),
        ("d20+5 stealth with disadvantage", "2d20kl1"),
        ("4d6 drop lowest", "dl1"),
        ("4d6 keep 3", "kh3"),
        ("2d6 reroll 1s", "ro1"),
        ("1d20 plus 5", "sums"),
        ("1d20 +5 stealth +2", "'\\+2' would be lost"),
        ("1d20 stealth-2", "would be lost"),
        ("1d20 stealth + dex", "would be lost"),
        ("8d6 fire / 2", "would be lost"),
        ("8d6 fire x2", "'x2'"),
        ("3d6 х 10", "not notation"),
        ("1d20 attack 1d8 damage", "'1d8' needs \\+"),
        ("2d20+5 kh", "straight after dice"),
        ("4d6 [str] kh3", "straight after dice"),
        ("6d6 t5", "'t5'"),
        ("6d6 e6", "'e6'"),
        ("1d20 ! attack", "lone !"),
        ("1d20+5 ! attack", "put # before"),
        ("2d6r1", "ro1 .* rr1"),
        ("d1!", "never end"),
        ("d6rr<6!", "never end"),
        ("d6rr>0", "never end"),
        ("d6!7", "No face"),
        ("d6rr6!", "always rerolled"),
        ("4d6dl4", "every die"),
        ("4d6kh2dh2", "every die"),
        ("3d6>10", "counts the dice"),
        ("1d20+5>=15", "straight after dice"),
        ("4d6kh3ro1", "4d6ro1kh3"),
        ("4d6min2ro1", "4d6ro1min2"),
        ("d6min5max2", "above"),
        ("1d6 # \x1b[2J", "U\\+001B"),
        ("10001d6", "10,000"),
        ("6000d6 + 6000d6", "10,000"),
        ("d1000001", "1,000,000"),
        ("9" * 900, "at most"),
        ("1+" * 500 + "1", "1,000"),
        ("(" * 51 + "1" + ")" * 51, "50"),
    ],
)
def test_what_could_be_misread_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        parse(typed)


def test_a_refusal_points_at_the_place():
    with pytest.raises(Refusal) as refusal:
        parse("6d6 t5 + 1")
    assert str(refusal.value).splitlines()[1] == "At character 5: 6d6 »t5 + 1"


def test_the_deepest_brackets_allowed_roll_and_have_odds():
    text = "-(1+1x" * 50 + "d1" + " [a])" * 50
    assert roll(text).total == odds(text).mean == 1


PIECES = (
    "d d d6 2d4 3d6 dF d% 0 1 2 3 6 20 + - x / ( ) kh kl k dl dh ! !! ro rr r min max > >= < = [ ] [a] # fire . , "
    "− × ２ İ ² \x00 \ud800"
)


def test_any_text_gives_a_result_that_reads_back_the_same_or_a_short_refusal():
    rng, accepted, pieces = random.Random(4), 0, PIECES.split(" ") + [" "] * 5
    for _ in range(12_000):
        text = rng.choice(["3d6", "2d4", ""]) + "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        try:
            rolled, found = roll(text, rng=rng), odds(text)
        except Refusal as refusal:
            lines = str(refusal).split("\n")
            assert len(lines) <= 2 and all(line.isprintable() for line in lines), text
            continue
        accepted += 1
        assert rolled.total in found.odds, text
        again = roll(rolled.expression + " # why", dice=rolled.dice)
        assert (again.working, again.total) == (rolled.working, rolled.total), text
    assert accepted > 500


@pytest.mark.parametrize("dice", ["1d20", "3d6", "9999d100", "2d4"])
@pytest.mark.parametrize("keeps", ["", "kh1", "kl9999", "kh2kl1", "kl1kl3", "ro1", "ro1kh3"])
def test_the_short_cut_for_plain_rolls_reads_them_as_the_parser_does(dice, keeps):
    assert parse(dice + keeps) == parse(f" {dice}{keeps}")
