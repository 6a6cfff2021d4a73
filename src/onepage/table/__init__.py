"""The one door for front ends: find a table, then do, preview and view."""

from onepage.games import GAMES, find_game
from onepage.store.registry import KeyValueStore
from onepage.table.home import Access, Home
from onepage.table.stored import JOIN, WATCH, Done, Table
from onepage.table.unsaved import UnsavedTable

__all__ = ["GAMES", "JOIN", "WATCH", "Access", "Done", "Home", "KeyValueStore", "Table", "UnsavedTable", "find_game"]
