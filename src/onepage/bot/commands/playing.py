"""Commands and buttons that write in the log. What the channel is told of each entry is the feed's business."""

from collections.abc import Callable

from msgspec.structs import replace

from onepage.bot.commands import seating
from onepage.bot.invocation import Invocation, Reply, Written
from onepage.bot.messages import results, sheets
from onepage.bot.messages.markup import Message, plain
from onepage.engine import actions
from onepage.engine.state import WATCHER
from onepage.input import verbs
from onepage.input.words import sheet_named
from onepage.table import Done, UnsavedTable, find_game
from onepage.table.invention import invent
from onepage.text import clean
from onepage.text.refusals import Forbidden, Refusal


def perform(invocation: Invocation, decide: Callable[[], actions.Action]) -> Reply:
    """Seat the person, if this is their first move, and act. A refusal takes the seat back with all the rest."""
    table = invocation.table
    with invocation.writing() as caller:
        invocation.sit_down()
        done = table.do(decide(), invocation.seat, dice=_dice(invocation), request=f"discord/{invocation.request.id}")
        if done.repeated:
            return Reply((plain("That has already been done."),))
        number = table.head()
        public = bool(table.log(WATCHER, after=number - 1, limit=1))
        written = Written(table.id, number, public, bool(invocation.table_here), bool(done.entry and done.entry.secret))
        caller.announce(written)
    return Reply(_aside(done, written))


def _aside(done: Done, written: Written) -> tuple[Message, ...]:
    """What the one who acted is told, beyond what the channel is."""
    if done.entry is None:
        return (plain(f"🔒 {done.text}"),)
    told = [results.of_entry(done.entry, written.table)] if written.discreet or not written.here else []
    if done.entry.verb == "create":
        told.append(sheets.of_sheet(done.sheets[0], written.table))
    return (*told, *(plain(f"Note: {warning}") for warning in done.warnings))


def _dice(invocation: Invocation) -> list[int] | None:
    return clean.faces(invocation.text("dice")) if invocation.text("dice") else None


def flags(invocation: Invocation) -> verbs.Flags:
    switches = {name: invocation.flag(name) for name in ("secret", "hidden", "force", "end", "back")}
    times = int(invocation.text("times") or 1)
    return verbs.Flags(
        say=invocation.text("say"), kind=invocation.text("kind"), times=times, entry=_entry(invocation), **switches
    )


def _entry(invocation: Invocation) -> actions.Ref | None:
    """An id, which is what a suggestion sends, or the GM's number."""
    text = invocation.text("entry")
    if not clean.is_number(text.lstrip("#")):
        return text or None
    if not invocation.seat.is_gm:
        raise Refusal("Choose the entry from the suggestions, or leave it out for your last.")
    return verbs.entry_number([text])


def verb(name: str) -> Callable[[Invocation], Reply]:
    """The handler of a command that takes the terminal's words as they are."""
    return lambda invocation: perform(
        invocation, lambda: verbs.parse(name, invocation.words(), invocation.view(), flags(invocation))
    )


def loose(invocation: Invocation) -> UnsavedTable | None:
    """Where a check with no sheet is made, if that is asked for or there is no table."""
    if invocation.text("game"):
        return UnsavedTable(find_game(invocation.text("game")))
    if invocation.table_here is None:
        raise Refusal(
            "This channel has no table. Start one with /table start, "
            "or set the game option and give the stat as a bare number."
        )
    return None


def check(invocation: Invocation) -> Reply:
    if place := loose(invocation):
        return _unrecorded(invocation, place, verbs.check(invocation.words(), place.view(), flags(invocation)))

    def decide() -> actions.Action:
        view = invocation.view()
        action = verbs.check(invocation.words(), view, flags(invocation))
        if action.against and action.against.who and not (other := sheet_named(action.against.who, view)).mine:
            raise Forbidden(
                f"A contest rolls for {other.name} too, so the GM starts it, with /ask or /check. "
                "/odds gives your chances."
            )
        return action

    return perform(invocation, decide)


def roll(invocation: Invocation) -> Reply:
    action = verbs.parse("roll", [invocation.text("words")], UnsavedTable().view(), flags(invocation))
    return (
        perform(invocation, lambda: action)
        if invocation.table_here
        else _unrecorded(invocation, UnsavedTable(), action)
    )


