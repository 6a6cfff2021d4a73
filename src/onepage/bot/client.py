"""The connection to Discord: logging in, registering the commands, and taking each interaction to its handler."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import discord
from discord.app_commands import Choice

from onepage.bot.commands import catalogue
from onepage.bot.commands.suggestions import suggest
from onepage.bot.feed import Feed, Origin, log
from onepage.bot.invocation import Invocation, Person, Reply, Request, Written
from onepage.bot.messages.markup import Message, plain
from onepage.bot.responder import FAILURES, Responder
from onepage.bot.storage import Storage
from onepage.text.refusals import Refusal, StorageError

PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True)
PATIENCE = 5.0
"""Seconds before someone is told why their result has not appeared, and that stopping waits for a message."""
_SUGGEST_WITHIN = 2.0
_QUEUED = (
    "Done, and in the log. It will appear here in its turn: "
    "earlier messages are still on their way, and Discord limits how fast a bot may post."
)


class Bot(discord.Client):
    def __init__(self, folder: Path, started: Callable[[str, str], None]) -> None:
        """`started` is given the bot's name and its invite link."""
        # Interactions come whatever the intents, and each says all that is needed of its channel and person.
        super().__init__(intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none())
        self.storage, self._started = Storage(folder), started
        self._feed = Feed(self, self.storage)
        self._watching: asyncio.Task[None] | None = None
        self._answering: set[asyncio.Task[Any]] = set()

    async def setup_hook(self) -> None:
        assert self.application_id
        await self.storage.version()
        await self.http.bulk_upsert_global_commands(self.application_id, catalogue.payloads())
        self._watching = asyncio.create_task(self._feed.watch())
        self._started(str(self.user), discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS))

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
        if self._answering:
            await asyncio.wait(self._answering, timeout=PATIENCE)
        await self._feed.stop(PATIENCE)
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        task = asyncio.current_task()
        assert task
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)
        try:
            if interaction.type is discord.InteractionType.autocomplete:
                await self._suggest(interaction)
            else:
                await self._respond(interaction)
        except FAILURES as error:
            log.warning("An answer did not reach Discord: %s", error)

    async def _suggest(self, interaction: discord.Interaction) -> None:
        name, options = _command(interaction)
        request, focused = _request(interaction), next(each["name"] for each in options if each.get("focused"))
        job = self.storage.run(lambda home: suggest(Invocation(home, request, lambda _: None), name, focused))
        try:
            found = await asyncio.wait_for(job, _SUGGEST_WITHIN)
        except (Refusal, TimeoutError):
            found = []
        await interaction.response.autocomplete([Choice(name=shown, value=sent) for shown, sent in found])

    async def _respond(self, interaction: discord.Interaction) -> None:
        responder, origin = Responder(interaction), Origin()
        written: Written | None = None

        def announce(entry: Written) -> None:
            nonlocal written
            written = entry
            origin.responder = responder if entry.is_the_answer else None
            origin.channel = interaction.channel_id if entry.here else None
            self._feed.origins[entry.table, entry.number] = origin

        try:
            reply, carried_out = await self._handle(interaction, announce)
            if reply.public:
                await responder.public(reply.public)
            if written and carried_out:
                await self._see_through(written, origin, reply, responder)
            else:
                await responder.private(*reply.private, replacing=reply.turns_page)
        finally:
            if written:
                self._feed.origins.pop((written.table, written.number), None)
            await responder.finish()

    async def _handle(
        self, interaction: discord.Interaction, announce: Callable[[Written], None]
    ) -> tuple[Reply, bool]:
        """The reply, and whether the command was carried out."""
        request, data = _request(interaction), _data(interaction)

        def handle(invocation: Invocation) -> Reply:
            if "custom_id" in data:
                return catalogue.press(invocation, data["custom_id"])
            return catalogue.run(invocation, _command(interaction)[0])

        try:
            return await self.storage.run(lambda home: handle(Invocation(home, request, announce))), True
        except StorageError as error:
            # Its message names the host's files, which are no business of the players'.
            log.warning("%s", error)
            text = "The table's file could not be used, so nothing was saved. The bot's host has been told why."
        except Refusal as refusal:
            text = str(refusal)
        except Exception:
            log.exception("A command failed.")
            text = "That went wrong inside the bot. Its host has the details; /log shows whether it was saved."
        return Reply((plain(f"⚠️ {text}"),)), False

    async def _see_through(self, entry: Written, origin: Origin, reply: Reply, responder: Responder) -> None:
        """Wait for the feed to deliver an entry, and tell its writer what they should know of how that went."""
        delivery = self._feed.catch_up(entry.table)
        if not entry.is_the_answer:
            await responder.private(*reply.private)
        await asyncio.wait([delivery], timeout=PATIENCE)
        if entry.public and not (origin.shown or delivery.done()):
            await responder.private(plain(_QUEUED))
        await asyncio.wait([delivery])
        if entry.is_the_answer:
            await responder.private(*reply.private)
        if trouble := self._feed.troubles.get(entry.table):
            await responder.private(plain(f"⚠️ {trouble}"))
        if origin.unreached and entry.discreet:
            who = " ".join(f"<@{person}>" for person in origin.unreached)
            await responder.private(Message(f"⚠️ Direct messages are closed for {who}. The call is in their /recap."))
        elif origin.unreached:
            await responder.private(plain("The GM's direct messages are closed, so the secret waits for them in /log."))


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def _command(interaction: discord.Interaction) -> tuple[str, list[dict[str, Any]]]:
    """Its full name and its options."""
    data = _data(interaction)
    name, options = data.get("name", ""), data.get("options", [])
    if options and options[0]["type"] == catalogue.SUBCOMMAND:
        return f"{name} {options[0]['name']}", options[0].get("options", [])
    return name, options


