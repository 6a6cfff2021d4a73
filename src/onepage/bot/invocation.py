"""One command or press: who made it and where, the table that that means, and what is to be said back."""

from collections.abc import Callable, Mapping
from functools import cached_property

from msgspec import Struct

from onepage.bot.messages.markup import Message
from onepage.bot.records import Records
from onepage.engine.state import WATCHER, Seat
from onepage.engine.views import TableView
from onepage.input.words import split
from onepage.table import Home, Table
from onepage.text.refusals import Refusal


class Person(Struct, frozen=True):
    id: int
    name: str


class Request(Struct, frozen=True):
    id: int
    person: Person
    channel: int
    parent: int | None
    """A thread's channel."""
    direct: bool
    manages_channel: bool
    bot_may_post: bool
    options: Mapping[str, str | int | bool | Person]


class Reply(Struct, frozen=True):
    """What to say, apart from any entry that was written: the feed shows that, in its turn."""

    private: tuple[Message, ...] = ()
    public: Message | None = None
    turns_page: bool = False


class Written(Struct, frozen=True):
    table: str
    number: int
    public: bool
    """Whether the channel hears of it."""
    here: bool
    """Whether it was made in the table's channel or one of its threads."""
    discreet: bool
    """Anyone can open the command that a public answer belongs to, and this one's words hold a secret."""

    @property
    def is_the_answer(self) -> bool:
        """Whether the entry's message in the channel is itself the answer to the command."""
        return self.public and self.here and not self.discreet


class Invocation:
    def __init__(self, home: Home, request: Request, announce: Callable[[Written], None]) -> None:
        self.home, self.request, self.records = home, request, Records(home)
        self.announce = announce
        """Call it before the entry is committed, or the feed may post it first."""
        self.table_here = self.records.table_in(request.channel, request.parent)
        self._table = self.table_here

    @property
    def table(self) -> Table:
        if self._table is None:
            where = "Play in a server's channel" if self.request.direct else "This channel has no table"
            raise Refusal(f"{where}. Start one with /table start, or bring one with /table link.")
        return self._table

    def turn_to(self, table: str) -> None:
        """The table that a button names. Only in a direct message may that be another than the channel's."""
        if self.request.direct and self.records.links.get(table):
            self._table = self.home.get(table)
        if self._table is None or self._table.id != table:
            raise Refusal("That button belongs to a table that is no longer linked here.")

    @cached_property
    def seat(self) -> Seat:
        return self.records.seat(self.table, self.request.person.id)

    def sit_down(self) -> None:
        self.seat = self.records.seated(self.table, self.request.person.id, self.request.person.name)

    def view(self) -> TableView:
        """What the answer may be made of: only what is public, if it is to be shown to the channel."""
        return self.table.view(WATCHER if self.flag("show") else self.seat)

    def lookup(self, message: Message) -> Reply:
        return Reply(public=message) if self.flag("show") else Reply((message,))

    def text(self, option: str) -> str:
        return str(self.request.options.get(option, "")).strip()

    def flag(self, option: str) -> bool:
        return bool(self.request.options.get(option))

    def words(self) -> list[str]:
        return split(self.text("words"))
