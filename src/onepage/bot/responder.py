"""Answering one interaction in time, and turning a message into what discord.py sends."""

import asyncio
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from onepage.bot.messages.markup import Message
from onepage.bot.records import Post

DEFER_AFTER = 1.5
"""Seconds, of the three that Discord allows for a first answer."""
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
"""All that a request to Discord can raise."""
_COLOUR = 0x5865F2


def arguments(message: Message, *, editing: bool = False) -> dict[str, Any]:
    """Only `message.pings` are pinged, and an edit pings nobody."""
    users = [] if editing else [discord.Object(id) for id in message.pings]
    mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
    fields: dict[str, Any] = {"content": message.text or None, "allowed_mentions": mentions}
    if message.card:
        fields["embed"] = discord.Embed(title=message.card.title, description=message.card.description, colour=_COLOUR)
        for field in message.card.fields:
            fields["embed"].add_field(name=field.name, value=field.value, inline=field.inline)
    elif editing:
        fields["embed"] = None
    if message.buttons or editing:
        view = fields["view"] = discord.ui.View()
        for each in message.buttons:
            view.add_item(discord.ui.Button(label=each.label, custom_id=each.id, style=discord.ButtonStyle[each.style]))
        # A press is understood from its id alone. Stopped, the view is not kept in memory for ever.
        view.stop()
    return fields


class Responder:
    """The first answer fixes whether it is private, so a slow one is deferred privately: that can leak nothing."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._turn = asyncio.Lock()
        self._thinking = False
        self._timer = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        await asyncio.sleep(DEFER_AFTER)
        async with self._turn:
            if not self._interaction.response.is_done():
                with suppress(*FAILURES):
                    await self._interaction.response.defer(ephemeral=True, thinking=True)
                    self._thinking = True

    async def private(self, *messages: Message, replacing: bool = False) -> None:
        """With `replacing`, the first takes the place of a private message whose button was pressed."""
        interaction = self._interaction
        async with self._turn:
            for message in messages:
                if self._thinking:
                    await interaction.edit_original_response(**arguments(message, editing=True))
                    self._thinking = False
                elif interaction.response.is_done():
                    await interaction.followup.send(**arguments(message), ephemeral=True)
                elif replacing and interaction.message and interaction.message.flags.ephemeral:
                    await interaction.response.edit_message(**arguments(message, editing=True))
                else:
                    await interaction.response.send_message(**arguments(message), ephemeral=True)

    async def public(self, message: Message, digest: int = 0) -> Post:
        interaction, channel = self._interaction, self._interaction.channel_id or 0
        async with self._turn:
            if not interaction.response.is_done():
                answer = await interaction.response.send_message(**arguments(message))
                return Post(channel, answer.message_id or 0, digest)
            if self._thinking:
                # Until the placeholder is settled a follow-up would become it, and be private and ping nobody.
                await interaction.edit_original_response(content="Done.")
            sent = await interaction.followup.send(**arguments(message), wait=True)
            return Post(channel, sent.id, digest)

    async def finish(self) -> None:
        """Leave no interaction unanswered, and no placeholder behind."""
        async with self._turn:
            self._timer.cancel()
            with suppress(*FAILURES):
                if not self._interaction.response.is_done():
                    await self._interaction.response.send_message("Done.", ephemeral=True)
                elif self._thinking:
                    await self._interaction.delete_original_response()
