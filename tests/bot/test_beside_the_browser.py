"""One table, played at once in Discord and in Chromium through the real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.bot.standin import until
from tests.web import conftest as web
from tests.web.harness import LAPTOP

browser, served, person = web.browser, web.served, web.person


@pytest.mark.parametrize(
    ("game", "values", "stat"),
    [("abc", "athletics=13 brains=10 character=7", "Brains"), ("pool", "dexterity=3", "Dexterity")],
)
def test_a_seat_is_the_same_in_discord_and_in_the_browser(server, served, person, game, values, stat):
    gm, ann = server.gm, server.ann
    gm("table start", name="Friday", game=game)
    ann("create", f"Mia {values}")
    # The server is on loopback, and a player is given no link to that.
    server.home.key_values("settings", str).put("url", "https://table.example.org")
    phone = person(served.url + re.search("(/t/.+)>", ann("table browser").whispered.raw)[1])
    phone.arrive()

    ann("check", stat, say="Typed in Discord.")
    expect(phone.newest).to_contain_text("Typed in Discord.")
    gm("note", text="The pilot is a spy.", secret=True)
    call = gm("ask", f"mia {stat}").shown

    server.stop()
    expect(phone.newest).to_contain_text("The GM calls on Mia")
    phone.tap("Roll for Mia")
    phone.roll()
    until(lambda: server.table().log()[-1].verb == "answer")
    before = len(server.said())
    server.start()
    server.catch_up()
    (answer,) = server.said()[before:]
    assert f"Mia, {stat}" in answer.text
    assert call.buttons == {}
    expect(phone.log).not_to_contain_text("spy")


def test_the_gms_page_gives_the_code_that_links_a_channel(server, served, person):
    laptop = person(served.link(server.home.new("Finals", "pool")), LAPTOP)
    laptop.tap("Menu", "Players and links", "Link a Discord channel")
    code = laptop.page.get_by_label("The command for Discord").input_value().removeprefix("/table link ")
    assert "Finals is linked here" in server.gm("table link", code=code).shown.text
    server.ann("create", "Mia dexterity=3")
    expect(laptop.newest).to_contain_text("Mia joins")
