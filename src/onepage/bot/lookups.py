"""Commands that only look. Their answers are private, unless `show` is set: then they hold only what is public."""

import re
from collections.abc import Callable

from onepage import typed
from onepage.bot import odds, playing, results, sheets
from onepage.bot.markup import Message, escape, paged
from onepage.bot.visit import Reply, Visit
from onepage.campaign import actions
from onepage.campaign.state import WATCHER, Seat
from onepage.campaign.views import EntryView, TableView
from onepage.errors import Refusal
from onepage.phrases import verbs, wording
from onepage.phrases.words import own_sheet, sheet_named
from onepage.table import GAMES, find_game

_HISTORY = 300
"""How many entries a recap or the log goes back."""
_LIKE_DICE = re.compile(r"[\W\dx]*(\dd|d[\d%]|df\b)", re.IGNORECASE)
_HELP = """\
### onepage
**Start** The GM runs `/table start` in a channel, or `/table link` for a table that exists.
**Join** `/create` makes your sheet, at random if you like. `/claim` takes one that the GM made.
**Roll** `/check` takes a stat, any traits and a modifier such as -2. `/roll` takes any dice. `/odds` looks first.
**Be asked** The GM's `/ask` pings you with a Roll button, which waits for as long as it takes.
**Keep track** `/sheet`, `/party`, `/adjust`, `/condition`, `/rest`, `/edit` and `/advance`.
**Come back** `/recap` tells what has happened since you last acted.
**Fix a slip** `/undo` takes it back, and `/amend` reads the same dice under other words.
**Elsewhere** `/table browser` opens your seat in a browser. `/rules` explains the game.
-# With one sheet of your own you can leave its name out. A few letters of any name are enough."""


def show_help(visit: Visit) -> Reply:
    return Reply((Message(_HELP),))


def sheet(visit: Visit) -> Reply:
    own, who = visit.table.view(visit.seat), visit.text("who")
    if not who and not own_sheet(own):
        return party(visit)
    found = sheet_named(who, own)
    _may_show(visit, own, found.id)
    return visit.lookup(sheets.of_sheet(sheet_named(found.id, visit.view()), visit.table.id))


def _may_show(visit: Visit, own: TableView, *ids: str) -> None:
    if visit.flag("show") and (hidden := [each.name for each in own.sheets if each.hidden and each.id in ids]):
        raise Refusal(f"{hidden[0]} is hidden, so the channel is not shown this. Leave show out, or use /reveal.")


def party(visit: Visit) -> Reply:
    return visit.lookup(_party_page(visit, 0))


def _party_page(visit: Visit, page: int) -> Message:
    return paged(sheets.of_party(visit.view()), page, "party", visit.table.id)


def recap(visit: Visit) -> Reply:
    return Reply((_recap_page(visit, 0),))


def _recap_page(visit: Visit, page: int) -> Message:
    table, view = visit.table, visit.view()
    entries = table.log(visit.seat, limit=_HISTORY)
    missed = _since_last_move(entries, visit.seat)
    if not missed:
        heading = f"Nothing has happened {'since you last acted' if entries else 'yet'}."
    elif len(missed) == len(entries):
        heading = f"### {f'The last {_HISTORY} entries' if len(missed) == _HISTORY else 'The story so far'}"
    else:
        heading = f"### Since you last acted: {typed.counted(len(missed), 'entry', 'entries')}"
    buttons = []
    for call in view.calls:
        buttons += results.roll_buttons(table.id, call.id, [each for each in call.waiting if each.mine], described=True)
    lines = [heading, *map(results.in_brief, missed), *sheets.waiting(view)]
    return paged(lines, page, "recap", table.id, buttons=buttons)


def _since_last_move(entries: list[EntryView], seat: Seat) -> list[EntryView]:
    return entries[max((place + 1 for place, entry in enumerate(entries) if entry.by == seat.name), default=0) :]


def log(visit: Visit) -> Reply:
    return Reply((_log_page(visit, 0),))


