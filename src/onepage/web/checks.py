"""The form behind a roll, a call, an answer and an amendment, and its odds."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from onepage import verbs
from onepage.engine.entries import StoredCheck
from onepage.engine.naming import ALL
from onepage.engine.views import SheetView, TableView
from onepage.game.attempts import trimmed
from onepage.game.check import Attempt, NamedRoll
from onepage.game.game import Game
from onepage.game.sheet import Listed
from onepage.input.words import sheet_named
from onepage.text import clean, limits, names
from onepage.text.refusals import Conflict, Refusal, Unknown
from onepage.web.forms.real_dice import handfuls
from onepage.web.markup import across
from onepage.web.visitor import Form, Visitor

BARE = "number"
"""In place of a sheet's id: the side is only a stat's value."""
_CHOOSE, _CHOOSE_THEIRS = "Choose a stat to see the odds.", "Choose their stat to see the odds."


class Side(Struct, frozen=True):
    """An attempt, and what its sheets could bring to it."""

    attempt: Attempt
    roll: NamedRoll
    stats: Sequence[tuple[str, str, int | None]] = ()
    traits: Sequence[Listed] = ()
    conditions: Sequence[str] = ()
    columns: int = 3

    @property
    def is_whole(self) -> bool:
        """Whether enough has been chosen to roll."""
        return bool(self.attempt.stats or self.attempt.values or self.attempt.condition or not self.roll.uses_stat)


def attempt_of(form: Form) -> Attempt:
    bare, dials = form["who"] == BARE, form.under("dial.")
    return Attempt(
        "" if bare else form["who"],
        () if bare else form.all("stat"),
        tuple(clean.number(value, "A stat", low=-limits.STAT) for value in form.all("value")) if bare else (),
        () if bare else form.all("trait"),
        "" if bare else form["condition"],
        form.number("modifier", "A modifier"),
        form.all("switch"),
        {key: dials.number(key, "A difficulty") for key, value in dials.pairs if value.strip()},
        form["roll"],
    )


def check_of(form: Form) -> verbs.Check:
    against = attempt_of(form.under("vs.")) if form["vs.who"] else None
    return verbs.Check(attempt_of(form), against, form.on("secret"), form["say"], form.all("to"))


def ask_of(form: Form) -> verbs.Ask:
    check = check_of(form)
    return verbs.Ask(check.first, check.against, check.secret, check.say)


def amend_of(form: Form) -> verbs.Amend:
    check = check_of(form)
    return verbs.Amend(check.first, check.against, form["entry"])


def answer_of(form: Form) -> verbs.Answer:
    return verbs.Answer(form["who"], form["call"], form.all("trait"), form["say"])


def check_panel(visitor: Visitor, form: Form) -> dict[str, Any]:
    table, seat, entry = visitor.table, visitor.seat, form["entry"]
    view = table.view_as_rolled(entry, seat) if entry else table.view(seat)
    check = _as_rolled(visitor, entry) if entry and not form["who"] else check_of(form)
    first = _side(view, check.first)
    against = check.against and _side(view, _facing(check.against, first, form), likely=first.attempt.stats)
    check = replace(check, first=first.attempt, against=against and against.attempt)
    context = {"view": view, "first": first, "against": against, "entry": entry, "BARE": BARE}
    context["words"] = _typed(view, check) if form.on("insert") else ""
    if not (first.is_whole and (against is None or against.is_whole)):
        return context | _with_odds(form, lambda: {"problem": _CHOOSE_THEIRS if first.is_whole else _CHOOSE})
    return context | _with_odds(form, lambda: _odds(visitor, check, form))


def _as_rolled(visitor: Visitor, entry: str) -> verbs.Check:
    if not isinstance(rolled := visitor.table.entry(entry, visitor.seat).action, StoredCheck):
        raise Conflict("Only a check can be amended.")
    return verbs.Check(rolled.first, rolled.against)


def _facing(against: Attempt, first: Side, form: Form) -> Attempt:
    """An opponent who has just been chosen rolls the same way."""
    return replace(against, roll=first.attempt.roll) if form["vs.who"] and not form["vs.roll"] else against


def _typed(view: TableView, check: verbs.Check) -> str:
    """The check as it is typed in a post, whose speaker is the one who rolls."""
    usual = {dial.key: dial.default for dial in view.game.dials}

    def words(attempt: Attempt) -> list[str]:
        dials = [f"{key} {value}" for key, value in attempt.dials.items() if value != usual.get(key)]
        modifier = f"{attempt.modifier:+}" if attempt.modifier else ""
        roll = "" if attempt.roll == view.game.roll().key else attempt.roll
        named = (roll, *attempt.stats, *attempt.traits, attempt.condition, *attempt.switches)
        return [*map(str, attempt.values), *named, *dials, modifier]

    typed = words(check.first)
    if against := check.against:
        typed += ["vs", against.who and sheet_named(against.who, view).name, *words(against)]
    # Square brackets would end the roll early, and count as spaces in a name.
    return " ".join(" ".join(typed).replace("[", " ").replace("]", " ").split())


def _with_odds(form: Form, find: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The odds, or why there are none, and the boxes for real dice."""
    found: dict[str, Any] = {"chances": None, "party": (), "ladder": (), "problem": ""}
    try:
        found |= find()
    except Refusal as refusal:
        found["problem"] = str(refusal)
    return found | {"handfuls": handfuls(found["chances"], form)}


