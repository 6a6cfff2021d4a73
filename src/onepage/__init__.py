"""Play one-page tabletop role-playing games. What `__all__` lists is the public API, and the submodules are not."""

from importlib import import_module
from typing import TYPE_CHECKING

from onepage.text.refusals import Refusal

if TYPE_CHECKING:
    from onepage.api.dice import Distribution, Roll, odds, roll
    from onepage.api.play import Character, Check, Result, Table, character, check, open_table

__all__ = [
    "Character",
    "Check",
    "Distribution",
    "Refusal",
    "Result",
    "Roll",
    "Table",
    "character",
    "check",
    "odds",
    "open_table",
    "roll",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads each half of the API on first use, so that neither the command nor `roll` pays for the rest."""
        if name not in __all__:
            raise AttributeError(f"module 'onepage' has no attribute {name!r}")
        module = "dice" if name in ("Distribution", "Roll", "odds", "roll") else "play"
        globals()[name] = getattr(import_module(f"onepage.api.{module}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
