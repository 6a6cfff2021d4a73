"""The least that a live table could do, for server.py to measure against: one durable insert and one push."""

import asyncio
import json
import socket
import sqlite3
import sys
from collections import defaultdict

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute

database = sqlite3.connect(sys.argv[1], isolation_level=None, check_same_thread=False)
database.execute("PRAGMA synchronous = FULL")
database.execute("CREATE TABLE entries (tbl TEXT, body TEXT)")
writing = asyncio.Lock()
rooms = defaultdict(set)


async def act(request):
    table, body = request.path_params["table"], (await request.body()).decode()
    async with writing:
        await asyncio.to_thread(database.execute, "INSERT INTO entries VALUES (?, ?)", (table, body))
    for screen in list(rooms[table]):
        await screen.send_text(body)
    return JSONResponse({})


async def live(screen):
    room = rooms[screen.path_params["table"]]
    await screen.accept()
    room.add(screen)
    await screen.send_text("{}")
    await screen.receive()
    room.discard(screen)


app = Starlette(routes=[Route("/t/{table}/do/{verb}", act, methods=["POST"]), WebSocketRoute("/t/{table}/live", live)])
listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
print(json.dumps({"host_url": f"http://127.0.0.1:{listener.getsockname()[1]}/"}), flush=True)
options = {"ws": "websockets-sansio", "ws_per_message_deflate": False, "timeout_keep_alive": 30}
uvicorn.Server(uvicorn.Config(app, log_level="warning", **options)).run([listener])
