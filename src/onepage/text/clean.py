"""Turning what was typed into a clean name, text or number, within the limits."""

import re
import unicodedata

from onepage.text import limits
from onepage.text.english import quote
from onepage.text.names import fold
from onepage.text.refusals import Refusal

# Control codes, halves of surrogate pairs and direction overrides can all take over a screen.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_LINE_BREAK = re.compile("\r\n?|[\u2028\u2029]")
_MINUS = str.maketrans(dict.fromkeys("−–", "-"))
_NUMBER = re.compile(r"[+-]?(\d{1,30}|\d{1,3}(,\d{3}){1,9})")


def harmless(text: str) -> str:
    """The text, with a replacement mark for each character that a screen would obey rather than show."""
    return _UNSAFE.sub("\ufffd", text)


def text(typed: str, what: str = "A text") -> str:
    cleaned = unicodedata.normalize("NFC", harmless(_LINE_BREAK.sub("\n", typed))).strip()
    if len(cleaned) > limits.TEXT:
        raise Refusal(f"{what} may have {limits.TEXT:,} characters, and this has {len(cleaned):,}.")
    return cleaned


def name(typed: str, what: str = "A name") -> str:
    cleaned = unicodedata.normalize("NFC", harmless(" ".join(typed.split())))
    if len(cleaned) > limits.NAME:
        raise Refusal(f"{what} may have {limits.NAME} characters, and this has {len(cleaned):,}.")
    if not fold(cleaned):
        raise Refusal(f"{what} needs at least one letter.")
    return cleaned


def plain_minus(typed: str) -> str:
    return typed.translate(_MINUS)


def is_number(typed: str) -> bool:
    return _NUMBER.fullmatch(plain_minus(typed).strip()) is not None


def is_signed(typed: str) -> bool:
    return plain_minus(typed).lstrip().startswith(("+", "-"))


def number(typed: str, what: str, low: int = 0, high: int = limits.STAT) -> int:
    if not is_number(typed):
        raise Refusal(f"{what} takes a whole number from {low:,} to {high:,}, not {quote(typed)}.")
    return within(int(plain_minus(typed).replace(",", "")), what, low, high)


def within(value: int, what: str, low: int = 0, high: int = limits.STAT) -> int:
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}, not {value:,}.")
    return value


def faces(typed: str) -> list[int]:
    """Real dice, as in '17,11' or '17 11'."""
    words = plain_minus(typed).replace(",", " ").replace(";", " ").split()
    for word in words or [typed]:
        if not is_number(word):
            raise Refusal(f"Real dice are the faces with commas between, as in 17,11, and {quote(word)} is no face.")
    return [int(word) for word in words]
