"""Text in the form in which a search compares it."""

from onepage.text import limits, names
from onepage.text.refusals import Malformed, PastLimit

_POINTS = dict.fromkeys([*range(0x591, 0x5BE), *range(0x5BF, 0x5C8), *range(0x64B, 0x660), 0x670, 0x640, *b"*`~|"])
"""The vowel marks of Hebrew and Arabic, which writers often leave out, and Markdown's emphasis."""


def searchable(text: str) -> str:
    """Without letter case, accents or the punctuation that joins words."""
    # Not through the cache, which is sized for names.
    return names.fold.__wrapped__(text).translate(_POINTS)


def search_words(typed: str) -> list[str]:
    if len(typed) > limits.EXPRESSION:
        raise PastLimit("A search may have {most:,} characters.", most=limits.EXPRESSION)
    words = [word.strip("?!;'") or word for word in searchable(typed).split()]
    if not words:
        raise Malformed("Say which words to search for.")
    return list(dict.fromkeys(words))


def holds(text: str, words: list[str]) -> bool:
    folded = searchable(text)
    return all(word in folded for word in words)
