"""An entry as one message: the outcome first, then the dice and the arithmetic, with its offers as buttons."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from onepage.bot.messages.markup import BUTTONS, Button, Escape, Message, button, escape, fitted, pieces, quotation
from onepage.engine.state import Seat
from onepage.engine.views import Asked, CallView, EntryView, TableView
from onepage.game.check import Result, listing
from onepage.game.odds import percent
from onepage.present import wording
from onepage.table import Table
from onepage.text.english import listed
from onepage.text.refusals import Refusal

_MOST_NAMED = 10
_ICONS = {"ask": "📣", "note": "📝", "undo": "↩️", "redo": "↪️", "reveal": "👁️", "tick": "⏳", "create": "👋"}
_ICONS |= dict.fromkeys(("award", "advance"), "⭐")
_CHANGE = "✏️"


def of_entry(entry: EntryView, table: str = "", heading: str = "") -> Message:
    """With no table it has no buttons. `heading` is markup."""
    text, whole = fitted(lambda safe: "\n".join(filter(None, (heading, *_lines(entry, safe)))))
    whole = whole and len(entry.telling.results) <= wording.MOST_ROLLS
    return Message(text, _buttons(entry, table, whole) if table else ())


def _lines(entry: EntryView, safe: Escape) -> Iterator[str]:
    body = [line for part in _body(entry, safe) for line in part.split("\n")]
    yield from (_struck(line) if entry.struck else line for line in body)
    yield from quotation(safe(entry.telling.say))
    if notes := [*([f"entry {entry.number}"] if entry.number else []), *wording.tags(entry)]:
        yield f"-# {' · '.join(notes)}"


def _struck(line: str) -> str:
    return f"> ~~{line[2:]}~~" if line.startswith("> ") else f"~~{line}~~"


def _body(entry: EntryView, safe: Escape) -> Iterator[str]:
    telling = entry.telling
    if not telling.results:
        first, _, rest = safe(entry.text).partition("\n")
        by = f"**{safe(entry.by)}**: " if entry.verb == "note" else ""
        yield f"{_ICONS.get(entry.verb, _CHANGE)} {by}{first}"
        yield from quotation(rest)
        return
    if entry.verb in ("amend", "reveal"):
        yield f"{_ICONS.get(entry.verb, _CHANGE)} {safe(entry.text.partition(':')[0])}:"
    if telling.results[0].outcome is None:
        yield from _free(telling.results, entry.by, safe)
        return
    for result in telling.results:
        yield from _check(result, safe)
    if telling.ending:
        yield f"⚔️ **{safe(telling.ending)}**" if telling.contest else f"{_CHANGE} {safe(telling.ending)}"


def _subject(result: Result, safe: Escape) -> str:
    return ", ".join(filter(None, (result.who and f"**{safe(result.who)}**", safe(result.what))))


def _check(result: Result, safe: Escape) -> Iterator[str]:
    assert result.outcome
    yield f"{'✅' if result.outcome.success else '❌'} {_subject(result, safe)}: **{safe(result.outcome.label)}**"
    ruling = f" ({safe(result.ruling)})" if result.ruling else ""
    yield f"🎲 {listing(result.dice, '**{}**', safe)} · {safe(result.arithmetic)}{ruling}"


def _free(results: Sequence[Result], by: str, safe: Escape) -> Iterator[str]:
    def working(result: Result) -> str:
        return f"{safe(result.arithmetic.rpartition(' = ')[0])} = **{safe(str(result.total))}**"

    opening = f"🎲 {_subject(replace(results[0], who=results[0].who or by), safe)}: "
    if len(results) == 1:
        yield opening + working(results[0])
        return
    totals = ", ".join(str(result.total) for result in results)
    yield f"{opening}{safe(str(results[0].facts['expression']))}, {len(results):,} times: **{safe(totals)}**"
    if len(results) <= wording.MOST_ROLLS:
        yield from map(working, results)


def _buttons(entry: EntryView, table: str, whole: bool) -> tuple[Button, ...]:
    named = len({offer.sheet for offer in entry.offers}) > 1 or bool(entry.telling.contest)
    buttons = [
        button(f"{each.name[:30]}: " * named + each.offer.label, "take", table, entry.id, each.index)
        for each in entry.offers[: BUTTONS - 2]
    ]
    if entry.secret and (entry.telling.results or entry.verb == "note"):
        buttons.append(button("Reveal to the table", "reveal", table, entry.id))
    if not whole:
        buttons.append(button("Show all", "all", "entry", table, entry.id))
    return tuple(buttons)


def in_full(entry: EntryView) -> Iterator[str]:
    """Lines for pages, with nothing left out."""
    results = entry.telling.results
    for text in [each.line for each in results] if len(results) > 2 else [entry.text]:
        yield from pieces(text)
    yield from (line for piece in pieces(entry.telling.say) for line in quotation(piece))


def in_brief(entry: EntryView) -> str:
    """An entry among others, with how long ago it was."""
    when = f"<t:{int(datetime.fromisoformat(entry.at).timestamp())}:R>"
    number = f"`#{entry.number}` " if entry.number else ""
    by = f"**{escape(entry.by)}**: " if entry.verb == "note" else ""
    tags = f" *({', '.join(tags)})*" if (tags := wording.tags(entry)) else ""

    def draw(safe: Escape) -> str:
        text, say = (safe(" ".join(each.split())) for each in (entry.text, entry.telling.say))
        return f"- {number}{by}{f'~~{text}~~' if entry.struck else text}{f' “{say}”' if say else ''}{tags} {when}"

    return fitted(draw, 800)[0]


def of_call(entry: EntryView, table: Table, view: TableView, people: Mapping[str, int]) -> Message:
    """A call with who is still to roll. It pings those of them who are in Discord."""
    waiting = next((call.waiting for call in view.calls if call.id == entry.id), ())
    owners = {sheet.id: people.get(sheet.owner.id) for sheet in view.sheets if sheet.owner}
    pings = tuple(dict.fromkeys(person for asked in waiting if (person := owners.get(asked.sheet))))
    chances = {asked.sheet: _chance(table, asked, view.seat) for asked in waiting[:_MOST_NAMED]}

    def still_to_roll(safe: Escape) -> Iterator[str]:
        if len(waiting) > _MOST_NAMED:
            yield f"Still to roll: {len(waiting):,} sheets. {' '.join(f'<@{person}>' for person in pings)}"
        elif waiting:
            yield "Still to roll:"
            for asked in waiting:
                mention = f" <@{person}>" if (person := owners.get(asked.sheet)) else ""
                yield f"- **{safe(asked.name)}**{mention}{chances[asked.sheet]}"
        if not entry.struck:
            yield "-# Press Roll, or use /answer to add to it." if waiting else "-# Nobody is left to roll."

    text, whole = fitted(lambda safe: "\n".join((*_lines(entry, safe), *still_to_roll(safe))))
    buttons = roll_buttons(table.id, entry.id, waiting)[: BUTTONS - 1]
    return Message(text, (*buttons, *_buttons(entry, table.id, whole)), pings=pings)


def _chance(table: Table, asked: Asked, seat: Seat) -> str:
    try:
        chances = asked.check and table.preview(asked.check, seat)
    except Refusal:
        # The sheet has lost what the call names, which rolling it will explain.
        return ""
    return f" · {percent(chances.success)} to {chances.aim}" if chances else ""


def roll_buttons(table: str, call: str, waiting: Sequence[Asked], *, described: bool = False) -> list[Button]:
    """One for each sheet, so that a second press can never roll for someone else."""
    return [
        button(f"Roll for {each.name}" + f": {each.what}" * described, "answer", table, call, each.sheet, primary=True)
        for each in waiting
    ]


def of_secret_call(call: CallView | None, table: Table, heading: str) -> Message:
    """For one player, from their own view of it."""
    if call is None:
        return Message(f"{heading}\n📣 The GM called for a secret roll.\n-# It no longer waits for you.")
    who = listed((asked.name for asked in call.waiting), "and")
    text = fitted(lambda safe: f"{heading}\n📣 The GM calls on {safe(who)} for a secret roll.")[0]
    return Message(text, tuple(roll_buttons(table.id, call.id, call.waiting)[:BUTTONS]))
