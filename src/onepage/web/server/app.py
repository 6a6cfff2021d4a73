"""The routes. Only `/t/TOKEN` is promised: everything under it belongs to the pages."""

import asyncio
import importlib
import pkgutil
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from onepage import web
from onepage.system.apart import abandoned, stop_if_abandoned
from onepage.table import JOIN
from onepage.text import limits
from onepage.text.refusals import Forbidden, Refusal, StorageError
from onepage.web import pages, panels, routes, seating, transfers, verbs
from onepage.web.server import guard, static
from onepage.web.server.live import CROWDED, ENDED, Hub
from onepage.web.visitor import DeadLink, Form, Reply, Site, Visitor

T = TypeVar("T")
_THREADS = 16
_COSTLY_AT_ONCE = 4
_STATUS: dict[type, int] = {DeadLink: 404, Forbidden: 403, guard.TooLarge: 413, guard.TooMany: 429, StorageError: 507}


class _Routes:
    """Storage is only ever touched from threads, so that a slow disk or a locked file never stops the sockets."""

    def __init__(self, site: Site) -> None:
        self._site, self._hub, self._rate_limit = site, Hub(site.home), guard.RateLimit()
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._costly = asyncio.Semaphore(_COSTLY_AT_ONCE)

    @asynccontextmanager
    async def lifespan(self, _: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        following = asyncio.create_task(self._hub.follow_other_processes())
        yield
        following.cancel()

    async def front(self, request: Request) -> Response:
        text = "A table is reached by its link. Ask your GM for one, or scan the code on their screen."
        return pages.notice("You need a link", text)

    async def page(self, request: Request) -> Response:
        secure = self._site.url.startswith("https:") and request.url.hostname not in ("127.0.0.1", "localhost")
        return await self._run(request, lambda visitor: pages.page(visitor, request.cookies, secure))

    async def act(self, request: Request) -> Response:
        name = _named(request, (*verbs.VERBS, *seating.SEATING_ACTIONS))
        form = Form.read(await guard.read_body(request))
        if name in seating.SEATING_ACTIONS:
            return await self._change(request, lambda visitor: seating.SEATING_ACTIONS[name](visitor, form))
        job = self._admitted(request, lambda visitor: (visitor, verbs.act(name, visitor, form)))
        return _answer(await self._hub.carry_out(job))

    async def panel(self, request: Request) -> Response:
        name, form = _named(request, panels.PANELS), Form.read(await guard.read_body(request))
        run = self._run_costly if panels.is_costly(name, form) else self._run
        return HTMLResponse(await run(request, lambda visitor: panels.draw(name, visitor, form)))

    async def download(self, request: Request) -> Response:
        name, form = _named(request, transfers.DOWNLOADS), Form(request.query_params.multi_items())
        return await self._run_costly(request, lambda visitor: transfers.download(name, visitor, form))

    async def import_sheet(self, request: Request) -> Response:
        data, form = await guard.read_body(request), Form(request.query_params.multi_items())
        return await self._change(request, lambda visitor: transfers.import_sheet(visitor, form, data))

    async def import_campaign(self, request: Request) -> Response:
        """Answers in lines of JSON: the share that is done so far, and last the reply or the refusal."""
        await self._run(request, lambda visitor: visitor.home_as_host)
        data, form = await guard.read_body(request, limits.FILE_BYTES), Form(request.query_params.multi_items())
        share = [0.0]

        def progress(done: int, total: int) -> None:
            share[0] = done / max(total, 1)

        work = asyncio.create_task(
            self._run_costly(request, lambda visitor: transfers.import_campaign(visitor, form, data, progress))
        )

        async def lines() -> AsyncIterator[bytes]:
            while (await asyncio.wait([work], timeout=0.2))[1]:
                yield msgspec.json.encode({"progress": share[0]}) + b"\n"
            try:
                yield msgspec.json.encode(work.result())
            except Refusal as refusal:
                yield msgspec.json.encode({"error": str(refusal)})

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    def feature(self, route: routes.Route) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            data, form = b"", Form(request.query_params.multi_items())
            if route.upload_bytes:
                await self._run(request, route.allow)
                data = await guard.read_body(request, route.upload_bytes)
            elif route.method == "POST":
                form = Form.read(await guard.read_body(request))
            form = Form([*form.pairs, *(pair for pair in request.path_params.items() if pair[0] != "token")])
            costly = route.costly(form) if callable(route.costly) else route.costly
            run = self._run_costly if costly else self._run
            table, answer = await run(request, lambda visitor: (visitor.at, route.handle(visitor, form, data)))
            if not isinstance(answer, Reply):
                return HTMLResponse(answer) if isinstance(answer, str) else answer
            if table:
                self._hub.wake(table.id)
            return _answer(answer)

        return endpoint

    async def live(self, socket: WebSocket) -> None:
        try:
            guard.check_origin(socket, self._site.url)
        except Forbidden:
            return await socket.close()
        await socket.accept()
        try:
            await self._hub.serve(socket, await self._run(socket, _seated))
        except Refusal as refusal:
            await socket.close(ENDED if isinstance(refusal, DeadLink | Forbidden) else CROWDED, str(refusal)[:100])
        return None

    def _admitted(self, connection: HTTPConnection, work: Callable[[Visitor], T]) -> Callable[[], T]:
        """The work, ready for a thread, which is where its link is looked up."""
        token = connection.path_params["token"]
        guard.check_origin(connection, self._site.url)
        self._rate_limit.count(token)
        return lambda: work(self._site.visitor(token))

    async def _run(self, connection: HTTPConnection, work: Callable[[Visitor], T]) -> T:
        """A link has one thread at a time, so that a burst from one person leaves the rest to everyone else."""
        admitted = self._admitted(connection, work)
        async with self._turn("link", connection.path_params["token"]):
            return await asyncio.to_thread(admitted)

    def _turn(self, kind: str, key: str) -> asyncio.Lock:
        return self._turns.setdefault((kind, key), asyncio.Lock())

    async def _change(self, request: Request, work: Callable[[Visitor], Reply]) -> Response:
        """For what takes several writes, and so needs a transaction of its own."""
        table, reply = await self._run(request, lambda visitor: (visitor.at, work(visitor)))
        if table:
            self._hub.wake(table.id)
        return _answer(reply)

    async def _run_costly(self, request: Request, work: Callable[[Visitor], T]) -> T:
        """A table does one costly thing at a time, so it can never take all the threads or processes."""
        visitor = await self._run(request, lambda visitor: visitor)
        gone = threading.Event()
        watching = asyncio.create_task(_notice_leaving(request, gone))

        def unless_abandoned() -> T:
            abandoned.set(gone)
            stop_if_abandoned()
            return work(self._site.visitor(visitor.token))

        try:
            async with self._turn("table", visitor.at.id if visitor.at else ""), self._costly:
                return await asyncio.to_thread(unless_abandoned)
        finally:
            watching.cancel()


async def _notice_leaving(request: Request, gone: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    gone.set()


def feature_routes() -> list[routes.Route]:
    modules = pkgutil.walk_packages(web.__path__, f"{web.__name__}.")
    return [route for module in modules for route in getattr(importlib.import_module(module.name), "ROUTES", ())]


def _answer(reply: Reply) -> Response:
    return Response(msgspec.json.encode(reply), media_type="application/json")


def _seated(visitor: Visitor) -> Visitor:
    if visitor.seat.is_gm:
        visitor.table.token(JOIN)
    return visitor


def _named(request: Request, names: Collection[str]) -> str:
    if (name := request.path_params["name"]) not in names:
        raise HTTPException(404)
    return str(name)


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, text = error.status_code, "There is nothing at this address. Check that the link is whole."
    else:
        status, text = _STATUS.get(type(error), 400), str(error)
    if request.method == "POST":
        return JSONResponse({"error": text}, status)
    return pages.notice("No table here" if status == 404 else "That did not work", text, status)


def application(site: Site) -> ASGIApp:
    served = _Routes(site)
    app = Starlette(
        routes=[
            *(Route(f"/t/{{token}}/{r.path}", served.feature(r), methods=[r.method]) for r in feature_routes()),
            Route("/t/{token}/do/{name}", served.act, methods=["POST"]),
            Route("/t/{token}/panel/{name}", served.panel, methods=["POST"]),
            Route("/t/{token}", served.page),
            WebSocketRoute("/t/{token}/live", served.live),
            Route("/t/{token}/file/{name}", served.download),
            Route("/t/{token}/import/sheet", served.import_sheet, methods=["POST"]),
            Route("/t/{token}/import/campaign", served.import_campaign, methods=["POST"]),
            Route("/static/{path:path}", static.serve),
            Route("/", served.front),
        ],
        exception_handlers=dict.fromkeys((Refusal, HTTPException, ClientDisconnect), _refused),
        lifespan=served.lifespan,
    )
    return guard.protected(app)
