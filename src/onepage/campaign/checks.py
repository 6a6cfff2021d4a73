"""Verbs that throw dice, and the one that reads them again."""

from collections.abc import Sequence

from msgspec.structs import replace

from onepage import limits, typed
from onepage.campaign import actions
from onepage.campaign.changes import read
from onepage.campaign.entries import CHECKS, Logged, Offered, Telling
from onepage.campaign.meters import move
from onepage.campaign.state import SHEET, State
from onepage.campaign.turn import Told, Turn
from onepage.campaign.views import HIDDEN_OPPONENT
from onepage.dice.sources import Source
from onepage.errors import Forbidden, Refusal
from onepage.rules.attempts import settle
from onepage.rules.check import Attempt, Check, Contest, Face, Result

_FROM_THE_OTHER_SIDE: dict[Contest | None, Contest] = {"win": "lose", "lose": "win"}


def resolve(turn: Turn, action: actions.Check, *, to_roll: bool = True, state: State | None = None) -> actions.Check:
    """The action with sheets named by id and every word settled. Odds need only sight of a sheet, a roll more."""

    def side(attempt: Attempt) -> Attempt:
        key = attempt.who and (turn.own if to_roll else turn.seen)(attempt.who)
        character = (state or turn.state).sheets[key].character if key else None
        return replace(settle(turn.game, character, attempt), who=key)

    first, against = side(action.first), action.against and side(action.against)
    return replace(action, first=first, against=against, say=typed.text(action.say, "A narration"))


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
    return _judge(turn, action, checks, faces)


def _judge(turn: Turn, action: actions.Check, checks: Sequence[Check], faces: Sequence[Sequence[int]]) -> Told:
    turn.action = action
    results = tuple(each.explain(dice) for each, dice in zip(checks, faces, strict=True))
    contest, reason = None, ""
    if len(checks) > 1:
        contest, reason = turn.game.contest(
            *(each.judge(each.read(dice)) for each, dice in zip(checks, faces, strict=True))
        )
    fared = (contest, _FROM_THE_OTHER_SIDE.get(contest, contest))
    effects = [_follow(turn, action, *side) for side in zip(action.sides, results, fared, strict=False)]
    sides = [result.who or result.what for result in results]
    full = _tell(results, contest, [contest and f"{_winner(contest, sides)}: {reason}.", *effects], action.say)
    hidden = [turn.hidden(side.who) for side in action.sides]
    if action.secret or not any(
        side.who and not is_hidden for side, is_hidden in zip(action.sides, hidden, strict=True)
    ):
        return Told(full, None if action.secret or any(hidden) else full)
    if not any(hidden):
        return Told(full, full)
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


def _follow(turn: Turn, action: actions.Check, side: Attempt, result: Result, fared: Contest | None) -> str:
    """Record one side's offers, and apply the automatic ones. Returns what was applied."""
    if not side.who:
        return ""
    turn.involve(side.who)
    applied = []
    # A meter that moved by itself would tell players how a secret roll went.
    would_tell = action.secret and not turn.hidden(side.who)
    for offer in turn.game.offers(turn.character(side.who), side, result, fared, turn.state.options):
        if not offer.automatic or would_tell:
            turn.offers.append(Offered(side.who, offer))
            continue
        before = turn.character(side.who).meters[offer.meter]
        applied.append(move(turn, side.who, offer.meter, int(offer.amount)))
        turn.applied.append((side.who, offer.meter, turn.character(side.who).meters[offer.meter] - before))
    return " ".join(applied)


def amend(turn: Turn, action: actions.Amend) -> Told:
    logged = to_amend(turn, action.entry)
    old, then = logged.entry, as_rolled(turn, logged)
    new = corrected(turn, action, logged, then)
    checks = build(then, new)
    rolled = [die.value for result in old.telling.results for die in result.dice]
    if (needed := sum(each.count for each in checks)) != len(rolled):
        raise Refusal(
            f"Those words need {typed.counted(needed, 'die', 'dice')}, and that check threw {len(rolled):,}. "
            "Undo it and roll again."
        )
    for key, meter, amount in old.applied:
        if key in turn.state.sheets:
            character = turn.character(key)
            turn.put(key, character.with_meter(meter, max(0, character.meters[meter] - amount)))
    turn.mark(logged, ("amended",), None, turn.number)
    turn.by_hand = old.by_hand
    told = _judge(turn, new, checks, [rolled[: checks[0].count], rolled[checks[0].count :]][: len(checks)])
    return Told(_amended(told.full), told.public and _amended(told.public))


def corrected(turn: Turn, action: actions.Amend, logged: Logged, then: State) -> actions.Check:
    """The amendment as a resolved check. A player may keep, but not change, an opponent that the GM called for."""
    old = logged.entry.action
    assert isinstance(old, actions.Check)
    secret = logged.entry.secret and not logged.mark.revealed
    new = resolve(turn, actions.Check(action.first, action.against, secret, old.say), to_roll=False, state=then)
    for side in (new.first,) if new.against == old.against else new.sides:
        if side.who:
            turn.own(side.who)
    return new


def _amended(telling: Telling) -> Telling:
    return replace(telling, text=f"Amended: {telling.text}")


def to_amend(turn: Turn, ref: actions.Ref | None) -> Logged:
    """The check that `ref` names, or the seat's last, as it was last read."""
    logged = (
        turn.history.last_standing(None if turn.seat.is_gm else turn.seat.id, CHECKS)
        if ref is None
        else turn.logged(ref)
    )
    if logged is None:
        raise Refusal("There is no check to amend yet.")
    while logged.mark.amended:
        logged = turn.history.entry(logged.mark.amended) or logged
    if not turn.seat.is_gm and (logged.entry.seat != turn.seat.id or not logged.open):
        raise Forbidden("Only the GM can amend someone else's check, or one with a secret in it.")
    if not isinstance(logged.entry.action, actions.Check):
        raise Refusal(f"Only a check can be amended, and {turn.cite(logged)} is none. Undo it instead.")
    if logged.mark.undone:
        raise Refusal("That check was undone. Redo it first.")
    return logged


def as_rolled(turn: Turn, logged: Logged) -> State:
    """The table without what play has done to it since that check, but with any corrections.

    Harm that followed from a roll must not change how the roll reads, while a sheet that was wrong and has been
    edited should.
    """
    then = turn.state.copy()
    for later in turn.history.standing_after(logged.entry.number):
        for change in later.changes:
            if later.verb == "edit" or not change.subject.startswith(SHEET) or change.path[:1] != ("character",):
                continue
            now = read(then.document(change.subject), change.path)
            if all(type(value) is int for value in (now, change.before, change.after)):
                then.apply(replace(change, after=max(0, now - change.after + change.before)))
            elif now == change.after:
                then.apply(change.backwards())
    return then


def roll(turn: Turn, action: actions.Roll) -> Told:
    from onepage.dice.roller import roll as roll_dice

    typed.within(action.times, "The number of times", 1, limits.TIMES)
    who = "" if turn.seat.is_gm else turn.seat.name
    action = replace(action, expression=typed.harmless(action.expression), say=typed.text(action.say, "A narration"))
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
