"""What the first release registered with Discord, and the buttons that it left in old messages, keep working."""

import re

from onepage.bot.records import Records
from tests.bot.conftest import CHANNEL

# Each option is NAME:TYPE, then ! if it was required, then = and its choices.
RELEASED = {
    "check": "words:text! say:text secret:switch dice:text game:text=abc|pool",
    "roll": "words:text! say:text secret:switch times:number dice:text",
    "odds": "words:text! show:switch game:text=abc|pool",
    "ladder": "words:text! show:switch game:text=abc|pool",
    "ask": "words:text! say:text secret:switch",
    "answer": "words:text say:text dice:text",
    "withdraw": "words:text",
    "amend": "words:text! entry:text",
    "undo": "entry:text",
    "redo": "",
    "sheet": "who:text show:switch",
    "party": "show:switch",
    "create": "words:text random:switch setting:text=fantasy|scifi|modern kind:text "
    "hidden:switch force:switch dice:text",
    "edit": "words:text! force:switch dice:text",
    "claim": "who:text!",
    "hand": "who:text! to:person!",
    "retire": "words:text! back:switch",
    "hide": "words:text!",
    "adjust": "words:text! dice:text",
    "rest": "words:text",
    "condition": "words:text! end:switch",
    "tick": "",
    "award": "words:text!",
    "advance": "words:text!",
    "note": "text:text! secret:switch",
    "reveal": "what:text!",
    "recap": "",
    "log": "",
    "luck": "show:switch",
    "option": "words:text",
    "rules": "topic:text show:switch game:text=abc|pool",
    "help": "",
    "table start": "name:text! game:text!=abc|pool",
    "table link": "code:text!",
    "table code": "",
    "table unlink": "",
    "table browser": "",
    "table join": "link:text!",
}
IN_DIRECT_MESSAGES = ["check", "roll", "odds", "ladder", "rules", "help"]
TYPES = {"text": 3, "number": 4, "switch": 5, "person": 6}


def test_every_released_command_takes_what_it_took_and_needs_nothing_more(server):
    top = {command["name"]: command for command in server.discord.commands}
    registered = top | {f"table {command['name']}": command for command in top["table"]["options"]}
    for command, released in RELEASED.items():
        options, required = {option["name"]: option for option in registered[command]["options"]}, set()
        for name, type, needed, choices in re.findall(r"(\w+):(\w+)(!?)=?(\S*)", released):
            assert options[name]["type"] == TYPES[type], (command, name)
            if offered := {choice["value"] for choice in options[name].get("choices", [])}:
                assert choices and set(choices.split("|")) <= offered, (command, name)
            required |= {name} if needed else set()
        assert {name for name, option in options.items() if option.get("required")} <= required, command
    assert all(1 in top[name]["contexts"] for name in IN_DIRECT_MESSAGES)


def test_every_released_button_id_still_does_its_job(finals):
    gm, ann, table = finals.gm, finals.ann, finals.table()
    old, mia = finals.said()[0], table.view().sheets[0].id

    def newest():
        return table.log()[-1].id

    gm("ask", "mia dexterity")
    assert "Mia, Dexterity" in ann.press(old, id=f"answer:{table.id}:{newest()}:{mia}").shown.text
    ann("check", "dexterity duress", dice="17,4,17")
    check = newest()
    assert "Exertion" in ann.press(old, id=f"take:{table.id}:{check}:0").shown.text
    gm("note", text="The pilot is a spy.", secret=True)
    assert "spy" in gm.press(old, id=f"reveal:{table.id}:{newest()}").shown.text
    pages = {
        f"party:{table.id}": "Odo",
        f"recap:{table.id}": "spy",
        f"log:{table.id}": "newest first",
        f"luck:{table.id}": "d20",
        f"entry:{table.id}:{check}": "under duress",
        f"sheet:{table.id}:{mia}": "Tinkering",
        "rules:pool:duress": "second-highest",
        "rules::": "ABC",
    }
    for address, word in pages.items():
        for id in (f"page:0:{address}", f"all:{address}"):
            assert word in ann.press(old, id=id).whispered.text, id


def test_a_link_as_the_first_release_stored_it_still_plays(server):
    table = server.home.new("Finals", "pool")
    stored = {"channel": CHANNEL, "gm": server.gm.id, "cursor": 0, "calls": []}
    server.home.key_values("discord-links", dict).put(table.id, stored)
    assert "Mia joins" in server.gm("create", "Mia dexterity=3").shown.text
    assert Records(server.home).links.get(table.id).gms == (server.gm.id,)
