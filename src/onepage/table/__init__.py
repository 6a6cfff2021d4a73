"""The one door for front ends: find a table, then do, preview and view."""

from onepage.games import GAMES, find_game
from onepage.store.registry import Shelf
from onepage.table.home import Home, Pass
from onepage.table.loose import Loose
from onepage.table.stored import JOIN, WATCH, Done, Table

__all__ = ["GAMES", "JOIN", "WATCH", "Done", "Home", "Loose", "Pass", "Shelf", "Table", "find_game"]
