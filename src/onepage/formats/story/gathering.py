"""A seat's view of a table, as the parts of a story."""

from datetime import datetime, tzinfo

from onepage.engine.entries import REVERSALS
from onepage.engine.state import Seat
from onepage.engine.summaries import summary
from onepage.engine.views import EntryView, SheetView, TableView
from onepage.formats.story.parts import Passage, Person, Story
from onepage.present import wording
from onepage.table import Table
from onepage.text.prose import Span


def gather(table: Table, seat: Seat, zone: tzinfo | None) -> Story:
    view = table.view(seat)
    copy = "The GM's copy, with every secret." if seat.is_gm else "As the players know it."
    passages = [_passage(entry, zone) for entry in table.log(seat) if entry.verb not in REVERSALS]
    return Story(view.name, view.game.title, copy, [_person(view, sheet) for sheet in view.sheets], passages, {})


def _person(view: TableView, sheet: SheetView) -> Person:
    states = ", ".join([*wording.states(sheet), *wording.conditions(sheet)])
    player = sheet.owner.name if sheet.owner and sheet.owner.name != sheet.name else ""
    return Person(sheet.name, player, "; ".join(filter(None, (summary(view.game, sheet.character), states))))


def _passage(entry: EntryView, zone: tzinfo | None) -> Passage:
    results = entry.telling.results
    return Passage(
        kind="note" if entry.verb == "note" else "roll" if results else "upkeep",
        moment=datetime.fromisoformat(entry.at).astimezone(zone),
        speaker=entry.by if entry.verb == "note" or (entry.verb == "roll" and not results[0].who) else "",
        lines=tuple((Span(line),) for line in entry.text.splitlines()),
        said=entry.text if entry.verb == "note" else entry.telling.say,
        tags=tuple(wording.tags(entry)),
        struck=entry.struck,
    )
