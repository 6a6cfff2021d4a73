"""Verbs that make, correct, put away and hand over sheets."""

from collections.abc import Mapping

from msgspec.structs import replace

from onepage.engine.actions import Create, Edit, Hand, Hide, Retire, SetCondition
from onepage.engine.conditions import afflicted
from onepage.engine.state import Record
from onepage.engine.summaries import contrast, summary
from onepage.engine.turn import Told, Turn
from onepage.game.character import Character
from onepage.game.values import POINTS, excess, fill, make, overspent, sheet_name, underspent
from onepage.text import limits, names
from onepage.text.refusals import Forbidden, Refusal


def create(turn: Turn, action: Create) -> Told:
    game, kind = turn.game, turn.game.kind(action.kind)
    if action.hidden or action.force or kind != game.kinds[0]:
        turn.require_gm("make a hidden sheet, an overspent one or another kind")
    if len(turn.state.sheets) >= limits.SHEETS:
        raise Refusal(f"A table may have {limits.SHEETS:,} sheets.")
    if sum(record.owner == turn.seat.id for record in turn.state.sheets.values()) >= limits.SHEETS_OF_A_PLAYER:
        raise Refusal(f"A player may have {limits.SHEETS_OF_A_PLAYER} sheets. Ask the GM to make another.")
    values = ((("name", action.name),) if action.name.strip() else ()) + action.values
    character = make(game, kind, values, turn.state.options, turn.dice, force=action.force)
    character = replace(character, name=sheet_name(character.name))
    _guard_levels(turn, game.blank(kind, turn.state.options), character)
    if problem := overspent(game, character):
        if not action.force:
            raise Refusal(f"{problem} Lower a stat, or the GM can force it.")
        turn.warnings.append(problem)
    if unspent := underspent(game, character):
        turn.warnings.append(unspent)
    for name, condition in action.conditions.items():
        ticks = "" if condition.ticks is None else str(condition.ticks)
        setting = SetCondition("", name, condition.kind, str(condition.severity or ""), ticks)
        character = afflicted(game, character, setting, anew=True)[0]
    turn.state.sheets[turn.id] = Record(character, action.hidden, owner="" if turn.seat.is_gm else turn.seat.id)
    turn.involve(turn.id)
    return Told.plainly(f"{character.name} joins as {summary(game, character)}.", secret=action.hidden)


def edit(turn: Turn, action: Edit) -> Told:
    key = turn.own(action.who, retired=True)
    before = turn.character(key)
    if not action.values:
        raise Refusal("Say what to change, as KEY=VALUE.")
    after = fill(turn.game, before, action.values, turn.dice, force=action.force)
    _guard_levels(turn, before, after)
    if problem := overspent(turn.game, after, allowed=excess(turn.game, before)):
        if not turn.seat.is_gm:
            raise Refusal(f"{problem} Lower a stat, or ask the GM.")
        turn.warnings.append(problem)
    turn.put(key, after)
    changes = "; ".join(contrast(turn.game, before, after)) or "nothing changes"
    return Told.plainly(f"{before.name} is edited: {changes}.", secret=turn.hidden(key))


def _guard_levels(turn: Turn, before: Character, after: Character) -> None:
    """What the GM awards, a player cannot write in."""
    if turn.seat.is_gm:
        return
    # Points that are written in must be those that the new stats would leave anyway.
    earned = turn.game.restate(before, replace(after, points=before.points)).points
    if after.points != earned:
        raise Forbidden(f"Only the GM can change {POINTS.label}.")
    for box in turn.game.stats(before):
        if not box.bought and after.stats.get(box.key) != before.stats[box.key]:
            raise Forbidden(f"Only the GM can change {box.label}.")


def retire(turn: Turn, action: Retire) -> Told:
    key = turn.own(action.who, retired=True)
    name = turn.character(key).name
    if turn.state.sheets[key].retired != action.back:
        raise Refusal(f"{name} is not retired." if action.back else f"{name} is already retired.")
    turn.put(key, retired=not action.back)
    return Told.plainly(f"{name} {'is back in play' if action.back else 'retires'}.", secret=turn.hidden(key))


def hide(turn: Turn, action: Hide) -> Told:
    turn.require_gm("hide a sheet")
    key = turn.seen(action.who)
    if turn.hidden(key):
        raise Refusal(f"{turn.character(key).name} is already hidden.")
    turn.put(key, hidden=True)
    return Told.plainly(f"{turn.character(key).name} is hidden from now on.")


def hand(turn: Turn, action: Hand) -> Told:
    key, players = turn.seen(action.who), turn.state.players
    record = turn.state.sheets[key]
    name = record.character.name
    choices = [(seat.name, seat) for seat in players.values()]
    to = players.get(action.seat) or (names.find(action.seat, choices, "player") if action.seat else None)
    takes_free = to == turn.seat and record.owner not in players and turn.state.in_party(record)
    gives_back = to is None and record.owner == turn.seat.id
    if not (turn.seat.is_gm or takes_free or gives_back):
        if to is None or to != turn.seat:
            raise Forbidden("Only the GM can hand a sheet to someone else. You can give your own back to the GM.")
        raise Forbidden(f"{name} is {'yours already' if record.owner == to.id else 'not free to take. Ask the GM'}.")
    if record.hidden and to:
        raise Refusal(f"{name} is hidden. Reveal the sheet before you hand it to a player.")
    turn.put(key, owner=to.id if to else "")
    text = f"{name} takes a seat." if to and to.name == name else f"{to.name if to else 'The GM'} now plays {name}."
    return Told.plainly(text, secret=record.hidden)


def keep_names_apart(turn: Turn, earlier: Mapping[str, Record]) -> str:
    """Refuse a name that two sheets now share. Returns what the GM should be told, if anything.

    A refusal would tell a player a hidden sheet's name, so there the hidden sheet steps aside instead.
    """
    sheets, told = turn.state.sheets, ""
    for key in [key for key in sheets if key not in earlier or earlier[key].character.name != turn.character(key).name]:
        others = [(record.character.name, other) for other, record in sheets.items() if other != key]
        for other in names.exact(turn.character(key).name, others):
            name = turn.character(other).name
            if turn.seat.is_gm or not turn.hidden(other):
                state = "a retired sheet" if sheets[other].retired else "a sheet"
                raise Refusal(f"There is already {state} called {name}. Choose another name, or rename that one.")
            free = next(new for n in range(2, len(sheets) + 2) if not names.exact(new := f"{name[:90]} {n}", others))
            sheets[other] = replace(sheets[other], character=replace(turn.character(other), name=free))
            told += f" The hidden {name} is now called {free}."
    return told
