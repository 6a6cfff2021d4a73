"""Every slash command: what Discord is told of it, and what answers it. Options are read by name in the handlers."""

from collections.abc import Callable

from msgspec import Struct

from onepage.bot.commands import channels, flags, lookups, nudging, playing, seating, suggestions
from onepage.bot.commands.options import (
    CHANNEL,
    IN_DIRECT_MESSAGES,
    IN_SERVERS,
    INSTALLED_IN_A_SERVER,
    INTEGER,
    SUBCOMMAND,
    USER,
    Payload,
    choice,
    option,
    suggested,
    switch,
)
from onepage.bot.commands.playing import verb
from onepage.bot.invocation import Invocation, Reply
from onepage.table import GAMES
from onepage.table.invention import SETTINGS
from onepage.text import limits
from onepage.text.refusals import Conflict, Refusal, Unknown

_GROUPS = {"table": "Start or link this channel's table, or open your seat elsewhere"}


class Command(Struct, frozen=True):
    description: str
    handle: Callable[[Invocation], Reply]
    options: tuple[Payload, ...] = ()
    needs_table: bool = True


def catalogue() -> dict[str, Command]:
    """By full name, such as "table start"."""
    games = [{"name": game.title, "value": game.key} for game in GAMES.values()]
    settings = [{"name": label, "value": key} for key, label in SETTINGS.items()]
    game = option("game", "Use no table: a bare number is the stat, and nothing is stored", choices=games)
    say = option("say", "A line of narration")
    secret = switch("secret", "Only the GM sees it")
    dice = option("dice", "Real dice, in the order they were thrown, as in 17,11")
    show = switch("show", "Show it to the channel")
    force = switch("force", "GM: allow overspending, or a new stat that looks misspelt")
    check = suggested("Who (unless it is your own sheet), a stat, any traits, a modifier; vs for a contest")
    who, who_or_all = suggested("Whose sheet"), suggested("A name, or all")
    times = option("times", "Roll it several times", INTEGER, min_value=1, max_value=limits.TIMES)
    notation = option("words", "Dice and a label, as in 3d6 or 2d20kh1+5 stealth", required=True)
    return {
        "check": Command("Roll a check or a contest", playing.check, (check, say, secret, dice, game), False),
        "roll": Command("Roll any dice", playing.roll, (notation, say, secret, times, dice), False),
        "odds": Command(
            "Give the exact chances of a check or of dice, and roll nothing",
            lookups.chances,
            (suggested("The words of a check, or dice such as 4d6kh3"), show, game),
            False,
        ),
        "ladder": Command("Give a check's chance at each difficulty", lookups.ladder, (check, show, game), False),
        "ask": Command(
            "GM: call for a check, which waits to be answered",
            verb("ask"),
            (suggested("A name or all, then the words of the check"), say, switch("secret", "Tell only those asked")),
        ),
        "answer": Command(
            "Roll the oldest call that waits for you",
            playing.answer,
            (suggested("Who, and any traits to add", required=False), say, dice),
        ),
        "nudge": Command("GM: ping those whom the table waits for", nudging.nudge),
        "withdraw": Command(
            "GM: stop waiting for calls", verb("withdraw"), (suggested("A name, or all", required=False),)
        ),
        "amend": Command(
            "Read a check's dice again under corrected words",
            playing.amend,
            (check, suggested("That check, not the last", "entry", required=False)),
        ),
        "undo": Command(
            "Take back your last entry; the GM's undo takes back anyone's",
            verb("undo"),
            (suggested("That entry, not the last", "entry", required=False),),
        ),
        "redo": Command("Bring back what was last undone, with the same dice", verb("redo")),
        "sheet": Command(
            "Show a sheet", lookups.sheet, (suggested("Whose, if not yours", "who", required=False), show)
        ),
        "party": Command("Show everyone at a glance, and who is still to roll", lookups.party, (show,)),
        "create": Command(
            "Make a sheet, by hand or at random",
            playing.create,
            (
                suggested("A name, then values as KEY=VALUE", required=False),
                switch("random", "Invent whatever is not given"),
                option("setting", "Invent it for this setting", choices=settings),
                suggested("GM: another kind of sheet", "kind", required=False),
                switch("hidden", "GM: keep the sheet from the players"),
                force,
                dice,
            ),
        ),
        "edit": Command("Correct anything on a sheet", verb("edit"), (suggested("Who, then KEY=VALUE"), force, dice)),
        "claim": Command("Take a sheet that nobody plays", playing.claim, (suggested("Which sheet", "who"),)),
        "hand": Command(
            "Give a sheet to a player, or back to the GM",
            playing.hand,
            (suggested("Which sheet", "who"), option("to", "Who is to play it", USER, required=True)),
        ),
        "retire": Command("Put a sheet away", verb("retire"), (who, switch("back", "Bring a retired sheet back"))),
        "hide": Command("GM: keep a sheet from the players", verb("hide"), (who,)),
        "adjust": Command(
            "Move a number on a sheet",
            verb("adjust"),
            (suggested("Who, a meter and an amount such as +1 or -2d6"), dice),
        ),
        "rest": Command(
            "Restore what a rest restores", verb("rest"), (suggested("Who, and any one meter", required=False),)
        ),
        "condition": Command(
            "Set or end a condition",
            verb("condition"),
            (suggested("Who, the condition's name, and any settings such as ticks=2"), switch("end", "End it")),
        ),
        "tick": Command("GM: let time pass for every condition", verb("tick")),
        "award": Command("GM: give the reward of an adventure", verb("award"), (who_or_all,)),
        "advance": Command("Spend a point", verb("advance"), (suggested("Who, and what the point buys"),)),
        "note": Command("Write in the log", playing.note, (option("text", "The note", required=True), secret)),
        "reveal": Command(
            "GM: make a secret entry or a hidden sheet public",
            playing.reveal,
            (suggested("A hidden sheet, or an entry or its number", "what"),),
        ),
        "recap": Command("Tell what has happened since you last acted", lookups.recap),
        "log": Command("Read the log; the GM's has the secrets", lookups.log),
        "luck": Command("Compare the faces rolled with the faces expected", lookups.luck, (show,)),
        "option": Command(
            "List the table's options, or as GM set them", playing.option, (suggested("KEY=VALUE", required=False),)
        ),
        "rules": Command(
            "Look up the rules",
            lookups.rules,
            (
                suggested("A topic, or any word in the rules", "topic", required=False) | {"max_length": 30},
                show,
                option("game", "That game's rules, not this table's", choices=games),
            ),
            False,
        ),
        "help": Command("How to play here", lookups.show_help, (), False),
        "table start": Command(
            "Start a table in this channel, with you as its GM",
            channels.start,
            (
                option("name", "The table's name", required=True, max_length=limits.NAME),
                option("game", "The game that it plays", required=True, choices=games),
            ),
        ),
        "table link": Command(
            "Bring an existing table to this channel, with you as its GM",
            channels.link,
            (option("code", "The code from the table's GM page", required=True),),
        ),
        "table code": Command("GM: get a code that moves the table, or hands it to another GM", channels.code),
        "table unlink": Command("GM: free this channel, and keep the table", channels.unlink),
        "table channel": Command(
            "GM: add a channel or a forum to the table, make one the main channel, or take one away",
            channels.channel,
            (
                option("channel", "The channel, thread or forum", CHANNEL, required=True),
                choice("use", "What to do with it; add is the default", channels.USES),
            ),
        ),
        "table gm": Command(
            "GM: name a second GM, who sees every secret",
            seating.second_gm,
            (option("person", "Who", USER, required=True), switch("remove", "They are a GM no longer")),
        ),
        "table remove": Command(
            "GM: remove a player; their sheets stay", seating.remove, (suggested("Which player", "player"),)
        ),
        "table story": Command(
            "Get the story so far as a file",
            lookups.story,
            (choice("format", "A web page is the default", {"html": "Web page", "md": "Markdown"}), show),
        ),
        "table browser": Command("Get a private link that opens your seat in a browser", seating.browser),
        "table join": Command(
            "Play here from the seat that you have in the browser",
            seating.join,
            (option("link", "The private link of your seat", required=True),),
        ),
    }