def _odds(visitor: Visitor, check: verbs.Check, form: Form) -> dict[str, Any]:
    table, seat = visitor.table, visitor.seat
    if form["entry"]:
        return {"chances": table.preview(verbs.Amend(check.first, check.against, form["entry"]), seat)}
    if check.first.who == ALL:
        return {"party": table.preview_call(verbs.Ask(check.first, check.against), seat).items()}
    return {"chances": table.preview(check, seat), "ladder": table.ladder(check, seat) if form.on("ladder") else ()}


def _side(view: TableView, attempt: Attempt, likely: Sequence[str] = ()) -> Side:
    game, roll = view.game, view.game.roll(attempt.roll)
    if not attempt.who:
        return Side(trimmed(game, replace(attempt, values=attempt.values or (usual_value(game),))), roll)
    party = attempt.who == ALL
    sheets = [each for each in view.playing if (each.in_party if party else each.id == attempt.who)]
    if not sheets:
        raise Unknown("The party is empty so far." if party else "That sheet is no longer in play.")
    cells = [cell for row in across(sheets[0].sheet) for cell in row if cell and cell.value is not None]
    stats = [(cell.box.key, cell.box.label, None if party else cell.value) for cell in cells]
    conditions = [
        name for name, held in names.merged(each.character.conditions for each in sheets).items() if held.kind
    ]
    attempt, keys = _fitted(attempt, sheets), [key for key, _, _ in stats]
    # Where stats combine, one that was chosen for the user would be rolled along with the one that they then tap.
    if not (attempt.stats or attempt.condition) and (len(keys) == 1 or not game.combines_stats):
        attempt = replace(attempt, stats=tuple(key for key in (*likely, *keys) if key in keys)[:1])
    traits, columns = _traits(sheets) if roll.uses_traits else (), min(len(stats), 3 if len(stats) != 4 else 2)
    return Side(trimmed(game, attempt), roll, stats if roll.uses_stat else (), traits, conditions, columns)


def usual_value(game: Game) -> int:
    """A stat to start an unknown opponent on."""
    return game.bare_values[(len(game.bare_values) - 1) // 3]


def _traits(sheets: Sequence[SheetView]) -> list[Listed]:
    """Those that change a roll, each name once."""
    own = ({trait.name: trait for trait in view.sheet.traits if trait.bonus} for view in sheets)
    return list(names.merged(own).values())


def _fitted(attempt: Attempt, sheets: Sequence[SheetView]) -> Attempt:
    """Less whatever these sheets lack, since the form may have been filled in for another."""
    characters = [each.character for each in sheets]
    stats = tuple(stat for stat in attempt.stats if stat in characters[0].stats)
    traits = tuple(name for name in attempt.traits if any(name in each.traits for each in characters))
    condition = attempt.condition if any(attempt.condition in each.conditions for each in characters) else ""
    return replace(attempt, stats=stats, traits=traits, condition=condition)


def answer_panel(visitor: Visitor, form: Form) -> dict[str, Any]:
    view, answer = visitor.table.view(visitor.seat), answer_of(form)
    waiting = ((call, asked) for call in view.calls if call.id == answer.call for asked in call.waiting)
    call, asked = next((pair for pair in waiting if pair[1].sheet == answer.who), (None, None))
    if call is None or asked is None:
        return {"asked": None}
    named = asked.check.first.traits if asked.check else ()
    traits = [trait for trait in _traits([sheet_named(asked.sheet, view)]) if trait.name not in named]
    context = {"view": view, "call": call, "asked": asked, "traits": traits, "named": named}
    return context | _with_odds(form, lambda: {"chances": visitor.table.preview(answer, visitor.seat)})
