"""What every request passes first: the server's limits, the origin check and the protective headers."""

import time
from collections import OrderedDict
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from onepage.text.refusals import Forbidden, PastLimit
from onepage.web.routes import BODY_BYTES

BURST, PER_SECOND = 200, 20
"""Requests by one link."""
SOCKETS_PER_LINK, SOCKETS = 16, 20_000
_LINKS_REMEMBERED = 50_000

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-robots-tag", b"noindex"),
]


class TooLarge(PastLimit):
    pass


class TooMany(PastLimit):
    pass


def protected(app: ASGIApp) -> ASGIApp:
    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"no-cache" if scope["path"].startswith("/static/") else b"no-store"
                message["headers"] = [*message["headers"], *_HEADERS]
                if not any(name == b"cache-control" for name, _ in message["headers"]):
                    message["headers"].append((b"cache-control", caching))
            await send(message)

        await app(scope, receive, sending if scope["type"] == "http" else send)

    return with_headers


def check_origin(connection: HTTPConnection, public_url: str) -> None:
    """Browsers name the page behind every POST and socket. A client that names none is no browser."""
    origin, host = connection.headers.get("origin"), connection.headers.get("host")
    public = urlsplit(public_url)
    if origin not in (None, f"http://{host}", f"https://{host}", f"{public.scheme}://{public.netloc}"):
        raise Forbidden("That came from another site's page. Behind a proxy, start onepage with --public-url.")


async def read_body(request: Request, most: int = BODY_BYTES) -> bytes:
    refusal = TooLarge(f"That is more than {most // 2**20} MB, the most that the server takes here.")
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise refusal
    return bytes(body)


class RateLimit:
    """Each link's allowance of requests, which refills steadily."""

    def __init__(self) -> None:
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def count(self, token: str) -> None:
        now, key = time.monotonic(), token[:64]
        left, then = self._allowances.pop(key, (BURST, now))
        left = min(BURST, left + (now - then) * PER_SECOND)
        self._allowances[key] = (left - 1 if left >= 1 else left, now)
        if len(self._allowances) > _LINKS_REMEMBERED:
            self._allowances.popitem(last=False)
        if left < 1:
            raise TooMany(f"One link may make {PER_SECOND} requests a second. Wait a moment and try again.")
