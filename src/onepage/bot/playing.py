"""Commands and buttons that write in the log. What the channel is told of each entry is the feed's business."""

from collections.abc import Callable

from msgspec.structs import replace

from onepage import typed
from onepage.bot import results, sheets
from onepage.bot.markup import Message, plain
from onepage.bot.visit import Person, Reply, Visit, Written
from onepage.campaign import actions
from onepage.campaign.state import WATCHER
from onepage.errors import Forbidden, Refusal
from onepage.phrases import verbs
from onepage.phrases.words import sheet_named
from onepage.table import Done, Loose, find_game
from onepage.table.invention import invent


def perform(visit: Visit, decide: Callable[[], actions.Action]) -> Reply:
    """Seat the person, if this is their first move, and act. A refusal takes the seat back with all the rest."""
    table = visit.table
    with visit.home.writing():
        visit.sit_down()
        done = table.do(decide(), visit.seat, dice=_dice(visit), request=f"discord/{visit.request.id}")
        if done.repeated:
            return Reply((plain("That has already been done."),))
        number = table.head()
        public = bool(table.log(WATCHER, after=number - 1, limit=1))
        written = Written(table.id, number, public, bool(visit.table_here), bool(done.entry and done.entry.secret))
        visit.announce(written)
    return Reply(_aside(done, written))


def _aside(done: Done, written: Written) -> tuple[Message, ...]:
    """What the one who acted is told, beyond what the channel is."""
    if done.entry is None:
        return (plain(f"🔒 {done.text}"),)
    told = [results.of_entry(done.entry, written.table)] if written.discreet or not written.here else []
    if done.entry.verb == "create":
        told.append(sheets.of_sheet(done.sheets[0], written.table))
    return (*told, *(plain(f"Note: {warning}") for warning in done.warnings))


def _dice(visit: Visit) -> list[int] | None:
    return typed.faces(visit.text("dice")) if visit.text("dice") else None


def flags(visit: Visit) -> verbs.Flags:
    switches = {name: visit.flag(name) for name in ("secret", "hidden", "force", "end", "back")}
    times = int(visit.text("times") or 1)
    return verbs.Flags(say=visit.text("say"), kind=visit.text("kind"), times=times, entry=_entry(visit), **switches)


def _entry(visit: Visit) -> actions.Ref | None:
    """An id, which is what a suggestion sends, or the GM's number."""
    text = visit.text("entry")
    if not typed.is_number(text.lstrip("#")):
        return text or None
    if not visit.seat.is_gm:
        raise Refusal("Choose the entry from the suggestions, or leave it out for your last.")
    return verbs.entry_number([text])


def verb(name: str) -> Callable[[Visit], Reply]:
    """The handler of a command that takes the terminal's words as they are."""
    return lambda visit: perform(visit, lambda: verbs.parse(name, visit.words(), visit.view(), flags(visit)))


def loose(visit: Visit) -> Loose | None:
    """Where a check with no sheet is made, if that is asked for or there is no table."""
    if visit.text("game"):
        return Loose(find_game(visit.text("game")))
    if visit.table_here is None:
        raise Refusal(
            "This channel has no table. Start one with /table start, "
            "or set the game option and give the stat as a bare number."
        )
    return None


def check(visit: Visit) -> Reply:
    if place := loose(visit):
        return _unrecorded(visit, place, verbs.check(visit.words(), place.view(), flags(visit)))

    def decide() -> actions.Action:
        view = visit.view()
        action = verbs.check(visit.words(), view, flags(visit))
        if action.against and action.against.who and not (other := sheet_named(action.against.who, view)).mine:
            raise Forbidden(
                f"A contest rolls for {other.name} too, so the GM starts it, with /ask or /check. "
                "/odds gives your chances."
            )
        return action

    return perform(visit, decide)


def roll(visit: Visit) -> Reply:
    action = verbs.parse("roll", [visit.text("words")], Loose().view(), flags(visit))
    return perform(visit, lambda: action) if visit.table_here else _unrecorded(visit, Loose(), action)


