"""An entry from a file, in exactly the form that the product would have stored it."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from onepage.engine.changes import Change
from onepage.engine.entries import Entry
from onepage.engine.state import CALL, MARK, OPTIONS, SHEET, Record, Waiting
from onepage.formats.reading import mismatch, unknown_key
from onepage.game.character import Condition, Trait
from onepage.text import clean, english
from onepage.text.refusals import Refusal

_ENTRY = msgspec.json.Decoder(Entry, strict=False)
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")
_YEARS = range(1970, 3000)
_ANY = None
_FIELDS: dict[tuple[str | None, ...], type] = {
    (OPTIONS, _ANY): str,
    (CALL,): Waiting,
    (SHEET,): Record,
    (SHEET, "hidden"): bool,
    (SHEET, "retired"): bool,
    (SHEET, "owner"): str,
    (SHEET, "character", "name"): str,
    (SHEET, "character", "points"): int,
    (SHEET, "character", "stats", _ANY): int,
    (SHEET, "character", "meters", _ANY): int,
    (SHEET, "character", "traits", _ANY): Trait,
    (SHEET, "character", "conditions", _ANY): Condition,
    (SHEET, "character", "text", _ANY): str,
    (MARK, "undone"): int,
    (MARK, "amended"): int,
    (MARK, "revealed"): bool,
    (MARK, "taken", _ANY): bool,
}
"""All that an entry can change, by the start of its subject and its path, with the type of its values."""


def normalise(text: bytes) -> Entry:
    """Refuses a key that has no place, a value of the wrong type, and a change to what cannot change."""
    entry = _ENTRY.decode(text)
    if (encoded := msgspec.json.encode(entry)) != text:
        _refuse_strays(msgspec.json.decode(text), entry)
    if (safe := _harmless(plain := encoded.decode())) != plain:
        entry = _ENTRY.decode(safe)
    return replace(entry, at=_in_utc(entry.at), changes=tuple(map(_typed, entry.changes)))


def field_of(change: Change) -> str:
    subject = english.quote(change.subject)
    return f"{english.quote('.'.join(change.path))} of {subject}" if change.path else subject


def _harmless(json: str) -> str:
    """Made safe to show, as typed text is. JSON writes every control code as an escape."""
    return clean.harmless(_ESCAPE.sub(lambda match: "\ufffd" if match[0][1] in "ubfr" else match[0], json))


def _in_utc(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in _YEARS:
        raise Refusal(f"Its time, {english.quote(text)}, should read like 2030-01-31T20:15:00Z.")
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def _typed(change: Change) -> Change:
    key = ("".join(change.subject.partition("/")[:2]), *change.path)
    if (type := _FIELDS.get(key) or _FIELDS.get((*key[:-1], _ANY))) is None:
        raise Refusal(f"It changes {field_of(change)}, which is nothing that an entry can change.")
    try:
        return Change(change.subject, change.path, _as(type, change.before), _as(type, change.after))
    except msgspec.ValidationError as error:
        raise Refusal(f"In its change to {field_of(change)}: {mismatch(error)}") from error


def _as(wanted: type, value: Any) -> Any:
    if value is None or type(value) is wanted:
        return value
    read: object = msgspec.convert(value, wanted, strict=False)
    _refuse_strays(value, read)
    return msgspec.json.decode(msgspec.json.encode(read))


def _refuse_strays(written: Any, read: Any) -> None:
    """Refuse whatever was written that the records read from it have no place for."""
    if isinstance(read, Struct) and isinstance(written, dict):
        for key, value in written.items():
            if key in read.__struct_fields__:
                _refuse_strays(value, getattr(read, key))
            elif key != read.__struct_config__.tag_field:
                raise unknown_key(key, read.__struct_fields__)
    elif isinstance(read, Struct):
        if len(written) > len(read.__struct_fields__):
            raise Refusal(f"A list has more in it than its {english.listed(read.__struct_fields__, 'and')}.")
    elif isinstance(read, dict):
        for key, value in read.items():
            _refuse_strays(written[key], value)
    elif isinstance(read, tuple):
        for each in zip(written, read, strict=True):
            _refuse_strays(*each)
