"""Holding the names in an attempt to what the character and the game really have."""

import re

from msgspec.structs import replace

from onepage.game.character import Character
from onepage.game.check import Attempt
from onepage.game.game import Game
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal

VERSUS = ("vs", "versus")
# "Darts +5" and "Darts -5", but not "Catch-22".
_ENDS_IN_A_MODIFIER = re.compile(r"(\+|\s[-−–])\s*\d+$")


def settle(game: Game, character: Character | None, attempt: Attempt) -> Attempt:
    """The attempt with every name replaced by its key and every implied stat filled in, or a refusal."""
    if sum(map(len, (attempt.stats, attempt.values, attempt.traits, attempt.switches))) > limits.WORDS:
        raise Refusal(f"A check may have {limits.WORDS} words.")
    clean.within(attempt.modifier, "A modifier", low=-limits.STAT)
    attempt = _settle_words(game, attempt)
    attempt = _settle_bare(attempt) if character is None else _settle_sheet(game, character, attempt)
    if len(attempt.stats) + len(attempt.values) > 1 and not game.combines_stats:
        given = english.listed([*attempt.stats, *map(str, attempt.values)], "and")
        raise Refusal(f"{game.title} rolls one stat at a time, not {given}. A modifier has a sign, as in +4.")
    if len(attempt.traits) > 1 and not game.combines_traits:
        sort = game.kinds[0].slots[0].label
        raise Refusal(f"Only one {sort} counts at a time. Choose {english.listed(attempt.traits)}.")
    return attempt


def _settle_words(game: Game, attempt: Attempt) -> Attempt:
    switches: list[str] = []
    for word in attempt.switches:
        switch = names.find(word, [(switch.key, switch) for switch in game.switches], f"word in {game.title}")
        if switch.repeats or switch.key not in switches:
            switches.append(switch.key)
    dials = {}
    for word, value in attempt.dials.items():
        dial = names.find(word, [(dial.key, dial) for dial in game.dials], f"word in {game.title}")
        dials[dial.key] = clean.within(value, dial.label, low=-limits.STAT)
    return replace(attempt, switches=tuple(switches), dials=dials)


def _settle_bare(attempt: Attempt) -> Attempt:
    if attempt.stats or attempt.traits or attempt.condition or not attempt.values:
        raise Refusal("A check needs a name and a stat, or a bare number for the stat's value.")
    for value in attempt.values:
        clean.within(value, "A stat")
    return attempt


def _settle_sheet(game: Game, character: Character, attempt: Attempt) -> Attempt:
    if attempt.values:
        value = attempt.values[0]
        raise Refusal(f"{value} has no sign. Write +{value} or -{value} for a modifier, or vs {value} for a contest.")
    boxes = game.stats(character)
    stats = [names.find(stat, game.stat_names(character), f"stat of {character.name}").key for stat in attempt.stats]
    if repeated := next((box for box in boxes if stats.count(box.key) > 1), None):
        raise Refusal(f"{repeated.label} is named twice. A stat counts once in a check.")
    own = [(name, name) for name in character.traits]
    traits = tuple(dict.fromkeys(names.find(name, own, f"trait of {character.name}") for name in attempt.traits))
    condition = attempt.condition and _condition(game, character, attempt.condition, stats)
    implied = [slot for name in traits if (slot := character.traits[name].slot) in character.stats]
    stats = stats or implied[:1] or ([boxes[0].key] if len(boxes) == 1 else [])
    if not boxes:
        raise Refusal(f"{character.name} has no stat to roll. Edit the sheet to add one.")
    if not stats:
        raise Refusal(f"Name a stat for {character.name}: {english.listed(box.label for box in boxes)}.")
    return replace(attempt, stats=tuple(stats), traits=traits, condition=condition)


def _condition(game: Game, character: Character, word: str, stats: list[str]) -> str:
    """The condition's name. Adds the stat that resists it to `stats`."""
    name = names.find(word, [(name, name) for name in character.conditions], f"condition of {character.name}")
    stat = dict(game.resists).get(character.conditions[name].kind, "")
    if stat not in character.stats:
        raise Refusal(
            f"{name} is only a label, and no stat resists it. Leave it out, and add a modifier if it hinders."
        )
    if stat not in stats:
        stats.append(stat)
    return name


def harder(game: Game, attempt: Attempt, steps: int, *, contest: bool = False) -> tuple[str, Attempt]:
    """A label, and the attempt made harder: by the game's own difficulty if one applies, else by modifier."""
    if contest or not game.dials:
        return f"{attempt.modifier - steps:+}", replace(attempt, modifier=attempt.modifier - steps)
    dial = game.dials[0]
    value = attempt.dials.get(dial.key, dial.default) + steps
    return f"{dial.label} {value}", replace(attempt, dials={**attempt.dials, dial.key: value})


def _words_of(game: Game, character: Character) -> set[str]:
    """Every folded name that has a meaning in this character's checks, so that no new name may take one."""
    taken = [*VERSUS, *(switch.key for switch in game.switches), *(dial.key for dial in game.dials)]
    taken += [*character.traits, *character.conditions, *(name for name, _ in game.stat_names(character))]
    return set(map(names.fold, taken))


def new_word(game: Game, character: Character, name: str, what: str) -> str:
    """A clean name for a new stat, trait or condition of this character."""
    name = clean.name(name, f"The name of {what}")
    if clean.is_number(name) or "=" in name or _ENDS_IN_A_MODIFIER.search(name):
        raise Refusal(
            f"{english.quote(name)} would read as a number or a value in a check. Give {what} a name in words."
        )
    if names.fold(name) in _words_of(game, character):
        raise Refusal(
            f"{english.quote(name)} already means something in this sheet's checks. Give {what} another name."
        )
    if max(len(character.stats), len(character.traits), len(character.conditions)) >= limits.ITEMS:
        raise Refusal(f"A sheet may have {limits.ITEMS} each of stats, traits and conditions.")
    return name
