"""The roll panel throws what it shows, and nothing that was not chosen."""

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
