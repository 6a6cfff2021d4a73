"""What each panel shows. A panel is a template of the same name, drawn on request and never pushed."""

from collections.abc import Callable
from typing import Any

from onepage import histogram
from onepage.campaign.actions import ALL
from onepage.campaign.state import GM
from onepage.errors import Refusal, Unknown
from onepage.phrases.words import sheet_named
from onepage.table import JOIN, WATCH, linking
from onepage.web import builder, checks
from onepage.web.feed import log_page
from onepage.web.markup import render
from onepage.web.seating import player
from onepage.web.visit import Form, Visit

Context = dict[str, Any]
_BINS = 30


def _table(visit: Visit, form: Form) -> Context:
    return {"view": visit.table.view(visit.seat)}


def _sheet(visit: Visit, form: Form) -> Context:
    """`each` stands for the party where `who` is all of it."""
    view = visit.table.view(visit.seat)
    if form["who"] != ALL:
        each = sheet_named(form["who"], view)
        return {"view": view, "each": each, "who": each.id, "name": each.name}
    if not (party := [each for each in view.playing if each.in_party]):
        raise Unknown("The party is empty so far.")
    return {"view": view, "each": party[0], "who": ALL, "name": "The party"}


def _meter(visit: Visit, form: Form) -> Context:
    context = _sheet(visit, form)
    if not (meters := context["each"].sheet.meters):
        raise Refusal("That sheet has nothing to harm or heal.")
    return context | {"meter": meters.get(form["meter"]) or next(iter(meters.values()))}


def _advance(visit: Visit, form: Form) -> Context:
    return _sheet(visit, form) | {"choices": visit.table.choices(form["who"], visit.seat)}


def _new(visit: Visit, form: Form) -> Context:
    game = visit.table_as_gm.game
    kind = builder.extra_kind(game)
    return {"game": game, "extra": kind, "stat": kind and builder.extra_stat(kind)}


def _dice(visit: Visit, form: Form) -> Context:
    odds = histogram.apart(form["expression"], _BINS) if form.on("odds") else None
    return _table(visit, form) | {"odds": odds}


def _seats(visit: Visit, form: Form) -> Context:
    table = visit.table_as_gm
    return {"view": table.view(), "link": visit.site.link(table.token(JOIN)), "JOIN": JOIN, "WATCH": WATCH}


def _link(visit: Visit, form: Form) -> Context:
    table, holder = visit.table_as_gm, form["holder"]
    seat = None if holder in (WATCH, GM.id) else player(table, holder)
    return {"player": seat, "holder": holder, "WATCH": WATCH, "link": visit.site.link(table.token(holder))}


def _discord(visit: Visit, form: Form) -> Context:
    return {"code": linking.new_code(visit.site.home, visit.table_as_gm), "minutes": linking.MINUTES}


def _earlier(visit: Visit, form: Form) -> Context:
    return {"page": log_page(visit, before=form["before"])}


PANELS: dict[str, Callable[[Visit, Form], Context]] = {
    "check": checks.check_panel,
    "answer": checks.answer_panel,
    "builder": builder.builder_panel,
    "new": _new,
    "meter": _meter,
    "condition": _sheet,
    "sheet": _sheet,
    "advance": _advance,
    "dice": _dice,
    "rules": _table,
    "menu": _table,
    "options": _table,
    "files": _table,
    "luck": lambda visit, form: {"luck": visit.table.luck(visit.seat)},
    "seats": _seats,
    "link": _link,
    "discord": _discord,
    "earlier": _earlier,
}


def is_costly(name: str, form: Form) -> bool:
    return name == "luck" or form.on("odds") or form.on("ladder")


def draw(name: str, visit: Visit, form: Form) -> str:
    return render(f"panels/{name}", visit=visit, form=form, **PANELS[name](visit, form))
