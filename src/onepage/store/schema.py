"""The file's layout. A released step is never edited: a new format is a new step at the end."""

APPLICATION_ID = 0x31504147  # "1PAG"

MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE tables (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, game TEXT NOT NULL, created TEXT NOT NULL)""",
        """CREATE TABLE entries (
            tbl TEXT NOT NULL, number INTEGER NOT NULL, id TEXT NOT NULL, seat TEXT NOT NULL, verb TEXT NOT NULL,
            secret INTEGER NOT NULL, changes INTEGER NOT NULL, request TEXT, body TEXT NOT NULL,
            PRIMARY KEY (tbl, number))""",
        "CREATE UNIQUE INDEX entries_by_id ON entries (tbl, id)",
        "CREATE UNIQUE INDEX entries_by_request ON entries (tbl, seat, request) WHERE request IS NOT NULL",
        """CREATE TABLE documents (
            tbl TEXT NOT NULL, subject TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (tbl, subject))""",
        """CREATE TABLE marks (
            tbl TEXT NOT NULL, number INTEGER NOT NULL, undone INTEGER, revealed INTEGER, body TEXT NOT NULL,
            PRIMARY KEY (tbl, number))""",
        "CREATE INDEX marks_by_undo ON marks (tbl, undone) WHERE undone IS NOT NULL",
        """CREATE TABLE seats (
            tbl TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (tbl, id))""",
        """CREATE TABLE tokens (
            token TEXT PRIMARY KEY, tbl TEXT NOT NULL, holder TEXT NOT NULL, UNIQUE (tbl, holder))""",
        """CREATE TABLE shelves (
            shelf TEXT NOT NULL, key TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (shelf, key))""",
    ),
]
