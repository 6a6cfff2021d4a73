"""The one way from a log into Discord, so that entries arrive in order and once, wherever they were made.

A message is recorded as soon as it is sent. It carries its entry's id as a nonce, so Discord itself drops the repeat
if the bot is killed between the two and is soon back.
"""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord
from msgspec.structs import replace

from onepage.bot.delivery import Batch, Letter, edits, next_batch
from onepage.bot.messages.markup import Message, plain
from onepage.bot.records import CHANNEL, Post, Records
from onepage.bot.responder import FAILURES, Responder, arguments
from onepage.bot.storage import Storage
from onepage.table import Home
from onepage.text.refusals import Refusal

POLL = 0.25
RETRY = 30.0
"""Seconds between tries at a channel that refuses, since Discord bans a bot that is refused too often."""
_UNKNOWN_CHANNEL = 10003
_NOT_ALLOWED = (
    "The bot may not post in the table's channel. Give it View Channel and Send Messages there, and Send Messages in "
    "Threads for a thread. Nothing is lost: what is waiting will then appear, in order."
)
_NO_ANSWER = "Discord is not taking the bot's messages just now. Nothing is lost: the bot will try again."
_DELETED = (
    "The table's channel is gone, so it is unlinked. Its sheets and log are kept. To bring it to another channel, use "
    "/table link there, with a code from its GM page or from: onepage bot --code"
)
_REJECTED = Message("-# Discord would not take this entry's text. /log has it.")
log = logging.getLogger("onepage.bot")


@dataclass
class Origin:
    """The command or press that wrote an entry, which the feed answers in that entry's turn."""

    responder: Responder | None = None
    channel: int | None = None
    shown: bool = False
    unreached: list[int] = field(default_factory=list)