def payloads() -> list[Payload]:
    """What is registered with Discord."""
    top: dict[str, Payload] = {}
    for name, command in catalogue().items():
        group, _, inner = name.partition(" ")
        own = {"type": SUBCOMMAND, "name": inner or name, "description": command.description}
        own["options"] = list(command.options)
        contexts = {"contexts": [IN_SERVERS] if command.needs_table else [IN_SERVERS, IN_DIRECT_MESSAGES]}
        contexts["integration_types"] = [INSTALLED_IN_A_SERVER]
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


def handle(invocation: Invocation) -> Reply:
    """Carry out a command, a press or a form."""
    if invocation.request.button:
        return _press(invocation, invocation.request.button)
    name = invocation.request.command
    if (command := catalogue().get(name)) is None:
        raise Unknown(_OUTDATED)
    flags.refuse_typed(invocation, command.options)
    suggestions.read_labels(invocation, command.options)
    try:
        return command.handle(invocation)
    except Refusal:
        if name in _FOR_ONES_OWN_SHEET and _lacks_a_sheet(invocation):
            raise Conflict(_NO_SHEET) from None
        raise


def _lacks_a_sheet(invocation: Invocation) -> bool:
    """A bare number, or the game option, needs none."""
    if invocation.table_here is None or invocation.text("game") or invocation.text("words")[:1].isdigit():
        return False
    seat = invocation.records.seat(invocation.table, invocation.request.person.id)
    return not seat.is_gm and not any(sheet.mine for sheet in invocation.table.view(seat).sheets)


def _press(invocation: Invocation, id: str) -> Reply:
    """Buttons outlive the bot in old messages, so their ids are format."""
    kind, *parts = id.split(":")
    if kind == "page":
        return lookups.press_page(invocation, *parts)
    if kind == "all":
        return lookups.press_all(invocation, *parts)
    if kind not in _PRESSES:
        raise Unknown(_OUTDATED)
    invocation.turn_to(parts[0])
    return _PRESSES[kind](invocation, *parts[1:])
