def waiting(cli):
    return [(asked["name"], asked["check"]) for call in cli("show")["calls"] for asked in call["waiting"]]


def test_a_call_waits_until_it_is_answered_once(pool):
    pool("ask mia agility dc 12")
    assert waiting(pool) == [("Mia", "Agility at DC 12")]
    assert pool("answer mia --odds")["success"] == "2/5"
    assert pool("answer mia --dice 12")["outcome"] == "basic_failure"
    assert "No call is waiting for Mia" in pool.refusal("answer mia")


def test_the_oldest_call_is_answered_first_and_undo_makes_it_wait_again(pool):
    pool("ask mia agility")
    pool("ask mia presence")
    assert pool("answer mia")["carried_by"] == ["agility"]
    pool("undo")
    assert pool("answer")["carried_by"] == ["agility"]


def test_a_call_on_all_counts_a_trait_for_those_who_have_it(pool):
    pool("create Rat --kind npc")
    pool("ask all strength research")
    assert waiting(pool) == [("Mia", "Strength with Research"), ("Odo", "Strength")]
    assert [pool(f"answer {who} --dice 10")["total"] for who in ("odo", "mia")] == [10, 15]


def test_an_ability_in_a_call_on_all_implies_its_attribute_for_everyone(abc):
    abc("create Bo athletics=9")
    abc("ask all hunting")
    assert [abc(f"answer {who}")["target"] for who in ("gero", "bo")] == [17, 9]


def test_a_call_on_all_to_resist_asks_only_those_afflicted(pool):
    pool("condition odo Charmed mental")
    pool("ask all charmed")
    assert waiting(pool) == [("Odo", "Determination against Charmed")]


def test_an_answer_adds_traits_and_nothing_else(pool):
    pool("ask mia strength")
    assert "only the roller's own traits" in pool.refusal("answer mia +5")
    assert pool("answer mia tinkering --dice 10")["total"] == 15


def test_an_answer_uses_the_sheet_as_it_is_then(abc):
    abc("ask gero athletics vs machine")
    abc("adjust gero athletics -3")
    assert abc("answer gero --dice 10,1")["contest"] == "win"


def test_a_call_outlives_a_trait_that_it_named(abc):
    abc("ask gero hunting")
    abc("edit gero remove=hunting")
    assert abc("answer gero")["target"] == 13


def test_a_call_can_be_withdrawn_and_lapses_with_its_sheet(pool):
    called = pool("ask all agility")["entry"]
    answered = pool("answer mia")["entry"]
    assert f"entry {answered}" in pool.refusal(f"undo {called}")
    pool("withdraw")
    assert waiting(pool) == []
    pool("undo")
    pool("retire odo")
    assert waiting(pool) == []


def test_a_call_keeps_its_stat_when_the_condition_changes_kind(pool):
    for line in ("condition mia Fear mental", "ask mia fear", "condition mia Fear physical"):
        pool(line)
    assert pool("answer mia --dice 3")["carried_by"] == ["determination"]


def test_a_sheet_that_a_call_waits_for_is_not_undone_from_under_it(pool):
    called = pool("ask odo agility")["entry"]
    assert f"entry {called}" in pool.refusal("undo 2")


def test_a_call_on_all_takes_a_trait_or_condition_however_each_sheet_spells_it(pool):
    for line in ("edit odo proficiency=RESEARCH", "condition mia Fear mental", "condition odo fear mental"):
        pool(line)
    pool("ask all fear research")
    assert [pool(f"answer {who} --dice 10")["total"] for who in ("odo", "mia")] == [15, 15]


def test_a_call_on_all_leaves_out_the_one_whom_they_are_against(pool):
    pool("ask all presence vs mia agility")
    assert waiting(pool) == [("Odo", "Presence vs Mia, Agility")]
