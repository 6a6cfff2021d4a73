"""Serving the static files, compressed. They are the same for everyone, so their size gives nothing away."""

import gzip
import re
from functools import lru_cache
from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from onepage.web import assets

_FOR_GOOD = "public, max-age=31536000, immutable"
_ADDRESS = re.compile(r"(?:(v[0-9a-f]{10})/)?(.*)", re.DOTALL)


async def serve(request: Request) -> Response:
    """A page from before an upgrade names another version, or none. It gets today's file, which it may not keep."""
    address = _ADDRESS.fullmatch(request.path_params["path"])
    assert address
    version, names = address[1], tuple(dict.fromkeys(address[2].split(",")))
    if not assets.files().keys() >= set(names):
        raise HTTPException(404)
    compressed = "gzip" in request.headers.get("accept-encoding", "")
    headers = {"cache-control": _FOR_GOOD if version == assets.version() else "no-cache", "vary": "accept-encoding"}
    if compressed:
        headers["content-encoding"] = "gzip"
    return Response(_body(names, compressed), 200, headers, assets.TYPES[PurePosixPath(names[0]).suffix])


@lru_cache(maxsize=128)
def _body(names: tuple[str, ...], compressed: bool) -> bytes:
    body = "\n".join(assets.files()[name] for name in names).encode()
    return gzip.compress(body, mtime=0) if compressed else body
