"""The GM calls for a check, and it waits until each sheet that was asked has answered."""

from msgspec.structs import replace

from onepage.engine.actions import ALL, Answer, Ask, Check, Withdraw
from onepage.engine.checks import resolve, throw
from onepage.engine.entries import Telling
from onepage.engine.state import Waiting
from onepage.engine.turn import Told, Turn
from onepage.engine.views import describe
from onepage.game.check import Attempt
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal


def called_for(turn: Turn, action: Ask) -> dict[str, Check]:
    """The check that each sheet would be asked for."""
    turn.require_gm("call for a check")
    keys = turn.own_or_party(action.first.who)
    if len(keys) > 1 and action.against and action.against.who:
        # One of the party who stands against the rest does not roll against themselves.
        opponent = turn.seen(action.against.who)
        keys = [key for key in keys if key != opponent]
    return {
        key: resolve(turn, Check(attempt, action.against, action.secret, action.say))
        for key, attempt in _attempts(turn, keys, action.first).items()
    }


def ask(turn: Turn, action: Ask) -> Told:
    checks = called_for(turn, action)
    if len(turn.state.calls) + len(checks) > limits.CALLS:
        raise Refusal(f"At most {limits.CALLS:,} rolls may be waiting. Withdraw some first.")
    for key, check in checks.items():
        turn.state.calls[f"{turn.id}/{key}"] = Waiting(turn.id, turn.number, check)
        turn.involve(key)

    def telling(in_full: bool) -> Telling | None:
        asked: dict[str, list[str]] = {}
        for key, check in checks.items():
            if in_full or not turn.hidden(key):
                asked.setdefault(describe(turn.state, check, in_full), []).append(turn.character(key).name)
        parts = [f"on {english.listed(who, 'and')} for {what}" for what, who in asked.items()]
        return Telling(f"The GM calls {'; '.join(parts)}.", say=clean.text(action.say)) if parts else None

    full = telling(in_full=True)
    assert full
    return Told(full, None if action.secret else telling(in_full=False))


def _attempts(turn: Turn, keys: list[str], attempt: Attempt) -> dict[str, Attempt]:
    """Each sheet's attempt. In a call on the party, a trait or condition counts for those who have it."""
    if names.fold(attempt.who) != ALL:
        return {keys[0]: replace(attempt, who=keys[0])}
    party = {key: turn.character(key) for key in keys}
    everyones = names.merged(character.traits for character in party.values())
    traits = [names.find(word, [(name, name) for name in everyones], "trait in the party") for word in attempt.traits]
    stats = attempt.stats or tuple(
        slot for name in traits[:1] if (slot := everyones[name].slot) in party[keys[0]].stats
    )
    attempts = {}
    for key, character in party.items():
        own = tuple(name for name in traits if names.exact(name, character.traits.items()))
        has_it = bool(names.exact(attempt.condition, character.conditions.items()))
        if stats or has_it or not attempt.condition:
            attempts[key] = replace(attempt, who=key, stats=stats, traits=own, condition=attempt.condition * has_it)
    if not attempts:
        raise Refusal(f"Nobody in the party has a condition called {english.quote(attempt.condition)}.")
    return attempts


def waiting_for(turn: Turn, action: Answer) -> tuple[str, Waiting]:
    """The call that this answers, with the roller's own traits and narration added to its check."""
    key = turn.own(action.who)
    for subject, waiting in turn.state.open_calls():
        if waiting.check.first.who == key and action.call in ("", waiting.call):
            first = waiting.check.first
            # Where only one trait can count, the roller's choice stands in for the GM's.
            traits = first.traits + action.traits if turn.game.combines_traits else action.traits or first.traits
            own = resolve(turn, Check(replace(first, traits=traits), say=action.say))
            return subject, replace(waiting, check=replace(waiting.check, first=own.first, say=own.say))
    raise Refusal(f"No {'such ' if action.call else ''}call is waiting for {turn.character(key).name}.")


def answer(turn: Turn, action: Answer) -> Told:
    subject, waiting = waiting_for(turn, action)
    if waiting.check.secret and turn.by_hand:
        turn.require_gm("roll real dice for a secret call")
    del turn.state.calls[subject]
    turn.about = waiting.call
    # A player gives only their own real dice: even the number of the other side's may be a secret.
    return throw(turn, waiting.check, turn.dice if turn.seat.is_gm else turn.chance)


def withdraw(turn: Turn, action: Withdraw) -> Told:
    turn.require_gm("withdraw a call")
    key = None if names.fold(action.who) == ALL else turn.seen(action.who)
    calls = {
        subject: waiting.check
        for subject, waiting in turn.state.open_calls()
        if key in (None, waiting.check.first.who) and action.call in ("", waiting.call)
    }
    if not calls:
        raise Refusal("No such call is waiting.")
    for subject in calls:
        del turn.state.calls[subject]
    turn.about = action.call

    def telling(checks: list[Check]) -> Telling:
        who = dict.fromkeys(turn.character(check.first.who).name for check in checks)
        return Telling(f"The GM no longer waits for {english.listed(who, 'and')} to roll.")

    public = [check for check in calls.values() if not (check.secret or turn.hidden(check.first.who))]
    return Told(telling(list(calls.values())), telling(public) if public else None)
