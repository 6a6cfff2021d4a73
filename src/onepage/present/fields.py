"""Results as the JSON fields that scripts rely on. Every field here is a promise."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from onepage.engine.views import CallView, EntryView, SheetView
from onepage.game.check import Result
from onepage.game.odds import Chances
from onepage.present.wording import command_for

if TYPE_CHECKING:
    from onepage.dice.odds import Distribution
    from onepage.engine.luck import Luck

Fields = dict[str, Any]
_SHORT_DIGITS = 4000


def fraction(chance: Fraction) -> str:
    """'17/20', '0' or '1', however many digits that takes: `str` refuses integers of more than a few thousand."""
    if chance.denominator.bit_length() < _SHORT_DIGITS and chance.numerator.bit_length() < _SHORT_DIGITS:
        return str(chance)
    from decimal import Decimal

    return f"{Decimal(chance.numerator):f}/{Decimal(chance.denominator):f}".removesuffix("/1")


def of_sheet(view: SheetView) -> Fields:
    sheet = view.sheet
    return {
        "name": sheet.name,
        "kind": sheet.kind.key,
        "stats": sheet.stats,
        "meters": {key: {"value": meter.value, "max": meter.max} for key, meter in sheet.meters.items()},
        "traits": {trait.name: trait.bonus for trait in sheet.traits},
        "conditions": {
            name: {"kind": each.kind or None, "severity": each.severity, "ticks": each.ticks}
            for name, each in sheet.conditions.items()
        },
        "flags": list(sheet.flags),
        "points": sheet.points,
        "details": dict(view.character.text),
        "hidden": view.hidden,
        "retired": view.retired,
        "player": view.owner and view.owner.name,
    }


def of_call(call: CallView) -> Fields:
    return {"waiting": [{"name": asked.name, "check": asked.what} for asked in call.waiting], "secret": call.secret}


def of_entry(entry: EntryView) -> Fields:
    results = [_of_result(result) for result in entry.telling.results]
    fields: Fields = {"entry": entry.number} | (results[0] if results else {})
    if entry.telling.contest:
        fields |= {"against": results[1] if results[1:] else None, "contest": entry.telling.contest}
    elif len(results) > 1:
        dice, totals = [die for each in results for die in each["dice"]], [each["total"] for each in results]
        fields |= {"dice": dice, "total": sum(totals), "totals": totals, "rolls": results}
    return fields | {
        "text": entry.text,
        "verb": entry.verb,
        "by": entry.by,
        "at": entry.at,
        "say": entry.telling.say,
        "secret": entry.secret,
        "hand_rolled": entry.by_hand,
        "undone": entry.undone,
        "amended": entry.amended,
        "offers": [{"text": offer.offer.label, "command": command_for(offer)} for offer in entry.offers],
    }


def _of_result(result: Result) -> Fields:
    outcome = {"outcome": result.outcome.key} if result.outcome else {}
    dice = [die.value for die in result.dice]
    return {"dice": dice, "total": result.total, **outcome, **result.facts, "text": result.line}


def of_done(entry: EntryView, sheets: tuple[SheetView, ...], warnings: tuple[str, ...]) -> Fields:
    """An action's entry and, unless it was a roll, the one sheet or the several that it changed."""
    fields = of_entry(entry) | {"warnings": list(warnings)}
    if entry.telling.results:
        return fields
    return (of_sheet(sheets[0]) if len(sheets) == 1 else {}) | fields | {"sheets": [of_sheet(each) for each in sheets]}


def of_chances(chances: Chances) -> Fields:
    odds = {row.key: fraction(row.chance) for row in chances.rows}
    return {"odds": odds, "success": fraction(chances.success), "text": chances.what}


def of_distribution(odds: "Distribution") -> Fields:
    return {
        "expression": odds.expression,
        "min": odds.min,
        "max": odds.max,
        "mean": fraction(odds.mean),
        "odds": {str(total): fraction(chance) for total, chance in odds.odds.items()},
        "exact": odds.exact,
    }


def of_luck(luck: "Luck") -> Fields:
    dice = {
        f"d{kind.sides}": {"rolls": kind.rolls, "mean": kind.mean, "faces": [band._asdict() for band in kind.bands]}
        for kind in luck.fairness.kinds
    }
    return {"name": luck.who, "rolls": luck.fairness.count, "verdict": luck.fairness.verdict, "dice": dice}
