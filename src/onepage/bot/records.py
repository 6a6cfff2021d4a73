"""All that the bot stores, on three shelves. Their names, keys and fields are format."""

from msgspec import Struct

from onepage.engine.state import GM, WATCHER, Seat
from onepage.table import Home, Table
from onepage.text import clean, names
from onepage.text.limits import NAME

CHANNEL = 0
"""Among the readers of an entry, the table's channel. Any other reader is a person's id."""


class Link(Struct, frozen=True):
    channel: int
    gm: int
    cursor: int
    """Every entry up to this number has been delivered."""
    calls: tuple[str, ...] = ()
    """The calls whose messages show someone as still to roll."""


class Post(Struct, frozen=True):
    channel: int
    message: int
    digest: int
    """Of what the message says now, so that it is edited only when that changes."""


class Records:
    def __init__(self, home: Home) -> None:
        self.links = home.key_values("discord-links", Link)
        self._seats = home.key_values("discord-seats", dict[int, str])
        self._posts = home.key_values("discord-posts", dict[int, Post | None])
        self._home = home

    def table_in(self, *channels: int | None) -> Table | None:
        """The table of the first of these that has one."""
        tables = {link.channel: table for table, link in self.links.items()}
        return next((self._home.get(tables[each]) for each in channels if each in tables), None)

    def seat(self, table: Table, person: int) -> Seat:
        """Someone who has no seat watches."""
        if (link := self.links.get(table.id)) and link.gm == person:
            return GM
        seat = (self._seats.get(table.id) or {}).get(person)
        return next((each for each in table.players() if each.id == seat), WATCHER)

    def seated(self, table: Table, person: int, name: str) -> Seat:
        """Their seat, which is a new one if they had none."""
        with self._home.writing():
            if (seat := self.seat(table, person)) == WATCHER:
                seat = table.add_player(clean.name(name[:NAME]) if names.fold(name) else "Player")
                self.sit(table, person, seat)
        return seat

    def sit(self, table: Table, person: int, seat: Seat) -> None:
        """A seat holds one person."""
        with self._home.writing():
            others = {each: id for each, id in (self._seats.get(table.id) or {}).items() if id != seat.id}
            self._seats.put(table.id, others | {person: seat.id})

    def people(self, table: Table) -> dict[str, int]:
        """Who has each seat, by the seat's id."""
        return {seat: person for person, seat in (self._seats.get(table.id) or {}).items()}

    def posts(self, table: str, entry: str) -> dict[int, Post | None]:
        """An entry's message for each reader. None is one who could not be reached."""
        return self._posts.get(f"{table}/{entry}") or {}

    def keep(self, table: str, entry: str, reader: int, post: Post | None) -> None:
        with self._home.writing():
            self._posts.put(f"{table}/{entry}", self.posts(table, entry) | {reader: post})
