"""What a request to Discord can raise, and the codes that the bot tells apart."""

import logging

import aiohttp
import discord

FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
UNKNOWN_CHANNEL = 10003
DIRECT_MESSAGES_TOO_FAST = 40003
MISSING_PERMISSIONS = 50013
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005
TOKEN_DEAD = (10015, 10062, 50027)
"""The interaction was not acknowledged within three seconds, or is more than fifteen minutes old."""

log = logging.getLogger("onepage.bot")


def code_of(error: Exception) -> int:
    """Discord's code for it, or 0 if Discord never answered."""
    return error.code if isinstance(error, discord.HTTPException) else 0
