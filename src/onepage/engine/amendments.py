"""Reading a check's dice again under corrected words."""

from msgspec.structs import replace

from onepage.engine import actions
from onepage.engine.changes import Change, read
from onepage.engine.checks import build, judge, resolve
from onepage.engine.entries import CHECKS, Entry, Logged, Telling
from onepage.engine.state import SHEET, State
from onepage.engine.turn import Told, Turn
from onepage.game.check import Attempt
from onepage.text import english
from onepage.text.refusals import Forbidden, Refusal


def amend(turn: Turn, action: actions.Amend) -> Told:
    logged = to_amend(turn, action.entry)
    old, then = logged.entry, as_rolled(turn, logged)
    new = corrected(turn, action, logged, then)
    checks = build(then, new)
    rolled = [die.value for result in old.telling.results for die in result.dice]
    if (needed := sum(each.count for each in checks)) != len(rolled):
        raise Refusal(
            f"Those words need {english.counted(needed, 'die', 'dice')}, and that check threw {len(rolled):,}. "
            "Undo it and roll again."
        )
    if len(checks) == len(old.telling.results) and checks[0].count != (own := len(old.telling.results[0].dice)):
        needs = english.counted(checks[0].count, "die", "dice")
        raise Refusal(f"Those words give the first side {needs}, and it threw {own:,}. Undo it and roll again.")
    _refund(turn, old)
    turn.mark(logged, ("amended",), None, turn.number)
    turn.by_hand = old.by_hand
    told = judge(turn, new, checks, [rolled[: checks[0].count], rolled[checks[0].count :]][: len(checks)])
    return Told(_amended(told.full), told.public and _amended(told.public))


def _amended(telling: Telling) -> Telling:
    return replace(telling, text=f"Amended: {telling.text}")


def _refund(turn: Turn, old: Entry) -> None:
    """Take back the automatic consequences. One that has been rested or edited away is neither refunded nor redone."""
    later = turn.history.standing_after(old.number) if old.applied else ()
    reset = {(c.subject, c.path[1:]) for entry in later if entry.verb in ("rest", "edit") for c in entry.changes}
    for key, meter, amount in old.applied:
        if key not in turn.state.sheets:
            continue
        left = turn.character(key).meters[meter] - amount
        if not amount or left < 0 or (SHEET + key, ("meters", meter)) in reset:
            turn.applied.append((key, meter, 0))
        else:
            turn.put(key, turn.character(key).with_meter(meter, left))


def to_amend(turn: Turn, ref: actions.Ref | None) -> Logged:
    """The check that `ref` names, or the seat's last, as it was last read."""
    seat = None if turn.seat.is_gm else turn.seat.id
    logged = turn.history.last_standing(seat, CHECKS) if ref is None else turn.logged(ref)
    if logged is None:
        raise Refusal("There is no check to amend yet.")
    while logged.mark.amended and (later := turn.history.entry(logged.mark.amended)):
        logged = later
    if seat and (logged.entry.seat != seat or not logged.open):
        raise Forbidden("Only the GM can amend someone else's check, or one with a secret in it.")
    if not isinstance(logged.entry.action, actions.Check):
        raise Refusal(f"Only a check can be amended, and {turn.cite(logged)} is none. Undo it instead.")
    if logged.mark.undone:
        raise Refusal("That check was undone. Redo it first.")
    return logged


def corrected(turn: Turn, action: actions.Amend, logged: Logged, then: State) -> actions.Check:
    """The amendment as a resolved check. A player may keep, but not change, an opponent that the GM called for."""
    old = logged.entry.action
    assert isinstance(old, actions.Check)
    secret = logged.entry.secret and not logged.mark.revealed
    new = resolve(turn, actions.Check(action.first, action.against, secret, old.say), to_roll=False, state=then)
    # The same sides or stats in another order are put back in the first, so that each keeps its own dice.
    if new.against and old.against and new.first.who == old.against.who != old.first.who == new.against.who:
        new = replace(new, first=new.against, against=new.first)
    against = new.against and _in_order(new.against, old.against)
    new = replace(new, first=_in_order(new.first, old.first), against=against)
    for side in (new.first,) if new.against == old.against else new.sides:
        if side.who:
            turn.own(side.who)
    return new


def _in_order(new: Attempt, old: Attempt | None) -> Attempt:
    return replace(new, stats=old.stats) if old and set(new.stats) == set(old.stats) else new


def as_rolled(turn: Turn, logged: Logged) -> State:
    """The table without what play has done to it since that check, but with any corrections.

    Harm that followed from a roll must not change how the roll reads, while a sheet that was wrong and has been
    edited should. Going back in time, a field is left alone from the edit that last set it.
    """
    then, edited = turn.state.copy(), set()
    for later in turn.history.standing_after(logged.entry.number):
        changes = [each for each in later.changes if each.subject.startswith(SHEET) and each.path[1:]]
        fields = {(each.subject, each.path) for each in changes}
        for change in changes:
            # A meter that moved with its own stat only followed it.
            stat = (change.subject, ("character", "stats", change.path[-1]))
            leader = stat if change.path[1] == "meters" and stat in fields else (change.subject, change.path)
            if later.verb == "edit":
                edited.add(leader)
            elif edited.isdisjoint((leader, (change.subject, change.path))):
                _unwind(then, change)
    return then


def _unwind(state: State, change: Change) -> None:
    now = read(state.document(change.subject), change.path)
    if all(type(value) is int for value in (now, change.before, change.after)):
        state.apply(replace(change, after=max(0, now - change.after + change.before)))
    elif now == change.after:
        state.apply(change.backwards())
