"""A change to one field of a stored document, with its value before and after. Undo is the same change backwards."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

# Deep enough to tell one meter, trait or condition of a sheet from the next.
_DEPTH = 3


class Change(Struct, frozen=True, array_like=True):
    """None stands for absent, and an empty path for the whole document."""

    subject: str
    path: tuple[str, ...]
    before: Any
    after: Any

    def backwards(self) -> "Change":
        return Change(self.subject, self.path, self.after, self.before)

    def names(self, id: str) -> bool:
        return id in self.subject or id in str(self.after)

    def overlaps(self, other: "Change") -> bool:
        return self.subject == other.subject and all(a == b for a, b in zip(self.path, other.path, strict=False))


def differences(subject: str, before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict) and len(path) < _DEPTH:
        for key in before | after:
            yield from differences(subject, before.get(key), after.get(key), (*path, key))
    elif before != after:
        yield Change(subject, path, before, after)


def read(document: Any, path: Iterable[str]) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def written(document: Any, path: tuple[str, ...], value: Any) -> Any:
    """A copy of the document with that field set."""
    if not path:
        return value
    copy = dict(document) if isinstance(document, dict) else {}
    copy[path[0]] = written(copy.get(path[0]), path[1:], value)
    if copy[path[0]] is None:
        del copy[path[0]]
    return copy
