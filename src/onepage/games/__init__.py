"""The games that a table can play: ABC and Pool, which are written in Python, and any that is read from a file."""

from functools import lru_cache

from onepage.game.game import Game
from onepage.games.abc import Abc
from onepage.games.pool import Pool
from onepage.text import names
from onepage.text.refusals import Unavailable

GAMES: dict[str, Game] = {game.key: game for game in (Abc(), Pool())}


def find_game(name: str) -> Game:
    return GAMES.get(name) or names.find(name, list(GAMES.items()), "game")


@lru_cache(maxsize=64)
def load_game(source: str) -> Game:
    """The game in a file's text."""
    raise Unavailable("This version cannot read game files.")
