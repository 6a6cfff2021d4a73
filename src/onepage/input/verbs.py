"""A verb and its words, as an action."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from onepage.engine import actions
from onepage.engine.views import TableView
from onepage.game.check import Attempt
from onepage.input.checks import flattened, sides, words_for
from onepage.input.conditions import affliction
from onepage.input.pairs import name_and_values, plain_pairs, rejoined
from onepage.input.words import sheet_named, spans, who_and_rest
from onepage.text import clean, english, names
from onepage.text.refusals import Refusal

Words = Sequence[str]


class Flags(Struct, frozen=True):
    """What a front end takes beside the words."""

    secret: bool = False
    say: str = ""
    kind: str = ""
    hidden: bool = False
    force: bool = False
    end: bool = False
    back: bool = False
    times: int = 1
    entry: actions.Ref | None = None


TAKEN_BY = {
    "secret": ("check", "roll", "ask", "note"),
    "say": ("check", "roll", "ask", "answer"),
    "kind": ("create",),
    "hidden": ("create",),
    "force": ("create", "edit"),
    "end": ("condition",),
    "back": ("retire",),
    "times": ("roll",),
    "entry": ("amend", "undo"),
}


def parse(verb: str, words: Words, view: TableView, flags: Flags | None = None) -> actions.Action:
    """Names are looked up in `view` alone, so a refusal can tell nothing that its seat may not see.

    For `amend`, pass the table's `view_as_rolled`.
    """
    flags = flags or Flags()
    # A flag that was dropped in silence could make public what was meant to be secret.
    for flag, value in asdict(flags).items():
        if verb not in TAKEN_BY[flag] and value != getattr(Flags(), flag):
            raise Refusal(f"{verb} does not take {flag}, which goes with {english.listed(TAKEN_BY[flag], 'and')}.")
    return VERBS[verb](words, view, flags)


def check(words: Words, view: TableView, flags: Flags) -> actions.Check:
    return actions.Check(*sides(words, view), flags.secret, flags.say)


def create(words: Words, view: TableView, flags: Flags) -> actions.Create:
    kind = view.game.kind(flags.kind)
    name, values = name_and_values(words, view.game, view.game.blank(kind, view.options))
    return actions.Create(name, values, kind.key, flags.hidden, flags.force)


def _edit(words: Words, view: TableView, flags: Flags) -> actions.Edit:
    words = rejoined(words)
    before_values = next((place for place, word in enumerate(words) if "=" in word and place), len(words))
    who, rest = who_and_rest(words, view, leave=max(1, len(words) - before_values))
    if who == actions.ALL:
        raise Refusal("Edit one sheet at a time.")
    stray, values = name_and_values(rest, view.game, sheet_named(who, view).character)
    if stray:
        raise Refusal(f"{english.quote(stray)} needs a value, as KEY=VALUE.")
    return actions.Edit(who, values, flags.force)


def _adjust(words: Words, view: TableView, flags: Flags) -> actions.Adjust:
    # A name may hold a signed word of its own, as "+1 Sword" does.
    named = next(spans(words, [(sheet.name, sheet.id) for sheet in view.sheets], len(words) - 2), 0)
    signed = [place for place, word in enumerate(words) if place >= named and clean.is_signed(word)]
    start = signed[0] if signed else len(words) - 1
    who, meter = who_and_rest(words[:start], view, leave=1) if start > 0 else ("", [])
    if not meter:
        raise Refusal("Give a name, a meter and a signed amount, as in: adjust WHO METER -2.")
    return actions.Adjust(who, " ".join(meter), " ".join(words[start:]))


def _rest(words: Words, view: TableView, flags: Flags) -> actions.Rest:
    who, meter = who_and_rest(words, view)
    return actions.Rest(who, " ".join(meter))


def _advance(words: Words, view: TableView, flags: Flags) -> actions.Advance:
    who, what = who_and_rest(rejoined(words), view, leave=1)
    if not what or who == actions.ALL:
        raise Refusal("Say whose point it is and what it buys, as in: advance WHO STAT.")
    return actions.Advance(who, " ".join(what))


def answer(words: Words, view: TableView, flags: Flags) -> actions.Answer:
    waiting = {asked.sheet for call in view.calls for asked in call.waiting if asked.mine}
    who, rest = (waiting.pop(), []) if not words and len(waiting) == 1 else who_and_rest(words, view)
    if who == actions.ALL:
        raise Refusal("Answer for one sheet at a time.")
    added, left = words_for(view.game, sheet_named(who, view).character, flattened(rest))
    if left or added != Attempt(traits=added.traits):
        raise Refusal("An answer can add only the roller's own traits. Amend it afterwards to change more.")
    return actions.Answer(who, traits=added.traits, say=flags.say)


def _hand(words: Words, view: TableView, flags: Flags) -> actions.Hand:
    who, rest = who_and_rest(words, view)
    player = " ".join(rest[1:] if rest[:1] == ["to"] else rest)
    if not player and view.seat.is_gm:
        raise Refusal("Say who is to play the sheet: a player's name, or gm.")
    return actions.Hand(who, "" if names.fold(player) == "gm" else player or view.seat.id)


def _reveal(words: Words, view: TableView, flags: Flags) -> actions.Reveal:
    text = " ".join(words)
    if clean.is_number(text.lstrip("#")) or not text:
        return actions.Reveal(entry_number(words))
    return actions.Reveal(who=sheet_named(text, view).id)


def entry_number(words: Words) -> int | None:
    text = " ".join(words).strip()
    return clean.number(text.lstrip("#"), "An entry", 1, 10**12) if text else None


def _whole(words: Words, view: TableView) -> str:
    text = " ".join(words)
    return actions.ALL if names.fold(text) == actions.ALL else sheet_named(text, view).id


def _alone(action: actions.Action) -> Callable[[Words, TableView, Flags], actions.Action]:
    def parse(words: Words, view: TableView, flags: Flags) -> actions.Action:
        if words:
            raise Refusal(f"{actions.verb_of(action)} takes no more words, so leave out {english.quote(words[0])}.")
        return action

    return parse


def _ask(words: Words, view: TableView, flags: Flags) -> actions.Ask:
    first, against = sides(words, view, party=True)
    if not first.who:
        raise Refusal("Say who is to roll: a name, or all.")
    return actions.Ask(first, against, flags.secret, flags.say)


VERBS: dict[str, Callable[[Words, TableView, Flags], actions.Action]] = {
    "create": create,
    "edit": _edit,
    "retire": lambda words, view, flags: actions.Retire(sheet_named(" ".join(words), view).id, flags.back),
    "hide": lambda words, view, flags: actions.Hide(sheet_named(" ".join(words), view).id),
    "hand": _hand,
    "check": check,
    "amend": lambda words, view, flags: actions.Amend(*sides(words, view), flags.entry),
    "roll": lambda words, view, flags: actions.Roll(" ".join(words), flags.times, flags.secret, flags.say),
    "adjust": _adjust,
    "rest": _rest,
    "condition": lambda words, view, flags: affliction(words, view, end=flags.end),
    "tick": _alone(actions.Tick()),
    "award": lambda words, view, flags: actions.Award(_whole(words, view)),
    "advance": _advance,
    "ask": _ask,
    "answer": answer,
    "withdraw": lambda words, view, flags: actions.Withdraw(_whole(words or [actions.ALL], view)),
    "note": lambda words, view, flags: actions.Note(" ".join(words), flags.secret),
    "reveal": _reveal,
    "undo": lambda words, view, flags: actions.Undo(entry_number(words) or flags.entry),
    "redo": _alone(actions.Redo()),
    "option": lambda words, view, flags: actions.SetOptions(plain_pairs(words)),
}
