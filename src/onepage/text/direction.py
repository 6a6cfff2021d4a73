"""Keeping text that is written from right to left from pulling the numbers beside it about."""

import re

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RUN = re.compile(f"({_LETTER}(?:[ \u200c\u200d]?{_LETTER})*)")


def pieces(sentence: str) -> list[str]:
    """The sentence cut so that every second piece is a run of right-to-left words."""
    return _RUN.split(sentence)


def isolated(text: str) -> str:
    """A user's text that takes its own direction, where there is no `<bdi>` to say so."""
    return f"\u2068{text}\u2069" if _RUN.search(text) else text


def with_names_isolated(sentence: str) -> str:
    """One of our sentences, which may have such names in it."""
    return _RUN.sub("\u2068\\1\u2069", sentence)
