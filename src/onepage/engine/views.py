"""What each seat sees. Secrets are filtered here and nowhere else, and every view is built up, never cut down."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from onepage.engine.actions import Check, Roll
from onepage.engine.entries import CHECKS, REVERSALS, Logged, Telling, Thrown
from onepage.engine.state import Record, Seat, State, Waiting
from onepage.game.character import Character
from onepage.game.check import Attempt, Offer
from onepage.game.game import Game
from onepage.game.sheet import Sheet, lay_out

HIDDEN_OPPONENT = "a hidden opponent"
TAKEN_BACK = "A secret was revealed, and then taken back."


class SheetView:
    def __init__(self, game: Game, id: str, record: Record, owner: Seat | None, mine: bool, in_party: bool) -> None:
        self._game = game
        self.id, self.character, self.name = id, record.character, record.character.name
        self.hidden, self.retired, self.in_party = record.hidden, record.retired, in_party
        self.owner = owner
        self.mine = mine
        """Whether the viewer may act for it."""

    @cached_property
    def sheet(self) -> Sheet:
        return lay_out(self._game, self.character)


class Asked(Struct, frozen=True):
    sheet: str
    name: str
    mine: bool
    what: str
    check: Check | None
    """None where the viewer may not know its words, or so its odds."""


class CallView(Struct, frozen=True):
    id: str
    waiting: tuple[Asked, ...]
    secret: bool
    say: str


class TableView(Struct, frozen=True):
    name: str
    game: Game
    seat: Seat
    options: dict[str, str]
    sheets: tuple[SheetView, ...]
    """Retired ones too."""
    calls: tuple[CallView, ...]
    players: tuple[Seat, ...]

    @property
    def playing(self) -> tuple[SheetView, ...]:
        """Those not retired, the party first."""
        return tuple(sorted((each for each in self.sheets if not each.retired), key=lambda each: not each.in_party))


class OfferView(Struct, frozen=True):
    index: int
    sheet: str
    name: str
    mine: bool
    offer: Offer


class EntryView(Struct, frozen=True):
    id: str
    number: int | None
    """For the GM only."""
    at: str
    by: str
    verb: str
    telling: Telling
    about: str
    by_hand: bool
    undone: bool
    amended: bool
    secret: bool
    """For the GM only: players have not been told all of it."""
    partly: bool
    """For the GM only: it is secret, but players have been told their part of it."""
    offers: tuple[OfferView, ...]
    action: Check | Roll | None
    """To roll again or to amend, if the viewer may."""
    can_undo: bool
    can_amend: bool

    @property
    def text(self) -> str:
        return self.telling.text

    @property
    def struck(self) -> bool:
        return self.undone or self.amended


def may_play(record: Record, seat: Seat) -> bool:
    return seat.is_gm or (record.owner == seat.id and not record.hidden)


def sheets_seen(state: State, seat: Seat) -> dict[str, Record]:
    return {key: record for key, record in state.sheets.items() if seat.is_gm or not record.hidden}


def telling_seen(logged: Logged, seat: Seat) -> Telling | None:
    if seat.is_gm:
        return logged.entry.telling
    if logged.public and logged.entry.verb == "reveal" and logged.mark.undone:
        return Telling(TAKEN_BACK)
    return logged.public


def throws_seen(logged: Logged, state: State, seat: Seat) -> tuple[Thrown, ...]:
    if seat.is_gm or logged.open:
        return logged.entry.thrown
    # Of a partly secret entry, only a player's own dice are certain to have been shown.
    shown = {tuple(die.value for die in result.dice) for result in logged.public.results} if logged.public else ()
    seen = sheets_seen(state, seat)
    return tuple(thrown for thrown in logged.entry.thrown if thrown.faces in shown and thrown.sheet in seen)


def sheet_views(state: State, seat: Seat, keys: Iterable[str]) -> tuple[SheetView, ...]:
    seen = sheets_seen(state, seat)
    return tuple(
        SheetView(
            state.game, key, record, state.players.get(record.owner), may_play(record, seat), state.in_party(record)
        )
        for key in keys
        if (record := seen.get(key))
    )


def table_view(name: str, state: State, seat: Seat) -> TableView:
    calls: dict[str, list[tuple[Waiting, Asked]]] = {}
    for _, waiting in state.open_calls():
        if asked := _asked(state, waiting, seat):
            calls.setdefault(waiting.call, []).append((waiting, asked))
    call_views = tuple(
        CallView(
            call, tuple(asked for _, asked in parts), check.secret, check.say if seat.is_gm or not check.secret else ""
        )
        for call, parts in calls.items()
        for check in [parts[0][0].check]
    )
    sheets = sheet_views(state, seat, state.sheets)
    return TableView(name, state.game, seat, state.options, sheets, call_views, tuple(state.players.values()))


def call_is_open(state: State, check: Check, seat: Seat) -> bool:
    """Whether this seat may know all the words of a called check."""
    return seat.is_gm or not (check.secret or any(side.who and state.sheets[side.who].hidden for side in check.sides))


def _asked(state: State, waiting: Waiting, seat: Seat) -> Asked | None:
    check, seen = waiting.check, sheets_seen(state, seat)
    record = seen.get(check.first.who)
    if record is None or (check.secret and not may_play(record, seat)):
        return None
    what = "in secret" if check.secret and not seat.is_gm else describe(state, check, seat.is_gm)
    known = check if call_is_open(state, check, seat) else None
    return Asked(check.first.who, record.character.name, may_play(record, seat), what, known)


def describe(state: State, check: Check, in_full: bool) -> str:
    """A called check in words, without the name of who is to roll it."""

    def side(attempt: Attempt, character: Character | None) -> str:
        what = state.game.check(character, attempt, state.options).what
        return f"{what} {attempt.modifier:+}" if attempt.modifier else what

    words = side(check.first, state.sheets[check.first.who].character)
    if check.against is None:
        return words
    if not check.against.who:
        return f"{words} vs {side(check.against, None)}"
    record = state.sheets[check.against.who]
    if record.hidden and not in_full:
        return f"{words} vs {HIDDEN_OPPONENT}"
    return f"{words} vs {record.character.name}, {side(check.against, record.character)}"


def entry_view(logged: Logged, state: State, seat: Seat) -> EntryView | None:
    entry, mark = logged.entry, logged.mark
    if (telling := telling_seen(logged, seat)) is None:
        return None
    seen = sheets_seen(state, seat)
    standing = not (mark.undone or mark.amended)
    own = seat.is_gm or entry.seat == seat.id
    whole = seat.is_gm or logged.open
    offers = tuple(
        OfferView(index, offered.sheet, record.character.name, may_play(record, seat), offered.offer)
        for index, offered in enumerate(entry.offers)
        if standing and offered.group not in mark.taken
        if (record := seen.get(offered.sheet)) and not record.retired
    )
    return EntryView(
        entry.id,
        entry.number if seat.is_gm else None,
        entry.at,
        entry.by,
        entry.verb,
        telling,
        entry.about if seat.is_gm or not entry.about_a_secret else "",
        entry.by_hand,
        bool(mark.undone),
        bool(mark.amended),
        seat.is_gm and not logged.open,
        seat.is_gm and not logged.open and logged.public is not None,
        offers,
        entry.action if own and whole else None,
        own and standing and entry.verb not in REVERSALS,
        own and standing and whole and entry.verb in CHECKS,
    )
