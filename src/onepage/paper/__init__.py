"""Sheets and GM screens as PDF. Each function returns the file's bytes."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from onepage import names
from onepage.errors import Refusal
from onepage.paper import odds, pages
from onepage.paper.brief import brief
from onepage.rules.character import Options
from onepage.rules.game import Game
from onepage.rules.kind import Kind
from onepage.rules.sheet import Sheet

__all__ = ["PAPERS", "blank", "screen", "sheets"]

PAPERS = {"a4": "a4", "letter": "us-letter"}
"""Each size, with typst's name for it."""


def sheets(game: Game, sheets: Sequence[Sheet], paper: str = "a4", *, options: Options | None = None) -> bytes:
    """A page for each, or more where the text runs on. Any of `options` that is not the default is printed too."""
    if not sheets:
        raise Refusal("There is nobody to print yet. Make a sheet, or print a blank one.")
    title = sheets[0].name if len(sheets) == 1 else f"{game.title} sheets"
    return _typeset("sheet", game, title, paper, pages=[pages.filled(game, each, options or {}) for each in sheets])


def blank(game: Game, kind: Kind | str = "", paper: str = "a4", *, options: Options | None = None) -> bytes:
    """A sheet to fill in by hand, of the game's first kind unless another is named."""
    kind = game.kind(kind) if isinstance(kind, str) else kind
    return _typeset("sheet", game, f"{game.title} {kind.label}", paper, pages=[pages.empty(game, kind, options or {})])


def screen(game: Game, options: Options, paper: str = "a4") -> bytes:
    """One page for the GM: the odds under those table options, and all the rules."""
    title = f"{game.title} GM screen"
    return _typeset("screen", game, title, paper, bands=odds.bands(game, options), rules=brief(game, None, options))


def _typeset(template: str, game: Game, title: str, paper: str, **content: object) -> bytes:
    """Everything reaches the template as JSON, so that no text of a user's is ever read as markup."""
    import typst

    choices = [*PAPERS.items(), ("US Letter", PAPERS["letter"])]
    data = {"title": title, "game": game.title, "pitch": game.pitch, "paper": names.find(paper, choices, "paper size")}
    source = Path(__file__).with_name(f"{template}.typ")
    return typst.compile(source, sys_inputs={"data": msgspec.json.encode(data | content).decode()})