class Feed:
    def __init__(self, client: discord.Client, storage: Storage) -> None:
        self._client, self._storage = client, storage
        self.origins: dict[tuple[str, int], Origin] = {}
        """By table and entry number."""
        self.troubles: dict[str, str] = {}
        """Why each table that is held up is."""
        self._seen: dict[str, int] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._queued: dict[str, asyncio.Task[None]] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._stopping = False

    async def watch(self) -> None:
        """Deliver whatever any process writes, until cancelled."""
        version, retry_at = None, 0.0
        while True:
            try:
                retrying = time.monotonic() >= retry_at
                if (now := await self._storage.version()) != version or retrying:
                    for table, head in (await self._storage.run(_behind)).items():
                        if retrying or head > self._seen.get(table, 0):
                            self.catch_up(table)
                    version, retry_at = now, time.monotonic() + RETRY if retrying else retry_at
            except Refusal as refusal:
                log.warning("%s", refusal)
                await asyncio.sleep(RETRY)
            await asyncio.sleep(POLL)

    def catch_up(self, table: str) -> asyncio.Task[None]:
        """A task that ends when all that the table has now is delivered, or held up. Tables never wait for another."""
        if table not in self._queued:
            self._queued[table] = task = asyncio.create_task(self._take_turn(table))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        return self._queued[table]

    async def stop(self, patience: float) -> None:
        """Let each message that is on its way arrive and be recorded."""
        self._stopping = True
        if self._running:
            for task in (await asyncio.wait(self._running, timeout=patience))[1]:
                task.cancel()

    async def _take_turn(self, table: str) -> None:
        async with self._turns[table]:
            del self._queued[table]
            try:
                await self._drain(table)
            except Refusal as refusal:
                log.warning("%s", refusal)
            except Exception:
                log.exception("A table's entries could not be delivered.")

    async def _drain(self, table: str) -> None:
        """A channel that refuses holds the cursor back, but commands are still answered and secrets still sent."""
        after, trouble = 0, ""
        # A later entry gets a turn of its own, by when the trouble may have passed.
        head = await self._storage.run(lambda home: home.find(table).head())
        while batch := await self._storage.run(partial(next_batch, table_id=table, after=after, last=head)):
            for letter in batch.letters:
                if self._stopping:
                    return
                trouble = await self._deliver(table, batch, letter, trouble)
            for post, letter in await self._storage.run(partial(edits, table_id=table, batch=batch)):
                await self._edit(table, post, letter)
            await self._storage.run(partial(_advance, table=table, batch=batch, trouble=trouble))
            if trouble and trouble != self.troubles.get(table):
                self.troubles[table] = trouble
                await self._explain(table, batch.link.gm, trouble)
            self._seen[table] = max(batch.last, self._seen.get(table, 0))
            after = self._seen[table] if trouble else batch.last
        if trouble in ("", _DELETED):
            self.troubles.pop(table, None)

    async def _deliver(self, table: str, batch: Batch, letter: Letter, trouble: str) -> str:
        """Returns the trouble that there is now. In trouble, nothing is posted to the channel out of its turn."""
        origin = self.origins.get((table, letter.number)) or Origin()
        try:
            if letter.reader != CHANNEL:
                if (post := await self._whisper(letter)) is None:
                    origin.unreached.append(letter.reader)
            else:
                post = await self._answer(origin, letter)
                if post is None and trouble:
                    return trouble
                post = post or await self._send(batch.link.channel, letter)
                origin.shown = True
        except discord.Forbidden:
            return _NOT_ALLOWED
        except FAILURES as error:
            return _DELETED if getattr(error, "code", 0) == _UNKNOWN_CHANNEL else _NO_ANSWER
        await self._keep(table, letter, post)
        return trouble

    async def _answer(self, origin: Origin, letter: Letter) -> Post | None:
        """Where it was asked for, which may be a thread. None if that is nowhere, or fails."""
        with suppress(*FAILURES):
            if origin.responder:
                return await origin.responder.public(letter.message, letter.digest)
            if origin.channel:
                return await self._send(origin.channel, letter)
        return None

    async def _send(self, channel: int, letter: Letter) -> Post:
        send = partial(self._client.get_partial_messageable(channel).send, nonce=f"{letter.entry}{channel % 10**9}")
        try:
            sent = await send(**arguments(letter.message))
        except discord.HTTPException as error:
            # A server's word filter would refuse it for ever, and hold up all that follows.
            if error.status != 400 or letter.reader != CHANNEL:
                raise
            sent = await send(**arguments(_REJECTED))
        return Post(channel, sent.id, letter.digest)

    async def _whisper(self, letter: Letter) -> Post | None:
        """None if their direct messages are closed. Then it stays in the log, and goes nowhere else."""
        try:
            return await self._send((await self._client.create_dm(discord.Object(letter.reader))).id, letter)
        except discord.HTTPException as error:
            if error.status not in (400, 403, 404):
                raise
            log.warning("Discord user %s does not take direct messages. A secret stays in the log.", letter.reader)
            return None

    async def _edit(self, table: str, post: Post, letter: Letter) -> None:
        """A message that cannot be edited does no harm: a press on a stale button is refused."""
        message = self._client.get_partial_messageable(post.channel).get_partial_message(post.message)
        try:
            await message.edit(**arguments(letter.message, editing=True))
        except discord.NotFound:
            await self._keep(table, letter, None)
        except FAILURES as error:
            log.warning("An earlier message could not be brought up to date: %s", error)
        else:
            await self._keep(table, letter, replace(post, digest=letter.digest))

    async def _keep(self, table: str, letter: Letter, post: Post | None) -> None:
        await self._storage.run(lambda home: Records(home).keep(table, letter.entry, letter.reader, post))

    async def _explain(self, table: str, gm: int, trouble: str) -> None:
        text = await self._storage.run(lambda home: f"{home.find(table).name}: {trouble}")
        log.warning("%s", text)
        if trouble != _NO_ANSWER:
            with suppress(*FAILURES):
                await (await self._client.create_dm(discord.Object(gm))).send(**arguments(plain(text)))


def _behind(home: Home) -> dict[str, int]:
    """The last entry of each table that has some undelivered."""
    links = ((home.get(id), link) for id, link in Records(home).links.items())
    return {table.id: head for table, link in links if table and (head := table.head()) > link.cursor}


def _advance(home: Home, table: str, batch: Batch, trouble: str) -> None:
    links = Records(home).links
    with home.writing():
        # The table may have been unlinked or moved in the meantime.
        if (link := links.get(table)) is None or link.channel != batch.link.channel:
            return
        if trouble == _DELETED:
            links.remove(table)
        elif trouble:
            links.put(table, replace(link, calls=tuple(dict.fromkeys(link.calls + batch.calls))))
        else:
            links.put(table, replace(link, cursor=max(link.cursor, batch.last), calls=batch.calls))
