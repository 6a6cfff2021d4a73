"""Verbs that give a point or a level, and spend it."""

from msgspec.structs import replace

from onepage.engine.actions import Advance, Award
from onepage.engine.entries import Telling
from onepage.engine.summaries import contrast
from onepage.engine.turn import Told, Turn
from onepage.text import english
from onepage.text.refusals import Refusal


def award(turn: Turn, action: Award) -> Told:
    turn.require_gm(f"award {turn.game.reward}")

    keys = turn.own_or_party(action.who)
    for key in keys:
        turn.put(key, turn.game.award(turn.character(key)))

    def telling(keys: list[str]) -> Telling:
        alike: dict[int, list[str]] = {}
        for character in map(turn.character, keys):
            alike.setdefault(character.points, []).append(character.name)
        return Telling(" ".join(_gained(who, turn.game.reward, points) for points, who in alike.items()))

    seen = [key for key in keys if not turn.hidden(key)]
    return Told(telling(keys), telling(seen) if seen else None)


def _gained(who: list[str], reward: str, points: int) -> str:
    gain, have = ("each gain", "have") if who[1:] else ("gains", "has")
    everyone = english.listed(who, "and", most=len(who))
    return f"{everyone} {gain} {reward}, and {have} {english.counted(points, 'point')} to spend."


def advance(turn: Turn, action: Advance) -> Told:
    key = turn.own(action.who)
    before = turn.character(key)
    if before.points < 1:
        raise Refusal(f"{before.name} has no point to spend. The GM awards them.")
    after = turn.game.advance(before, action.what)
    turn.put(key, replace(after, points=before.points - 1))
    text = f"{before.name} spends a point: {'; '.join(contrast(turn.game, before, after))}."
    return Told.plainly(text, secret=turn.hidden(key))
