"""What could come next in a command, from one seat's view, so that it suggests nothing the seat may not see."""

from collections.abc import Sequence

from onepage.engine.actions import ALL
from onepage.engine.views import SheetView, TableView
from onepage.game.attempts import VERSUS
from onepage.game.character import Character
from onepage.game.game import Game
from onepage.input.words import own_sheet, sheet_named, spans
from onepage.text import names
from onepage.text.refusals import Refusal

_CHECKS = ("check", "amend", "ask", "ladder")
_FOR_ALL = ("adjust", "rest", "condition", "award", "ask", "withdraw")
_ABOUT_A_SHEET = (*_CHECKS, *_FOR_ALL, "edit", "retire", "hide", "hand", "show", "advance", "answer", "reveal")


def complete(verb: str, words: Sequence[str], typing: str, view: TableView, kind: str = "") -> list[str]:
    """The names and words that may follow `words` and match the one being typed. They are not quoted."""
    options = dict.fromkeys(_next(verb, list(words), view, kind))
    begun = names.fold(typing)
    return [option for option in options if f" {begun}" in f" {names.fold(option)}"]


def _next(verb: str, words: list[str], view: TableView, kind: str) -> list[str]:
    game = view.game
    if verb == "option":
        return [f"{option.key}={choice}" for option in game.options for choice in option.choices or ("",)]
    if verb == "rules":
        return [topic.key for topic in game.topics()]
    if verb == "create":
        return _keys(game, game.blank(game.kind(kind), view.options)) if words else []
    if verb not in (*_ABOUT_A_SHEET, "print", "export"):
        return []
    versus = max((place for place, word in enumerate(words) if names.fold(word) in VERSUS), default=-1)
    words = words[versus + 1 :]
    named = _sheet(words, view)
    sheet = named or (own_sheet(view) if versus < 0 else None)
    after = _after_name(verb, sheet.character, view) if sheet else []
    if words and verb in _CHECKS:
        after += [*(switch.key for switch in game.switches), *(dial.key for dial in game.dials)]
        after += ["vs"] if versus < 0 else []
    return after if words else after + _names(verb, view) + ([ALL] if verb in _FOR_ALL and view.seat.is_gm else [])


def _names(verb: str, view: TableView) -> list[str]:
    if verb == "reveal":
        return [sheet.name for sheet in view.sheets if sheet.hidden]
    if verb == "answer":
        return [asked.name for call in view.calls for asked in call.waiting if asked.mine]
    if verb == "retire":
        return [sheet.name for sheet in view.sheets if sheet.mine]
    return [sheet.name for sheet in view.playing if sheet.mine or verb in ("show", "hand")]


def _sheet(words: list[str], view: TableView) -> SheetView | None:
    if words and names.fold(words[0]) == ALL:
        return next((sheet for sheet in view.sheets if sheet.in_party), None)
    length = next(spans(words, [(sheet.name, sheet.id) for sheet in view.sheets]), 0)
    try:
        return sheet_named(" ".join(words[:length]), view) if length else None
    except Refusal:
        return None


def _after_name(verb: str, character: Character, view: TableView) -> list[str]:
    game = view.game
    if verb in _CHECKS:
        return [*character.stats, *character.traits, *(character.conditions if game.resists else ())]
    if verb in ("adjust", "rest"):
        return [meter.key for meter in game.meters(character)]
    if verb == "condition":
        return [
            *character.conditions,
            *(kind for kind, _ in game.resists),
            *["severity="] * bool(game.resists),
            "ticks=",
        ]
    if verb == "edit":
        return [*_keys(game, character), "name=", "points=", "remove="]
    if verb == "advance":
        return game.improvements(character)
    if verb == "hand":
        return [*(seat.name for seat in view.players), "gm"]
    return list(character.traits) if verb == "answer" else []


def _keys(game: Game, character: Character) -> list[str]:
    kind = game.kind(character.kind)
    keys = [*character.stats, *(box.key for box in kind.boxes if box.type != "name")]
    return [*(f"{key}=" for key in keys), *(slot.key + ("." if slot.bonus is None else "=") for slot in kind.slots)]
