"""Odds before a roll: of one check, of a call, across difficulties, and of each way to spend a point."""

from contextlib import suppress
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from onepage.engine import actions
from onepage.engine.amendments import as_rolled, corrected, to_amend
from onepage.engine.calls import called_for, waiting_for
from onepage.engine.checks import build, resolve
from onepage.engine.turn import Turn
from onepage.engine.views import call_is_open
from onepage.game.attempts import harder
from onepage.game.character import Character
from onepage.game.check import Attempt, Check
from onepage.game.odds import Chances, chances
from onepage.text.refusals import Forbidden, Refusal

Previewed = actions.Check | actions.Answer | actions.Amend
_STEPS = (-10, -8, -6, -4, -2, 0, 2, 4, 6, 8, 10)


class Rung(Struct, frozen=True):
    label: str
    success: Fraction
    current: bool


class Choice(Struct, frozen=True):
    """What a point on `what` would do to the chance of a plain check of it."""

    what: str
    before: Fraction
    after: Fraction


def checks_of(turn: Turn, action: Previewed) -> list[Check]:
    """What the action would roll, if this seat may know its odds."""
    if isinstance(action, actions.Amend):
        then = as_rolled(turn, logged := to_amend(turn, action.entry))
        return build(then, corrected(turn, action, logged, then))
    return build(turn.state, _resolved(turn, action))


def _resolved(turn: Turn, action: actions.Check | actions.Answer) -> actions.Check:
    if isinstance(action, actions.Check):
        return resolve(turn, action, to_roll=False)
    check = waiting_for(turn, action)[1].check
    if not call_is_open(turn.state, check, turn.seat):
        raise Forbidden("The odds of this roll are the GM's secret.")
    return check


def of_call(turn: Turn, action: actions.Ask) -> dict[str, Chances]:
    """By name, for each sheet that would be asked."""
    checks = called_for(turn, action)
    return {turn.character(key).name: chances(turn.game, build(turn.state, check)) for key, check in checks.items()}


def ladder(turn: Turn, action: actions.Check) -> list[Rung]:
    """From easy to hard."""
    check, rungs = _resolved(turn, action), []
    for step in _STEPS:
        label, attempt = harder(turn.game, check.first, step, contest=check.against is not None)
        found = chances(turn.game, build(turn.state, replace(check, first=attempt)))
        rungs.append(Rung(label, found.success, current=not step))
    return rungs


def choices(turn: Turn, who: str) -> list[Choice]:
    key, game = turn.seen(who), turn.game
    character = turn.character(key)
    # Judged when rested, since the point will outlast today's wounds.
    for meter in game.meters(character):
        if meter.max is not None and not meter.rises:
            character = character.with_meter(meter.key, meter.max)

    def chance(character: Character, what: str) -> Fraction:
        turn.put(key, character)
        attempt = Attempt(key, traits=(what,)) if what in character.traits else Attempt(key, stats=(what,))
        return chances(game, build(turn.state, actions.Check(attempt))).success

    found = []
    for what in game.improvements(character):
        with suppress(Refusal):  # It is already at the limit.
            found.append(Choice(what, chance(character, what), chance(game.advance(character, what), what)))
    return found
