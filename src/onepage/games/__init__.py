"""The games that a table can play. A new one is a folder beside these and a line in `GAMES`."""

from onepage.game.game import Game
from onepage.games.abc import Abc
from onepage.games.pool import Pool
from onepage.text import names

GAMES: dict[str, Game] = {game.key: game for game in (Abc(), Pool())}


def find_game(name: str) -> Game:
    return GAMES.get(name) or names.find(name, list(GAMES.items()), "game")
