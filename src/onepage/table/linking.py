"""Joining a chat to a table: the single-use code that links a channel, and the link that opens a seat in a browser."""

import re
import secrets
import time
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from onepage.engine.audiences import Seat
from onepage.table.home import Home
from onepage.table.stored import Table
from onepage.text.refusals import Unknown

MINUTES = 30
"""How long a code lasts."""
# Nothing that is mistaken for another character when it is read off a screen. Ten of these are 49 bits.
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_LENGTH = 10
_SHELF = "link-codes"


class _Code(Struct, frozen=True):
    table: str
    expires: int


def new_code(home: Home, table: Table) -> str:
    """A code that makes whoever types it the table's GM in a chat. It ends the table's earlier code."""
    code, now = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)), int(time.time())
    shelf = home.key_values(_SHELF, _Code)
    with home.writing():
        for old, issued in shelf.items():
            if issued.table == table.id or issued.expires <= now:
                shelf.remove(old)
        shelf.put(code, _Code(table.id, now + MINUTES * 60))
    return f"{code[:5]}-{code[5:]}"


def redeem(home: Home, code: str) -> Table:
    """Use a code up. Letter case, spaces and punctuation do not matter."""
    key, shelf = re.sub("[^A-Z0-9]", "", code.upper()), home.key_values(_SHELF, _Code)
    with home.writing():
        issued = shelf.get(key)
        table = home.get(issued.table) if issued and time.time() < issued.expires else None
        if table is None:
            raise Unknown(
                "That code is mistyped, used or more than {minutes} minutes old. "
                "Get a new one from the table's GM page, or with: onepage bot --code",
                minutes=MINUTES,
            )
        shelf.remove(key)
    return table


def seat_url(home: Home, table: Table, seat: Seat) -> str | None:
    """The seat's private link, at the address where `serve` last ran. None if it never has."""
    base = home.key_values("settings", str).get("url")
    return f"{base.rstrip('/')}/t/{table.token(seat.id)}" if base else None


def reach(url: str) -> Literal["computer", "network", "anywhere"]:
    """Where a link can be opened, going by its address: on the host's computer, on the host's network, or anywhere."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        if host.rpartition(".")[2] == "localhost":
            return "computer"
        return "network" if "." not in host or host.endswith((".local", ".lan", ".internal")) else "anywhere"
    return "computer" if address.is_loopback else "anywhere" if address.is_global else "network"
