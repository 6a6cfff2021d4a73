"""All of a table's page but the log, as parts that can be drawn and sent one at a time."""

from collections.abc import Hashable

from msgspec import Struct

from onepage.engine.views import SheetView, TableView
from onepage.game.odds import percent
from onepage.table import JOIN, lessons
from onepage.text import english
from onepage.web.forms import door
from onepage.web.visitor import Visitor

MOST_CALLS = 10
"""Waiting calls that a screen shows at once."""


class Part(Struct, frozen=True):
    """One element of the page, and the macro that draws it."""

    template: str
    macro: str
    arguments: tuple[object, ...]
    depends_on: object = None
    """What it shows, where that is much less than its arguments hold."""


class Board(Struct, frozen=True):
    view: TableView
    parts: dict[str, Part]
    """By the id of the element."""
    lists: dict[str, list[str]]
    """For each element whose children come and go, their ids in order."""
    lesson: lessons.Progress | None


def board_of(visitor: Visitor, view: TableView) -> Board:
    gm, playing = view.seat.is_gm, view.playing
    party = [f"card{sheet.id}" for sheet in playing if sheet.in_party]
    others = [f"card{sheet.id}" for sheet in playing if not sheet.in_party]
    lesson = lessons.progress(visitor.site.home, visitor.table) if gm else None
    stage = {} if view.seat.role == "watcher" else _stage(visitor, view)
    parts = {f"card{sheet.id}": _part("card", sheet) for sheet in playing} | stage
    parts |= {
        "scene": Part("board", "scene", (view,), (view.seat.role, [card for card in view.cards if card.scene])),
        "shelf": Part("board", "shelf", (view,), (view.seat.role, view.cards)),
        "notices": _notices(visitor, view, lesson),
        "party-heading": _part("party_heading", gm and bool(party)),
        "others-heading": _part("others_heading", gm, bool(others)),
        "retired": _part("retired", _named([sheet for sheet in view.sheets if sheet.retired and sheet.mine])),
    }
    if gm:
        parts["knocks"] = Part("door", "knocks", (door.waiting(visitor),))
    if view.seat.role != "watcher":
        parts |= _beside_the_log(view)
    return Board(view, parts, {"party": party, "others": others, "stage": list(stage)}, lesson)


def _part(macro: str, *arguments: object) -> Part:
    return Part("board", macro, arguments)


def _named(sheets: list[SheetView]) -> Hashable:
    return tuple((sheet.id, sheet.name) for sheet in sheets)


def _stage(visitor: Visitor, view: TableView) -> dict[str, Part]:
    gm, site, own = view.seat.is_gm, visitor.site, [sheet for sheet in view.playing if sheet.mine]
    parts = {"own": _part("own_sheets", _named(own))} if own[1:] and not gm else {}
    parts |= {f"sheet{sheet.id}": _part("sheet", sheet, not gm) for sheet in view.playing}
    if gm:
        parts["welcome"] = _part("invitation", site.link(visitor.table.token(JOIN)), site.shared, bool(own))
    elif not own:
        parts["welcome"] = _part("no_character")
    return parts


def _beside_the_log(view: TableView) -> dict[str, Part]:
    seat = view.seat
    own = [(sheet.id, sheet.name, sheet.hidden) for sheet in view.playing if sheet.mine]
    others = [(player.id, player.name) for player in view.players if player.id != seat.id]
    # A call has a notice of its own, so this line is for when someone has been mentioned.
    called = {asked.sheet for call in view.calls for asked in call.waiting}
    rolling = {sheet.owner.id for sheet in view.among(called) if sheet.owner}
    mentioned = {player.id for player in view.waiting_on} - rolling
    awaited = english.listed((player.name for player in view.waiting_on), "and") if mentioned else ""
    return {
        "speakers": Part("story/composer", "speakers", (own, seat.is_gm)),
        "listeners": Part("story/composer", "listeners", (others,)),
        "moves": Part("story/composer", "moves", (seat.id in mentioned, awaited)),
    }


def _notices(visitor: Visitor, view: TableView, lesson: lessons.Progress | None) -> Part:
    odds = lesson and lesson.upcoming and lessons.chances(visitor.table, lesson.upcoming)
    chance = f"{percent(odds.success)} to {odds.aim}" if odds else ""
    calls = sorted(view.calls, key=lambda call: not any(asked.mine for asked in call.waiting))
    more = max(0, len(calls) - MOST_CALLS)
    return Part("notices", "notices", (view.seat.is_gm, calls[:MOST_CALLS], more, lesson, chance))
