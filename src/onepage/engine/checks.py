"""Verbs that throw dice."""

from collections.abc import Sequence

from msgspec.structs import replace

from onepage.dice.sources import Source
from onepage.engine import actions
from onepage.engine.entries import Telling
from onepage.engine.offers import follow
from onepage.engine.state import State
from onepage.engine.turn import Told, Turn
from onepage.engine.views import HIDDEN_OPPONENT
from onepage.game.attempts import settle
from onepage.game.check import Attempt, Check, Contest, Face, Result
from onepage.text import clean, limits

_FROM_THE_OTHER_SIDE: dict[Contest | None, Contest] = {"win": "lose", "lose": "win"}


def resolve(turn: Turn, action: actions.Check, *, to_roll: bool = True, state: State | None = None) -> actions.Check:
    """The action with sheets named by id and every word settled. Odds need only sight of a sheet, a roll more."""

    def side(attempt: Attempt) -> Attempt:
        key = attempt.who and (turn.own if to_roll else turn.seen)(attempt.who)
        character = (state or turn.state).sheets[key].character if key else None
        return replace(settle(turn.game, character, attempt), who=key)

    first, against = side(action.first), action.against and side(action.against)
    return replace(action, first=first, against=against, say=clean.text(action.say, "A narration"))


def build(state: State, action: actions.Check) -> list[Check]:
    """One check for each side of a resolved action."""
    checks = []
    for side in action.sides:
        character = state.sheets[side.who].character if side.who else None
        checks.append(state.game.check(character, settle(state.game, character, side), state.options))
    return checks


def check(turn: Turn, action: actions.Check) -> Told:
    return throw(turn, resolve(turn, action), turn.dice)


def throw(turn: Turn, action: actions.Check, opposing: Source) -> Told:
    checks, faces = build(turn.state, action), []
    for each, side, source in zip(checks, action.sides, (turn.dice, opposing), strict=False):
        faces.append(source.faces(each.count, each.sides))
        turn.keep_throws(side.who)
    return judge(turn, action, checks, faces)


def judge(turn: Turn, action: actions.Check, checks: Sequence[Check], faces: Sequence[Sequence[int]]) -> Told:
    turn.action = action
    results = tuple(each.explain(dice) for each, dice in zip(checks, faces, strict=True))
    contest, reason = None, ""
    if len(checks) > 1:
        contest, reason = turn.game.contest(
            *(each.judge(each.read(dice)) for each, dice in zip(checks, faces, strict=True))
        )
    fared = (contest, _FROM_THE_OTHER_SIDE.get(contest, contest))
    effects = [follow(turn, action, *side) for side in zip(action.sides, results, fared, strict=False)]
    sides = [result.who or result.what for result in results]
    full = _tell(results, contest, [contest and f"{_winner(contest, sides)}: {reason}.", *effects], action.say)
    hidden = [turn.hidden(side.who) for side in action.sides]
    if not action.secret and not any(hidden):
        return Told(full, full)
    if action.secret or all(is_hidden or not side.who for side, is_hidden in zip(action.sides, hidden, strict=True)):
        return Told(full, None)
    # Players learn their own side's roll and who won, but nothing of the other side.
    shown = hidden.index(False)
    verdict = fared[shown]
    assert verdict
    winner = _winner(verdict, [sides[shown], HIDDEN_OPPONENT.capitalize()])
    ending = f"{winner}." if verdict == "lose" else f"{winner} against {HIDDEN_OPPONENT}."
    return Told(full, _tell(results[shown : shown + 1], verdict, [ending, effects[shown]], action.say))


def _winner(contest: Contest, sides: Sequence[str]) -> str:
    return {"win": f"{sides[0]} wins", "lose": f"{sides[1]} wins", "tie": "A tie", "neither": "Neither wins"}[contest]


def _tell(results: tuple[Result, ...], contest: Contest | None, endings: Sequence[str | None], say: str) -> Telling:
    ending = " ".join(filter(None, endings))
    return Telling(
        " ".join(filter(None, (*(f"{result.line}." for result in results), ending))), results, contest, ending, say
    )


def roll(turn: Turn, action: actions.Roll) -> Told:
    from onepage.dice.roller import roll as roll_dice

    clean.within(action.times, "The number of times", 1, limits.TIMES)
    who = "" if turn.seat.is_gm else turn.seat.name
    action = replace(action, expression=clean.harmless(action.expression), say=clean.text(action.say, "A narration"))
    rolls = [roll_dice(action.expression, turn.dice) for _ in range(action.times)]
    turn.keep_throws("")
    results = tuple(
        Result(
            who,
            each.label or "",
            tuple(Face(die.face, die.sides, die.counted, die.note) for die in each.shown),
            each.total,
            f"{each.working} = {each.total}",
            facts={"label": each.label, "expression": each.expression},
        )
        for each in rolls
    )
    turn.action = action
    totals = ", ".join(str(result.total) for result in results)
    many = replace(results[0], arithmetic=f"{rolls[0].expression}, {action.times:,} times: {totals}")
    telling = Telling((many if action.times > 1 else results[0]).line, results, say=action.say)
    return Told(telling, None if action.secret else telling)
