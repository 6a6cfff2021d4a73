"""/nudge: reminding those whom the table waits for."""

from onepage.bot.invocation import Invocation, Reply
from onepage.bot.messages import results
from onepage.bot.messages.markup import BUTTONS, Message, escape, mentions, plain
from onepage.engine.state import WATCHER, Seat
from onepage.text import english
from onepage.text.refusals import Conflict, Forbidden


def nudge(invocation: Invocation) -> Reply:
    """What everyone knows of is said in the channel, and what is secret by direct message."""
    if not invocation.seat.is_gm:
        raise Forbidden("Only the GM can nudge the players.")
    table, people = invocation.table, invocation.records.people(invocation.table)
    late, openly = _late(invocation, invocation.seat), _late(invocation, WATCHER)
    if not late:
        raise Conflict("The table is not waiting for any player.")
    pinged = tuple(people[seat] for seat in openly if seat in people)
    buttons = [
        button
        for call in table.view(WATCHER).calls
        for button in results.roll_buttons(table.id, call.id, call.waiting, described=True)
    ]
    public = Message(f"⏰ The table is waiting for {mentions(pinged)}.", tuple(buttons[:BUTTONS]), pings=pinged)
    quietly = [people[seat] for seat in late if seat in people and seat not in openly]
    reminder = Message(f"-# 🔒 {escape(table.name)}\n⏰ The GM is waiting for you. `/recap` at the table says why.")
    notes = [Message(f"🔒 A reminder goes to {mentions(quietly)} by direct message.")] if quietly else []
    if elsewhere := [name for seat, name in late.items() if seat not in people]:
        notes.append(plain(f"Not in Discord, and so not nudged: {english.listed(elsewhere, 'and')}."))
    return Reply(tuple(notes), public if pinged else None, direct=tuple((person, reminder) for person in quietly))


def _late(invocation: Invocation, seat: Seat) -> dict[str, str]:
    view = invocation.table.view(seat)
    asked = {each.sheet for call in view.calls for each in call.waiting}
    return {sheet.owner.id: sheet.owner.name for sheet in view.sheets if sheet.id in asked and sheet.owner}
