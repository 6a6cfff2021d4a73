"""The sockets of every table, and the pushing of changes to them."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from onepage.errors import StorageError
from onepage.table import WATCH, Home, Table
from onepage.web import guard
from onepage.web.feed import Drawings, Feed
from onepage.web.visit import Visit

ENDED, CROWDED, BEHIND = 4401, 4429, 4408
"""Why a socket was closed: its link no longer works, there are too many, or it stopped reading."""
_POLL_SECONDS = 0.15
_BACKLOG = 50
_log = logging.getLogger(__name__)


class Screen:
    """One socket. Pushes wait in its own queue, so a screen that stalls delays no other."""

    def __init__(self, visit: Visit) -> None:
        self.visit, self.feed = visit, Feed(visit)
        self.closed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._outbox: asyncio.Queue[str] = asyncio.Queue(_BACKLOG)

    def post(self, message: str) -> None:
        try:
            self._outbox.put_nowait(message)
        except asyncio.QueueFull:
            self.close(BEHIND)

    def close(self, code: int) -> None:
        if not self.closed.done():
            self.closed.set_result(code)

    async def write(self, socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await socket.send_text(await self._outbox.get())
        self.close(1001)

    async def read(self, socket: WebSocket) -> None:
        """A page sends nothing but heartbeats, to learn whether its line is still up."""
        while (await socket.receive())["type"] == "websocket.receive":
            self.post("{}")
            await asyncio.sleep(0.2)
        self.close(1001)


class Room:
    """A table's screens. However often it is woken, it works out one round of pushes at a time."""

    def __init__(self, home: Home, table: Table) -> None:
        self.screens: set[Screen] = set()
        self._home, self._table = home, table
        self._head: int | None = None
        self._due = False
        self._round: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self._due = True
        if self._round is None or self._round.done():
            self._round = asyncio.create_task(self._push())

    async def _push(self) -> None:
        while self._due:
            self._due, screens = False, list(self.screens)
            try:
                pushes = await asyncio.to_thread(self._work_out, screens)
            except Exception:
                _log.exception("A table's screens could not be brought up to date, and will connect again.")
                pushes = [BEHIND] * len(screens)
            for screen, push in zip(screens, pushes, strict=True):
                if isinstance(push, int):
                    screen.close(push)
                elif push:
                    screen.post(push)

    def _work_out(self, screens: list[Screen]) -> list[str | int | None]:
        with self._home.reading():
            head, seated = self._table.head(), {seat.id for seat in self._table.players()}
            admitted = [each for each in screens if self._admits(each.visit, seated)]
            after, self._head = head if self._head is None else self._head, head
            views, drawings = self._table.views([each.visit.seat for each in admitted], after=after), Drawings()
            pushes = {each: each.feed.update(*seen, drawings) for each, seen in zip(admitted, views, strict=True)}
        return [pushes.get(each, ENDED) for each in screens]

    def _admits(self, visit: Visit, seated: set[str]) -> bool:
        if visit.seat.role == "player" and visit.seat.id not in seated:
            return False
        return self._table.token(WATCH if visit.seat.role == "watcher" else visit.seat.id) == visit.token


class Hub:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._rooms: dict[str, Room] = {}
        self._sockets: Counter[str] = Counter()
        self._open = 0

    def wake(self, table: Table | None) -> None:
        if table and (room := self._rooms.get(table.id)):
            room.wake()

    async def serve(self, socket: WebSocket, visit: Visit) -> None:
        """Keep an accepted socket up to date until either end closes it."""
        table, token = visit.table, visit.token
        if self._sockets[token] >= guard.SOCKETS_PER_LINK:
            return await socket.close(CROWDED, f"One link may be open {guard.SOCKETS_PER_LINK} times. Close a tab.")
        if self._open >= guard.SOCKETS:
            return await socket.close(CROWDED, f"This server holds {guard.SOCKETS:,} screens, and is full.")
        screen, room = Screen(visit), self._rooms.setdefault(table.id, Room(self._home, table))
        self._count(token, 1)
        room.screens.add(screen)
        room.wake()
        tasks = [asyncio.create_task(screen.write(socket)), asyncio.create_task(screen.read(socket))]
        try:
            code = await screen.closed
        finally:
            for task in tasks:
                task.cancel()
            self._count(token, -1)
            room.screens.discard(screen)
            if not room.screens:
                del self._rooms[table.id]
        with suppress(WebSocketDisconnect, RuntimeError, TimeoutError):
            await asyncio.wait_for(socket.close(code), 1)
        return None

    def _count(self, token: str, change: int) -> None:
        self._open += change
        self._sockets[token] += change
        if not self._sockets[token]:
            del self._sockets[token]

    async def follow_other_processes(self) -> None:
        """Push what the terminal and the bot write."""
        version = None
        marks: dict[str, object] = {}
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(StorageError):
                if (now := await asyncio.to_thread(self._home.version)) != version:
                    before, marks = marks, await asyncio.to_thread(self._marks, list(self._rooms))
                    version = now
                    for id, room in self._rooms.items():
                        if id not in before or before[id] != marks.get(id):
                            room.wake()

    def _marks(self, ids: list[str]) -> dict[str, object]:
        """Enough of each table to tell whether it has changed."""
        with self._home.reading():
            return {id: (table.head(), table.players()) for id in ids if (table := self._home.get(id))}