def _unrecorded(invocation: Invocation, place: UnsavedTable, action: actions.Action) -> Reply:
    entry = place.do(action, dice=_dice(invocation)).entry
    assert entry
    message = results.of_entry(replace(entry, by=invocation.request.person.name))
    return Reply((message,)) if invocation.flag("secret") else Reply(public=message)


def create(invocation: Invocation) -> Reply:
    def decide() -> actions.Create:
        view = invocation.view()
        action = verbs.create(invocation.words(), view, flags(invocation))
        if invocation.flag("random") or invocation.text("setting"):
            return invent(view, action, setting=invocation.text("setting"), roll=not invocation.text("dice"))
        if not action.name and not action.values:
            blank = view.game.blank(view.game.kind(action.kind), view.options)
            keys = " ".join(f"{box.key}=…" for box in view.game.stats(blank) if box.bought)
            raise Refusal(f"Give a name and its values, as in: NAME {keys or 'KEY=…'}\nOr set random to True.")
        return action

    return perform(invocation, decide)


def amend(invocation: Invocation) -> Reply:
    def decide() -> actions.Action:
        given = flags(invocation)
        return verbs.parse(
            "amend", invocation.words(), invocation.table.view_as_rolled(given.entry, invocation.seat), given
        )

    return perform(invocation, decide)


def note(invocation: Invocation) -> Reply:
    return perform(invocation, lambda: actions.Note(invocation.text("text"), invocation.flag("secret")))


def reveal(invocation: Invocation) -> Reply:
    def decide() -> actions.Action:
        if not invocation.seat.is_gm:
            raise Forbidden("Only the GM can reveal a secret.")
        view, what = invocation.view(), invocation.text("what")
        if what.startswith("_") and not any(what in (sheet.id, sheet.name) for sheet in view.sheets):
            return actions.Reveal(what)
        return verbs.parse("reveal", [what], view)

    return perform(invocation, decide)


def claim(invocation: Invocation) -> Reply:
    def decide() -> actions.Hand:
        sheet = sheet_named(invocation.text("who"), invocation.view())
        return actions.Hand(sheet.id, "" if invocation.seat.is_gm else invocation.seat.id)

    return perform(invocation, decide)


def hand(invocation: Invocation) -> Reply:
    def decide() -> actions.Hand:
        to, link = invocation.person("to"), invocation.link
        if to.id in link.removed:
            if not invocation.seat.is_gm:
                raise Forbidden("The GM has removed {name} from this table.", name=to.name)
            seating.readmit(invocation, to.id)
        seat = invocation.records.seated(invocation.table, to.id, to.name)
        return actions.Hand(sheet_named(invocation.text("who"), invocation.view()).id, "" if seat.is_gm else seat.id)

    return perform(invocation, decide)


def option(invocation: Invocation) -> Reply:
    if invocation.text("words"):
        return verb("option")(invocation)
    view = invocation.view()
    lines = [f"**{each.label}** `{each.key}={view.options[each.key]}`\n-# {each.hint}" for each in view.game.options]
    return Reply((Message("\n".join(lines) or f"{view.game.title} has no table options."),))


def answer(invocation: Invocation) -> Reply:
    def decide() -> actions.Answer:
        view = invocation.view()
        if not any(asked.mine for call in view.calls for asked in call.waiting):
            raise Refusal("No call is waiting for you. Roll a check of your own with /check.")
        return verbs.answer(invocation.words(), view, flags(invocation))

    return perform(invocation, decide)


# Buttons


def press_answer(invocation: Invocation, call: str, sheet: str) -> Reply:
    def decide() -> actions.Answer:
        view = invocation.view()
        waiting = [asked for each in view.calls if each.id == call for asked in each.waiting if asked.sheet == sheet]
        if not waiting:
            raise Refusal("That has been rolled already, or the GM no longer waits for it.")
        if not waiting[0].mine and sheet_named(sheet, view).owner is None:
            raise Forbidden(f"{waiting[0].name} is not your sheet. If it should be, take it with /claim.")
        return actions.Answer(sheet, call)

    return perform(invocation, decide)


def press_take(invocation: Invocation, entry: str, offer: str) -> Reply:
    return perform(invocation, lambda: actions.Take(entry, int(offer)))


def press_reveal(invocation: Invocation, entry: str) -> Reply:
    return perform(invocation, lambda: actions.Reveal(entry))
