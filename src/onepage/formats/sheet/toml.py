"""TOML as a flat list of settings, each of which knows its place in the file."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from onepage.formats.reading import MEGABYTE, as_utf8, refusal_at
from onepage.text import english, limits, names
from onepage.text.refusals import Refusal

_DEEPEST = 3
_QUOTES = "\"'“”„‘’«»"
_KEY_AND_VALUE = re.compile(r"([^=]{1,150})=(.{1,150})|([^:]{1,150}):(.{1,150})")
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
# Text that is pasted from a chat or a web page brings spaces that TOML does not count as such. Strings keep theirs.
_ODD_SPACE = re.compile(
    r"""("{3}(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\\?\Z)|'{3}[\s\S]*?(?:'{3,5}|\Z)|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*)"""
    r"|[^\S\n\t ]|[\u200b\ufeff]"
)
# tomllib's time and memory grow with the square of the number of parts in a key.
_DOTTED_PARTS = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,100}+"|'[^'\n]{0,100}+')[ \t]*+)++""")


class Setting(Struct, frozen=True):
    path: tuple[str, ...]
    value: Any
    line: int
    """0 if it could not be found."""

    @property
    def head(self) -> str:
        return names.fold(self.path[0])

    @property
    def place(self) -> str:
        key = english.quote(".".join(self.path))
        return f"line {self.line}, at {key}" if self.line else f"at {key}"

    def text(self) -> str:
        """The value as it would be typed after `=` in a command."""
        if len(self.path) > 1 and self.head not in ("stats", "current", "traits", "conditions"):
            raise Refusal(_one_value(self.path[0]))
        return _typed(self.value)

    def texts(self) -> list[str]:
        return list(map(_typed, self.value)) if isinstance(self.value, list) and not self.path[1:] else [self.text()]


def _one_value(key: str) -> str:
    return f"{key[: limits.NAME]} takes one value, and no keys under it. A trait is written as traits.STAT.NAME = 3."


def _typed(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise Refusal("This takes one number, or one text in quotes.")
    if isinstance(value, str):
        return value
    if abs(value) > limits.AMOUNT:
        raise Refusal(f"No number on a sheet may be over {limits.AMOUNT:,}.")
    return str(value).removesuffix(".0")


def read_settings(data: bytes, filename: str) -> list[Setting]:
    if len(data) > MEGABYTE:
        raise refusal_at(filename, "", "A sheet file may have 1 MB, and this is larger.")
    data = as_utf8(data, filename)
    try:
        text = _ODD_SPACE.sub(lambda match: match[1] or " ", re.sub("\r\n?", "\n", data.decode()))
        if any(parts.count(".") > limits.NAME for parts in _DOTTED_PARTS.findall(text)):
            raise RecursionError
        found = list(_flattened(tomllib.loads(text), ()))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(filename, str(error), text) from error
    except (RecursionError, ValueError) as error:
        raise refusal_at(filename, "", "This is nested too deeply, or has too long a number, to be a sheet.") from error
    if sum(len(value) if isinstance(value, list) else 1 for _, value in found) > 2 * limits.VALUES:
        raise refusal_at(filename, "", f"A sheet takes at most {limits.VALUES:,} values at once.")
    lines = _key_lines(text)
    return [Setting(path, value, _line_of(path, lines)) for path, value in found]


def _flattened(table: dict[str, Any], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and value and len(above) + 1 < _DEEPEST:
            yield from _flattened(value, (*above, key))
        else:
            yield (*above, key), value


def _syntax_error(filename: str, message: str, text: str) -> Refusal:
    match = _PLACE.fullmatch(message)
    lines = text.split("\n")
    if not (match and match[2]):
        return refusal_at(filename, f"line {len(lines)}", "The file stops in the middle of a line. Is it cut off?")
    problem, place, line = match[1][:200], f"line {match[2]}", lines[int(match[2]) - 1].strip()
    if not problem.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        if (mended := _mended(line)) and not _is_toml(line):
            return refusal_at(filename, place, f"This cannot be read. Write it as: {mended}\n")
        return refusal_at(filename, place, f'{problem}. A line reads key = 3, or key = "text in straight quotes".')
    key = _parts(line.partition("=")[0])
    under_a_value = len(key) == 2 and key[:1] in _key_lines(text)
    return refusal_at(filename, place, _one_value(key[0]) if under_a_value else "This key has been given already.")


def _mended(line: str) -> str:
    """The line with its equals sign and the straight quotes that it needs. Nothing if that is not all it lacks."""
    if not (match := _KEY_AND_VALUE.fullmatch(line)):
        return ""
    key, value = (part.strip() for part in match.groups() if part)
    if not _is_toml(f"{key} = 1"):
        key = ".".join(part if _is_toml(f"{part} = 1") else _in_quotes(part) for part in map(str.strip, key.split(".")))
    if not _is_toml(f"key = {value}") and not any(mark in value for mark in "[{=#"):
        value = _in_quotes(value)
    return mended if _is_toml(mended := f"{key} = {value}") else ""


def _in_quotes(text: str) -> str:
    return json.dumps(text.removeprefix(text[:1]).rstrip(_QUOTES) if text[:1] in _QUOTES else text, ensure_ascii=False)


def _is_toml(line: str) -> bool:
    try:
        return bool(tomllib.loads(line))
    except tomllib.TOMLDecodeError:
        return False


def _key_lines(text: str) -> dict[tuple[str, ...], int]:
    """The line of each key, as far as a glance can tell: tomllib keeps no places."""
    lines: dict[tuple[str, ...], int] = {}
    heading: tuple[str, ...] = ()
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("["):
            lines.setdefault(heading := _parts(line.strip().lstrip("[").partition("]")[0]), number)
        elif "=" in line:
            lines.setdefault(heading + _parts(line.partition("=")[0]), number)
    return lines


def _parts(key: str) -> tuple[str, ...]:
    return tuple(part.strip(" \t\"'") for part in key.split(".", 10))


def _line_of(path: tuple[str, ...], lines: dict[tuple[str, ...], int]) -> int:
    parts = _parts(".".join(path))
    return next((lines[parts[:depth]] for depth in range(len(parts), 0, -1) if parts[:depth] in lines), 0)
