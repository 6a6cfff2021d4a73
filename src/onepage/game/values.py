"""KEY=VALUE pairs onto a character, and back. Every front end and file makes and corrects sheets through here."""

import re

from msgspec.structs import replace

from onepage.dice.sources import Source
from onepage.game.attempts import VERSUS, new_word
from onepage.game.character import Character, Options, Trait, Values
from onepage.game.game import Game
from onepage.game.kind import NAME, Box, Kind, Slot
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal

POINTS = Box("points", "Points", "meter", bought=False)
REMOVE = Box("remove", "Remove", "text")
CURRENT = "current"
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")

Target = Box | Slot


def make(game: Game, kind: Kind, values: Values, options: Options, dice: Source, *, force: bool = False) -> Character:
    """A new character, with whatever was not given rolled or left blank. Its budget is the caller's concern."""
    return game.equip(fill(game, game.blank(kind, options), values, dice, force=force), dice)


def fill(game: Game, before: Character, values: Values, dice: Source, *, force: bool = False) -> Character:
    """The character with `values` written in. `force` accepts a new stat whose name looks like a misspelt one."""
    if len(values) > limits.VALUES:
        raise Refusal(f"A sheet takes at most {limits.VALUES:,} values at once.")
    after = before
    # Removals come first, so that a new stat is not taken for a short name of one that is on its way out.
    for key, value in values:
        if names.fold(key) == REMOVE.key:
            after = _remove(game, after, value.strip())
    pairs = _read(game, after, tuple(pair for pair in values if names.fold(pair[0]) != REMOVE.key), force)
    for target, _, value in pairs:
        if isinstance(target, Box) and target.type != "meter":
            after = _write(game, after, target, value)
    after = game.restate(before, after)
    for target, _, value in pairs:
        if isinstance(target, Box) and target.type == "meter":
            after = _set_meter(game, after, target, value)
    # Slot by slot, because bonuses are rolled in the sheet's order and not in the order typed.
    for slot in game.kind(before.kind).slots:
        for target, name, value in pairs:
            if target == slot:
                after = _add_traits(game, after, slot, name, value, dice)
    return after


def values_of(game: Game, character: Character) -> Values:
    """The pairs that would make this character again, less its conditions."""
    kind = game.kind(character.kind)
    fixed = {slot.key for slot in kind.slots if slot.bonus is not None}
    pairs = [("name", character.name)]
    pairs += [("remove", box.key) for box in kind.boxes if box.type == "stat" and box.key not in character.stats]
    pairs += [(key, str(value)) for key, value in character.stats.items()]
    for key, value in character.meters.items():
        if key not in character.stats:
            pairs.append((key, str(value)))
        elif value != character.stats[key]:
            pairs.append((f"{CURRENT}.{key}", str(value)))
    for name, trait in character.traits.items():
        pairs.append((trait.slot, name) if trait.slot in fixed else (f"{trait.slot}.{name}", str(trait.bonus)))
    return (*pairs, *character.text.items(), ("points", str(character.points)))


def keys(game: Game, character: Character) -> list[tuple[str, Target]]:
    """Every name that may stand before `=`, but for traits with a bonus of their own."""
    kind = game.kind(character.kind)
    boxes = [*kind.boxes, *(box for box in game.stats(character) if box not in kind.boxes), POINTS, REMOVE]
    if not any(box.type == "name" for box in boxes):
        boxes.append(NAME)
    slots = [slot for slot in kind.slots if slot.bonus is not None]
    return [
        *((name, box) for box in boxes for name in (box.key, *box.names)),
        *((name, slot) for slot in slots for name in (slot.key, *slot.aliases)),
    ]


def target_of(game: Game, character: Character, key: str, *, force: bool = False) -> tuple[Target, str]:
    """The box or slot that a key names, and the trait's name if it holds one."""
    kind = game.kind(character.kind)
    choices = keys(game, character)
    if found := names.exact(key, choices):
        return found[0], ""
    head, dot, tail = key.partition(".")
    stats = game.stat_names(character)
    if dot and names.fold(head) == CURRENT:
        return Box(tail.strip(), f"The current {tail.strip()}", "meter"), ""
    slots = {slot.key: slot for slot in kind.slots if slot.bonus is None}
    if dot and not slots:
        raise Refusal(f"{english.quote(key)} gives a stat a bonus, and a sheet of kind {kind.key} has none of those.")
    if dot:
        return names.find(head, [(name, slots[box.key]) for name, box in stats if box.key in slots], "stat"), tail
    if kind.open and not names.matches(key, stats):
        return _new_stat(game, character, key, force), ""
    if kind.open:
        return names.find(key, stats, "stat"), ""
    named: list[tuple[str, tuple[Target, str]]] = [(name, (target, "")) for name, target in choices]
    named += [(name, (slots[trait.slot], name)) for name, trait in character.traits.items() if trait.slot in slots]
    return names.find(key, named, f"value on a sheet of kind {kind.key}")


