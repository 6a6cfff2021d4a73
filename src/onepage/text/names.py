"""Names as people type them: how they are compared, and how a few letters find one."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from onepage.text.english import listed, quote
from onepage.text.refusals import Ambiguous, Unknown

T = TypeVar("T")

_ALIKE = str.maketrans(
    dict.fromkeys("’‘ʼʻ`´′", "'")
    | dict.fromkeys('()[]-‐‑–—_,:/."“”„', " ")
    | {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Accents and invisible marks only: in other scripts a combining mark makes a different letter.
_IGNORED = re.compile("[\u0300-\u036f\u00ad\u200b\u200e\u200f\ufe0f\ufeff]")
# "Goblin -1" is a goblin with a modifier, and must not fold into "Goblin 1".
_MINUS = re.compile(r"(?<!\S)[-–](?=\d)")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which names are compared: no letter case, accents or punctuation, and one kind of apostrophe."""
    letters = unicodedata.normalize("NFKD", name.replace("´", "'")).casefold()
    return " ".join(_MINUS.sub("−", _IGNORED.sub("", letters)).translate(_ALIKE).split())


def exact(typed: str, choices: Iterable[tuple[str, T]]) -> list[T]:
    wanted = fold(typed)
    return _distinct(thing for name, thing in choices if fold(name) == wanted)


def matches(typed: str, choices: Sequence[tuple[str, T]]) -> list[T]:
    """The things named exactly or, failing that, those with a name or a word of one that begins so."""
    if not (wanted := fold(typed)):
        return []
    return exact(typed, choices) or _distinct(thing for name, thing in choices if f" {wanted}" in f" {fold(name)}")


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.0) -> str | None:
    from difflib import get_close_matches

    spellings = {spelling: name for name in reversed(list(names)) for spelling in (*fold(name).split(), fold(name))}
    close = get_close_matches(fold(typed)[:100], spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def find(typed: str, choices: Sequence[tuple[str, T]], what: str) -> T:
    """The one thing that `typed` names. A thing may be listed under several names, its proper one first."""
    found = matches(typed, choices)
    if len(found) == 1:
        return found[0]

    def proper(thing: T) -> str:
        return next(name for name, other in choices if other == thing)

    if found:
        raise Ambiguous(f"{quote(typed)} could be {listed(map(proper, found))}. Type more of the name.")
    problem = f"There is no {what} called {quote(typed)}."
    names = [name for name, _ in choices]
    if close := nearest(typed, names, cutoff=0.6):
        raise Unknown(f"{problem} Did you mean {close}?")
    if not (close := nearest(typed, names)):
        raise Unknown(problem)
    things = _distinct([dict(choices)[close], *(thing for _, thing in choices[:100])])
    raise Unknown(f"{problem} Try {listed(map(proper, things))}.")


def merged(collections: Iterable[Mapping[str, T]]) -> dict[str, T]:
    """Everything in them, with each name once, as it was first spelt."""
    first: dict[str, tuple[str, T]] = {}
    for collection in collections:
        for name, thing in collection.items():
            first.setdefault(fold(name), (name, thing))
    return dict(first.values())


def _distinct(things: Iterable[T]) -> list[T]:
    kept: list[T] = []
    for thing in things:
        if thing not in kept:
            kept.append(thing)
    return kept
