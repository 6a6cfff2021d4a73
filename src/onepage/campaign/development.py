"""Verbs that give a point or a level, and spend it."""

from msgspec.structs import replace

from onepage import typed
from onepage.campaign.actions import Advance, Award
from onepage.campaign.recitals import contrast
from onepage.campaign.turn import Told, Turn
from onepage.errors import Refusal


def award(turn: Turn, action: Award) -> Told:
    turn.require_gm(f"award {turn.game.reward}")

    def one(key: str) -> str:
        turn.put(key, after := turn.game.award(turn.character(key)))
        return f"{after.name} gains {turn.game.reward}, and has {typed.counted(after.points, 'point')} to spend."

    return turn.each(turn.own_or_party(action.who), one)


def advance(turn: Turn, action: Advance) -> Told:
    key = turn.own(action.who)
    before = turn.character(key)
    if before.points < 1:
        raise Refusal(f"{before.name} has no point to spend. The GM awards them.")
    after = turn.game.advance(before, action.what)
    turn.put(key, replace(after, points=before.points - 1))
    text = f"{before.name} spends a point: {'; '.join(contrast(turn.game, before, after))}."
    return Told.plainly(text, secret=turn.hidden(key))
