"""One table's log, and the documents that are kept up to date beside it so that nothing replays it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec

from onepage.engine.actions import Ref
from onepage.engine.changes import written
from onepage.engine.entries import REVERSALS, Entry, Logged, Mark
from onepage.engine.state import MARK
from onepage.store.database import Database

_ENTRY, _MARK = msgspec.json.Decoder(Entry), msgspec.json.Decoder(Mark)
_UNMARKED = Mark()
_LAST = 2**62
# Damage can turn a body into a number or into nothing. As text, that fails to decode like any other damage.
_BODY = "ifnull(e.body, '') || ''"
_JOINED = f"SELECT {_BODY}, m.body || '' FROM entries e LEFT JOIN marks m USING (tbl, number) WHERE e.tbl = ?"
_STANDING = f"m.undone IS NULL AND e.verb NOT IN {REVERSALS}"


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Log:
    """Use it inside a transaction, which also explains a damaged record."""

    def __init__(self, database: Database, table: str) -> None:
        self._database, self._table = database, table

    def head(self) -> int:
        return self._database.value("SELECT max(number) FROM entries WHERE tbl = ?", self._table) or 0

    def documents(self) -> dict[str, Any]:
        rows = self._database.rows(
            f"SELECT subject, {_BODY} FROM documents e WHERE tbl = ? ORDER BY rowid", self._table
        )
        return {subject: msgspec.json.decode(body) for subject, body in rows}

    def entry(self, ref: Ref) -> Logged | None:
        if isinstance(ref, int):
            return self._one("AND e.number = ?", ref) if 0 < ref < _LAST else None
        return self._one("AND e.id = ?", ref) if ref.isascii() else None

    def requested(self, seat: str, request: str) -> Logged | None:
        return self._one("AND e.seat = ? AND e.request = ?", seat, request)

    def last_standing(self, seat: str | None, verbs: Collection[str] | None = None) -> Logged | None:
        among = f"AND e.verb IN ({', '.join('?' * len(verbs))})" if verbs else ""
        where = f"AND {_STANDING} AND coalesce(?, e.seat) = e.seat {among} ORDER BY e.number DESC LIMIT 1"
        return self._one(where, seat, *(verbs or ()))

    def last_undone(self, seat: str | None) -> Logged | None:
        number = self._database.value(
            """SELECT m.number FROM marks m CROSS JOIN entries u ON u.tbl = m.tbl AND u.number = m.undone
            WHERE m.tbl = ? AND m.undone IS NOT NULL AND coalesce(?, u.seat) = u.seat ORDER BY m.undone DESC LIMIT 1""",
            self._table,
            seat,
        )
        return self.entry(number) if number else None

    def standing_after(self, number: int) -> Iterator[Entry]:
        where = f"AND e.number > ? AND e.number < ? AND e.changes AND {_STANDING} ORDER BY e.number DESC LIMIT 200"
        before = _LAST
        while page := self._many(where, number, before):
            yield from (logged.entry for logged in page)
            before = page[-1].entry.number

    def page(self, *, public: bool, after: int | None, before: int | None, limit: int | None) -> list[Logged]:
        """Oldest first: the first `limit` past `after` if that is given, or else the last `limit`."""
        where = f"AND e.number > ? AND e.number < ? {'AND (NOT e.secret OR m.revealed)' if public else ''}"
        order = "DESC" if after is None else "ASC"
        page = self._many(f"{where} ORDER BY e.number {order} LIMIT ?", after or 0, before or _LAST, limit or -1)
        return page[::-1] if after is None else page

    def append(self, entries: Sequence[Entry], request: str | None = None) -> None:
        """Add entries, and carry their changes into the documents and marks."""
        self._database.write_many(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (self._table, e.number, e.id, e.seat, e.verb, e.secret, bool(e.changes), request, to_json(e))
                for e in entries
            ),
        )
        documents: dict[str, Any] = {}
        for change in (change for entry in entries for change in entry.changes):
            if change.subject not in documents:
                documents[change.subject] = self._load(change.subject)
            documents[change.subject] = written(documents[change.subject], change.path, change.after)
            if documents[change.subject] is None:
                # At once, so that a sheet that is brought back takes the last place, as it does in play.
                self._save(change.subject, documents.pop(change.subject))
        for subject, document in documents.items():
            self._save(subject, document)

    def _load(self, subject: str) -> Any:
        if subject.startswith(MARK):
            sql, key = "SELECT body FROM marks WHERE tbl = ? AND number = ?", subject.removeprefix(MARK)
        else:
            sql, key = "SELECT body FROM documents WHERE tbl = ? AND subject = ?", subject
        return msgspec.json.decode(self._database.value(sql, self._table, key) or "null")

    def _save(self, subject: str, document: Any) -> None:
        if subject.startswith(MARK):
            mark = (subject.removeprefix(MARK), document.get("undone"), document.get("revealed"), to_json(document))
            self._database.rows("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", self._table, *mark)
        elif document is None:
            self._database.rows("DELETE FROM documents WHERE tbl = ? AND subject = ?", self._table, subject)
        else:
            # An update keeps the row's place, which is the sheet's place at the table.
            sql = "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT (tbl, subject) DO UPDATE SET body = excluded.body"
            self._database.rows(sql, self._table, subject, to_json(document))

    def _one(self, where: str, *values: object) -> Logged | None:
        return next(iter(self._many(where, *values)), None)

    def _many(self, where: str, *values: object) -> list[Logged]:
        rows = self._database.rows(f"{_JOINED} {where}", self._table, *values)
        return [Logged(_ENTRY.decode(entry), _MARK.decode(mark) if mark else _UNMARKED) for entry, mark in rows]
