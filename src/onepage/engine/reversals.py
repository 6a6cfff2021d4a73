"""Undo appends an entry's changes backwards, and redo appends them forwards again. Nothing leaves the log."""

from collections import Counter
from collections.abc import Sequence

from msgspec import to_builtins

from onepage.engine.actions import Redo, Undo
from onepage.engine.changes import Change, read
from onepage.engine.entries import REVERSALS, Logged, Telling
from onepage.engine.state import MARK
from onepage.engine.turn import Told, Turn
from onepage.engine.views import may_play, telling_seen
from onepage.game.character import Character
from onepage.game.game import Game
from onepage.text import names
from onepage.text.refusals import Forbidden, Refusal


def undo(turn: Turn, action: Undo) -> Told:
    seat = None if turn.seat.is_gm else turn.seat.id
    logged = turn.history.last_standing(seat) if action.entry is None else turn.logged(action.entry)
    if logged is None:
        raise Refusal("There is nothing to undo.")
    if seat and (logged.entry.seat != seat or telling_seen(logged, turn.seat) is None):
        raise Forbidden("Only the GM can undo someone else's entry, or a secret one.")
    if logged.entry.verb in REVERSALS:
        raise Refusal("That entry is itself an undo or a redo. Use redo, or undo the entry that it is about.")
    if logged.mark.undone:
        raise Refusal("That entry is already undone. Redo brings it back.")
    if logged.mark.amended:
        raise Refusal(f"That check was amended by {_cite(turn, logged.mark.amended)}. Undo that first.")
    _replay(turn, logged, [change.backwards() for change in reversed(logged.entry.changes)], "undone")
    turn.mark(logged, ("undone",), None, turn.number)
    return _told("Undone", logged)


def redo(turn: Turn, action: Redo) -> Told:
    logged = turn.history.last_undone(None if turn.seat.is_gm else turn.seat.id)
    if logged is None:
        raise Refusal("There is nothing to redo.")
    if logged.entry.verb == "amend" and (first := turn.history.entry(logged.entry.about)) and first.mark.undone:
        raise Refusal("The check that was amended has itself been undone since.")
    _replay(turn, logged, logged.entry.changes, "redone")
    turn.mark(logged, ("undone",), logged.mark.undone, None)
    return _told("Redone", logged)


def _replay(turn: Turn, logged: Logged, changes: Sequence[Change], done: str) -> None:
    ours: dict[str, list[Change]] = {}
    for change in changes:
        ours.setdefault(change.subject, []).append(change)
    for later in turn.history.standing_after(logged.entry.number) if changes else ():
        uses_sheet = logged.entry.id in later.sheets
        if uses_sheet or any(each.overlaps(change) for each in later.changes for change in ours.get(each.subject, ())):
            raise Refusal(
                f"That cannot be {done}, because {_cite(turn, later.number)} has changed the same thing since. "
                "Undo that first, or edit the sheet."
            )
    # A player's entry is about their own sheet first; any other is the opponent that the GM called for.
    record = turn.state.sheets.get(logged.entry.sheets[0]) if logged.entry.sheets else None
    if record and logged.entry.verb != "hand" and not may_play(record, turn.seat):
        raise Forbidden("That entry is about a sheet that is no longer yours. Ask the GM.")
    for key in logged.entry.sheets:
        turn.involve(key)
    for change in changes:
        if not _fits(turn, change):
            raise Refusal(f"That cannot be {done}, because what it changed has been undone or changed since.")
        if change.subject.startswith(MARK):
            turn.marks.append(change)
        else:
            turn.state.apply(change)
    for key in logged.entry.sheets:
        if key in turn.state.sheets and (flaw := _flaw(turn.game, turn.character(key))):
            raise Refusal(f"That cannot be {done}, because {flaw}. Edit the sheet instead.")


def _flaw(game: Game, character: Character) -> str:
    """What is wrong, if the fields that were put back do not go with others that have changed since."""
    for meter in game.meters(character):
        if meter.max is not None and not meter.rises and meter.value > meter.max:
            return f"{meter.label} would be {meter.text}"
    words = Counter(map(names.fold, [*character.stats, *character.traits, *character.conditions]))
    return next((f"two things would be called {word}" for word, count in words.items() if count > 1), "")


def _fits(turn: Turn, change: Change) -> bool:
    """Whether the field still holds what the change starts from."""
    if change.subject.startswith(MARK):
        marked = turn.history.entry(int(change.subject.removeprefix(MARK)))
        return bool(marked and (read(to_builtins(marked.mark), change.path) or None) == change.before)
    document = turn.state.document(change.subject)
    return bool((document is not None or not change.path) and read(document, change.path) == change.before)


def _cite(turn: Turn, number: int) -> str:
    logged = turn.history.entry(number)
    assert logged
    return turn.cite(logged)


def _told(word: str, logged: Logged) -> Told:
    # Repeating what was revealed would keep the secret in the log after the reveal is taken back.
    public = Telling("a revealed secret.") if logged.mark.revealed else logged.public
    if logged.entry.verb == "reveal":
        public = Telling("the revealing of a secret.")
    return Told(Telling(f"{word}: {logged.entry.telling.text}"), public and Telling(f"{word}: {public.text}"))
