from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import onepage


def roll(words, *dice, **options):
    return onepage.check(words, game="abc", options=options).roll(dice=dice)


def test_the_worked_example(cli):
    cli('new "Alien Invasion" --game abc')
    gero = cli(
        'create "Gero Nimo" athletics=13 brains=10 character=7 character.Command brains.Electronics '
        'athletics.Hunting artifact="sonic screwdriver" currency=megacredits --dice 4,3,2,3,3,3'
    )
    assert gero["traits"] == {"Hunting": 4, "Electronics": 3, "Command": 2}
    assert gero["meters"]["cash"] == {"value": 90, "max": None}
    cli("create Machine --kind npc bridge=25")

    sneak = cli("check gero athletics hunting vs machine bridge --dice 17,11")
    assert (sneak["target"], sneak["outcome"], sneak["contest"]) == (17, "special_success", "win")
    assert (sneak["against"]["total"], sneak["against"]["outcome"]) == (16, "success")
    assert sneak["text"].endswith("Gero Nimo wins: special success beats success.")

    hack = cli("check gero brains electronics -5 --dice 9")
    assert hack["text"] == "Gero Nimo, Brains with Electronics: rolled 9; target 10 + 3 - 5 = 8: failure."
    assert 'adjust "Gero Nimo" athletics -2d6' in [offer["command"] for offer in hack["offers"]]

    assert cli('adjust "Gero Nimo" athletics -2d6 --dice 3,4')["meters"]["athletics"] == {"value": 6, "max": 13}


@pytest.mark.parametrize(
    ("words", "die", "total", "outcome"),
    [
        ("3 -5", 1, 1, "failure"),
        ("0", 1, 1, "failure"),
        ("1", 1, 1, "special_success"),
        ("12", 11, 11, "success"),
        ("12", 12, 12, "special_success"),
        ("12", 13, 13, "failure"),
        ("19", 19, 19, "special_success"),
        ("20", 19, 19, "success"),
        ("20", 20, 20, "failure"),
        ("21", 18, 19, "success"),
        ("21", 19, 20, "special_success"),
        ("18 +3", 20, 21, "special_success"),
        ("25", 1, 6, "success"),
        ("39", 1, 20, "special_success"),
    ],
)
def test_a_d20_is_read_against_the_target(words, die, total, outcome):
    result = roll(words, die)
    assert (result.total, result.outcome) == (total, outcome)


@pytest.mark.parametrize(
    ("option", "outcomes"),
    [
        ("standard", ["failure", "failure", "special_success"]),
        ("fails", ["failure", "failure", "failure"]),
        ("special", ["failure", "special_success", "special_success"]),
    ],
)
def test_a_natural_20_follows_the_table_option(option, outcomes):
    assert [roll(target, 20, natural20=option).outcome for target in ("19", "20", "25")] == outcomes


@pytest.mark.parametrize(
    ("words", "dice", "contest", "reason"),
    [
        ("5 vs 18", (5, 17), "win", "special success beats success"),
        ("15 vs 15", (3, 9), "lose", "each is a success, and 9 beats 3"),
        ("15 vs 5", (1, 6), "win", "success beats failure"),
        ("15 vs 12", (9, 9), "tie", "each is a success with 9"),
        ("10 vs 10", (11, 20), "neither", "both failed"),
        ("25 vs 12", (15, 12), "win", "each is a special success, and 20 beats 12"),
    ],
)
def test_a_contest_says_why_it_went_as_it_did(words, dice, contest, reason):
    result = roll(words, *dice)
    assert result.contest == contest
    assert result.text.endswith(f": {reason}.")


def test_a_ruling_is_named_only_where_players_would_argue():
    assert "lift a target past 20" in roll("18 +4", 3).text
    assert "natural 20" in roll("25", 20).text
    assert "ruling" not in roll("25", 3).text + roll("13 +4", 20).text


@pytest.mark.parametrize("natural20", ["standard", "fails", "special"])
@pytest.mark.parametrize("words", ["0", "7", "20", "23", "45", "10 vs 10", "17 vs 25", "20 vs 21", "0 vs 1"])
def test_the_odds_equal_rolling_every_throw(words, natural20):
    check = onepage.check(words, game="abc", options={"natural20": natural20})
    results = [check.roll(dice=dice) for dice in product(range(1, 21), repeat=1 + ("vs" in words))]
    counts = Counter(result.contest or result.outcome for result in results)
    assert {key: chance for key, chance in check.odds().items() if chance} == {
        key: Fraction(count, len(results)) for key, count in counts.items()
    }
    assert check.chance() == Fraction(sum(result.success for result in results), len(results))


