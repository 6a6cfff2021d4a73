"""Sheets and GM screens as PDF. Each function returns the file's bytes."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from onepage.formats.paper import odds, pages
from onepage.formats.paper.brief import brief
from onepage.game.character import Options
from onepage.game.game import Game
from onepage.game.kind import Kind
from onepage.game.sheet import Sheet
from onepage.text import limits, names
from onepage.text.refusals import Refusal

__all__ = ["PAPERS", "blank", "screen", "sheets"]

PAPERS = {"a4": "a4", "letter": "us-letter"}
"""Each size, with typst's name for it."""
_COMPILE = """
import sys, typst
sys.stdout.buffer.write(typst.compile(sys.argv[1], sys_inputs={"data": sys.stdin.buffer.read().decode()}))
"""


def sheets(game: Game, sheets: Sequence[Sheet], paper: str = "a4", *, options: Options | None = None) -> bytes:
    """A page for each, or more where the text runs on. Any of `options` that is not the default is printed too."""
    if not sheets:
        raise Refusal("There is nobody to print yet. Make a sheet, or print a blank one.")
    text = sum(len(each) for sheet in sheets for each in _texts(sheet))
    if len(sheets) > limits.PRINTED_SHEETS or (len(sheets) > 1 and text > limits.PRINTED_TEXT):
        most = f"{limits.PRINTED_SHEETS} sheets, with {limits.PRINTED_TEXT:,} characters of text between them"
        raise Refusal(f"One file may have {most}. Print them one by one.")
    title = sheets[0].name if len(sheets) == 1 else f"{game.title} sheets"
    return _typeset("sheet", game, title, paper, pages=[pages.filled(game, each, options or {}) for each in sheets])


def _texts(sheet: Sheet) -> list[str]:
    cells = (cell.box.label + cell.text for cell in (*sheet.cells, *sheet.extras))
    return [*cells, *(trait.name for trait in sheet.traits), *sheet.conditions]


def blank(game: Game, kind: Kind | str = "", paper: str = "a4", *, options: Options | None = None) -> bytes:
    """A sheet to fill in by hand, of the game's first kind unless another is named."""
    kind = game.kind(kind) if isinstance(kind, str) else kind
    return _typeset("sheet", game, f"{game.title} {kind.label}", paper, pages=[pages.empty(game, kind, options or {})])


def screen(game: Game, options: Options, paper: str = "a4") -> bytes:
    """One page for the GM: the odds under those table options, and all the rules."""
    title = f"{game.title} GM screen"
    return _typeset("screen", game, title, paper, bands=odds.bands(game, options), rules=brief(game, None, options))


def _typeset(template: str, game: Game, title: str, paper: str, **content: object) -> bytes:
    """Everything reaches the template as JSON, so that no text of a user's is ever read as markup.

    typst gets a process of its own, since it keeps what it has laid out in memory and aborts if that runs short.
    """
    choices = [*PAPERS.items(), ("US Letter", PAPERS["letter"])]
    data = {"title": title, "game": game.title, "pitch": game.pitch, "paper": names.find(paper, choices, "paper size")}
    source = Path(__file__).with_name(f"{template}.typ")
    command = [sys.executable, "-P", "-c", _COMPILE, str(source)]
    child = subprocess.run(command, input=msgspec.json.encode(data | content), capture_output=True, check=False)
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it may have run out of memory"
        raise Refusal(f"The PDF could not be made: {cause[:200]}")
    return child.stdout
