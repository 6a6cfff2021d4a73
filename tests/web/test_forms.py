"""A form does what it shows, to the thing that it names, and loses nothing that was put into it."""

from playwright.sync_api import expect

from onepage.table import JOIN


def test_enter_in_the_meter_panel_goes_only_the_way_that_was_typed(evening, ann):
    evening.cli("adjust gero athletics -6")
    ann.tap("Harm or heal")
    ann.fill("Another amount", 2)
    ann.page.keyboard.press("Enter")
    expect(ann.panel.locator(".problem")).to_contain_text("which way")
    ann.fill("Another amount", "+2")
    ann.page.keyboard.press("Enter")
    expect(ann.sheet).to_contain_text("9 of 13")


def test_table_options_saves_only_what_was_changed(pool, served):
    table = pool.home.current()
    link, options = served.link(table), table.view().options
    fields = {f"{part}.{key}": value for part in ("was", "option") for key, value in options.items()}
    assert served.do(link, "option", **fields).status_code == 400
    pool("option start_level=5")
    assert served.do(link, "option", **fields | {"option.lone_die": "keep"}).status_code == 200
    assert table.view().options == options | {"start_level": "5", "lone_die": "keep"}


def test_a_condition_of_the_party_is_ended_for_the_party(evening, gm):
    evening.cli("create Cy")
    evening.cli("condition all Soaked")
    gm.tap("More for all", "Set a condition", "End Soaked")
    assert [evening.cli(f"show {name}")["conditions"] for name in ("gero", "cy")] == [{}, {}]


def test_a_click_beside_the_builder_loses_no_number(evening, gm):
    gm.tap("New sheet", "Adventurer", "Raise Brains")
    gm.page.mouse.click(5, 400)
    expect(gm.panel.get_by_label("Brains", exact=True)).to_have_value("11")


def test_the_join_form_survives_a_reload_and_joining_keeps_its_warnings(evening, person):
    cy = person(evening.join)
    cy.page.locator("[name='box.name']").fill("Cy")
    cy.tap("Lower Brains")
    cy.fill("Brains Ability bonus", 3)
    cy.page.reload()
    cy.tap("Join the table")
    expect(cy.page.locator(".builder .problem")).to_contain_text("The bonus 3 needs the name")
    cy.fill("Brains Ability", "Chess")
    cy.tap("Join the table")
    cy.arrive()
    expect(cy.page.locator("#toast")).to_contain_text("1 unspent")
    assert evening.cli("show cy")["traits"] == {"Chess": 3}


def test_ones_own_name_counts_for_a_ready_character(evening, person):
    evening.cli("create Cy")
    di = person(evening.join)
    di.fill("Your own name", "Di")
    di.page.keyboard.press("Enter")
    assert len(evening.table.players()) == 2
    di.tap("Play Cy")
    di.arrive()
    assert evening.table.players()[-1].name == "Di"


def test_a_request_that_comes_again_gets_the_same_seat_and_nobody_elses(evening, served):
    def seat(name, **fields):
        return served.do(evening.join, "join", **{"box.name": name}, **fields).json()["go"]

    seats = [seat("Cy"), seat("Di", request="None"), seat("Ed", request="None")]
    assert len(set(seats)) == 3
    assert seat("Di", request="None") == seats[1]


def test_removing_a_player_offers_to_replace_the_join_link(evening, gm):
    before = evening.table.token(JOIN)
    gm.tap("Invite", "Remove Bo", "Only remove")
    assert evening.table.token(JOIN) == before
    gm.tap("Invite", "Remove Ann", "Remove, and replace the join link")
    assert evening.table.token(JOIN) != before
    assert evening.table.players() == []
