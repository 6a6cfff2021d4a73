"""The clock and the random names that the pure layers are handed."""

import os
import time
from base64 import urlsafe_b64encode


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def new_id() -> str:
    """Random, so that it tells a player nothing of how many secrets came before. Never a number or a likely name."""
    return "_" + os.urandom(6).hex()


def new_token() -> str:
    return urlsafe_b64encode(os.urandom(18)).decode()
