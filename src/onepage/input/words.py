"""A line as words, and the sheet that the first of them name."""

import re
from collections.abc import Iterator, Sequence

from onepage.engine.actions import ALL
from onepage.engine.turn import find_sheet
from onepage.engine.views import SheetView, TableView
from onepage.text import limits, names
from onepage.text.refusals import Refusal

_QUOTES = '"“”„'
_QUOTED = f"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]"
_WORD = re.compile(rf"(?:{_QUOTED}|[^\s{_QUOTES}])+|[{_QUOTES}]")
_UNQUOTE = str.maketrans("", "", _QUOTES)
_QUOTES_TO_SPACES = str.maketrans(_QUOTES, " " * len(_QUOTES))
_SAFE_IN_A_SHELL = re.compile(r"[\w+=.,:/@%-]+")
# What a shell acts on inside double quotes, each as a look-alike that folds to the same name.
_INERT = str.maketrans("!$`\\", "！＄’＼") | _QUOTES_TO_SPACES
_LONGEST_NAME = limits.NAME // 2


def split(line: str) -> list[str]:
    """Only double quotes, straight or curly, group words. An apostrophe is a letter."""
    if len(line) > limits.LINE:
        raise Refusal(f"A line may have {limits.LINE:,} characters, and this has {len(line):,}.")
    words = _WORD.findall(line)
    if any(len(word) == 1 and word in _QUOTES for word in words):
        raise Refusal("A double quote is opened and never closed. Close it, or leave it out.")
    return [word.translate(_UNQUOTE) for word in words]


def quoted(name: str) -> str:
    """A name as one word that finds it again, in `split` and in a shell, which must not be handed anything to run."""
    if _SAFE_IN_A_SHELL.fullmatch(name) and not name.startswith("-"):
        return name
    return f'"{name.translate(_INERT).lstrip("-")}"'


def as_word(name: str) -> str:
    """A name as one word for `split` alone, where there is no shell."""
    name = " ".join(name.translate(_QUOTES_TO_SPACES).split())
    return f'"{name}"' if " " in name else name


def spans(words: Sequence[str], choices: Sequence[tuple[str, object]], most: int = _LONGEST_NAME) -> Iterator[int]:
    """How many of the first words could be one of these names: whole names before beginnings, and long before short."""
    longest = max((len(name.split()) + len(names.fold(name).split()) for name, _ in choices), default=0)
    lengths = range(min(len(words), most, longest), 0, -1)
    whole = [length for length in lengths if names.exact(" ".join(words[:length]), choices)]
    yield from whole
    yield from (n for n in lengths if n not in whole and names.matches(" ".join(words[:n]), choices))


def sheet_named(who: str, view: TableView) -> SheetView:
    """The sheet with that id or name. No name at all means a player's own."""
    if not who.strip():
        if own := own_sheet(view):
            return own
        raise Refusal("Say whose sheet: its name comes first.")
    sheets = {sheet.id: sheet for sheet in view.sheets}
    return sheets.get(who) or sheets[find_sheet(who, [(each.id, each.name, each.retired) for each in view.sheets])]


def own_sheet(view: TableView) -> SheetView | None:
    """The sheet that a player means when they name none."""
    own = [] if view.seat.is_gm else [sheet for sheet in view.playing if sheet.mine]
    own = [sheet for sheet in own if sheet.in_party] or own
    return own[0] if len(own) == 1 else None


def who_and_rest(words: Sequence[str], view: TableView, *, leave: int = 0) -> tuple[str, list[str]]:
    """The id of the sheet named first, or "all", and the other words: at least `leave` of them, if possible."""
    words = list(words)
    choices = [(sheet.name, sheet.id) for sheet in view.sheets]
    length = next(spans(words, choices, max(len(words) - leave, 0)), 0)
    if words and names.fold(words[0]) == ALL and length < 2:
        return ALL, words[1:]
    if not length and (own := own_sheet(view)):
        return own.id, words
    length = length or 1
    return sheet_named(" ".join(words[:length]), view).id, words[length:]
