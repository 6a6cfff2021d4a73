def test_the_die_stays_and_the_reading_changes(abc):
    first = abc("check gero brains --dice 13")
    amended = abc("amend gero electronics")
    assert (amended["dice"], amended["outcome"], amended["hand_rolled"]) == ([13], "special_success", True)
    assert abc("log")["entries"][first["entry"] - 1]["amended"]
    abc("undo")
    assert not abc("log")["entries"][first["entry"] - 1]["amended"]


def test_harm_that_followed_a_roll_does_not_change_how_it_reads(abc):
    abc("check gero athletics --dice 14")
    abc("adjust gero athletics -7")
    assert abc("amend gero hunting")["target"] == 17
    assert abc("show gero")["stats"]["athletics"] == 6


def test_a_correction_to_the_sheet_does(abc):
    abc("check gero athletics --dice 14")
    abc("edit gero athletics=15 brains=8")
    assert abc("amend gero athletics")["outcome"] == "success"


def test_an_older_check_is_amended_as_it_was_last_read(abc):
    first = abc("check gero brains --dice 12")["entry"]
    abc("check gero character --dice 2")
    second = abc(f"amend --entry {first} gero brains +1")["entry"]
    assert abc(f"amend --entry {first} gero brains +2")["dice"] == [12]
    assert abc("log")["entries"][second - 1]["amended"]


def test_words_that_need_another_number_of_dice_are_refused(pool):
    pool("check mia dexterity")
    assert "need 2 dice, and that check threw 3" in pool.refusal("amend mia presence")


def test_automatic_exertion_is_recomputed_and_what_was_applied_by_hand_stays(pool):
    pool("option exertion=auto")
    pool("check mia dexterity duress --dice 8,9,2")
    pool("adjust mia exertion +3")
    pool("amend mia dexterity duress tinkering")
    assert pool("show mia")["meters"]["exertion"]["value"] == 4
    pool("amend odo intelligence")
    assert pool("show mia")["meters"]["exertion"]["value"] == 3


def test_a_condition_that_has_ended_since_can_still_be_named(pool):
    pool("condition mia Burnt ticks=1")
    pool("check mia burnt --dice 10")
    pool("tick")
    assert pool("amend mia burnt +1")["outcome"] == "basic_success"


def test_only_a_standing_check_can_be_amended(abc):
    assert "no check to amend" in abc.refusal("amend gero brains")
    rolled = abc("roll d20")["entry"]
    assert "Only a check" in abc.refusal(f"amend --entry {rolled} gero brains")
    checked = abc("check gero brains")["entry"]
    abc("undo")
    assert "Redo it first" in abc.refusal(f"amend --entry {checked} gero brains")


def test_a_secret_check_stays_secret(abc):
    abc("check gero brains --secret")
    assert abc("amend gero brains +1")["secret"]
    assert len(abc("log --public")["entries"]) == 2


def test_a_field_that_an_edit_has_set_is_read_as_edited(abc):
    abc("check gero brains --dice 12")
    abc("adjust gero brains -7")
    abc("edit gero current.brains=10")
    assert abc("amend gero brains")["target"] == 10


def test_a_corrected_base_counts_without_the_harm_or_development_since(abc):
    abc("check gero brains --dice 12")
    for line in ("adjust gero brains -7", "edit gero brains=12", "award gero", "advance gero brains"):
        abc(line)
    assert abc("amend gero brains")["target"] == 12


def test_exertion_that_was_rested_away_is_neither_refunded_nor_charged_again(pool):
    for line in ("option exertion=auto", "check mia dex duress --dice 1,1,1", "rest mia", "adjust mia exertion +3"):
        pool(line)
    for words in ("mia dex duress", "mia dex duress +1", "mia dex"):
        pool(f"amend {words}")
        assert pool("show mia")["meters"]["exertion"]["value"] == 3


def test_sides_and_stats_keep_their_dice_in_any_order(pool):
    first = pool("check mia dexterity presence vs odo agility --dice 1,2,15,15,3,19")
    assert pool("amend odo agility vs mia presence dexterity")["text"] == f"Amended: {first['text']}"


def test_dice_do_not_change_sides(pool):
    pool("check mia dexterity vs odo agility --dice 1,2,3,19")
    assert "first side 1 die, and it threw 3" in pool.refusal("amend mia agility vs odo intelligence")
