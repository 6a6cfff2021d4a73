"""The roll panel throws what it shows, and nothing that was not chosen."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.harness import LAPTOP


@pytest.fixture
def finals(cli, served, person):
    """The GM's page at a table of Pool, with Mia's sheet open."""
    for line in ("new Finals --game pool", "create Mia dexterity=2 presence=1", "create Odo resilience=3"):
        cli(line)
    return person(served.link(cli.home.current()), LAPTOP)


def test_a_call_on_the_party_is_for_the_stat_that_was_tapped_alone(finals):
    finals.tap("Call for a roll")
    expect(finals.panel).to_contain_text("Choose a stat")
    finals.choose("Presence")
    finals.tap("Call for it")
    expect(finals.notices).to_contain_text("to roll Presence.")


def test_changing_stats_on_either_side_of_a_contest_adds_no_other(finals):
    finals.tap("Dexterity", within=finals.sheet)
    finals.choose("Dexterity")
    finals.choose("Presence")
    finals.unfold("Contest")
    finals.select("Against", "Odo")
    expect(finals.panel).to_contain_text("Choose their stat")
    finals.choose("Resilience", within=finals.panel.locator(".contest"))
    finals.roll()
    expect(finals.newest.locator(".subject")).to_have_text(["Mia Presence", "Odo Resilience"])


def test_a_call_to_resist_shows_the_odds_of_only_those_who_will_be_asked(cli, finals):
    cli("condition odo Poisoned physical")
    finals.tap("Call for a roll")
    finals.choose("Resist Poisoned")
    expect(finals.panel.get_by_role("rowheader")).to_have_text(["Odo"])
    finals.tap("Call for it")
    expect(finals.notices).to_contain_text("Waiting for Odo to roll Resilience against Poisoned.")


def test_a_condition_is_changed_from_what_it_is(cli, finals):
    cli("condition mia Charmed mental severity=2")
    finals.tap("Conditions", within=finals.sheet)
    finals.tap("Change Charmed", "Raise Severity", "Raise Ticks", "Lower Ticks", "Set it")
    assert cli("show mia")["conditions"] == {"Charmed": {"kind": "mental", "severity": 3, "ticks": None}}


def test_where_stats_do_not_combine_an_opponent_starts_on_the_same_one(evening, gm):
    evening.cli("create Rival brains=12")
    gm.tap("Brains", within=gm.sheet)
    gm.unfold("Contest")
    gm.select("Against", "Rival")
    expect(gm.panel.locator(".needs")).to_contain_text("vs Rival, Brains")


def test_the_roll_button_says_when_it_is_secret(ann):
    ann.tap("Brains")
    ann.unfold("secret")
    ann.choose("Secret")
    expect(ann.panel.locator("footer .primary")).to_have_text("Roll in secret")


def test_real_dice_count_for_the_usual_harm_too(evening, ann):
    ann.tap("Harm or heal")
    ann.unfold("Real dice")
    ann.fill("Real dice", "3, 4")
    ann.tap("−2d6")
    expect(ann.newest).to_contain_text("real dice")
    expect(ann.sheet).to_contain_text("6 of 13")


def test_free_dice_and_their_modifier_need_no_keyboard(ann):
    ann.tap("Dice", "Add a d8", "Clear", "Add a d6", "Add a d6", "Add 1", *["Take 1 off"] * 3)
    expect(ann.panel.get_by_label("Tap dice, or type")).to_have_value("2d6 - 2")


def test_real_dice_stay_with_their_stat_when_another_is_added(finals):
    finals.tap("Dexterity", within=finals.sheet)
    finals.unfold("real dice")
    for place, face in enumerate((19, 4, 5), 1):
        finals.fill(f"Real die {place}", face)
    finals.choose("Presence")
    boxes = finals.panel.locator(".real p")
    expect(boxes.locator("small")).to_have_text(["Presence", "Dexterity"])
    finals.tap("Roll")
    expect(finals.panel.locator(".problem")).to_contain_text("missing")
    for place in (1, 2):
        finals.fill(f"Real die {place}", place)
    finals.unfold("Contest")
    finals.select("Against", "Odo")
    finals.choose("Strength", within=finals.panel.locator(".contest"))
    expect(boxes.locator("small")).to_have_text(["Mia: Presence", "Mia: Dexterity", "Odo: Strength"])
    finals.fill("Real die 6", 8)
    finals.tap("Roll")
    expect(finals.newest).to_contain_text("highest 19 (Dexterity)")


def test_real_dice_follow_a_change_of_stat_and_are_never_dropped_in_silence(finals):
    finals.tap("Dexterity", within=finals.sheet)
    finals.unfold("real dice")
    for place, face in enumerate((7, 18, 3), 1):
        finals.fill(f"Real die {place}", face)
    finals.choose("Dexterity")
    finals.choose("Presence")
    expect(finals.panel.get_by_label("Dice left over")).to_have_value("3")
    finals.tap("Roll")
    expect(finals.panel.locator(".problem")).to_contain_text("3 were given")
    finals.panel.get_by_label("Dice left over").fill("")
    finals.tap("Roll")
    expect(finals.newest).to_contain_text("highest 18")


def test_the_panel_writes_a_check_for_a_post_as_the_terminal_reads_it(pool, served):
    table = pool.home.current()
    mia, odo = (sheet.id for sheet in table.view().sheets)
    fields = {"who": mia, "stat": ["dexterity", "presence"], "trait": "Tinkering", "switch": "duress", "modifier": -2}
    fields |= {"dial.dc": 10, "vs.who": odo, "vs.stat": "intelligence", "insert": 1}
    words = re.search('data-insert="(.*?)"', served.panel(served.link(table), "check", **fields).text)[1]
    assert words == "dexterity presence Tinkering duress -2 vs Odo intelligence"
    assert pool(f"check mia {words}")["contest"]


def test_a_call_that_has_gone_says_so_in_its_panel(evening, ann):
    evening.cli("ask gero brains")
    ann.tap("Roll for Gero Nimo")
    evening.cli("withdraw")
    expect(ann.panel).to_contain_text("answered or withdrawn")


def test_a_player_amends_a_called_contest_and_sees_how_it_would_read(evening, ann, served):
    evening.cli("ask gero brains vs machine bridge -30")
    served.do(evening.ann, "answer", who=evening.gero, dice=12)
    ann.tap("Amend")
    expect(ann.panel.locator(".reread")).to_contain_text("Neither wins")
    ann.choose("Electronics")
    expect(ann.panel.locator(".reread")).to_contain_text("Gero Nimo wins")
    ann.tap("Amend")
    expect(ann.newest).to_contain_text("Gero Nimo wins")


def test_a_roll_and_a_reveal_go_to_the_players_who_were_chosen(evening, gm, served):
    def readers():
        return [seat.name for seat in evening.seats if any(entry.results for entry in evening.table.log(seat))]

    gm.tap("Brains", within=gm.sheet)
    gm.unfold("secret")
    gm.choose("Secret")
    gm.choose("GM and Bo")
    gm.tap("Roll for the GM and Bo")
    assert readers() == ["Bo"]
    gm.tap("Reveal", "To those players")
    expect(gm.panel.locator(".problem")).to_contain_text("Choose who")
    gm.choose("Ann")
    gm.tap("To those players")
    assert readers() == ["Ann", "Bo"]
    assert "Rolled" not in served.http.get(evening.watch).text