def _request(interaction: discord.Interaction) -> Request:
    resolved = _data(interaction).get("resolved", {})

    def value(option: dict[str, Any]) -> Any:
        # While a command is being typed, Discord resolves nobody.
        if option["type"] != catalogue.USER or not (user := resolved.get("users", {}).get(option["value"])):
            return option["value"]
        nickname = resolved.get("members", {}).get(user["id"], {}).get("nick")
        return Person(int(user["id"]), nickname or user.get("global_name") or user["username"])

    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    granted = interaction.app_permissions
    return Request(
        interaction.id,
        Person(interaction.user.id, interaction.user.display_name),
        interaction.channel_id or 0,
        thread.parent_id if thread else None,
        direct=interaction.guild_id is None,
        manages_channel=interaction.permissions.manage_channels,
        bot_may_post=granted.view_channel and (granted.send_messages_in_threads if thread else granted.send_messages),
        options={option["name"]: value(option) for option in _command(interaction)[1]},
    )


async def serve(bot: Bot, token: str) -> None:
    """Until the bot is closed. What stops it from starting becomes a refusal."""
    try:
        async with bot:
            await bot.start(token)
    except discord.LoginFailure:
        raise Refusal(
            "Discord does not accept the token in DISCORD_TOKEN. It must be the bot's token, not the client secret.\n"
            "Get a new one at https://discord.com/developers/applications, under Bot, Reset Token."
        ) from None
    except (*FAILURES, discord.ConnectionClosed) as error:
        raise Refusal(f"Discord could not be reached, or turned the bot away: {error}") from None
    finally:
        await asyncio.to_thread(bot.storage.close)


def run(folder: Path, token: str, started: Callable[[str, str], None]) -> None:
    """Until Ctrl-C or a request to terminate, either of which lets messages on their way arrive."""
    # It would warn that it cannot join voice channels.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

    async def until_terminated() -> None:
        serving = asyncio.create_task(serve(Bot(folder, started), token))
        with suppress(NotImplementedError):  # Windows has no such signal.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
        await serving

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(until_terminated())
