"""Autocomplete, from the view of whoever is typing."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from onepage.bot.commands.options import Payload
from onepage.bot.invocation import Invocation
from onepage.bot.messages.markup import CHOICE, clipped, length
from onepage.engine.views import EntryView, TableView
from onepage.input.completion import complete
from onepage.input.words import as_word, split
from onepage.table import GAMES, UnsavedTable, find_game
from onepage.text import names
from onepage.text.english import quote
from onepage.text.refusals import Ambiguous

Suggestion = tuple[str, str]
"""What is shown, and what is sent."""
_MOST = 25
_RECENT = 100
# The words before the one that is being typed, which may be inside an open quote.
_FINISHED = re.compile(r'^(?:(?:["“„][^"“”„]*["”“]|[^\s"“”„])*+\s)*+')
_LIKE = {"odds": "check"}


def suggest(invocation: Invocation) -> list[Suggestion]:
    command, option = invocation.request.command, invocation.request.focused
    typing = str(invocation.request.options.get(option, ""))
    if option == "words":
        found = _words(_LIKE.get(command, command), typing, _view(invocation), invocation.text("kind"))
    else:
        wanted = f" {names.fold(typing)}"
        found = [each for each in _whole(invocation, command, option) if wanted in f" {names.fold(each[0])}"]
    fitting = ((_label(shown), sent) for shown, sent in found if length(sent) <= CHOICE)
    return list(dict.fromkeys(fitting))[:_MOST]


def read_labels(invocation: Invocation, options: Iterable[Payload]) -> None:
    """Put its value in place of any suggestion's label. Discord sends that when a command is pasted or edited."""
    given = dict(invocation.request.options)
    for name in (option["name"] for option in options if option.get("autocomplete") and option["name"] != "words"):
        if text := invocation.text(name):
            offered = _whole(invocation, invocation.request.command, name)
            meant = {sent for shown, sent in offered if _label(shown) == text}
            if len(meant) > 1:
                raise Ambiguous(
                    "Several read {label}. Choose the one you mean from the suggestions.", label=quote(text)
                )
            given[name] = meant.pop() if meant else text
    invocation.request = replace(invocation.request, options=given)


def _label(shown: str) -> str:
    return clipped(shown, CHOICE).strip()


def _view(invocation: Invocation) -> TableView:
    return (
        UnsavedTable(find_game(invocation.text("game"))).view()
        if invocation.text("game")
        else invocation.table.view(invocation.seat)
    )


def _words(verb: str, typing: str, view: TableView, kind: str) -> list[Suggestion]:
    """A choice replaces all that was typed, so each repeats it. Enter takes the first, which is the text as it is."""
    head = "".join(_FINISHED.findall(typing))
    begun = typing[len(head) :].lstrip('"“„')
    lines = [head + as_word(option) for option in complete(verb, split(head), begun, view, kind)]
    return [(line, line) for line in (typing.strip(), *lines) if line.strip()]


def _whole(invocation: Invocation, command: str, option: str) -> Iterable[Suggestion]:
    """The choices for an option that takes one thing."""
    if option == "topic":
        games = [_view(invocation).game] if invocation.table_here or invocation.text("game") else GAMES.values()
        return [(topic.title, topic.key) for game in games for topic in game.topics()]
    view = _view(invocation)
    if option == "kind":
        return [(kind.label, kind.key) for kind in view.game.kinds[: None if view.seat.is_gm else 1]]
    if option == "player":
        return [(seat.name, seat.id) for seat in invocation.table.players()]
    if option == "who":
        free = [sheet for sheet in view.playing if view.seat.is_gm or (sheet.in_party and not sheet.owner)]
        mine = [sheet for sheet in view.playing if sheet.mine]
        return [(sheet.name, sheet.id) for sheet in {"claim": free, "hand": mine}.get(command, view.playing)]
    entries = invocation.table.log(invocation.seat, limit=_RECENT)[::-1]
    if command == "reveal":
        hidden = [(f"{sheet.name}, a hidden sheet", sheet.id) for sheet in view.sheets if sheet.hidden]
        return [*hidden, *(_entry(entry) for entry in entries if entry.secret)]
    return [_entry(entry) for entry in entries if (entry.can_amend if command == "amend" else entry.can_undo)]


def _entry(entry: EntryView) -> Suggestion:
    return f"{f'#{entry.number} ' if entry.number else ''}{' '.join(entry.text[:200].split())}", entry.id
