"""The connection: opening, migrating, transactions, backups, and SQLite's errors in plain words."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from onepage.store.schema import APPLICATION_ID, MIGRATIONS
from onepage.text.refusals import StorageError

_WAIT_SECONDS = 30
_RESTORE = "To restore a backup: stop onepage, move this file and any {path.name}-journal away, and copy the backup in."
_CAUSES = {
    "FULL": "The disk that holds {path} is full, so nothing was saved. Free some space and try again.",
    "READONLY": "{path} or its folder is read-only, so nothing was saved. Allow writing, or set ONEPAGE_HOME.",
    "READONLY_DBMOVED": "{path} was moved or replaced while in use, so nothing was saved. Start onepage again.",
    "CANTOPEN": "{path} cannot be opened or written. Check its folder's permissions, or set ONEPAGE_HOME.",
    "BUSY": "Another program has kept {path} locked for too long, so nothing was saved. Try again.",
    "IOERR": "The disk could not read or write {path}, and may be full. Nothing was saved.",
    "CORRUPT": "{path} is damaged, and has been left as it is. " + _RESTORE,
    "ERROR": "{path} is not laid out as expected ({error}), and may be damaged. Nothing was saved. " + _RESTORE,
    "NOTADB": "{path} is damaged or is not a onepage file, and has been left as it is. " + _RESTORE,
}


class Database:
    """Safe to share between threads, which take turns. The file is opened, and made, on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All or nothing, and one consistent state. Inside another transaction it is a part of that one."""
        with self._lock, self._explained():
            connection = self._connect()
            if connection.in_transaction:
                yield
                return
            # A writer that began by reading could not wait its turn: SQLite would refuse it at once.
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                if write:
                    # A newer onepage may have migrated the file since this connection was opened.
                    self._refuse_newer(connection.execute("PRAGMA user_version").fetchone()[0])
                yield
                connection.commit()
            finally:
                if connection.in_transaction:
                    connection.rollback()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._connect().execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(write=True):
            self._connect().executemany(sql, rows)

    def backup(self, target: Path) -> None:
        """A whole, checked copy, even while others write. It appears under its name only when it is complete."""
        with self._lock, self._explained():
            _copy(self._connect(), self.path, target)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            connection = sqlite3.connect(
                self.path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                # EXTRA also syncs the journal's removal, without which a power cut could take back the last action.
                connection.execute("PRAGMA synchronous = EXTRA")
                if self._format(connection) < len(MIGRATIONS):
                    self._migrate(connection)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _format(self, connection: sqlite3.Connection) -> int:
        version, application, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if (tables or version or application) and (application != APPLICATION_ID or version < 1):
            raise StorageError(_CAUSES["NOTADB"].format(path=self.path))
        self._refuse_newer(version)
        return int(version)

    def _refuse_newer(self, version: int) -> None:
        if version > len(MIGRATIONS):
            raise StorageError(
                f"{self.path} is in format {version}, from a newer onepage; this one reads up to {len(MIGRATIONS)}. "
                "Upgrade onepage. The file has been left as it is."
            )

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("BEGIN IMMEDIATE")
        # Read again under the lock, since another process may have migrated in the meantime.
        version = self._format(connection)
        if 0 < version < len(MIGRATIONS):
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as reader:
                _copy(reader, self.path, self.path.with_name(f"{self.path.stem}-format-{version}{self.path.suffix}"))
        for step in MIGRATIONS[version:]:
            for statement in step:
                _apply(statement, connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        connection.commit()

    def _explained(self) -> "_Explained":
        return _Explained(self.path)


def _apply(statement: str | Callable[[sqlite3.Connection], object], connection: sqlite3.Connection) -> None:
    """A function runs inside the migration's transaction, so it must not commit or use `executescript`."""
    if isinstance(statement, str):
        connection.execute(statement)
    else:
        statement(connection)
    assert connection.in_transaction, "A migration ended its transaction."


class _Explained:
    """Turns what can go wrong with a file into a StorageError that names it."""

    def __init__(self, path: Path, copied_from: Path | None = None) -> None:
        self._path, self._source = path, copied_from or path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, msgspec.DecodeError | UnicodeDecodeError):
            cause = "CORRUPT"
        elif isinstance(error, sqlite3.DatabaseError):
            # Text that is not UTF-8 is the one error that comes with no code.
            cause = getattr(error, "sqlite_errorname", "CORRUPT").removeprefix("SQLITE_")
            cause = cause if cause in _CAUSES else cause.partition("_")[0]
            cause = "ERROR" if cause in ("CONSTRAINT", "MISMATCH") else cause
        elif isinstance(error, OSError):
            raise StorageError(f"{self._path} cannot be used: {error.strerror}. Check the folder.") from error
        else:
            return
        path = self._source if cause in ("CORRUPT", "NOTADB", "BUSY") else self._path
        if cause in _CAUSES:
            raise StorageError(_CAUSES[cause].format(path=path, error=error)) from error


def _copy(connection: sqlite3.Connection, source: Path, target: Path) -> None:
    partial = target.parent / f".onepage-{os.urandom(6).hex()}.partial"
    with _Explained(target, source):
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=0o600, exist_ok=False)
        try:
            with closing(sqlite3.connect(partial)) as copy:
                connection.backup(copy)
                if copy.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                    raise StorageError(_CAUSES["CORRUPT"].format(path=source))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
