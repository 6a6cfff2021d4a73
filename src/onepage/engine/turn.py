"""One action in progress: what its seat may name, and the draft of its entry."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from onepage.dice.sources import Source, Tally
from onepage.engine.actions import ALL, Check, Ref, Roll
from onepage.engine.changes import Change
from onepage.engine.entries import History, Logged, Offered, Telling, Thrown
from onepage.engine.state import MARK, Seat, State
from onepage.engine.views import may_play, sheets_seen, telling_seen
from onepage.game.character import Character
from onepage.text import english, names
from onepage.text.refusals import Forbidden, Refusal, Unknown


class Told(Struct, frozen=True):
    """What a verb returns: its telling for the GM, and for players, who are told nothing if that is None."""

    full: Telling
    public: Telling | None

    @classmethod
    def plainly(cls, text: str, *, secret: bool = False) -> "Told":
        return cls(Telling(text), None if secret else Telling(text))


class Turn:
    def __init__(
        self, state: State, history: History, seat: Seat, number: int, id: str, chance: Source, real: Source | None
    ) -> None:
        self.state, self.game, self.history, self.seat = state.copy(), state.game, history, seat
        self.number, self.id = number, id
        self.by_hand = real is not None
        self.chance = Tally(chance)
        self.dice = Tally(real) if real else self.chance
        self.marks: list[Change] = []
        self.sheets: list[str] = []
        self.offers: list[Offered] = []
        self.applied: list[tuple[str, str, int]] = []
        self.thrown: list[Thrown] = []
        self.warnings: list[str] = []
        self.action: Check | Roll | None = None
        self.about = ""
        self.about_a_secret = False

    def require_gm(self, what: str) -> None:
        if not self.seat.is_gm:
            raise Forbidden(f"Only the GM can {what}.")

    def seen(self, who: str, *, retired: bool = False) -> str:
        """The id of a sheet that this seat can see. One that it cannot is refused exactly as if it did not exist."""
        sheets = sheets_seen(self.state, self.seat)
        key = (
            who if who in sheets else find_sheet(who, [(key, r.character.name, r.retired) for key, r in sheets.items()])
        )
        if sheets[key].retired and not retired:
            raise Refusal(f"{sheets[key].character.name} is retired. The GM can bring the sheet back.")
        return key

    def own(self, who: str, *, retired: bool = False) -> str:
        key = self.seen(who, retired=retired)
        if not may_play(self.state.sheets[key], self.seat):
            raise Forbidden(f"{self.character(key).name} is not your sheet. Ask the GM.")
        return key

    def own_or_party(self, who: str) -> list[str]:
        if names.fold(who) != ALL:
            return [self.own(who)]
        self.require_gm("act on the whole party")
        if not (party := [key for key, record in self.state.sheets.items() if self.state.in_party(record)]):
            raise Refusal(f"The party is empty: it has no {self.game.kinds[0].key} yet. Create one first.")
        return party

    def character(self, key: str) -> Character:
        return self.state.sheets[key].character

    def hidden(self, key: str) -> bool:
        return bool(key) and self.state.sheets[key].hidden

    def put(self, key: str, character: Character | None = None, **fields: Any) -> None:
        record = self.state.sheets[key]
        self.state.sheets[key] = replace(record, character=character or record.character, **fields)
        self.involve(key)

    def involve(self, key: str) -> None:
        if key and key not in self.sheets:
            self.sheets.append(key)

    def each(self, keys: Iterable[str], act: Callable[[str], str], opening: str = "") -> Told:
        """Act on each sheet. Players are told the opening, and the sentences of the sheets that they can see."""
        said = [(key, sentence) for key in keys if (sentence := act(key))]
        public = " ".join(filter(None, (opening, *(sentence for key, sentence in said if not self.hidden(key)))))
        full = " ".join(filter(None, (opening, *(sentence for _, sentence in said))))
        return Told(Telling(full), Telling(public) if public else None)

    def logged(self, ref: Ref) -> Logged:
        """An entry that this seat can see. One that it cannot is refused exactly as if it did not exist."""
        found = self.history.entry(ref) if self.seat.is_gm or isinstance(ref, str) else None
        if found is None or telling_seen(found, self.seat) is None:
            raise Unknown(f"There is no entry {ref if isinstance(ref, int) else english.quote(ref)} in the log.")
        return found

    def cite(self, logged: Logged) -> str:
        """An entry, named for a message to this seat."""
        telling = telling_seen(logged, self.seat)
        text = f" ({english.quote(telling.text)})" if telling else ""
        return f"entry {logged.entry.number}{text}" if self.seat.is_gm else f"another entry{text}"

    def mark(self, logged: Logged, path: tuple[str, ...], before: object, after: object) -> None:
        self.marks.append(Change(f"{MARK}{logged.entry.number}", path, before, after))
        self.about = logged.entry.id

    def keep_throws(self, key: str) -> None:
        """Note for `luck` the dice that chance has thrown since the last call, as that sheet's."""
        for sides, first, faces in self.chance.throws:
            self.thrown.append(Thrown(key, sides, tuple(face - first + 1 for face in faces)))
        self.chance.throws.clear()


def find_sheet(who: str, sheets: Iterable[tuple[str, str, bool]]) -> str:
    """The id of the named one among (id, name, retired). A retired sheet gives way unless it is named in full."""
    if names.fold(who) == ALL:
        raise Refusal("This takes one sheet at a time, not all. To have everyone roll, the GM can ask all.")
    listed = list(sheets)
    everyone = [(name, key) for key, name, _ in listed]
    playing = [(name, key) for key, name, retired in listed if not retired]
    if not listed:
        raise Unknown(f"There is no sheet called {english.quote(who)}, nor any other yet. Create one first.")
    prefer_playing = not names.exact(who, everyone) and names.matches(who, playing)
    return names.find(who, playing if prefer_playing else everyone, "sheet")
