"""The games that a table can play. A new one is a folder beside these and a line in `GAMES`."""

from onepage import names
from onepage.games.abc import Abc
from onepage.games.pool import Pool
from onepage.rules.game import Game

GAMES: dict[str, Game] = {game.key: game for game in (Abc(), Pool())}


def find_game(name: str) -> Game:
    return GAMES.get(name) or names.find(name, list(GAMES.items()), "game")
