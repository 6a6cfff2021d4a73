"""Lists, counts and quotations, as they stand in a sentence."""

from collections.abc import Iterable


def quote(text: str) -> str:
    """What someone typed, short enough to repeat in a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(items: Iterable[str], joiner: str = "or", most: int = 12) -> str:
    """'a, b or c', cut short after `most`."""
    names = list(items)
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
