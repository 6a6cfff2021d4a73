"""Checks and free dice with no table behind them. Nothing is stored."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from msgspec.structs import replace

from onepage.dice.sources import Source, given
from onepage.engine import actions, previews
from onepage.engine.decide import decide
from onepage.engine.entries import Entry, Logged, Mark
from onepage.engine.state import GM, Record, State
from onepage.engine.turn import Turn
from onepage.engine.views import TableView, table_view
from onepage.game.character import Character
from onepage.game.game import Game
from onepage.game.odds import Chances, chances
from onepage.games import GAMES
from onepage.system import randomness
from onepage.system.clock import now
from onepage.system.ids import new_id
from onepage.table.stored import Done

if TYPE_CHECKING:
    from random import Random


class _NoHistory:
    def entry(self, ref: actions.Ref) -> None:
        return None

    def last_standing(self, seat: str | None, verbs: Collection[str] | None = None) -> None:
        return None

    def last_undone(self, seat: str | None) -> None:
        return None

    def standing_after(self, number: int) -> Iterator[Entry]:
        return iter(())


class UnsavedTable:
    """Has a table's `do`, `preview`, `ladder` and `view`, for the GM. Free dice need no game."""

    def __init__(
        self,
        game: Game | None = None,
        characters: Sequence[Character] = (),
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.game = game or next(iter(GAMES.values()))
        self._state = State(self.game, {}, {})
        self._state.chosen = self.game.read_options(tuple((key, str(value)) for key, value in (options or {}).items()))
        self._state.sheets = {new_id(): Record(character) for character in characters}

    def do(self, action: actions.Action, *, dice: Sequence[int] | None = None, rng: "Random | None" = None) -> Done:
        with randomness.source(rng=rng) as chance, nullcontext() if dice is None else given(dice) as real:
            turn = self._turn(chance, real)
            entry = decide(turn, action, self._state, now())
        done = Done.of(Logged(entry, Mark()), turn.state, GM, turn.warnings)
        return replace(done, entry=done.entry and replace(done.entry, number=None, can_undo=False, can_amend=False))

    def preview(self, action: actions.Check) -> Chances:
        return chances(self.game, previews.checks_of(self._turn(), action))

    def ladder(self, action: actions.Check) -> list[previews.Rung]:
        return previews.ladder(self._turn(), action)

    def view(self) -> TableView:
        return table_view("", self._state, GM)

    def _turn(self, chance: Source = randomness.SYSTEM, real: Source | None = None) -> Turn:
        return Turn(self._state, _NoHistory(), GM, 0, new_id(), chance, real)
