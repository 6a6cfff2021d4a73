"""The words of `condition`: who, a name, and any kind, severity and ticks."""

from collections.abc import Sequence

from onepage.engine import actions
from onepage.engine.views import TableView
from onepage.input.pairs import colon_as_equals, plain_pairs, rejoined
from onepage.input.words import who_and_rest
from onepage.table import GAMES
from onepage.text import clean, english, names
from onepage.text.refusals import Refusal


def affliction(words: Sequence[str], view: TableView, *, end: bool) -> actions.SetCondition:
    parts = [(name, name) for name in ("severity", "ticks", "kind")]
    words = rejoined([colon_as_equals(word.rstrip(","), parts) for word in words])
    pairs = [(names.find(k, parts, "part of a condition"), v) for k, v in plain_pairs([w for w in words if "=" in w])]
    who, rest = who_and_rest([word for word in words if "=" not in word], view, leave=1)
    if not rest:
        raise Refusal("Name the condition, as in: condition WHO Dazed ticks=2.")
    # Any game's kinds, so that one without them says so rather than taking the word into the name.
    kinds = [kind for game in GAMES.values() for kind in game.resists]
    if len(rest) > 1 and len(rest[-1]) > 3 and names.matches(rest[-1], kinds):
        pairs.append(("kind", rest.pop()))
    elif len(rest) > 1 and names.exact(rest[0], view.game.resists) and "kind" not in dict(pairs):
        pairs.append(("kind", rest[0]))
    if len(dict(pairs)) < len(pairs):
        raise Refusal("A condition's kind, severity and ticks are each given once.")
    if not any(names.exact(" ".join(rest), sheet.character.conditions.items()) for sheet in view.sheets):
        _check_name(rest, [kind for kind, _ in view.game.resists])
    return actions.SetCondition(who, " ".join(rest), end=end, **dict(pairs))


def _check_name(words: Sequence[str], kinds: list[str]) -> None:
    """Refuse unquoted words that were meant to set something, and would become part of the name."""
    quotes = "If that is part of the name, use double quotes."
    numbers = [word for word in words if clean.is_number(word)]
    if len(words) == 1:
        if names.fold(words[0]) in kinds:
            raise Refusal(f"{words[0]} is a kind. Name the condition too, as in: condition WHO Dazed {words[0]}.")
    elif numbers and (numbers[-1] == words[-1] or {"tick", "ticks", "severity"} & set(map(names.fold, words))):
        raise Refusal(f"Say what {numbers[0]} is, as in ticks={numbers[0]}. {quotes}")
    elif {words[0].lower(), words[-1].lower()} & {"end", "off", "remove"}:
        raise Refusal(f"To end a condition, name it and add --end, or set end in Discord. {quotes}")
    elif close := names.nearest(words[-1], kinds, cutoff=0.8):
        raise Refusal(f"There is no kind called {english.quote(words[-1])}. Did you mean {close}?\n{quotes}")