def test_an_ability_implies_its_attribute_but_goes_with_any(abc):
    assert abc("check gero hunting --dice 1")["target"] == 17
    assert abc("check gero brains hunting --dice 1")["target"] == 14
    assert "Hunting or Command" in abc.refusal("check gero hunting command")
    assert "one stat at a time" in abc.refusal("check gero brains athletics")


def test_loss_stops_at_0_and_recovery_at_the_base(abc):
    down = abc("adjust gero arms -50")
    assert (down["stats"]["athletics"], down["flags"]) == (0, ["down"])
    assert abc("check gero hunting --dice 4")["outcome"] == "special_success"
    healed = abc("adjust gero athletics +50")
    assert (healed["stats"]["athletics"], healed["flags"]) == (13, [])


def test_an_attribute_with_no_points_is_not_down(abc):
    assert abc("create Brute athletics=30")["flags"] == []


def test_cash_has_no_maximum_and_no_debt(abc):
    assert abc("adjust gero credit +1,000,000")["meters"]["cash"]["value"] == 1_000_090
    assert "1,000,090 Cash, which is 10 too little" in abc.refusal("adjust gero cash -1000100")


def test_a_rest_restores_attributes_and_leaves_cash(abc):
    abc("adjust gero brains -4")
    abc("adjust gero cash -40")
    meters = abc("rest all")["meters"]
    assert (meters["brains"]["value"], meters["cash"]["value"]) == (10, 50)


def test_the_loser_of_a_contest_is_offered_a_loss_even_on_a_success(abc):
    offers = abc("check gero hunting vs machine --dice 17,11")["offers"]
    assert [offer["command"] for offer in offers] == ["adjust Machine bridge -2d6"]
    assert abc("check gero hunting vs 15 --dice 9,9")["offers"] == []


def test_a_point_buys_one_improvement(abc):
    assert "no point" in abc.refusal("advance gero hunting")
    for _ in range(5):
        abc("award gero")
    abc("adjust gero brains -3")
    assert abc("advance gero hunting")["traits"]["Hunting"] == 5
    assert abc("advance gero brains")["meters"]["brains"] == {"value": 8, "max": 11}
    assert abc("advance gero brains.Chess openings")["traits"]["Chess openings"] == 1
    assert abc("advance gero athletics.hunting")["traits"]["Hunting"] == 6
    assert "Hunting" in abc.refusal("advance gero huntng")
    assert "note=" in abc.refusal("advance gero cash=100")
    done = abc('advance gero note="A friend at court"')
    assert (done["details"]["notes"], done["points"]) == ("A friend at court", 0)


def test_overspending_is_refused_unless_forced_and_underspending_warns(abc):
    assert "budget of 30: 1 too many" in abc.refusal("create Greedy athletics=11 brains=10 character=10")
    assert "1 too many" in abc("create Greedy athletics=11 brains=10 character=10 --force")["warnings"][0]
    assert "leaving 20 unspent" in abc("create Meek brains=10")["warnings"][0]
    assert "budget of 80: 1 too many" in abc.refusal("create Dust --kind baseworld gadgets=41 hyperspace=40")


def test_the_gm_may_change_an_astroships_list_but_not_a_baseworlds(abc):
    ship = abc("create Kestrel --kind astroship armor=40 defense=30 cloak=10 remove=hyperdrive")
    assert (ship["stats"]["armour"], ship["stats"]["defence"], ship["stats"]["cloak"]) == (40, 30, 10)
    assert "hyperdrive" not in ship["stats"]
    assert "Did you mean Engines" in abc.refusal("create Wren --kind astroship engnies=10")
    assert "cloak" in abc.refusal("create Dust --kind baseworld cloak=10")
    assert "has none" in abc.refusal("create Wren --kind astroship combat.Lasers=3")


def test_a_condition_is_only_a_label(abc):
    assert abc("condition gero Dazed ticks=1")["conditions"]["Dazed"]["ticks"] == 1
    assert "only a label" in abc.refusal("condition gero Burnt severity=2")
    assert "only a label" in abc.refusal("check gero brains dazed")
    abc("tick")
    assert abc("show gero")["conditions"] == {}


def test_an_astroships_cash_is_money_and_costs_no_points(abc):
    ship = abc("create Kestrel --kind astroship armour=80 cash=500")
    assert (ship["meters"]["cash"], "cash" in ship["stats"]) == ({"value": 500, "max": None}, False)
