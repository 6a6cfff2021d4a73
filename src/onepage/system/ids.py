"""Random ids for entries and tables, and the tokens in links."""

import os
import re
from base64 import urlsafe_b64encode


def new_id() -> str:
    """Random, so that it tells a player nothing of how many secrets came before. Never a number or a likely name."""
    return "_" + os.urandom(6).hex()


def new_token() -> str:
    return urlsafe_b64encode(os.urandom(18)).decode()


def is_id(text: str) -> bool:
    return re.fullmatch("_[0-9a-f]{12}", text) is not None