def _read(game: Game, character: Character, values: Values, force: bool) -> list[tuple[Target, str, str]]:
    pairs = []
    seen: dict[tuple[Target, str], str] = {}
    for key, value in values:
        target, name = target_of(game, character, key.strip(), force=force)
        if target == REMOVE:
            raise Refusal(f"Write {REMOVE.key} in full, not {english.quote(key)}.")
        if character.name and isinstance(target, Box) and target.type in ("stat", "meter") and clean.is_signed(value):
            raise Refusal(f"An edit sets {target.label}, so its number has no sign. To move it, use adjust.")
        repeats = isinstance(target, Slot) and not name
        if not repeats and (first := seen.setdefault((target, names.fold(name)), value.strip())) != value.strip():
            raise Refusal(f"{name or target.label} is given twice: {english.quote(first)} and {english.quote(value)}.")
        pairs.append((target, name, value.strip()))
    return pairs


def _new_stat(game: Game, character: Character, key: str, force: bool) -> Box:
    """Unless forced, a misspelt stat or meter, or the beginning of any other key, is no new stat."""
    numbers = [*(name for name, _ in game.stat_names(character)), *(meter.label for meter in game.meters(character))]
    begun = (name for name, _ in keys(game, character) if len(key) > 2 and name.startswith(names.fold(key)))
    if not force and (close := next(begun, None) or names.nearest(key, numbers, cutoff=0.8)):
        raise Refusal(f"There is no stat called {english.quote(key)}. Did you mean {close}? Force it to add a new one.")
    name = clean.name(key, "The name of a stat").lower()
    return Box(name, name.capitalize(), "stat")


def _write(game: Game, character: Character, box: Box, value: str) -> Character:
    if box.type == "name":
        return replace(character, name=sheet_name(value))
    if box.type == "text":
        return character.with_text(box.key, clean.text(value, box.label))
    if box.key not in character.stats:
        new_word(game, character, box.key, "a stat")
    return character.with_stat(box.key, clean.number(value, box.label, box.least))


def _set_meter(game: Game, character: Character, box: Box, value: str) -> Character:
    if box == POINTS:
        return replace(character, points=clean.number(value, box.label))
    if box in game.kind(character.kind).boxes:
        return character.with_meter(box.key, clean.number(value, box.label, high=limits.AMOUNT))
    meter = game.meter(character, box.key)
    high = limits.AMOUNT if meter.rises or meter.max is None else meter.max
    return character.with_meter(meter.key, clean.number(value, box.label, high=high))


def _add_traits(game: Game, character: Character, slot: Slot, name: str, value: str, dice: Source) -> Character:
    for each in [name] if slot.bonus is None else filter(str.strip, _COMMA_OUTSIDE_BRACKETS.split(clean.text(value))):
        known = names.exact(each, [(own, own) for own in character.traits])
        title = known[0] if known else new_word(game, character, each, "a trait")
        if known and character.traits[title].slot != slot.key:
            raise Refusal(
                f"{title} is already under {character.traits[title].slot}. Remove it there, or use another name."
            )
        if slot.bonus is not None:
            bonus = slot.bonus
        elif value:
            bonus = clean.number(value, f"The bonus of {title}")
        else:
            bonus = character.traits[title].bonus if known else game.roll_bonus(dice)
        character = character.with_trait(title, Trait(slot.key, bonus))
    return character


def _remove(game: Game, character: Character, word: str) -> Character:
    choices = [(name, ("traits", name)) for name in character.traits]
    choices += [(key, ("text", key)) for key in character.text]
    if game.kind(character.kind).open:
        choices += [(name, ("stats", box.key)) for name, box in game.stat_names(character) if box.bought]
    field, key = names.find(word, choices, "trait, text or removable stat")
    return replace(character, **{field: {k: v for k, v in getattr(character, field).items() if k != key}})


def sheet_name(name: str) -> str:
    name = clean.name(name)
    if names.fold(name) in ("all", *VERSUS) or clean.is_number(name.lstrip("#")):
        raise Refusal(f"{english.quote(name)} means something else in a command, so it cannot be a name. Add a word.")
    return name


def excess(game: Game, character: Character) -> int:
    """How far the stats go past the budget."""
    budget = game.budget(character)
    return 0 if budget is None else max(0, game.spent(character) - budget)


def _spending(game: Game, character: Character) -> str:
    spent = english.counted(game.spent(character), "point")
    return f"{character.name} spends {spent} of a budget of {game.budget(character):,}"


def overspent(game: Game, character: Character, allowed: int = 0) -> str:
    """What is wrong if the stats cost more than `allowed` past the budget, else nothing."""
    if (over := excess(game, character)) <= allowed:
        return ""
    return f"{_spending(game, character)}: {over:,} too many."


def underspent(game: Game, character: Character) -> str:
    budget, spent = game.budget(character), game.spent(character)
    if budget is None or spent >= budget:
        return ""
    return f"{_spending(game, character)}, leaving {budget - spent:,} unspent."