def _unrecorded(visit: Visit, place: Loose, action: actions.Action) -> Reply:
    entry = place.do(action, dice=_dice(visit)).entry
    assert entry
    message = results.of_entry(replace(entry, by=visit.request.person.name))
    return Reply((message,)) if visit.flag("secret") else Reply(public=message)


def create(visit: Visit) -> Reply:
    def decide() -> actions.Create:
        view = visit.view()
        action = verbs.create(visit.words(), view, flags(visit))
        if visit.flag("random") or visit.text("setting"):
            return invent(view, action, setting=visit.text("setting"), roll=not visit.text("dice"))
        if not action.name and not action.values:
            blank = view.game.blank(view.game.kind(action.kind), view.options)
            keys = " ".join(f"{box.key}=…" for box in view.game.stats(blank) if box.bought)
            raise Refusal(f"Give a name and its values, as in: NAME {keys or 'KEY=…'}\nOr set random to True.")
        return action

    return perform(visit, decide)


def amend(visit: Visit) -> Reply:
    def decide() -> actions.Action:
        given = flags(visit)
        return verbs.parse("amend", visit.words(), visit.table.view_as_rolled(given.entry, visit.seat), given)

    return perform(visit, decide)


def note(visit: Visit) -> Reply:
    return perform(visit, lambda: actions.Note(visit.text("text"), visit.flag("secret")))


def reveal(visit: Visit) -> Reply:
    def decide() -> actions.Action:
        if not visit.seat.is_gm:
            raise Forbidden("Only the GM can reveal a secret.")
        view, what = visit.view(), visit.text("what")
        if what.startswith("_") and not any(what in (sheet.id, sheet.name) for sheet in view.sheets):
            return actions.Reveal(what)
        return verbs.parse("reveal", [what], view)

    return perform(visit, decide)


def claim(visit: Visit) -> Reply:
    def decide() -> actions.Hand:
        sheet = sheet_named(visit.text("who"), visit.view())
        return actions.Hand(sheet.id, "" if visit.seat.is_gm else visit.seat.id)

    return perform(visit, decide)


def hand(visit: Visit) -> Reply:
    def decide() -> actions.Hand:
        to = visit.request.options["to"]
        assert isinstance(to, Person)
        seat = visit.records.seated(visit.table, to.id, to.name)
        return actions.Hand(sheet_named(visit.text("who"), visit.view()).id, "" if seat.is_gm else seat.id)

    return perform(visit, decide)


def option(visit: Visit) -> Reply:
    if visit.text("words"):
        return verb("option")(visit)
    view = visit.view()
    lines = [f"**{each.label}** `{each.key}={view.options[each.key]}`\n-# {each.hint}" for each in view.game.options]
    return Reply((Message("\n".join(lines) or f"{view.game.title} has no table options."),))


def answer(visit: Visit) -> Reply:
    def decide() -> actions.Answer:
        view = visit.view()
        if not any(asked.mine for call in view.calls for asked in call.waiting):
            raise Refusal("No call is waiting for you. Roll a check of your own with /check.")
        return verbs.answer(visit.words(), view, flags(visit))

    return perform(visit, decide)


# Buttons


def press_answer(visit: Visit, call: str, sheet: str) -> Reply:
    def decide() -> actions.Answer:
        view = visit.view()
        waiting = [asked for each in view.calls if each.id == call for asked in each.waiting if asked.sheet == sheet]
        if not waiting:
            raise Refusal("That has been rolled already, or the GM no longer waits for it.")
        if not waiting[0].mine and sheet_named(sheet, view).owner is None:
            raise Forbidden(f"{waiting[0].name} is not your sheet. If it should be, take it with /claim.")
        return actions.Answer(sheet, call)

    return perform(visit, decide)


def press_take(visit: Visit, entry: str, offer: str) -> Reply:
    return perform(visit, lambda: actions.Take(entry, int(offer)))


def press_reveal(visit: Visit, entry: str) -> Reply:
    return perform(visit, lambda: actions.Reveal(entry))
