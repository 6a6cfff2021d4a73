"""Verbs that only tell the table something: a note, a secret revealed, an option set."""

from msgspec.structs import replace

from onepage.engine.actions import Note, Reveal, SetOptions
from onepage.engine.summaries import summary
from onepage.engine.turn import Told, Turn
from onepage.text import clean, english
from onepage.text.refusals import Refusal


def note(turn: Turn, action: Note) -> Told:
    if not (text := clean.text(action.text, "A note")):
        raise Refusal("A note needs some words.")
    return Told.plainly(text, secret=action.secret)


def reveal(turn: Turn, action: Reveal) -> Told:
    turn.require_gm("reveal a secret")
    if action.who:
        key = turn.seen(action.who, retired=True)
        character = turn.character(key)
        if not turn.hidden(key):
            raise Refusal(f"{character.name} is not hidden.")
        turn.put(key, hidden=False)
        return Told.plainly(f"Revealed: {character.name}, {summary(turn.game, character)}.")
    if action.entry is None:
        raise Refusal("Say what to reveal: an entry's number, or a hidden sheet's name.")
    logged = turn.logged(action.entry)
    if logged.open:
        raise Refusal(f"There is no secret in {turn.cite(logged)}.")
    turn.mark(logged, ("revealed",), None, True)
    struck = " (since undone)" if logged.mark.undone else " (since amended)" if logged.mark.amended else ""
    telling = replace(logged.entry.telling, text=f"Revealed{struck}: {logged.entry.telling.text}")
    return Told(telling, telling)


def set_options(turn: Turn, action: SetOptions) -> Told:
    turn.require_gm("set an option")
    if not (chosen := turn.game.read_options(action.values)):
        raise Refusal("Say what to set, as KEY=VALUE.")
    turn.state.chosen |= chosen
    said = english.listed((f"{key} is now {value}" for key, value in chosen.items()), "and")
    return Told.plainly(f"Table option {said}.")
