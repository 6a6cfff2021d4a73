from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import onepage


def roll(words, *dice, **options):
    return onepage.check(words, game="pool", options=options).roll(dice=dice)


def meter(answer, key):
    return answer["meters"][key]["value"], answer["meters"][key]["max"]


def test_the_worked_examples(pool):
    assert meter(pool("show mia"), "damage") == (0, 6)
    assert meter(pool("adjust mia damage +1"), "damage") == (1, 6)
    assert pool("check mia intelligence --dice 15")["offers"] == []
    (cramming,) = pool("check mia intelligence duress --dice 15,12")["offers"]
    assert meter(pool(cramming["command"]), "exertion") == (1, 6)
    (dash,) = pool("check mia agility duress --dice 15,3")["offers"]
    assert meter(pool(dash["command"]), "exertion") == (3, 6)


@pytest.mark.parametrize(
    ("outcome", "totals"),
    [
        ("critical_failure", (-4, 1)),
        ("major_failure", (2, 5)),
        ("basic_failure", (6, 10)),
        ("basic_success", (11, 15)),
        ("major_success", (16, 19)),
        ("critical_success", (20, 31)),
    ],
)
@pytest.mark.parametrize("dc", [10, 15, 3])
def test_another_dc_shifts_the_whole_table(outcome, totals, dc):
    for total in totals:
        result = roll(f"0 {total + dc - 20:+} dc {dc}", 10)
        assert (result.total, result.outcome) == (total + dc - 10, outcome)


def test_the_highest_die_counts_and_under_duress_the_second():
    assert roll("2", 3, 17, 9).total == 17
    assert roll("2 duress", 3, 17, 9).total == 9
    assert roll("2 duress", 17, 17, 4).total == 17


def test_a_lone_die_under_duress_follows_the_table_option():
    lower = roll("0 duress", 18, 6)
    assert lower.total == 6
    assert "ruling: a lone die under duress" in lower.text
    assert roll("0 duress", 18, lone_die="keep").total == 18
    assert roll("0 0 duress", 18, 6, lone_die="keep").total == 6


def test_a_total_of_1_names_its_ruling():
    assert "ruling: a total of 1 is critical" in roll("0", 1).text
    assert "ruling" not in roll("0 disadvantage", 1).text


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("tinkering", 15),
        ("tinkering research proficiency butterfingers", 15),
        ("tinkering butterfingers", 10),
        ("tinkering butterfingers disadvantage disadvantage", 5),
        ("tinkering tinkering butterfingers", 10),
        ("research -2 +1", 14),
    ],
)
def test_traits_cancel_one_for_one_and_do_not_stack(pool, words, total):
    assert pool(f"check mia strength {words} --dice 10")["total"] == total


def test_a_special_trait_changes_no_roll(pool):
    assert pool("check odo strength unfit --dice 10")["total"] == 10


def test_a_combined_roll_names_the_stats_whose_die_counted(pool):
    result = pool("check mia dexterity presence research --dice 3,9,11,16,2")
    assert result["carried_by"] == ["presence"]
    assert result["text"] == (
        "Mia, Dexterity + Presence with Research: rolled Dexterity 3, 9, 11 and Presence [16], 2; "
        "highest 16 (Presence) + 5 Proficiency = 21, needs 11+: critical success."
    )
    assert pool("check mia presence dexterity --dice 16,2,3,16,11")["carried_by"] == ["presence", "dexterity"]
    assert "named twice" in pool.refusal("check mia dexterity dex")


def test_vitality_rolls_like_any_stat(pool):
    assert len(pool("check mia vitality")["dice"]) == 4


@pytest.mark.parametrize(
    "words", ["0", "1 dc 15", "0 duress", "1 duress proficiency", "1 0 duress -3", "2", "0 vs 0", "0 duress vs 0 +2"]
)
def test_the_odds_equal_rolling_every_throw(words):
    check = onepage.check(words, game="pool")
    count = len((first := check.roll()).dice) + (len(first.against.dice) if first.against else 0)
    results = [check.roll(dice=dice) for dice in product(range(1, 21), repeat=count)]
    counts = Counter(result.contest or result.outcome for result in results)
    assert {key: chance for key, chance in check.odds().items() if chance} == {
        key: Fraction(count, len(results)) for key, count in counts.items()
    }