def _log_page(visit: Visit, page: int) -> Message:
    entries = visit.table.log(visit.seat, limit=_HISTORY)[::-1]
    heading = "### The log, newest first" if entries else "Nothing has happened yet."
    return paged([heading, *map(results.in_brief, entries)], page, "log", visit.table.id)


def rules(visit: Visit) -> Reply:
    game = visit.text("game") or (visit.table_here.game.key if visit.table_here else "")
    return visit.lookup(_rules_page(0, game, visit.text("topic")))


def _rules_page(page: int, game: str, about: str) -> Message:
    games = [find_game(game)] if game else list(GAMES.values())
    if not any(each.topics() for each in games):
        return Message(f"{escape(games[0].title)} has no rules reference. {escape(games[0].pitch)}")
    lines = []
    for each, topic in wording.topics_about(about, games):
        lines.append(f"### {escape(each.title)}: {escape(topic.title)}")
        lines += [f"- {escape(wording.rule_text(rule))}" for rule in topic.rules]
    return paged(lines, page, "rules", game, about)


def chances(visit: Visit) -> Reply:
    """Of a check or, failing that, of dice. A sheet may be called D6."""
    try:
        return _of_check(visit, ladder=False)
    except Refusal:
        if not _LIKE_DICE.match(visit.text("words")):
            raise
    return visit.lookup(odds.of_dice(visit.text("words"), visit.request.person.id))


def ladder(visit: Visit) -> Reply:
    return _of_check(visit, ladder=True)


def _of_check(visit: Visit, *, ladder: bool) -> Reply:
    if place := playing.loose(visit):
        action = _check(visit, place.view())
        found, rungs = place.preview(action), place.ladder(action) if ladder else []
    else:
        action, seat = _check(visit, visit.table.view(visit.seat)), WATCHER if visit.flag("show") else visit.seat
        found, rungs = visit.table.preview(action, seat), visit.table.ladder(action, seat) if ladder else []
    return visit.lookup(odds.of_ladder(found.what, rungs) if ladder else odds.of_chances(found))


def _check(visit: Visit, own: TableView) -> actions.Check:
    action = verbs.check(visit.words(), own, verbs.Flags())
    _may_show(visit, own, *(side.who for side in action.sides))
    return action


def luck(visit: Visit) -> Reply:
    return visit.lookup(_luck_page(visit, 0))


def _luck_page(visit: Visit, page: int) -> Message:
    lines = []
    for report in visit.table.luck(visit.view().seat):
        lines.append(f"**{escape(report.who)}**: {escape(report.fairness.verdict)}")
        for kind in report.fairness.kinds:
            lines.append(f"- {kind.rolls:,} d{kind.sides}: mean {kind.mean:.1f}, expected {kind.expected_mean:.1f}")
    return paged(lines or [wording.NO_LUCK_YET], page, "luck", visit.table.id)


def _entry_page(visit: Visit, page: int, id: str) -> Message:
    return paged(results.in_full(visit.table.entry(id, visit.seat)), page, "entry", visit.table.id, id)


def _sheet_page(visit: Visit, page: int, id: str) -> Message:
    found = next((each for each in visit.view().sheets if each.id == id), None)
    if found is None:
        raise Refusal("That sheet is no longer at the table.")
    return paged(sheets.in_full(found), page, "sheet", visit.table.id, id)


_PAGES: dict[str, Callable[..., Message]] = {
    "party": _party_page,
    "recap": _recap_page,
    "log": _log_page,
    "luck": _luck_page,
    "entry": _entry_page,
    "sheet": _sheet_page,
}


def press_page(visit: Visit, page: str, what: str, place: str, *rest: str) -> Reply:
    """A page is drawn afresh for whoever presses, and only they see it."""
    if what == "rules":
        return Reply((_rules_page(int(page), place, ":".join(rest)),), turns_page=True)
    visit.turn_to(place)
    return Reply((_PAGES[what](visit, int(page), *rest),), turns_page=True)


def press_all(visit: Visit, *address: str) -> Reply:
    """The first page of what a summary cut short. The summary stays, with its buttons."""
    return Reply(press_page(visit, "0", *address).private)
