"""Pool: roll a pool of d20s and keep the best."""

from onepage.games.pool.game import Pool

__all__ = ["Pool"]
