"""Every slash command: what Discord is told of it, and what answers it. Options are read by name in the handlers."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from onepage.bot.commands import lookups, playing, seating
from onepage.bot.commands.playing import verb
from onepage.bot.invocation import Invocation, Reply
from onepage.table import GAMES
from onepage.table.invention import SETTINGS
from onepage.text import limits
from onepage.text.refusals import Refusal

Payload = dict[str, Any]
SUBCOMMAND, STRING, INTEGER, BOOLEAN, USER = 1, 3, 4, 5, 6
_IN_SERVERS, _IN_DIRECT_MESSAGES = 0, 1
# A phone turns two hyphens into a dash.
_FLAG = re.compile(r"(?<!\S)(?:--|[—–])(\w+)")
_GROUPS = {"table": "Start or link this channel's table, or open your seat elsewhere"}


class Command(Struct, frozen=True):
    description: str
    handle: Callable[[Invocation], Reply]
    options: tuple[Payload, ...] = ()
    needs_table: bool = True


def _option(name: str, description: str, type: int = STRING, **more: object) -> Payload:
    return {"type": type, "name": name, "description": description, "required": False, **more}


def _words(description: str, name: str = "words", *, required: bool = True) -> Payload:
    return _option(name, description, required=required, autocomplete=True)


def _flag(name: str, description: str) -> Payload:
    return _option(name, description, BOOLEAN)


def catalogue() -> dict[str, Command]:
    """By full name, such as "table start"."""
    games = [{"name": game.title, "value": game.key} for game in GAMES.values()]
    settings = [{"name": label, "value": key} for key, label in SETTINGS.items()]
    game = _option("game", "Use no table: a bare number is the stat, and nothing is stored", choices=games)
    say = _option("say", "A line of narration")
    secret = _flag("secret", "Only the GM sees it")
    dice = _option("dice", "Real dice, in the order they were thrown, as in 17,11")
    show = _flag("show", "Show it to the channel")
    force = _flag("force", "GM: allow overspending, or a new stat that looks misspelt")
    check = _words("Who (unless it is your own sheet), a stat, any traits, a modifier; vs for a contest")
    who, who_or_all = _words("Whose sheet"), _words("A name, or all")
    times = _option("times", "Roll it several times", INTEGER, min_value=1, max_value=limits.TIMES)
    notation = _option("words", "Dice and a label, as in 3d6 or 2d20kh1+5 stealth", required=True)
    return {
        "check": Command("Roll a check or a contest", playing.check, (check, say, secret, dice, game), False),
        "roll": Command("Roll any dice", playing.roll, (notation, say, secret, times, dice), False),
        "odds": Command(
            "Give the exact chances of a check or of dice, and roll nothing",
            lookups.chances,
            (_words("The words of a check, or dice such as 4d6kh3"), show, game),
            False,
        ),
        "ladder": Command("Give a check's chance at each difficulty", lookups.ladder, (check, show, game), False),
        "ask": Command(
            "GM: call for a check, which waits to be answered",
            verb("ask"),
            (_words("A name or all, then the words of the check"), say, _flag("secret", "Tell only those asked")),
        ),
        "answer": Command(
            "Roll the oldest call that waits for you",
            playing.answer,
            (_words("Who, and any traits to add", required=False), say, dice),
        ),
        "withdraw": Command(
            "GM: stop waiting for calls", verb("withdraw"), (_words("A name, or all", required=False),)
        ),
        "amend": Command(
            "Read a check's dice again under corrected words",
            playing.amend,
            (check, _words("That check, not the last", "entry", required=False)),
        ),
        "undo": Command(
            "Take back your last entry; the GM's undo takes back anyone's",
            verb("undo"),
            (_words("That entry, not the last", "entry", required=False),),
        ),
        "redo": Command("Bring back what was last undone, with the same dice", verb("redo")),
        "sheet": Command("Show a sheet", lookups.sheet, (_words("Whose, if not yours", "who", required=False), show)),
        "party": Command("Show everyone at a glance, and who is still to roll", lookups.party, (show,)),
        "create": Command(
            "Make a sheet, by hand or at random",
            playing.create,
            (
                _words("A name, then values as KEY=VALUE", required=False),
                _flag("random", "Invent whatever is not given"),
                _option("setting", "Invent it for this setting", choices=settings),
                _words("GM: another kind of sheet", "kind", required=False),
                _flag("hidden", "GM: keep the sheet from the players"),
                force,
                dice,
            ),
        ),
        "edit": Command("Correct anything on a sheet", verb("edit"), (_words("Who, then KEY=VALUE"), force, dice)),
        "claim": Command("Take a sheet that nobody plays", playing.claim, (_words("Which sheet", "who"),)),
        "hand": Command(
            "Give a sheet to a player, or back to the GM",
            playing.hand,
            (_words("Which sheet", "who"), _option("to", "Who is to play it", USER, required=True)),
        ),
        "retire": Command("Put a sheet away", verb("retire"), (who, _flag("back", "Bring a retired sheet back"))),
        "hide": Command("GM: keep a sheet from the players", verb("hide"), (who,)),
        "adjust": Command(
            "Move a number on a sheet", verb("adjust"), (_words("Who, a meter and an amount such as +1 or -2d6"), dice)
        ),
        "rest": Command(
            "Restore what a rest restores", verb("rest"), (_words("Who, and any one meter", required=False),)
        ),
        "condition": Command(
            "Set or end a condition",
            verb("condition"),
            (_words("Who, the condition's name, and any settings such as ticks=2"), _flag("end", "End it")),
        ),
        "tick": Command("GM: let time pass for every condition", verb("tick")),
        "award": Command("GM: give the reward of an adventure", verb("award"), (who_or_all,)),
        "advance": Command("Spend a point", verb("advance"), (_words("Who, and what the point buys"),)),
        "note": Command("Write in the log", playing.note, (_option("text", "The note", required=True), secret)),
        "reveal": Command(
            "GM: make a secret entry or a hidden sheet public",
            playing.reveal,
            (_words("A hidden sheet, or an entry or its number", "what"),),
        ),
        "recap": Command("Tell what has happened since you last acted", lookups.recap),
        "log": Command("Read the log; the GM's has the secrets", lookups.log),
        "luck": Command("Compare the faces rolled with the faces expected", lookups.luck, (show,)),
        "option": Command(
            "List the table's options, or as GM set them", playing.option, (_words("KEY=VALUE", required=False),)
        ),
        "rules": Command(
            "Look up the rules",
            lookups.rules,
            (
                _words("A topic, or any word in the rules", "topic", required=False) | {"max_length": 30},
                show,
                _option("game", "That game's rules, not this table's", choices=games),
            ),
            False,
        ),
        "help": Command("How to play here", lookups.show_help, (), False),
        "table start": Command(
            "Start a table in this channel, with you as its GM",
            seating.start,
            (
                _option("name", "The table's name", required=True, max_length=limits.NAME),
                _option("game", "The game that it plays", required=True, choices=games),
            ),
        ),
        "table link": Command(
            "Bring an existing table to this channel, with you as its GM",
            seating.link,
            (_option("code", "The code from the table's GM page", required=True),),
        ),
        "table code": Command("GM: get a code that moves the table, or hands it to another GM", seating.code),
        "table unlink": Command("GM: free this channel, and keep the table", seating.unlink),
        "table browser": Command("Get a private link that opens your seat in a browser", seating.browser),
        "table join": Command(
            "Play here from the seat that you have in the browser",
            seating.join,
            (_option("link", "The private link of your seat", required=True),),
        ),
    }


def payloads() -> list[Payload]:
    """What is registered with Discord."""
    top: dict[str, Payload] = {}
    for name, command in catalogue().items():
        group, _, inner = name.partition(" ")
        own = {"type": SUBCOMMAND, "name": inner or name, "description": command.description}
        own["options"] = list(command.options)
        contexts = {"contexts": [_IN_SERVERS] if command.needs_table else [_IN_SERVERS, _IN_DIRECT_MESSAGES]}
        if inner:
            empty = own | contexts | {"name": group, "description": _GROUPS[group], "options": []}
            top.setdefault(group, empty)["options"].append(own)
        else:
            top[name] = own | contexts
    return list(top.values())


_PRESSES: dict[str, Callable[..., Reply]] = {
    "answer": playing.press_answer,
    "take": playing.press_take,
    "reveal": playing.press_reveal,
}
_FOR_ONES_OWN_SHEET = ("check", "adjust", "rest", "condition", "edit", "advance")
_NO_SHEET = "You have no sheet at this table yet. Make one with /create, or take one with /claim."
_OUTDATED = "This bot no longer knows that. Restart Discord to refresh its commands, and see /help."


def run(invocation: Invocation, name: str) -> Reply:
    if (command := catalogue().get(name)) is None:
        raise Refusal(_OUTDATED)
    _refuse_flags(invocation, command)
    try:
        return command.handle(invocation)
    except Refusal:
        if name in _FOR_ONES_OWN_SHEET and _lacks_a_sheet(invocation):
            raise Refusal(_NO_SHEET) from None
        raise


def _lacks_a_sheet(invocation: Invocation) -> bool:
    """A bare number, or the game option, needs none."""
    if invocation.table_here is None or invocation.text("game") or invocation.text("words")[:1].isdigit():
        return False
    seat = invocation.records.seat(invocation.table, invocation.request.person.id)
    return not seat.is_gm and not any(sheet.mine for sheet in invocation.table.view(seat).sheets)


def _refuse_flags(invocation: Invocation, command: Command) -> None:
    """Typed as in the terminal, `--secret` or `--hidden` would be taken for text, and the secret made public."""
    options = [option["name"] for option in command.options]
    for flag in _FLAG.findall(" ".join(map(invocation.text, options)).lower()):
        if flag in options:
            raise Refusal(f"In Discord, {flag} is an option of the command. Set that, and leave --{flag} out.")
    if "odds" in _FLAG.findall(invocation.text("words").lower()):
        raise Refusal("In Discord, the chances of a check or of dice come from /odds. Leave --odds out.")


def press(invocation: Invocation, id: str) -> Reply:
    """Buttons outlive the bot in old messages, so their ids are format."""
    kind, *parts = id.split(":")
    if kind == "page":
        return lookups.press_page(invocation, *parts)
    if kind == "all":
        return lookups.press_all(invocation, *parts)
    if kind not in _PRESSES:
        raise Refusal(_OUTDATED)
    invocation.turn_to(parts[0])
    return _PRESSES[kind](invocation, *parts[1:])
