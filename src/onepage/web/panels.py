"""What each panel shows. A panel is a template of the same name, drawn on request and never pushed."""

from collections.abc import Callable
from typing import Any

from onepage.engine.naming import ALL
from onepage.engine.state import GM
from onepage.input.words import sheet_named
from onepage.present import histogram
from onepage.table import JOIN, WATCH, linking
from onepage.text import names
from onepage.text.refusals import Conflict, Unknown
from onepage.web import builder, checks
from onepage.web.feed import log_page
from onepage.web.forms import door
from onepage.web.markup import render
from onepage.web.seating import player
from onepage.web.visitor import Form, Visitor

Context = dict[str, Any]
_BINS = 30


def _table(visitor: Visitor, form: Form) -> Context:
    return {"view": visitor.table.view(visitor.seat)}


def _sheet(visitor: Visitor, form: Form) -> Context:
    """`each` stands for the party where `who` is all of it."""
    view = visitor.table.view(visitor.seat)
    if form["who"] != ALL:
        each = sheet_named(form["who"], view)
        return {"view": view, "each": each, "who": each.id, "name": each.name}
    if not (party := [each for each in view.playing if each.in_party]):
        raise Unknown("The party is empty so far.")
    return {"view": view, "each": party[0], "who": ALL, "name": "The party"}


def _meter(visitor: Visitor, form: Form) -> Context:
    context = _sheet(visitor, form)
    if not (meters := context["each"].sheet.meters):
        raise Conflict("That sheet has nothing to harm or heal.")
    return context | {"meter": meters.get(form["meter"]) or next(iter(meters.values()))}


def _condition(visitor: Visitor, form: Form) -> Context:
    context = _sheet(visitor, form)
    sheets = [sheet for sheet in context["view"].playing if sheet.in_party] if form["who"] == ALL else [context["each"]]
    held = names.merged(sheet.character.conditions for sheet in sheets)
    holders = {
        name: [sheet.name for sheet in sheets if names.exact(name, sheet.character.conditions.items())] for name in held
    }
    return context | {"conditions": held, "holders": holders}


def _advance(visitor: Visitor, form: Form) -> Context:
    return _sheet(visitor, form) | {"choices": visitor.table.choices(form["who"], visitor.seat)}


def _new(visitor: Visitor, form: Form) -> Context:
    game = visitor.table_as_gm.game
    kind = builder.extra_kind(game)
    return {
        "game": game,
        "extra": kind,
        "stat": kind and builder.extra_stat(kind),
        "value": max(checks.usual_value(game), 1),
    }


def _dice(visitor: Visitor, form: Form) -> Context:
    odds = histogram.apart(form["expression"], _BINS) if form.on("odds") else None
    return _table(visitor, form) | {"odds": odds}


def _seats(visitor: Visitor, form: Form) -> Context:
    table = visitor.table_as_gm
    link = visitor.site.link(table.token(JOIN))
    return {"view": table.view(), "link": link, "closed": door.is_closed(visitor), "JOIN": JOIN, "WATCH": WATCH}


def _link(visitor: Visitor, form: Form) -> Context:
    table, holder = visitor.table_as_gm, form["holder"]
    seat = None if holder in (WATCH, GM.id) else player(table, holder)
    return {"player": seat, "holder": holder, "WATCH": WATCH, "link": visitor.site.link(table.token(holder))}


def _discord(visitor: Visitor, form: Form) -> Context:
    return {"code": linking.new_code(visitor.site.home, visitor.table_as_gm), "minutes": linking.MINUTES}


def _earlier(visitor: Visitor, form: Form) -> Context:
    return {"page": log_page(visitor, before=form["before"])}


PANELS: dict[str, Callable[[Visitor, Form], Context]] = {
    "check": checks.check_panel,
    "answer": checks.answer_panel,
    "builder": builder.builder_panel,
    "new": _new,
    "meter": _meter,
    "condition": _condition,
    "sheet": _sheet,
    "advance": _advance,
    "dice": _dice,
    "rules": _table,
    "menu": _table,
    "options": _table,
    "files": _table,
    "luck": lambda visitor, form: {"luck": visitor.table.luck(visitor.seat)},
    "seats": _seats,
    "link": _link,
    "remove": lambda visitor, form: {"player": player(visitor.table_as_gm, form["holder"])},
    "discord": _discord,
    "earlier": _earlier,
}


def is_costly(name: str, form: Form) -> bool:
    return name == "luck" or form.on("odds") or form.on("ladder")


def draw(name: str, visitor: Visitor, form: Form) -> str:
    return render(f"panels/{name}", visitor=visitor, form=form, **PANELS[name](visitor, form))
