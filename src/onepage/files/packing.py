"""Entries as a campaign file holds them: as they are stored, except that the parts which repeat are written once.

`action`, `offers` and `public` may each be the number of an earlier entry that has the same. Without that, 100,000
contests would not fit in a file that can be imported.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from onepage import limits, typed
from onepage.campaign.entries import Entry
from onepage.errors import Refusal
from onepage.files.reading import MEGABYTE, unknown_key

_SHARED = ("action", "offers", "public")
_LARGEST_ENTRY = 10 * MEGABYTE
_LARGEST_LOG = 5 * limits.FILE_BYTES
_ENTRY = msgspec.json.Decoder(Entry, strict=False)
_FIELDS = msgspec.json.Decoder(dict[str, Raw])
_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")
_encode = msgspec.json.encode


class _Numbered(Struct, gc=False):
    number: int
    id: Raw


def packed(entries: Iterable[Entry]) -> Iterator[bytes]:
    first: dict[tuple[str, bytes], int] = {}
    for entry in entries:
        fields: dict[str, Any] = _FIELDS.decode(_encode(entry))
        for key in _SHARED:
            if key in fields and (number := first.setdefault((key, bytes(fields[key])), entry.number)) < entry.number:
                fields[key] = number
        yield _encode(fields)


class Entries:
    """A file's entries, each decoded only when it is asked for."""

    def __init__(self, array: Raw) -> None:
        # This comes first so that an array of millions of scraps is refused before any room is made for them.
        for place, each in enumerate(msgspec.json.decode(array, type=list[_Numbered], strict=False), 1):
            if each.number != place:
                raise Refusal(f"Entry {place} is numbered {each.number}. Entries count up from 1, with none left out.")
        self._raw = msgspec.json.decode(array, type=list[Raw])
        self._shared: dict[tuple[int, str], Raw] = {}
        self._size = 0

    def __len__(self) -> int:
        return len(self._raw)

    def read(self, number: int) -> tuple[Entry, int]:
        """An entry that has been checked, and its size."""
        entry = _ENTRY.decode(text := self._unpacked(number))
        return _harmless(entry, _encode(entry)), len(text)

    def checked(self, number: int) -> Entry:
        """The entry, if it has the right keys and types."""
        text = self._unpacked(number)
        self._size += len(text)
        if self._size > _LARGEST_LOG:
            raise Refusal(f"Written out in full, an imported log may have {_LARGEST_LOG // MEGABYTE} MB.")
        entry = _ENTRY.decode(text)
        if (canonical := _encode(entry)) != text:
            refuse_strays(msgspec.json.decode(text), entry)
        return _harmless(entry, canonical)

    def _unpacked(self, number: int) -> bytes:
        fields = self._fields(number)
        for key in _SHARED:
            if key in fields and len(fields[key]) < 20 and (digits := bytes(fields[key]).strip(b'"')).isdigit():
                fields[key] = self._earlier(int(digits), key, number)
        return _encode(fields)

    def _earlier(self, number: int, key: str, before: int) -> Raw:
        if (number, key) not in self._shared:
            if not 0 < number < before or key not in (fields := self._fields(number)):
                raise Refusal(f'Its "{key}" points to entry {number}, which is no earlier entry with one.')
            self._shared[number, key] = fields[key]
        return self._shared[number, key]

    def _fields(self, number: int) -> dict[str, Raw]:
        if len(raw := self._raw[number - 1]) > _LARGEST_ENTRY:
            raise Refusal(f"One entry may have {_LARGEST_ENTRY // MEGABYTE} MB.")
        return _FIELDS.decode(raw)


def refuse_strays(written: Any, read: Any) -> None:
    """Refuse whatever was written that the records read from it have no place for."""
    if isinstance(read, Struct) and isinstance(written, dict):
        for key, value in written.items():
            if key in read.__struct_fields__:
                refuse_strays(value, getattr(read, key))
            elif key != read.__struct_config__.tag_field:
                raise unknown_key(key, read.__struct_fields__)
    elif isinstance(read, Struct):
        if len(written) > len(read.__struct_fields__):
            raise Refusal(f"A list has more in it than its {', '.join(read.__struct_fields__)}.")
    elif isinstance(read, dict):
        for key, value in read.items():
            refuse_strays(written[key], value)
    elif isinstance(read, tuple):
        for each in zip(written, read, strict=True):
            refuse_strays(*each)


def _harmless(entry: Entry, encoded: bytes) -> Entry:
    """The entry with its text made safe to show, as typed text is."""
    text = encoded.decode()
    safe = typed.harmless(_ESCAPE.sub(lambda match: "\ufffd" if match[0][1] in "ubfr" else match[0], text))
    return entry if safe == text else _ENTRY.decode(safe)
