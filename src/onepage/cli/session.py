"""One command's surroundings: which table it acts on, and how it answers."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import click
from click.shell_completion import CompletionItem

from onepage import names, typed
from onepage.errors import Refusal
from onepage.table import GAMES, Home, Table

_LONG_OPTION = re.compile(r"(--|—|–)([^\W\d][\w-]+)(=.*)?", re.DOTALL)


class Session:
    def __init__(self, home: Home | None = None, *, json: bool = False, at_prompt: bool = False) -> None:
        self.home = home or Home()
        self.json = json
        self.at_prompt = at_prompt
        self.table_name: str | None = None
        """From --table, or the table that `play` is at."""
        self.switched: Table | None = None

    @property
    def prefix(self) -> str:
        """What comes before a command that is offered for the user to run."""
        return "" if self.at_prompt else "onepage "

    @property
    def no_table_yet(self) -> str:
        return f"There is no table yet. Start one: {self.prefix}new NAME --game {'|'.join(GAMES)}"

    @property
    def interactive(self) -> bool:
        return not self.json and sys.stdin.isatty() and sys.stdout.isatty()

    @cached_property
    def colour(self) -> bool:
        return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def maybe_table(self) -> Table | None:
        return self.home.current() if self.table_name is None else self.home.find(self.table_name)

    def table(self) -> Table:
        if table := self.maybe_table():
            return table
        if tables := self.home.tables():
            raise Refusal(f"No table is current. Choose {names.listed(t.name for t in tables)}: {self.prefix}use NAME")
        raise Refusal(self.no_table_yet)

    def use(self, table: Table) -> None:
        self.home.use(table)
        self.switched = table

    def reply(self, fields: Callable[[], dict[str, Any]], lines: Callable[[], Iterable[str]]) -> None:
        """Answer with JSON or with lines, working out only the one that is wanted."""
        if self.json:
            click.echo(json.dumps(fields()))
        elif text := "\n".join(lines()):
            click.echo(text, color=self.colour)

    def refuse(self, message: str) -> int:
        message = typed.harmless(message)
        click.echo(json.dumps({"error": message}) if self.json else message, err=not self.json)
        return 2

    def style(self, text: str, **look: Any) -> str:
        """Text that is safe to print, whoever wrote it, and styled where that is wanted."""
        text = typed.harmless(text)
        return click.style(text, **look) if self.colour and look else text


def shared_options() -> list[click.Parameter]:
    def set_json(ctx: click.Context, _: click.Parameter, value: bool) -> None:
        if value and ctx.obj:
            ctx.obj.json = True

    def set_table(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
        if value is not None:
            ctx.ensure_object(Session).table_name = value

    def show_help(ctx: click.Context, _: click.Parameter, value: bool) -> None:
        if value and not ctx.resilient_parsing:
            ctx.obj.reply(lambda: {"help": ctx.get_help()}, lambda: [ctx.get_help()])
            ctx.exit()

    def option(name: str, callback: Callable[..., None], help: str, **more: Any) -> click.Option:
        return click.Option([name], callback=callback, expose_value=False, help=help, **more)

    return [
        option("--table", set_table, "Act on this table, not the current one.", metavar="NAME", shell_complete=tables),
        option("--json", set_json, "Answer with one line of JSON.", is_flag=True),
        option("--help", show_help, "Show this and do nothing.", is_flag=True, is_eager=True),
    ]


def tables(ctx: click.Context, _: click.Parameter, typing: str) -> list[CompletionItem]:
    from onepage.cli.guidance import offered

    found = ctx.ensure_object(Session).home.tables()
    return offered(table.name for table in found if names.fold(table.name).startswith(names.fold(typing)))


def _dice_rejoined(args: Sequence[str]) -> list[str]:
    """`--dice 3, 4, 5` as `--dice 3,4,5`."""
    joined: list[str] = []
    for word in args:
        if joined[-2:-1] == ["--dice"] and joined[-1].endswith(",") and typed.is_number(word.rstrip(",")):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Words like -5 pass as words, so a misspelt option is caught here: it could turn a secret public."""
        known = {name: param for param in self.params for name in param.opts if name.startswith("--")}
        args, is_value = _dice_rejoined(args), False
        for place, word in enumerate(args[: args.index("--")] if "--" in args else args):
            match = None if is_value else _LONG_OPTION.fullmatch(word)
            name = f"--{match[2].lower()}" if match else f"-{word}"
            if match and name in known:
                args[place] = name + (match[3] or "")
            elif not ctx.resilient_parsing and not is_value and ((match and match[1] == "--") or name in known):
                close = names.nearest(name, known, cutoff=0.6)
                raise click.NoSuchOption(word, possibilities=[close] if close else None, ctx=ctx)
            is_value = bool(match and not match[3] and name in known and not getattr(known[name], "is_flag", False))
        return super().parse_args(ctx, args)


def command(name: str, *examples: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Makes a subcommand of a function that takes the Session first. It gets --table, --json and --help."""

    def make(function: Callable[..., Any]) -> click.Command:
        made = click.command(
            name,
            cls=_Command,
            epilog="\b\nExamples:\n" + "\n".join(f"  onepage {example}" for example in examples),
            context_settings={"ignore_unknown_options": True},
            add_help_option=False,
        )(click.pass_obj(function))
        made.params += shared_options()
        return made

    return make


def words(metavar: str, *, required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A command's words, with shell completion."""

    def complete(ctx: click.Context, _: click.Parameter, typing: str) -> list[CompletionItem]:
        from onepage.cli.guidance import offered, suggestions

        typed_so_far: Sequence[str] = ctx.params.get("words") or ()
        return offered(suggestions(ctx.ensure_object(Session), ctx.command.name or "", typed_so_far, typing))

    return click.argument("words", nargs=-1, required=required, metavar=metavar, shell_complete=complete)
