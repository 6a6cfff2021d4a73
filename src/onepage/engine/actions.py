"""The table's fixed set of verbs.

A `who` is a sheet's id or a name as typed, and "all" where a verb says so. An `entry` is an entry's id, or for the
GM its number; None means the last one. Check and Roll are stored in the log, so their tags and fields are format.
"""

from msgspec import Struct

from onepage.game.character import Condition, Values
from onepage.game.check import Attempt

ALL = "all"
Ref = int | str


class _Action(Struct, frozen=True, tag_field="verb", omit_defaults=True, forbid_unknown_fields=True):
    pass


class Create(_Action, frozen=True, tag="create"):
    name: str
    values: Values = ()
    kind: str = ""
    hidden: bool = False
    force: bool = False
    conditions: dict[str, Condition] = {}


class Edit(_Action, frozen=True, tag="edit"):
    who: str
    values: Values
    force: bool = False


class Retire(_Action, frozen=True, tag="retire"):
    who: str
    back: bool = False


class Hide(_Action, frozen=True, tag="hide"):
    who: str


class Hand(_Action, frozen=True, tag="hand"):
    """Give a sheet to a seat, or with no seat back to the GM. A player may take a free one of the party's."""

    who: str
    seat: str = ""


class Adjust(_Action, frozen=True, tag="adjust"):
    """`who` may be "all". `amount` has a sign, and may be dice."""

    who: str
    meter: str
    amount: str


class Rest(_Action, frozen=True, tag="rest"):
    """Restore one meter, or all that a rest restores. `who` may be "all"."""

    who: str
    meter: str = ""


class SetCondition(_Action, frozen=True, tag="condition"):
    """Set or end a condition. `severity` and `ticks` are as typed: empty keeps, and a sign moves.

    `who` may be "all".
    """

    who: str
    name: str
    kind: str = ""
    severity: str = ""
    ticks: str = ""
    end: bool = False


class Tick(_Action, frozen=True, tag="tick"):
    pass


class Award(_Action, frozen=True, tag="award"):
    """`who` may be "all"."""

    who: str


class Advance(_Action, frozen=True, tag="advance"):
    who: str
    what: str


class Check(_Action, frozen=True, tag="check"):
    first: Attempt
    against: Attempt | None = None
    secret: bool = False
    say: str = ""

    @property
    def sides(self) -> tuple[Attempt, ...]:
        return (self.first, self.against) if self.against else (self.first,)


class Amend(_Action, frozen=True, tag="amend"):
    first: Attempt
    against: Attempt | None = None
    entry: Ref | None = None


class Roll(_Action, frozen=True, tag="roll"):
    expression: str
    times: int = 1
    secret: bool = False
    say: str = ""


class Take(_Action, frozen=True, tag="take"):
    """Accept one of an entry's offers, by its place among them."""

    entry: Ref
    offer: int


class Ask(_Action, frozen=True, tag="ask"):
    """Call for a check. `first.who` may be "all", and then each uses those of the named traits that they have."""

    first: Attempt
    against: Attempt | None = None
    secret: bool = False
    say: str = ""


class Answer(_Action, frozen=True, tag="answer"):
    """Roll that call, or the oldest that waits for `who`, with any traits that the roller adds."""

    who: str
    call: str = ""
    traits: tuple[str, ...] = ()
    say: str = ""


class Withdraw(_Action, frozen=True, tag="withdraw"):
    """Stop waiting for that call, or for all, from `who`, which may be "all"."""

    who: str = ALL
    call: str = ""


class Note(_Action, frozen=True, tag="note"):
    text: str
    secret: bool = False


class Reveal(_Action, frozen=True, tag="reveal"):
    """Make public a hidden sheet, if `who` is given, or else a secret entry."""

    entry: Ref | None = None
    who: str = ""


class Undo(_Action, frozen=True, tag="undo"):
    entry: Ref | None = None


class Redo(_Action, frozen=True, tag="redo"):
    pass


class SetOptions(_Action, frozen=True, tag="option"):
    values: Values


Action = (
    Create
    | Edit
    | Retire
    | Hide
    | Hand
    | Adjust
    | Rest
    | SetCondition
    | Tick
    | Award
    | Advance
    | Check
    | Amend
    | Roll
    | Take
    | Ask
    | Answer
    | Withdraw
    | Note
    | Reveal
    | Undo
    | Redo
    | SetOptions
)


def verb_of(action: Action) -> str:
    return str(action.__struct_config__.tag)
