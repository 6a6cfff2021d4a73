"""The catalogue as discord.py's command tree, which is its public way to register commands."""

from inspect import Parameter, Signature
from typing import Any

import discord
from discord import app_commands

from onepage.bot.commands import options
from onepage.bot.commands.options import Payload

_TYPES = {
    options.STRING: str,
    options.INTEGER: int,
    options.BOOLEAN: bool,
    options.USER: discord.User,
    options.CHANNEL: discord.TextChannel | discord.ForumChannel | discord.Thread,
    options.ATTACHMENT: discord.Attachment,
}


class _Tree(app_commands.CommandTree[discord.Client]):
    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """The tree runs nothing: the client takes commands, buttons and forms along one path."""
        return False


async def register(client: discord.Client, payloads: list[Payload]) -> None:
    """Make these the bot's commands, in every server that has it."""
    tree = _Tree(client, allowed_installs=app_commands.AppInstallationType(guild=True, user=False))
    for payload in payloads:
        inner = [option for option in payload["options"] if option["type"] == options.SUBCOMMAND]
        command: Any = (
            app_commands.Group(name=payload["name"], description=payload["description"]) if inner else _command(payload)
        )
        for subcommand in inner:
            command.add_command(_command(subcommand))
        direct = options.IN_DIRECT_MESSAGES in payload["contexts"]
        tree.add_command(app_commands.allowed_contexts(guilds=True, dms=direct, private_channels=False)(command))
    await tree.sync()


def _command(payload: Payload) -> app_commands.Command[Any, ..., None]:
    """discord.py reads options from a function's signature. An option may be called `as`, so each is renamed."""

    async def callback(interaction: discord.Interaction) -> None: ...

    async def suggest(interaction: discord.Interaction, typing: str) -> list[app_commands.Choice[str]]:
        return []

    declared = {f"option{place}": option for place, option in enumerate(payload["options"])}
    parameters = [_parameter(name, option) for name, option in declared.items()]
    vars(callback)["__signature__"] = Signature([Parameter("interaction", Parameter.POSITIONAL_ONLY), *parameters])
    app_commands.rename(**{name: option["name"] for name, option in declared.items()})(callback)
    app_commands.describe(**{name: option["description"] for name, option in declared.items()})(callback)
    for name, option in declared.items():
        if choices := option.get("choices"):
            app_commands.choices(**{name: [app_commands.Choice(**choice) for choice in choices]})(callback)
        if option.get("autocomplete"):
            app_commands.autocomplete(**{name: suggest})(callback)
    return app_commands.Command(name=payload["name"], description=payload["description"], callback=callback)


def _parameter(name: str, option: Payload) -> Parameter:
    kind: Any = _TYPES[option["type"]]
    least, most = option.get("min_value"), option.get("max_value", option.get("max_length"))
    if (least, most) != (None, None):
        bounded: Any = app_commands.Range
        kind = bounded[kind, least, most]
    default = Parameter.empty if option["required"] else None
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=default)
