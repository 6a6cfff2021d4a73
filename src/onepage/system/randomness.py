"""Sources of chance, kept apart from the pure layers that use them."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from onepage.dice.sources import Source, given

if TYPE_CHECKING:
    from random import Random


class SystemDice:
    """The operating system's randomness, drawn a whole group at a time, by rejection sampling."""

    def faces(self, count: int, sides: int, first: int = 1) -> list[int]:
        fair = 2**32 - 2**32 % sides
        # One die is the commonest throw by far, and needs none of the machinery for a group.
        if count == 1 and (word := int.from_bytes(os.urandom(4))) < fair:
            return [word % sides + first]
        faces: list[int] = []
        while len(faces) < count:
            words = memoryview(os.urandom(4 * (count - len(faces)))).cast("I")
            faces += [word % sides + first for word in words if word < fair]
        return faces


class SeededDice:
    """Faces from a `random.Random`, so that a seed repeats them."""

    def __init__(self, rng: "Random") -> None:
        self._rng = rng

    def faces(self, count: int, sides: int, first: int = 1) -> list[int]:
        return [self._rng.randrange(sides) + first for _ in range(count)]


SYSTEM = SystemDice()


def source(dice: Sequence[int] | None = None, rng: "Random | None" = None) -> AbstractContextManager[Source]:
    """The real dice if there are any, else `rng`, else the operating system."""
    if dice is not None:
        return given(dice)
    return nullcontext(SYSTEM if rng is None else SeededDice(rng))
