"""A stored table. Every write takes the one path in `do`, and every read is a view for a seat."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from onepage.dice.sources import given
from onepage.engine import actions, previews
from onepage.engine.amendments import as_rolled, to_amend
from onepage.engine.decide import decide
from onepage.engine.entries import Entry, Logged, Mark
from onepage.engine.state import GM, Seat, State
from onepage.engine.turn import Turn
from onepage.engine.views import EntryView, SheetView, TableView, entry_view, sheet_views, table_view
from onepage.game.odds import Chances, chances
from onepage.games import find_game
from onepage.store.database import Database
from onepage.store.log import Log
from onepage.store.registry import Registry, TableRow
from onepage.system import randomness
from onepage.system.clock import now
from onepage.system.ids import new_id, new_token
from onepage.text import clean, limits, names
from onepage.text.refusals import Forbidden, Refusal

if TYPE_CHECKING:
    from random import Random

    from onepage.engine.luck import Luck

JOIN, WATCH = "join", "watch"
RECEIPT = "Done in secret. Only the GM sees it."


class Done(Struct, frozen=True):
    entry: EntryView | None
    """None if it is a secret from the one who acted."""
    sheets: tuple[SheetView, ...] = ()
    """Those that it was about, as they are now."""
    warnings: tuple[str, ...] = ()
    repeated: bool = False
    """The request had been carried out before, and nothing happened this time."""

    @classmethod
    def of(cls, logged: Logged, state: State, seat: Seat, warnings: Sequence[str] = ()) -> "Done":
        return cls(entry_view(logged, state, seat), sheet_views(state, seat, logged.entry.sheets), tuple(warnings))

    @property
    def text(self) -> str:
        return self.entry.text if self.entry else RECEIPT


class Table:
    def __init__(self, database: Database, row: TableRow) -> None:
        self.id, self.name, self.created, self.game = row.id, row.name, row.created, find_game(row.game)
        self._database, self._log, self._registry = database, Log(database, row.id), Registry(database)

    def do(
        self,
        action: actions.Action,
        seat: Seat = GM,
        *,
        dice: Sequence[int] | None = None,
        rng: "Random | None" = None,
        request: str | None = None,
    ) -> Done:
        """Carry out an action, or refuse it and change nothing. A `request` id that comes again does nothing more."""
        with self._database.transaction(write=True):
            state = self._state(seat)
            if request and (logged := self._log.requested(seat.id, request)):
                return replace(Done.of(logged, state, seat), repeated=True)
            with randomness.source(rng=rng) as chance, nullcontext() if dice is None else given(dice) as real:
                turn = Turn(state, self._log, seat, self._log.head() + 1, new_id(), chance, real)
                entry = decide(turn, action, state, now())
            self._log.append([entry], request)
        return Done.of(Logged(entry, Mark()), turn.state, seat, turn.warnings)

    def preview(self, action: previews.Previewed, seat: Seat = GM) -> Chances:
        """`dice` lists those that this seat would give as real dice."""
        with self._turn(seat) as turn:
            checks = previews.checks_of(turn, action)
        # Counting a huge pool takes a while, and writers wait for as long as a read is open.
        found = chances(self.game, checks)
        gives_only_own = isinstance(action, actions.Answer) and not seat.is_gm
        return replace(found, dice=found.dice[: checks[0].count]) if gives_only_own else found

    def preview_call(self, action: actions.Ask, seat: Seat = GM) -> dict[str, Chances]:
        return previews.of_call(self._glance(seat), action)

    def ladder(self, action: actions.Check, seat: Seat = GM) -> list[previews.Rung]:
        return previews.ladder(self._glance(seat), action)

    def choices(self, who: str, seat: Seat = GM) -> list[previews.Choice]:
        return previews.choices(self._glance(seat), who)

    def view(self, seat: Seat = GM) -> TableView:
        with self._database.transaction():
            return table_view(self.name, self._state(seat), seat)

    def views(self, seats: Sequence[Seat], *, after: int) -> list[tuple[TableView, list[EntryView]]]:
        """Each seat's view, with the entries that it sees past `after`, from one reading of the table."""
        with self._database.transaction():
            state = self._state(GM)
            page = self._log.page(public=False, after=after, before=None, limit=0)
        return [
            (table_view(self.name, state, seat), [view for each in page if (view := entry_view(each, state, seat))])
            for seat in seats
        ]

    def view_as_rolled(self, entry: actions.Ref | None, seat: Seat = GM) -> TableView:
        """The table whose names an amendment of that check, or of the last, may use."""
        with self._turn(seat) as turn:
            return table_view(self.name, as_rolled(turn, to_amend(turn, entry)), seat)

    def entry(self, ref: actions.Ref, seat: Seat = GM) -> EntryView:
        with self._turn(seat) as turn:
            view = entry_view(turn.logged(ref), turn.state, seat)
        assert view
        return view

    def log(
        self,
        seat: Seat = GM,
        *,
        after: actions.Ref | None = None,
        before: actions.Ref | None = None,
        limit: int = 0,
        numbered: bool = False,
    ) -> list[EntryView]:
        """What the seat may see, oldest first: the first `limit` past `after`, or else the last `limit`, or all.

        Here a number is accepted for any seat, so that a server can keep its place. Access none on from a player.
        Likewise `numbered` adds the GM's numbers to any seat's entries, and is not for showing to players.
        """
        with self._turn(seat) as turn:
            first, last = (turn.logged(ref).entry.number if isinstance(ref, str) else ref for ref in (after, before))
            page = self._log.page(public=not seat.is_gm, after=first, before=last, limit=limit)
        views = ((logged.entry.number, entry_view(logged, turn.state, seat)) for logged in page)
        return [replace(view, number=number) if numbered else view for number, view in views if view]

    def luck(self, seat: Seat = GM) -> list["Luck"]:
        from onepage.engine.luck import luck

        with self._database.transaction():
            state = self._state(seat)
        return luck(self.history(), state, seat)

    def head(self) -> int:
        """The number of the last entry. It counts secrets, so it is not for players."""
        return self._log.head()

    def history(self) -> Iterator[Logged]:
        """Every entry whole, secrets and all, oldest first. Read a page at a time, so that writers never wait long."""
        after = 0
        while True:
            with self._database.transaction():
                page = self._log.page(public=False, after=after, before=None, limit=2000)
            if not page:
                return
            yield from page
            after = page[-1].entry.number

    def restore(self, players: Sequence[Seat], entries: Sequence[Entry]) -> None:
        """Fill a new table with another's seats and log, which the caller has checked."""
        with self._database.transaction(write=True):
            for seat in players:
                self._registry.add_player(self.id, seat)
            self._log.append(entries)

    # Seats and links

    def players(self) -> list[Seat]:
        return list(self._registry.players(self.id).values())

    def add_player(self, name: str) -> Seat:
        """A new seat. A name that is taken gets a number."""
        name = clean.name(name)
        with self._database.transaction(write=True):
            taken = [(seat.name, seat) for seat in (GM, *self.players())]
            if len(taken) > limits.SEATS:
                raise Refusal(f"A table seats {limits.SEATS} players. The GM can remove one.")
            free = (name, *(f"{name[:90]} {number}" for number in range(2, limits.SEATS + 3)))
            seat = Seat(new_id(), next(each for each in free if not names.exact(each, taken)))
            self._registry.add_player(self.id, seat)
        return seat

    def remove_player(self, seat: str) -> None:
        """Their link stops working. Their sheets stay, free for another to take."""
        with self._database.transaction(write=True):
            self._registry.remove_player(self.id, seat)

    def token(self, holder: str, *, renew: bool = False) -> str:
        """The secret in the link of a seat's id, JOIN or WATCH. Renewing it ends the old one."""
        return issue_token(self._database, self.id, holder, renew)

    def _state(self, seat: Seat) -> State:
        players = self._registry.players(self.id)
        if seat.role == "player" and seat.id not in players:
            raise Forbidden("You no longer have a seat at this table. Ask the GM for a link.")
        return State(self.game, self._log.documents(), players)

    def _glance(self, seat: Seat) -> Turn:
        """A turn for slow work that needs the sheets but not the log, and so holds up no writer."""
        with self._turn(seat) as turn:
            return turn

    @contextmanager
    def _turn(self, seat: Seat) -> Iterator[Turn]:
        """A turn that is only looked at."""
        with self._database.transaction():
            yield Turn(self._state(seat), self._log, seat, 0, "", randomness.SYSTEM, None)


def issue_token(database: Database, table: str, holder: str, renew: bool) -> str:
    registry = Registry(database)
    if not renew and (token := registry.token(table, holder)):
        return token
    with database.transaction(write=True):
        if renew or not (token := registry.token(table, holder)):
            registry.set_token(table, holder, token := new_token())
        return token
