"""Characters, checks and tables for Python callers: a thin, stable face over the core, taking the terminal's words."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, Self

from onepage.engine import actions
from onepage.engine.state import GM, WATCHER
from onepage.engine.views import SheetView
from onepage.game import character as stored
from onepage.game.check import Result as Side
from onepage.input import verbs
from onepage.input.words import sheet_named, split
from onepage.present import fields
from onepage.table import Home, UnsavedTable, find_game
from onepage.text import names
from onepage.text.refusals import Refusal

Value = int | str | Iterable[str] | None


@dataclass(frozen=True)
class Character:
    """A sheet at one moment. Get one from `character` or `Table.character`."""

    game: str
    name: str
    kind: str
    stats: Mapping[str, int]
    meters: Mapping[str, Mapping[str, int | None]]
    traits: Mapping[str, int]
    conditions: Mapping[str, Mapping[str, int | str | None]]
    flags: Sequence[str]
    points: int
    details: Mapping[str, str]
    _stored: stored.Character = field(repr=False)


@dataclass(frozen=True)
class Result:
    """A rolled check. In a contest, `success` is whether the first side won."""

    dice: Sequence[int]
    total: int
    outcome: str
    success: bool
    text: str
    details: Mapping[str, Any]
    contest: str | None = None
    against: "Result | None" = None


class Check:
    """A check or contest before any die is thrown. Get one from `check` or `Table.check`."""

    def __init__(self, loose: UnsavedTable, words: str) -> None:
        self._loose, self._action = loose, verbs.check(_words(words), loose.view(), verbs.Flags())

    def odds(self) -> dict[str, Fraction]:
        """The exact chance of every outcome or, in a contest, of win, lose, tie and neither."""
        return {row.key: row.chance for row in self._loose.preview(self._action).rows}

    def chance(self) -> Fraction:
        """The exact chance to succeed or, in a contest, to win."""
        return self._loose.preview(self._action).success

    def roll(self, *, dice: Sequence[int] | None = None, rng: Random | None = None) -> Result:
        """Roll with the real `dice` given, else `rng`, else the system's randomness. Nothing is stored."""
        entry = self._loose.do(self._action, dice=dice, rng=rng).entry
        assert entry
        first, *against = entry.telling.results
        return _result(first, entry.text, entry.telling.contest, _result(against[0]) if against else None)


class Table:
    """A stored table, at which the caller is the GM. Get one from `open_table`."""

    def __init__(self, home: Home, name: str | None, game: str | None) -> None:
        self._home, self._table = home, home.open(name, game)
        self.name: str = self._table.name
        self.game: str = self._table.game.key

    def do(
        self,
        command: str,
        *,
        dice: Sequence[int] | None = None,
        rng: Random | None = None,
        secret: bool = False,
        say: str = "",
        kind: str = "",
        hidden: bool = False,
        force: bool = False,
        end: bool = False,
        back: bool = False,
        times: int = 1,
        entry: int | None = None,
    ) -> dict[str, Any]:
        """Run a command that writes in the log, and return what `--json` prints. Its flags are the keywords."""
        word, *words = _words(command) or [""]
        verb = names.find(word, [(verb, verb) for verb in verbs.VERBS], "command that writes in the log")
        flags = verbs.Flags(secret, say, kind, hidden, force, end, back, times, entry)
        view = self._table.view_as_rolled(entry) if verb == "amend" else self._table.view()
        done = self._table.do(verbs.parse(verb, words, view, flags), dice=dice, rng=rng)
        assert done.entry
        return fields.of_done(done.entry, done.sheets, done.warnings)

    def check(self, words: str) -> Check:
        """A check with the table's sheets and options as they are now. To have it logged, use `do`."""
        view = self._table.view()
        return Check(UnsavedTable(view.game, [sheet.character for sheet in view.playing], view.options), words)

    def character(self, who: str) -> Character:
        return _character(self.game, sheet_named(who, self._table.view()))

    def characters(self) -> list[Character]:
        """Every sheet in play, the party first, hidden ones too."""
        return [_character(self.game, sheet) for sheet in self._table.view().playing]

    def log(self, *, public: bool = False) -> list[dict[str, Any]]:
        """The entries as `log --json` prints them, oldest first."""
        return [fields.of_entry(entry) for entry in self._table.log(WATCHER if public else GM, numbered=True)]

    def close(self) -> None:
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def character(
    game: str,
    name: str,
    values: Mapping[str, Value] | None = None,
    *,
    kind: str = "",
    force: bool = False,
    options: Mapping[str, int | str] | None = None,
    dice: Sequence[int] | None = None,
    rng: Random | None = None,
) -> Character:
    """Build a sheet from the keys of `create`. A list repeats its key, and None has a bonus rolled."""
    pairs = tuple(
        (key, "" if each is None else str(each))
        for key, value in (values or {}).items()
        for each in (value if isinstance(value, Iterable) and not isinstance(value, str) else [value])
    )
    loose = UnsavedTable(find_game(game), options=options)
    done = loose.do(actions.Create(name, pairs, kind, force=force), dice=dice, rng=rng)
    return _character(loose.game.key, done.sheets[0])


def check(
    words: str, *characters: Character, game: str | None = None, options: Mapping[str, int | str] | None = None
) -> Check:
    """The check that `words` describe among these characters. With bare numbers and no characters, name the `game`."""
    games = {each.game for each in characters} | ({find_game(game).key} if game else set())
    if len(games) != 1:
        raise Refusal("A check is in one game: pass characters of the same game, or name it with game=.")
    return Check(UnsavedTable(find_game(games.pop()), [each._stored for each in characters], options), words)


def open_table(
    name: str | None = None, *, game: str | None = None, home: str | os.PathLike[str] | None = None
) -> Table:
    """The table of that name, or the current one. With a `game`, a table that does not exist yet is started."""
    folder = Home(home)
    try:
        return Table(folder, name, game)
    except BaseException:
        folder.close()
        raise


def _words(line: str) -> list[str]:
    words = split(line)
    if flag := next((word for word in words if word.startswith("--") and word[2:3].isalpha()), None):
        if flag[2:].partition("=")[0] in (*verbs.TAKEN_BY, "dice"):
            raise Refusal(f"From Python, a flag such as {flag} is a keyword argument, not one of the words.")
        raise Refusal(f"From Python there is no {flag}{': use the odds of a Check' * (flag == '--odds')}.")
    return words


def _character(game: str, view: SheetView) -> Character:
    shown = fields.of_sheet(view)
    wanted = Character.__annotations__.keys() & shown
    return Character(game, **{key: shown[key] for key in wanted}, _stored=view.character)


def _result(side: Side, text: str = "", contest: str | None = None, against: Result | None = None) -> Result:
    assert side.outcome
    success = contest == "win" if contest else side.outcome.success
    dice = [die.value for die in side.dice]
    return Result(dice, side.total, side.outcome.key, success, text or side.line, side.facts, contest, against)
