"""Rewrites the entries of a format 1 database as facts."""

import sqlite3

import msgspec

from onepage.engine.format_1 import OldEntry, Upgrade
from onepage.store import rows


def copy_entries(connection: sqlite3.Connection) -> None:
    decode, upgrade, last_table = msgspec.json.Decoder(OldEntry).decode, Upgrade(), None
    old = connection.execute(
        "SELECT tbl, number, id, seat, verb, request, CAST(body AS BLOB) FROM old_entries ORDER BY tbl, number"
    )
    for table, number, id, seat, verb, request, body in old:
        if table != last_table:
            upgrade, last_table = Upgrade(), table
        try:
            entry = upgrade(decode(body))
        except (msgspec.DecodeError, UnicodeDecodeError):
            # One damaged entry must not lock every table. It is reported when it is read, as it was before.
            connection.execute(rows.ENTRY, (table, number, id, seat, verb, None, "", request, None, body))
            continue
        connection.execute(rows.ENTRY, rows.entry_row(table, entry, request))
        if words := rows.words_row(table, entry):
            connection.execute(rows.WORDS, words)
