"""Verbs that move the numbers on a sheet in play: harm, rest, conditions and time."""

from msgspec.structs import replace

from onepage import limits, names, typed
from onepage.campaign.actions import Adjust, Afflict, Rest, Tick
from onepage.campaign.turn import Told, Turn
from onepage.errors import Refusal
from onepage.rules.attempts import new_word
from onepage.rules.character import Character, Condition
from onepage.rules.game import Game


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
    text = typed.plain_minus(typed.harmless(text)).strip()
    sign, size = text[:1], text[1:].strip()
    if sign not in ("+", "-") or not size:
        raise Refusal(f"An amount needs a sign, as in +2 or -2d6, and {names.quote(text)} has none. To set it, edit.")
    if typed.is_number(size):
        return typed.number(sign + size, "An amount", -limits.AMOUNT, limits.AMOUNT), "", ""
    from onepage.dice.parser import parse
    from onepage.dice.roller import roll
    from onepage.dice.tree import Chain, written

    root = parse(size).root
    if sign == "-" and isinstance(root, Chain) and root.rest[0][0] in "+-":
        whole = written(root)[:60]
        raise Refusal(f"{names.quote(text)} can be read in two ways. To take it all away, write -({whole}).")
    rolled = roll(size, turn.dice)
    if rolled.total < 0 and not rolled.dice:
        raise Refusal(f"{names.quote(text)} goes both ways. Give one amount with its sign, as in -3.")
    total = typed.within(max(0, rolled.total), "An amount", high=limits.AMOUNT)
    return total if sign == "+" else -total, rolled.working if rolled.dice else "", rolled.label or ""


def move(turn: Turn, key: str, name: str, amount: int, working: str = "") -> str:
    before = turn.character(key)
    meter = turn.game.meter(before, name)
    after, why = turn.game.adjust(before, meter, amount)
    turn.put(key, after)
    notes = "; ".join(filter(None, (working, why)))
    moved = f"{before.name}: {meter.label} {amount:+,}{f' ({notes})' if notes else ''}"
    return (
        f"{moved}, from {meter.value:,} to {turn.game.meter(after, meter.key).text}{_flags(turn.game, before, after)}."
    )


def _flags(game: Game, before: Character, after: Character) -> str:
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
        return f"{before.name} rests: {', '.join(restored) or 'nothing to restore'}{_flags(turn.game, before, after)}."

    return turn.each(turn.own_or_party(action.who), restore)


def afflict(turn: Turn, action: Afflict) -> Told:
    keys = turn.own_or_party(action.who)
    if _changes_one(action) and len(keys) > 1:
        keys = [key for key in keys if names.matches(action.name, list(turn.character(key).conditions.items()))] or keys

    def one(key: str) -> str:
        character, sentence = afflicted(turn.game, turn.character(key), action)
        turn.put(key, character)
        return sentence

    return turn.each(keys, one)


def _changes_one(action: Afflict) -> bool:
    """Whether it can only be about a condition that is there already."""
    return action.end or any(map(typed.is_signed, (action.severity, action.ticks)))


def afflicted(game: Game, character: Character, action: Afflict, *, anew: bool = False) -> tuple[Character, str]:
    if (action.kind or action.severity) and not game.resists:
        raise Refusal(
            f"In {game.title} a condition is only a label, with ticks if you like: it has no kind or severity."
        )
    own = [(name, name) for name in character.conditions]
    # Only a change to its numbers may shorten a condition's name. Otherwise a new name is a new condition.
    shortens = (action.severity or action.ticks) and not action.kind and not anew and names.matches(action.name, own)
    if _changes_one(action) or shortens or names.exact(action.name, own):
        name = names.find(action.name, own, f"condition of {character.name}")
    else:
        name = new_word(game, character, action.name, "a condition")
    old = character.conditions.get(name, Condition(game.resists[0][0] if game.resists else ""))
    kinds = [(kind, kind) for kind, _ in game.resists]
    new = Condition(
        names.find(action.kind, kinds, "kind of condition") if action.kind else old.kind,
        _setting(action.severity, old.severity, "Severity") or 0,
        _setting(action.ticks, old.ticks, "Ticks"),
    )
    if action.end or new.ticks == 0:
        if name not in character.conditions:
            raise Refusal(
                "A new condition lasts at least 1 tick. Leave ticks out for one that lasts until it is ended."
            )
        return character.with_condition(name, None), f"{character.name}: {name} ends."
    return character.with_condition(name, new), f"{character.name}: {name}{f' ({new.detail})' if new.detail else ''}."


def _setting(word: str, old: int | None, what: str) -> int | None:
    if not word.strip():
        return old
    if not typed.is_signed(word):
        return typed.number(word, what)
    if old is None:
        raise Refusal(f"That condition has no ticks to move. Set them with a plain number, not {names.quote(word)}.")
    return typed.within(max(0, old + typed.number(word, what, low=-limits.STAT)), what)


def tick(turn: Turn, action: Tick) -> Told:
    turn.require_gm("let time pass")

    def one(key: str) -> str:
        before = turn.character(key)
        after = turn.game.suffer(before, sum(condition.severity for condition in before.conditions.values()))
        news = [
            f"{old.label} from {old.value} to {new.text}"
            for old, new in zip(turn.game.meters(before), turn.game.meters(after), strict=True)
            if old != new
        ]
        for name, condition in before.conditions.items():
            if condition.ticks is not None:
                left = condition.ticks - 1
                after = after.with_condition(name, replace(condition, ticks=left) if left > 0 else None)
                news.append(f"{name} has {typed.counted(left, 'tick')} left" if left > 0 else f"{name} ends")
        if not news:
            return ""
        turn.put(key, after)
        return f"{before.name}: {', '.join(news)}{_flags(turn.game, before, after)}."

    return turn.each([key for key, record in turn.state.sheets.items() if not record.retired], one, "Time passes.")
