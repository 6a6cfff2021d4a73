"""The KEY=VALUE words of `create`, `edit` and `option`, as people type them."""

from collections.abc import Sequence

from onepage import limits, names, typed
from onepage.errors import Refusal
from onepage.rules.character import Character, Values
from onepage.rules.game import Game
from onepage.rules.values import keys


def rejoined(words: Sequence[str]) -> list[str]:
    """The words, with any spaces round an equals sign taken out."""
    if len(words) > limits.TEXT:
        raise Refusal(f"A command may have {limits.TEXT:,} words.")
    joined: list[str] = []
    for word in words:
        if joined and (word.startswith("=") or (joined[-1].endswith("=") and "=" not in word)):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def plain_pairs(words: Sequence[str]) -> Values:
    pairs = [word.partition("=") for word in rejoined(words)]
    if bare := next((key for key, equals, _ in pairs if not equals), None):
        raise Refusal(f"{names.quote(bare)} needs a value, as KEY=VALUE.")
    return tuple((key, value) for key, _, value in pairs)


def name_and_values(words: Sequence[str], game: Game, character: Character) -> tuple[str, Values]:
    """The words before the first value, and the values. Words that follow a text, unquoted, belong to it."""
    known = keys(game, character)
    stats = [(name, box) for box in game.stats(character) for name in box.names]
    name: list[str] = []
    pairs: list[list[str]] = []
    open_trait = False
    words = rejoined([colon_as_equals(word, known) for word in words])
    for word, following in zip(words, [*words[1:], ""], strict=False):
        key, equals, value = word.partition("=")
        head, dot, tail = key.partition(".")
        # In a name, "Mr.Big" and "A.J." are no Abilities.
        is_trait = bool(
            tail
            and (
                names.matches(head, stats) or names.nearest(head, dict(stats), 0.75)
                if pairs
                else names.exact(head, stats)
            )
        )
        if not equals and (name or pairs) and names.exact(word, known) and typed.is_number(following):
            raise Refusal(f"Write {word}={following}, with an equals sign. If that is text, put it in double quotes.")
        if open_trait and not dot and not _like_a_key(key, bool(equals), known):
            pairs[-1] = [f"{pairs[-1][0]} {key}", value]
        elif equals or is_trait or (pairs and dot and tail and typed.is_number(pairs[-1][1])):
            pairs.append([key, value])
        elif not pairs:
            name.append(word)
        elif typed.is_number(pairs[-1][1].rstrip(",")) and not _takes_words(pairs[-1][0], known):
            raise Refusal(f"{names.quote(word)} needs a value, as KEY=VALUE. The name comes before all values.")
        else:
            pairs[-1][1] += f" {word}"
        open_trait = not equals and bool(pairs) and not pairs[-1][1] and "." in pairs[-1][0]
    return " ".join(name), tuple((key, _unlisted(value)) for key, value in pairs)


def colon_as_equals(word: str, known: Sequence[tuple[str, object]]) -> str:
    key, colon, value = word.partition(":")
    return f"{key}={value}" if colon and names.exact(key, known) else word


def _like_a_key(key: str, has_value: bool, known: Sequence[tuple[str, object]]) -> bool:
    return has_value and bool(names.matches(key, known) or names.nearest(key, dict(known), cutoff=0.75))


def _takes_words(key: str, known: Sequence[tuple[str, object]]) -> bool:
    return any(getattr(target, "type", "text") in ("name", "text") for target in names.exact(key, known))


def _unlisted(value: str) -> str:
    """A number without the comma that followed it in a list."""
    return value[:-1] if value.endswith(",") and typed.is_number(value[:-1]) else value
