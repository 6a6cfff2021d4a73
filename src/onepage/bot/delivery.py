"""Who is owed which message. A channel's are drawn from a watcher's view, and a person's from their own seat's."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec
from msgspec import Struct

from onepage.bot.messages import results
from onepage.bot.messages.markup import Message, escape
from onepage.bot.records import CHANNEL, Link, Post, Records
from onepage.engine.state import GM, WATCHER
from onepage.engine.views import TAKEN_BACK, EntryView, TableView
from onepage.table import Home, Table
from onepage.text.refusals import Unknown

_BATCH = 10
_TAKEN_BACK = Message(f"-# {TAKEN_BACK}")


class Letter(Struct, frozen=True):
    entry: str
    number: int
    reader: int
    message: Message | None
    """None for a part that a shorter wording no longer needs."""
    part: int = 0
    """Which of the entry's messages it is. Only long prose has more than one."""

    @property
    def digest(self) -> int:
        return zlib.crc32(msgspec.msgpack.encode(self.message))

    @property
    def nonce(self) -> str:
        return f"{self.entry}{zlib.crc32(f'{self.reader}/{self.part}'.encode()):x}"


class Batch(Struct, frozen=True):
    link: Link
    last: int
    letters: list[Letter]
    about: tuple[str, ...]
    """The earlier entries that these may have put out of date."""
    calls: tuple[str, ...]


def next_batch(home: Home, table_id: str, after: int, last: int) -> Batch | None:
    """What is owed for the first few entries past both `after` and the cursor, up to `last`. None if there are none."""
    records, table = Records(home), home.get(table_id)
    if table is None or (link := records.links.get(table_id)) is None:
        return None
    # The GM's log says only what there is to deliver, and what each entry is about.
    if not (entries := table.log(GM, after=max(after, link.cursor), before=last + 1, limit=_BATCH)):
        return None
    sorter = _Sorter(records, table, link)
    letters = [letter for entry in entries for letter in sorter.new(entry)]
    calls = tuple(call.id for call in sorter.whole.calls)
    return Batch(link, entries[-1].number or 0, letters, tuple(sorter.earlier(entries)), calls)


def edits(home: Home, table_id: str, batch: Batch, *, retrying: bool) -> list[tuple[Post, Letter]]:
    """Messages that no longer say what they should. Any entry may close a call or change its odds."""
    sorter = _Sorter(Records(home), home.find(table_id), batch.link)
    ids = (*batch.about, *batch.link.calls, *batch.calls, *(batch.link.stale if retrying else ()))
    return [edit for id in dict.fromkeys(ids) for edit in sorter.stale(id)]


class _Sorter:
    def __init__(self, records: Records, table: Table, link: Link) -> None:
        self._records, self._table, self._link = records, table, link
        self._people = records.people(table)
        self._heading = f"-# 🔒 {escape(table.name)}"

    @cached_property
    def whole(self) -> TableView:
        return self._table.view(GM)

    @cached_property
    def watched(self) -> TableView:
        return self._table.view(WATCHER)

    def new(self, entry: EntryView) -> Iterator[Letter]:
        sent = self._records.posts(self._table.id, entry.id)
        for reader in (CHANNEL, *self._confidants(entry)):
            if reader not in sent and (letter := self._letter(entry, reader)):
                yield letter

    def _confidants(self, entry: EntryView) -> Iterable[int]:
        """The GM hears players' secrets, and a player hears of a secret call on their sheet."""
        if entry.secret and entry.by != GM.name:
            return self._link.gms
        asked = {
            each.sheet for call in self.whole.calls if call.id == entry.id and call.secret for each in call.waiting
        }
        owners = (sheet.owner.id for sheet in self.whole.sheets if sheet.id in asked and sheet.owner)
        return dict.fromkeys(self._people[seat] for seat in owners if seat in self._people)

    def earlier(self, entries: Iterable[EntryView]) -> Iterator[str]:
        """What these are about, and what that is about: undoing an offer puts its button back on the roll."""
        for entry in entries:
            if entry.about:
                yield entry.about
                yield from filter(None, [self._table.entry(entry.about).about])

    def stale(self, id: str) -> Iterator[tuple[Post, Letter]]:
        for reader, post in self._records.posts(self._table.id, id).items():
            if post:
                entry = self._table.entry(id)
                letter = self._letter(entry, reader)
                if letter is None and reader == CHANNEL:
                    letter = Letter(id, entry.number or 0, reader, _TAKEN_BACK)
                if letter and letter.digest != post.digest:
                    yield post, letter

    def _letter(self, entry: EntryView, reader: int) -> Letter | None:
        message = self._public(entry.id) if reader == CHANNEL else self._private(entry, reader)
        return Letter(entry.id, entry.number or 0, reader, message) if message else None

    def _public(self, id: str) -> Message | None:
        try:
            entry = self._table.entry(id, WATCHER)
        except Unknown:
            return None
        if entry.verb == "ask":
            return results.of_call(entry, self._table, self.watched, self._people)
        return results.of_entry(entry, self._table.id)

    def _private(self, entry: EntryView, person: int) -> Message | None:
        seat = self._records.seat(self._table, person)
        if seat.is_gm:
            return results.of_entry(entry, self._table.id, self._heading)
        if entry.verb != "ask":
            return None
        call = next((call for call in self._table.view(seat).calls if call.id == entry.id), None)
        return results.of_secret_call(call, self._table, self._heading)
