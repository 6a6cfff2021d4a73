"""Words beside the dice. Bare words are a label only if their writer cannot have meant them to change the roll."""

import re

from onepage.dice.cursor import Cursor

AS_LABEL = "For a label, put # before it."
_LOWEST = r"(?:the\s+)?(?:\d|(?:low|high)(?:est|er)?\b|(?:best|worst|top|bottom|one|two|three|four)s?\b)"
# Compiled on first use, by `re`: most rolls have no label.
_TRAPS = (
    (r"\b(?:disadvantage|disadv|disad|dis)\b(?!-)", "is not notation: for disadvantage write 2d20kl1."),
    (r"\b(?:advantage|adv)\b", "is not notation: for advantage write 2d20kh1."),
    (
        rf"\b(?:keep|drop|take|discard)(?:ping|ing)?\s*{_LOWEST}\w*|^(?:(?:high|low)est|keep|drop)$"
        r"|\b(?:best|worst|highest|lowest|top|bottom)\s+(?:of\b|\d+)",
        "is not notation: keep with kh3 or kl1, and drop with dl1 or dh1.",
    ),
    (r"\bre-?roll\w*(?=\s*(?:[\d<>=]|on\b|ones\b|once\b))|^re-?roll$", "is not notation: reroll with ro1 or rr1."),
    (r"^explod(?:e|es|ing)(?=\s*(?:$|[\d<>=]|on\b|dice\b))", "is not notation: explode with !, as in 3d6!."),
    (
        r"\b(?:plus|minus|divided|multiplied)\b|^(?:add|subtract)\b|\d+\s*(?:times\b|x\b)"
        r"|\b(?:times|add|subtract|and|less|bonus|penalty|mod|modifier|prof|str|dex|con|int|wis|cha)\s*\d+"
        r"|^(?:times|twice|half|halved|double|doubled)$|^over\s+\d+",
        "is not notation: do sums with + - x and /.",
    ),
    (r"(?<![^\W\d])\d*d(?:\d+|%|f\b)", "needs + or - before it, to join it to the roll."),
    (
        r"\b(?:(?:kh|kl|dh|dl|k|ro|rr|min|max|mi|ma)\s*\d+|(?:kh|kl|dh|dl|rr)\b)",
        "must come straight after dice, as in 2d20kh1 + 5.",
    ),
    (
        r"\b(?!dc|ac)[a-z]{1,3}\d+|^\w\d+|^(?!vs|dc|ac|to|at|on|in|of)[^\W\d]{1,2}\s+\d+|^[a-z]$|\bx\s+\d+",
        "is not notation that is known here.",
    ),
    (
        r"[+*=<>≤≥^±]\s*\w*|(?<!\w)[-—/]\s*\w*|[^\w\s#(,:.'\"“‘’]\s*\d+|[-/]\s*(?:\(|$)",
        "would be lost in the label: put the words last, or in [brackets].",
    ),
)


def explicit(cursor: Cursor, start: int, stop: int) -> str:
    """The label typed between two places, on one line."""
    label = " ".join(cursor.typed[start:stop].split())
    if not label.isprintable():
        for at in range(start, stop):
            character = cursor.typed[at]
            if re.match(r"(?!\s)[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]", character):
                raise cursor.refusal(f"A label cannot hold the control character U+{ord(character):04X}.", at)
    return label


def bare(cursor: Cursor, stop: int) -> str:
    """Read the words up to `stop` as a label, unless they look like notation or arithmetic."""
    start = stop - len(cursor.folded[cursor.at : stop].lstrip())
    words = cursor.folded[start:stop].rstrip()
    for pattern, problem in _TRAPS:
        if found := re.search(pattern, words):
            word = cursor.typed[start + found.start() : start + found.end()].strip()[:30]
            raise cursor.refusal(f"'{word}' {problem} {AS_LABEL}", start + found.start())
    if not cursor.folded[start - 1].isspace():
        raise cursor.refusal(f"'{words.split()[0][:30]}' is not notation. A label needs a space before it.", start)
    cursor.at = stop
    return explicit(cursor, start, stop)


def starts_words(character: str) -> bool:
    """Whether a bare label may begin so: with a letter, a quotation mark or an emoji."""
    return character.isalpha() or character in tuple("\"'“‘«„¿¡") or (character >= "\u2600" and not character.isalnum())