def test_the_odds_of_the_largest_pools_are_still_exact(cli):
    answer = cli("check --game pool 1000 1000 1000 1000 duress --odds")
    assert len(answer["odds"]["critical_success"]) > 10_000
    assert onepage.check("1000 1000 1000 1000", game="pool").chance() == 1 - Fraction(1, 2**4004)
    assert "10,000 dice" in cli.refusal(f"check --game pool {'1000 ' * 10} --odds")


def test_meters_overshoot_and_flag_but_lock_nothing(pool):
    pool("adjust mia exertion +6")
    hurt = pool("adjust mia damage +7")
    assert (meter(hurt, "damage"), hurt["flags"]) == ((7, 6), ["exhausted", "expired"])
    assert pool("check mia strength --dice 11")["outcome"] == "basic_success"
    assert meter(pool("adjust mia damage -50"), "damage") == (0, 6)


def test_unfit_adds_1_only_to_exertion_that_is_gained(pool):
    steps = ["adjust odo exertion +1", "adjust odo exertion +0", "adjust odo exertion -1", "edit odo exertion=4"]
    assert [meter(pool(step), "exertion")[0] for step in steps] == [2, 2, 1, 4]
    assert meter(pool("adjust odo damage +1"), "damage")[0] == 1


def test_a_rest_clears_exertion_and_leaves_damage(pool):
    pool("edit mia damage=2 exertion=5")
    rested = pool("rest mia")
    assert (meter(rested, "damage")[0], meter(rested, "exertion")[0]) == (2, 0)
    assert meter(pool("rest mia damage"), "damage")[0] == 0


def test_automatic_exertion_is_part_of_the_check(pool):
    pool("option exertion=auto")
    assert pool("check odo intelligence duress --dice 20,4,3")["offers"] == []
    assert meter(pool("show odo"), "exertion")[0] == 3
    assert meter(pool("undo"), "exertion")[0] == 0


def test_a_level_raises_both_maxima_and_gives_a_point(pool):
    pool("adjust mia damage +6")
    raised = pool("award mia")
    assert (meter(raised, "damage"), meter(raised, "exertion"), raised["flags"]) == ((6, 8), (0, 8), [])
    assert "cannot raise Vitality" in pool.refusal("advance mia vitality")
    spent = pool("advance mia resistance")
    assert (spent["stats"]["resilience"], spent["points"]) == (1, 0)


def test_a_character_has_as_many_points_as_levels(pool):
    assert "budget of 3: 1 too many" in pool.refusal("create Pip agility=4")
    assert pool("create Pip level=5 agility=4")["points"] == 1
    assert pool("edit pip agility=2")["points"] == 3
    assert "from 1" in pool.refusal("create Nil level=0")
    pool("option start_level=1")
    assert meter(pool("create Tot"), "damage") == (0, 2)
    ogre = pool("create Ogre --kind npc level=2 str=9 stench=4")
    assert (ogre["stats"]["strength"], ogre["stats"]["stench"], ogre["warnings"]) == (9, 4, [])


def test_conditions_do_their_severity_each_tick_until_they_end(pool):
    pool("condition mia Poisoned physical severity=2 ticks=2")
    pool("condition mia Haunted mental severity=1")
    pool("tick")
    after = pool("tick")
    assert meter(after, "damage")[0] == 6
    assert after["conditions"] == {"Haunted": {"kind": "mental", "severity": 1, "ticks": None}}
    assert pool("check mia haunted --dice 4")["carried_by"] == ["determination"]


@pytest.mark.parametrize(
    ("die", "left"), [(10, []), (11, [(2, 2), (3, 1)]), (16, [(1, 2), None]), (20, [None])], ids=str
)
def test_resisting_a_condition_offers_to_ease_it(pool, die, left):
    pool("condition mia Snake bite physical severity=3 ticks=2")
    seen = []
    for offer in pool(f"check mia snake bite --dice {die}")["offers"]:
        condition = pool(offer["command"])["conditions"].get("Snake bite")
        seen.append(condition and (condition["severity"], condition["ticks"]))
        pool("undo")
    assert seen == left


def test_a_correction_keeps_a_point_that_was_awarded_to_an_overspent_sheet(pool):
    pool("create Brute strength=5 --force")
    pool("award brute")
    assert pool("edit brute strength=4 agility=1")["points"] == 1


def test_the_ticks_of_a_condition_move_for_those_of_the_party_who_have_it(pool):
    pool("condition odo Wet ticks=2")
    assert pool("condition all wet ticks=+1")["conditions"]["Wet"]["ticks"] == 3
