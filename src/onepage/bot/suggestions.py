"""Autocomplete, from the view of whoever is typing."""

import re
from collections.abc import Iterable

from onepage import names
from onepage.bot.markup import CHOICE, clipped, length
from onepage.bot.visit import Visit
from onepage.campaign.views import EntryView, TableView
from onepage.phrases.completion import complete
from onepage.phrases.words import as_word, split
from onepage.table import GAMES, Loose, find_game

Suggestion = tuple[str, str]
"""What is shown, and what is sent."""
_MOST = 25
_RECENT = 100
# The words before the one that is being typed, which may be inside an open quote.
_FINISHED = re.compile(r'^(?:(?:["“„][^"“”„]*["”“]|[^\s"“”„])*+\s)*+')
_LIKE = {"odds": "check"}


def suggest(visit: Visit, command: str, option: str) -> list[Suggestion]:
    typing = str(visit.request.options.get(option, ""))
    if option == "words":
        found = _words(_LIKE.get(command, command), typing, _view(visit), visit.text("kind"))
    else:
        wanted = f" {names.fold(typing)}"
        found = [each for each in _whole(visit, command, option) if wanted in f" {names.fold(each[0])}"]
    fitting = ((clipped(shown, CHOICE), sent) for shown, sent in found if length(sent) <= CHOICE)
    return list(dict.fromkeys(fitting))[:_MOST]


def _view(visit: Visit) -> TableView:
    return Loose(find_game(visit.text("game"))).view() if visit.text("game") else visit.table.view(visit.seat)


def _words(verb: str, typing: str, view: TableView, kind: str) -> list[Suggestion]:
    """A choice replaces all that was typed, so each repeats it. Enter takes the first, which is the text as it is."""
    head = "".join(_FINISHED.findall(typing))
    begun = typing[len(head) :].lstrip('"“„')
    lines = [head + as_word(option) for option in complete(verb, split(head), begun, view, kind)]
    return [(line, line) for line in (typing.strip(), *lines) if line.strip()]


def _whole(visit: Visit, command: str, option: str) -> Iterable[Suggestion]:
    """The choices for an option that takes one thing."""
    if option == "topic":
        games = [_view(visit).game] if visit.table_here or visit.text("game") else GAMES.values()
        return [(topic.title, topic.key) for game in games for topic in game.topics()]
    view = _view(visit)
    if option == "kind":
        return [(kind.label, kind.key) for kind in view.game.kinds[: None if view.seat.is_gm else 1]]
    if option == "who":
        free = [sheet for sheet in view.playing if view.seat.is_gm or (sheet.in_party and not sheet.owner)]
        mine = [sheet for sheet in view.playing if sheet.mine]
        return [(sheet.name, sheet.id) for sheet in {"claim": free, "hand": mine}.get(command, view.playing)]
    entries = visit.table.log(visit.seat, limit=_RECENT)[::-1]
    if command == "reveal":
        hidden = [(f"{sheet.name}, a hidden sheet", sheet.id) for sheet in view.sheets if sheet.hidden]
        return [*hidden, *(_entry(entry) for entry in entries if entry.secret)]
    return [_entry(entry) for entry in entries if (entry.can_amend if command == "amend" else entry.can_undo)]


def _entry(entry: EntryView) -> Suggestion:
    return f"{f'#{entry.number} ' if entry.number else ''}{' '.join(entry.text[:200].split())}", entry.id
