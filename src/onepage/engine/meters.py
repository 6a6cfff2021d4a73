"""Verbs that move the numbers on a sheet in play: harm, healing and rest."""

from onepage.engine.actions import Adjust, Rest
from onepage.engine.turn import Told, Turn
from onepage.game.character import Character
from onepage.game.game import Game
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal


def adjust(turn: Turn, action: Adjust) -> Told:
    keys = turn.own_or_party(action.who)
    for key in keys:
        turn.game.meter(turn.character(key), action.meter)
    amount, working, label = _amount(turn, action.amount)
    character = turn.character(keys[0])
    meter = turn.game.meter(character, action.meter)
    if any(names.exact(label, [(each.label, each)]) for each in turn.game.meters(character) if each != meter):
        raise Refusal(f"Adjust one meter at a time: {meter.label} or {label}.")
    working = ", ".join(filter(None, (working, label)))
    turn.keep_throws(keys[0] if len(keys) == 1 else "")
    return turn.each(keys, lambda key: move(turn, key, action.meter, amount, working))


def _amount(turn: Turn, text: str) -> tuple[int, str, str]:
    """The signed amount, how any dice came to it, and any label."""
    text = clean.plain_minus(clean.harmless(text)).strip()
    sign, size = text[:1], text[1:].strip()
    if sign not in ("+", "-") or not size:
        raise Refusal(f"An amount needs a sign, as in +2 or -2d6, and {english.quote(text)} has none. To set it, edit.")
    if clean.is_number(size):
        return clean.number(sign + size, "An amount", -limits.AMOUNT, limits.AMOUNT), "", ""
    from onepage.dice.parser import parse
    from onepage.dice.roller import roll
    from onepage.dice.tree import Chain, written

    root = parse(size).root
    if sign == "-" and isinstance(root, Chain) and root.rest[0][0] in "+-":
        whole = written(root)[:60]
        raise Refusal(f"{english.quote(text)} can be read in two ways. To take it all away, write -({whole}).")
    rolled = roll(size, turn.dice)
    if rolled.total < 0 and not rolled.dice:
        raise Refusal(f"{english.quote(text)} goes both ways. Give one amount with its sign, as in -3.")
    total = clean.within(max(0, rolled.total), "An amount", high=limits.AMOUNT)
    return total if sign == "+" else -total, rolled.working if rolled.dice else "", rolled.label or ""


def move(turn: Turn, key: str, name: str, amount: int, working: str = "") -> str:
    before = turn.character(key)
    meter = turn.game.meter(before, name)
    after, why = turn.game.adjust(before, meter, amount)
    turn.put(key, after)
    notes = "; ".join(filter(None, (working, why)))
    moved = f"{before.name}: {meter.label} {amount:+,}{f' ({notes})' if notes else ''}"
    now = turn.game.meter(after, meter.key).text
    return f"{moved}, from {meter.value:,} to {now}{flag_news(turn.game, before, after)}."


def flag_news(game: Game, before: Character, after: Character) -> str:
    old, new = game.flags(before), game.flags(after)
    news = [f"now {flag}" for flag in new if flag not in old] + [f"no longer {flag}" for flag in old if flag not in new]
    return "".join(f", {each}" for each in news)


def rest(turn: Turn, action: Rest) -> Told:
    def restore(key: str) -> str:
        before = after = turn.character(key)
        meters = [turn.game.meter(before, action.meter)] if action.meter else turn.game.meters(before)
        restored = []
        for meter in meters:
            if meter.max is None and action.meter:
                raise Refusal(f"{meter.label} has no full value to go back to. Adjust it instead.")
            whole = 0 if meter.rises else meter.max
            if whole is not None and whole != meter.value and (action.meter or meter.rests):
                after = after.with_meter(meter.key, whole)
                restored.append(f"{meter.label} from {meter.value} to {whole}/{meter.max}")
        turn.put(key, after)
        news = ", ".join(restored) or "nothing to restore"
        return f"{before.name} rests: {news}{flag_news(turn.game, before, after)}."

    return turn.each(turn.own_or_party(action.who), restore)
