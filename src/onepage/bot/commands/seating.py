"""The /table commands: which table a channel has, and who sits where."""

from msgspec.structs import replace

from onepage.bot.invocation import Invocation, Reply
from onepage.bot.messages.markup import Message, escape
from onepage.bot.records import Link
from onepage.table import Table, linking
from onepage.text.refusals import Forbidden, Refusal

_NEXT = "Players: make a sheet with `/create`, or take one with `/claim`. `/help` has the rest."
_MAY_NOT_POST = (
    "⚠️ The bot can answer commands here, but may not post rolls from elsewhere or keep a call up to date. "
    "Give it View Channel and Send Messages, and Send Messages in Threads for a thread."
)


def start(invocation: Invocation) -> Reply:
    with invocation.home.writing():
        table = invocation.home.new(invocation.text("name"), invocation.text("game"), rename=True)
        return _link(invocation, table, "is ready for")


def link(invocation: Invocation) -> Reply:
    with invocation.home.writing():
        return _link(invocation, linking.redeem(invocation.home, invocation.text("code")), "is linked here, playing")


def _link(invocation: Invocation, table: Table, news: str) -> Reply:
    """Within the caller's write, so that a refusal leaves no table behind and uses up no code."""
    request, records = invocation.request, invocation.records
    if request.direct:
        raise Refusal("A table needs a channel of a server. Run this there.")
    if (present := records.table_in(request.channel, request.parent)) and present.id != table.id:
        raise Refusal(f"This channel already has {present.name}. Use another channel, or /table unlink first.")
    old = records.links.get(table.id)
    new = Link(request.channel, request.person.id, table.head())
    records.links.put(
        table.id, replace(old, gm=new.gm, channel=old.channel if present else new.channel) if old else new
    )
    heading = f"🎲 **{escape(table.name)}** {news} {escape(table.game.title)}, with <@{new.gm}> as the GM."
    return Reply(() if request.bot_may_post else (Message(_MAY_NOT_POST),), Message(f"{heading}\n{_NEXT}"))


def unlink(invocation: Invocation) -> Reply:
    table = invocation.table
    if not (invocation.seat.is_gm or invocation.request.manages_channel):
        raise Forbidden("Only the GM, or someone who may manage this channel, can unlink its table.")
    with invocation.home.writing():
        invocation.records.links.remove(table.id)
        code = linking.new_code(invocation.home, table) if invocation.seat.is_gm else ""
    way_back = f"To link it again or elsewhere, use `/table link {code}` within {linking.MINUTES} minutes."
    notice = Message(f"**{escape(table.name)}** has left this channel. Its sheets and its log are kept.")
    return Reply((Message(way_back),) if code else (), notice)


def code(invocation: Invocation) -> Reply:
    if not invocation.seat.is_gm:
        raise Forbidden("Only the GM can move the table or hand it over.")
    text = (
        f"`/table link {linking.new_code(invocation.home, invocation.table)}`\n"
        f"Whoever runs that within {linking.MINUTES} minutes becomes the GM, "
        "and the table moves to the channel where they run it. It works once."
    )
    return Reply((Message(text),))


def browser(invocation: Invocation) -> Reply:
    with invocation.home.writing():
        invocation.sit_down()
        if (url := linking.seat_url(invocation.home, invocation.table, invocation.seat)) is None:
            raise Refusal("This table has no address yet. Whoever hosts the bot can give it one: onepage serve")
    text = (
        f"Your seat at **{escape(invocation.table.name)}**: <{url}>\n-# Keep it private: whoever has it plays as you."
    )
    return Reply((Message(text),))


def join(invocation: Invocation) -> Reply:
    """Be in Discord the player that one already is in the browser."""
    table = invocation.table
    if invocation.seat.is_gm:
        raise Refusal("You are this table's GM, and so play every sheet already.")
    found = invocation.home.admit(
        invocation.text("link").strip("<>").rpartition("/t/")[2].partition("/")[0].partition("#")[0]
    )
    if not (found and found.table and found.table.id == table.id and found.seat.role == "player"):
        raise Refusal("That is not a player's link to this table. Copy the address of your own seat's page.")
    if invocation.seat != found.seat and (own := [sheet.name for sheet in invocation.view().playing if sheet.mine]):
        raise Refusal(f"You play {own[0]} from another seat. Give that back to the GM with /hand first.")
    invocation.records.sit(table, invocation.request.person.id, found.seat)
    return Reply((Message(f"You are **{escape(found.seat.name)}** here, as in the browser."),))
