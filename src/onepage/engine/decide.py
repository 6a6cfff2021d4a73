"""The one reducer: an action and the table as it stands give the next entry, or a refusal."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from onepage.engine import (
    actions,
    amendments,
    calls,
    checks,
    conditions,
    development,
    meters,
    notices,
    offers,
    reversals,
    sheets,
)
from onepage.engine.entries import Entry
from onepage.engine.state import State
from onepage.engine.turn import Told, Turn
from onepage.text.refusals import Forbidden

_VERBS: dict[type, Callable[[Turn, Any], Told]] = {
    actions.Create: sheets.create,
    actions.Edit: sheets.edit,
    actions.Retire: sheets.retire,
    actions.Hide: sheets.hide,
    actions.Hand: sheets.hand,
    actions.Adjust: meters.adjust,
    actions.Rest: meters.rest,
    actions.SetCondition: conditions.afflict,
    actions.Tick: conditions.tick,
    actions.Award: development.award,
    actions.Advance: development.advance,
    actions.Take: offers.take,
    actions.Check: checks.check,
    actions.Amend: amendments.amend,
    actions.Roll: checks.roll,
    actions.Ask: calls.ask,
    actions.Answer: calls.answer,
    actions.Withdraw: calls.withdraw,
    actions.Note: notices.note,
    actions.Reveal: notices.reveal,
    actions.SetOptions: notices.set_options,
    actions.Undo: reversals.undo,
    actions.Redo: reversals.redo,
}


def decide(turn: Turn, action: actions.Action, before: State, at: str) -> Entry:
    """The entry for this action. Afterwards `turn.state` is the table with that entry in effect."""
    if turn.seat.role == "watcher":
        raise Forbidden("This view only watches. Ask the GM for a seat.")
    told = _VERBS[type(action)](turn, action)
    full = replace(told.full, text=told.full.text + sheets.keep_names_apart(turn, before.sheets))
    return Entry(
        turn.number,
        turn.id,
        at,
        turn.seat.id,
        turn.seat.name,
        actions.verb_of(action),
        full,
        secret=told.public is None,
        public=None if told.public == full else told.public,
        changes=(*turn.state.changes_since(before), *turn.marks),
        sheets=tuple(turn.sheets),
        offers=tuple(turn.offers),
        action=turn.action,
        applied=tuple(turn.applied),
        thrown=tuple(turn.thrown),
        by_hand=turn.by_hand,
        about=turn.about,
        about_a_secret=turn.about_a_secret,
    )
