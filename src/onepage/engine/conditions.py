"""Verbs that set and end conditions, and let their time pass."""

from msgspec.structs import replace

from onepage.engine.actions import SetCondition, Tick
from onepage.engine.meters import flag_news
from onepage.engine.turn import Told, Turn
from onepage.game.attempts import new_word
from onepage.game.character import Character, Condition
from onepage.game.game import Game
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal


def afflict(turn: Turn, action: SetCondition) -> Told:
    keys = turn.own_or_party(action.who)
    if _changes_one(action) and len(keys) > 1:
        keys = [key for key in keys if names.matches(action.name, list(turn.character(key).conditions.items()))] or keys

    def one(key: str) -> str:
        character, sentence = afflicted(turn.game, turn.character(key), action)
        turn.put(key, character)
        return sentence

    return turn.each(keys, one)


def _changes_one(action: SetCondition) -> bool:
    """Whether it can only be about a condition that is there already."""
    return action.end or any(map(clean.is_signed, (action.severity, action.ticks)))


def afflicted(game: Game, character: Character, action: SetCondition, *, anew: bool = False) -> tuple[Character, str]:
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
    if not clean.is_signed(word):
        return clean.number(word, what)
    if old is None:
        raise Refusal(f"That condition has no ticks to move. Set them with a plain number, not {english.quote(word)}.")
    return clean.within(max(0, old + clean.number(word, what, low=-limits.STAT)), what)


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
                news.append(f"{name} has {english.counted(left, 'tick')} left" if left > 0 else f"{name} ends")
        if not news:
            return ""
        turn.put(key, after)
        return f"{before.name}: {', '.join(news)}{flag_news(turn.game, before, after)}."

    return turn.each([key for key, record in turn.state.sheets.items() if not record.retired], one, "Time passes.")
