"""ABC: roll a d20 under an Attribute."""

from onepage.games.abc.game import Abc

__all__ = ["Abc"]
