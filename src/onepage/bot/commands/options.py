"""A command's options, as Discord's API describes them."""

from collections.abc import Mapping
from typing import Any

Payload = dict[str, Any]
SUBCOMMAND, STRING, INTEGER, BOOLEAN, USER, CHANNEL, ATTACHMENT = 1, 3, 4, 5, 6, 7, 11
IN_SERVERS, IN_DIRECT_MESSAGES = 0, 1
INSTALLED_IN_A_SERVER = 0


def option(name: str, description: str, type: int = STRING, **more: object) -> Payload:
    return {"type": type, "name": name, "description": description, "required": False, **more}


def suggested(description: str, name: str = "words", *, required: bool = True) -> Payload:
    return option(name, description, required=required, autocomplete=True)


def switch(name: str, description: str) -> Payload:
    return option(name, description, BOOLEAN)


def choice(name: str, description: str, labels: Mapping[str, str], *, required: bool = False) -> Payload:
    """`labels` has what is shown for each value."""
    choices = [{"name": label, "value": value} for value, label in labels.items()]
    return option(name, description, required=required, choices=choices)
