"""What each panel shows. A panel is a template of the same name, drawn on request and never pushed."""

from collections.abc import Callable
from typing import Any

from onepage.engine.naming import ALL, GROUP
from onepage.engine.state import GM
from onepage.input.words import sheet_named
from onepage.present import histogram
from onepage.table import JOIN, WATCH, linking
from onepage.text import names
from onepage.text.refusals import Conflict, Unknown
from onepage.web import builder, checks
from onepage.web.forms import door, fights
from onepage.web.markup import render
from onepage.web.seating import player
from onepage.web.visitor import Form, Visitor

Context = dict[str, Any]
_BINS = 30


def _table(visitor: Visitor, form: Form) -> Context:
    return {"view": visitor.table.view(visitor.seat)}


def _sheet(visitor: Visitor, form: Form) -> Context:
    """For one sheet, a group or the party. Of several, `each` is the first."""
    view, who = visitor.table.view(visitor.seat), form["who"]
    if several := who == ALL or who.startswith(GROUP):
        sheets = [sheet for sheet in view.playing if (sheet.in_party if who == ALL else GROUP + sheet.group == who)]
        if not sheets:
            raise Unknown("The party is empty so far." if who == ALL else "That group is no longer in play.")
        name = "The party" if who == ALL else sheets[0].group
    else:
        sheets = [sheet_named(who, view)]
        who, name = sheets[0].id, sheets[0].name
    return {"view": view, "sheets": sheets, "each": sheets[0], "several": several, "who": who, "name": name}


def _meter(visitor: Visitor, form: Form) -> Context:
    context = _sheet(visitor, form)
    if not (meters := context["each"].sheet.meters):
        raise Conflict("That sheet has nothing to harm or heal.")
    return context | {"meter": meters.get(form["meter"]) or next(iter(meters.values()))}


def _condition(visitor: Visitor, form: Form) -> Context:
    context = _sheet(visitor, form)
    sheets = context["sheets"]
    held = names.merged(sheet.character.conditions for sheet in sheets)
    holders = {
        name: [sheet.name for sheet in sheets if names.exact(name, sheet.character.conditions.items())] for name in held
    }
    return context | {"conditions": held, "holders": holders}


def _advance(visitor: Visitor, form: Form) -> Context:
    return _sheet(visitor, form) | {"choices": visitor.table.choices(form["who"], visitor.seat)}


def _reveal(visitor: Visitor, form: Form) -> Context:
    table = visitor.table_as_gm
    entry = table.entry(form["entry"])
    others = [] if entry.verb == "create" else [seat for seat in table.players() if seat not in entry.to]
    return {"entry": entry, "others": others}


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


PANELS: dict[str, Callable[[Visitor, Form], Context]] = {
    "check": checks.check_panel,
    "answer": checks.answer_panel,
    "builder": builder.builder_panel,
    "new": fights.new_panel,
    "forecast": fights.forecast_panel,
    "reveal": _reveal,
    "name": _table,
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
}


def is_costly(name: str, form: Form) -> bool:
    return name in ("luck", "new", "forecast") or form.on("odds") or form.on("ladder")


def draw(name: str, visitor: Visitor, form: Form) -> str:
    return render(f"panels/{name}", visitor=visitor, form=form, **PANELS[name](visitor, form))
