"""A sheet, or a change to one, in a line for the log."""

from collections.abc import Iterator

from onepage.game.character import Character
from onepage.game.game import Game
from onepage.game.sheet import lay_out
from onepage.text import english


def summary(game: Game, character: Character) -> str:
    sheet = lay_out(game, character)
    stats = [f"{box.label} {sheet.stats[box.key]}" for box in game.stats(character) if character.stats[box.key]]
    money = [f"{meter.label} {meter.text}" for meter in sheet.meters.values() if meter.max is None]
    parts = [*stats, *(trait.text for trait in sheet.traits), *money]
    label = sheet.kind.label
    kind = f"{'an' if label[0] in 'AEIOU' or label == 'NPC' else 'a'} {label}"
    return f"{kind}: {english.listed(parts, 'and', most=20)}" if parts else kind


def contrast(game: Game, before: Character, after: Character) -> Iterator[str]:
    """Each difference, as 'Athletics 13 → 14'."""
    old, new = _readings(game, before), _readings(game, after)
    for label in old | new:
        if label not in new:
            yield f"{label} removed"
        elif label not in old:
            yield f"{label} {new[label]}".strip()
        elif old[label] != new[label]:
            yield f"{label} {old[label]} → {new[label]}"


def _readings(game: Game, character: Character) -> dict[str, str]:
    sheet = lay_out(game, character)
    readings = {"Name": character.name}
    readings |= {box.label: str(character.stats[box.key]) for box in game.stats(character)}
    for meter in sheet.meters.values():
        if meter.key not in character.stats or meter.value != meter.max:
            readings[meter.label] = meter.text
    readings |= {f"{trait.sort} {trait.name}": f"{trait.bonus:+}" if trait.bonus else "" for trait in sheet.traits}
    readings |= {key.capitalize(): english.quote(text) for key, text in character.text.items()}
    return readings | {"Points": str(character.points)}
