"""Dice for Python callers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from onepage.dice import roller
from onepage.dice.odds import Distribution, odds
from onepage.dice.roller import Roll
from onepage.system import randomness

if TYPE_CHECKING:
    from random import Random

__all__ = ["Distribution", "Roll", "odds", "roll"]


def roll(text: str, *, dice: Sequence[int] | None = None, rng: "Random | None" = None) -> Roll:
    """Roll dice notation such as `4d6kh3`, with the real `dice` given, else `rng`, else the system's randomness."""
    if dice is None and rng is None:
        return roller.roll(text, randomness.SYSTEM)
    with randomness.source(dice and roller.real_faces(text, dice), rng) as source:
        return roller.roll(text, source)
