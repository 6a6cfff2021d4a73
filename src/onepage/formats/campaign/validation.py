"""Replays an imported log, and holds it to everything that the rest of the product takes for granted.

It asks whether an entry is well formed and follows from those before, never whether today's rules would have given
it: a rule that has been fixed since must not lock anyone out of their own history.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

import msgspec

from onepage.engine import actions
from onepage.engine.changes import Change, read, written
from onepage.engine.entries import CHECKS, REVERSALS, Entry, Telling
from onepage.engine.state import CALL, GM, MARK, OPTIONS, SHEET, Record, Seat, Waiting
from onepage.formats.campaign.normalise import field_of
from onepage.formats.campaign.sheet_validation import check_character, check_name, check_options, require
from onepage.game.attempts import settle
from onepage.game.game import Game
from onepage.text import clean, english, limits, names
from onepage.text.refusals import Refusal

_ID = re.compile(r"_[0-9a-f]{12}")
_MARKED = re.compile(rf"{MARK}([1-9][0-9]{{0,9}})")
_VERBS = {str(action.__struct_config__.tag) for action in get_args(actions.Action)}


class _Earlier(NamedTuple):
    number: int
    verb: str
    about: str
    offered: frozenset[str]


def check_players(players: Sequence[Seat]) -> None:
    require(len(players) <= limits.SEATS, f"A table seats {limits.SEATS} players.")
    for seat in players:
        _check_id(seat.id)
        check_name(seat.name)
    require(len({seat.id for seat in players}) == len(players), "Two players have the same id.")


class Validator:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._outcomes = {outcome.key for outcome in game.outcomes}
        self._entries: dict[str, _Earlier] = {}
        self._ids = [""]
        self._offered: dict[frozenset[str], frozenset[str]] = {}
        """One copy of each set of offers, since most entries have the same few."""
        self._documents: dict[str, Any] = {}
        self._sheets: dict[str, Record] = {}
        """Each as it last was, even if its making has been undone."""
        self._names: dict[str, str] = {}
        """The folded name of each sheet that is there now."""
        self._asked: dict[str, Waiting] = {}
        self._calls: set[str] = set()
        """Those that are waiting now."""

    def take(self, entry: Entry) -> None:
        """Refuse the entry unless it can follow those taken so far."""
        self._check_heading(entry)
        offered = frozenset(each.group for each in entry.offers)
        offered = self._offered.setdefault(offered, offered)
        self._entries[entry.id] = _Earlier(entry.number, entry.verb, entry.about, offered)
        self._ids.append(entry.id)
        if entry.changes:
            self._apply(entry)
        self._check_references(entry)
        self._check_roll(entry)

    def _check_heading(self, entry: Entry) -> None:
        _check_id(entry.id)
        require(entry.id not in self._entries, "An earlier entry has the same id.")
        if entry.seat != GM.id:
            _check_id(entry.seat)
        check_name(entry.by)
        if entry.verb not in _VERBS:
            raise Refusal(f"There is no verb called {english.quote(entry.verb)}.")
        require(not entry.about or entry.about in self._entries, "It is about an entry that does not come before it.")
        if entry.verb in REVERSALS:
            require(entry.about, "It does not say which entry it undoes or redoes.")
            mark = (f"{MARK}{self._entries[entry.about].number}", ("undone",))
            require(mark in [(each.subject, each.path) for each in entry.changes], "It does not mark that entry.")
        if entry.verb == "note":
            clean.text(entry.telling.text, "A note")

    # Changes

    def _apply(self, entry: Entry) -> None:
        paths: dict[str, set[tuple[str, ...]]] = {}
        for change in entry.changes:
            seen = paths.setdefault(change.subject, set())
            require(not seen or (change.path and not seen & {(), change.path}), "It changes one thing twice.")
            seen.add(change.path)
            document = self._documents.get(change.subject)
            is_mark = change.subject.startswith(MARK)
            if is_mark:
                self._check_mark(entry, change)
            else:
                self._check_path(change, document)
            # An undo or a redo repeats its entry's marks as they were written, whatever has been marked since.
            repeated = is_mark and entry.verb in REVERSALS and change.path != ("undone",)
            if not repeated and (now := read(document, change.path)) != change.before:
                raise Refusal(
                    f"It changes {field_of(change)} from {_shown(change.before)}, "
                    f"but the entries before it leave that at {_shown(now)}."
                )
            self._documents[change.subject] = written(document, change.path, change.after)
        for subject in paths:
            self._check_document(subject, self._documents[subject])
        if any(path in ((), ("character", "name")) for each in paths.values() for path in each):
            require(len(self._names) <= limits.SHEETS, f"A table may have {limits.SHEETS:,} sheets.")
            require(len(self._calls) <= limits.CALLS, f"At most {limits.CALLS:,} rolls may be waiting.")
            require(len(set(self._names.values())) == len(self._names), "It leaves two sheets with the same name.")

    def _check_path(self, change: Change, document: Any) -> None:
        subject, path = change.subject, change.path
        if subject.startswith(SHEET):
            _check_id(subject.removeprefix(SHEET))
            require(not path or document is not None, "It changes a sheet that is not there.")
            require(len(path) in (0, 3) or None not in (change.before, change.after), "It leaves a sheet incomplete.")
        require(path or None in (change.before, change.after), "It replaces a whole sheet or call with another.")

    def _check_mark(self, entry: Entry, change: Change) -> None:
        match = _MARKED.fullmatch(change.subject)
        if not match or int(match[1]) >= entry.number:
            raise Refusal(f"It marks {english.quote(change.subject)}, which is no earlier entry.")
        id = self._ids[int(match[1])]
        verb, values = self._entries[id].verb, [each for each in (change.before, change.after) if each is not None]
        if len(values) != 1:
            sound = False
        elif change.path == ("undone",):
            after = entry.number if entry.verb == "undo" else None
            sound = entry.verb in REVERSALS and entry.about == id and verb not in REVERSALS
            sound = sound and change.after == after
        elif change.path == ("amended",):
            number = values[0] if 0 < values[0] <= entry.number else 0
            later = self._entries.get(self._ids[number])
            sound = verb in CHECKS and later is not None and (later.verb, later.about) == ("amend", id)
        else:
            known = [("revealed",), *(("taken", group) for group in self._entries[id].offered)]
            sound = change.path in known and values[0] is True
        if not sound:
            raise Refusal(f"It marks {field_of(change)} in a way that no entry can.")

    def _check_document(self, subject: str, document: Any) -> None:
        key = subject.partition("/")[2]
        if subject == OPTIONS:
            check_options(self._game, document)
        elif document is None:
            self._names.pop(subject, None)
            self._calls.discard(subject)
        elif subject.startswith(SHEET):
            record = msgspec.convert(document, Record)
            if record.owner:
                _check_id(record.owner)
            check_character(self._game, record.character)
            self._sheets[key], self._names[subject] = record, names.fold(record.character.name)
        elif subject.startswith(CALL):
            self._check_call(key, msgspec.convert(document, Waiting))
            self._calls.add(subject)

    def _check_call(self, key: str, waiting: Waiting) -> None:
        if key in self._asked:
            require(waiting == self._asked[key], "It brings back a call that is not the one that was made.")
            return
        call, check = self._entries.get(waiting.call), waiting.check
        require(call and (call.number, call.verb) == (waiting.number, "ask"), "A call does not name its entry.")
        require(check.first.who and key == f"{waiting.call}/{check.first.who}", "A call is misnamed.")
        self._check_action(check)
        for side in check.sides:
            settled = settle(self._game, self._sheet(side.who).character if side.who else None, side)
            require(settled == side, "A call does not name its stats and traits as the sheet does.")
        self._asked[key] = waiting

    # What an entry says

    def _check_references(self, entry: Entry) -> None:
        for key in (*entry.sheets, *(offered.sheet for offered in entry.offers)):
            self._sheet(key)
        require(len(entry.offers) <= limits.ITEMS, f"An entry may have {limits.ITEMS} offers.")
        for offered in entry.offers:
            require(offered.offer.meter or offered.offer.condition, "An offer names neither a meter nor a condition.")
        for key, meter, amount in entry.applied:
            require(meter in self._sheet(key).character.meters, "It moved a meter that the sheet does not have.")
            clean.within(amount, "An amount", -limits.AMOUNT, limits.AMOUNT)
        for thrown in entry.thrown:
            if thrown.sheet:
                self._sheet(thrown.sheet)
            clean.within(thrown.sides, "The sides of a die", 1, limits.SIDES)
            require(all(0 < face <= thrown.sides for face in thrown.faces), "A die shows a face that it does not have.")

    def _sheet(self, key: str) -> Record:
        if key not in self._sheets:
            raise Refusal(f"It names a sheet, {english.quote(key)}, that no entry has made.")
        return self._sheets[key]

    def _check_action(self, action: actions.Check) -> None:
        clean.text(action.say, "A narration")
        for side in action.sides:
            if side.who:
                self._sheet(side.who)

    def _check_roll(self, entry: Entry) -> None:
        action, results = entry.action, entry.telling.results
        if entry.verb in CHECKS:
            if not isinstance(action, actions.Check) or len(results) != len(action.sides):
                raise Refusal("A check needs its action, and a result for each side.")
            require((entry.telling.contest is None) == (action.against is None), "Only a contest has a winner.")
            self._check_action(action)
        elif entry.verb == "roll":
            require(isinstance(action, actions.Roll) and results, "A roll needs its action and its results.")
        else:
            require(action is None, "Only a check or a roll has an action.")
            require(entry.verb == "reveal" or not results, "Only a check, a roll or a reveal has results.")
        for telling in filter(None, (entry.telling, entry.public)):
            self._check_telling(telling, entry.verb)

    def _check_telling(self, telling: Telling, verb: str) -> None:
        require(len(telling.say) <= limits.TEXT, f"A narration may have {limits.TEXT:,} characters.")
        require(telling.contest is None or 0 < len(telling.results) < 3, "A contest needs its results.")
        for result in telling.results:
            if result.outcome is None:
                require(verb not in CHECKS and telling.contest is None, "A check's result needs an outcome.")
                continue
            if result.outcome.key not in self._outcomes:
                raise Refusal(f"{self._game.title} has no outcome called {english.quote(result.outcome.key)}.")
            sound = result.dice and all(0 < die.value <= die.sides <= limits.SIDES for die in result.dice)
            require(sound, "A check has no dice, or one that shows a face that it does not have.")


def _check_id(id: str) -> None:
    if not _ID.fullmatch(id):
        raise Refusal(f"{english.quote(id)} is no id. An id is _ and 12 hexadecimal digits.")


def _shown(value: object) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= 40 else f"{text[:37]}..."
