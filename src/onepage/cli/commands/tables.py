"""Commands about tables as wholes: starting and choosing them, and setting their options."""

from collections.abc import Iterator, Sequence

import click

from onepage.cli import acting, lines
from onepage.cli.declaring import command, tables, words
from onepage.cli.session import Session
from onepage.present.fields import Fields
from onepage.table import GAMES, Table
from onepage.text import english
from onepage.text.refusals import Refusal


def about(table: Table) -> Fields:
    return {"name": table.name, "game": table.game.key}


@command("new", 'new "Alien Invasion" --game abc', "new Finals --game pool")
@words("NAME")
@click.option("--game", metavar="GAME", shell_complete=lambda *_: list(GAMES), help=f"{english.listed(GAMES)}.")
def new(session: Session, words: Sequence[str], game: str | None) -> None:
    """Start a table and make it current."""
    if game is None:
        raise Refusal(f"Say which game it plays: add {english.listed(f'--game {key}' for key in GAMES)}.")
    with session.home.writing():
        session.use(table := session.home.new(" ".join(words), game))
    text = f"{table.name} is ready for {table.game.title}. Next, make someone to play:"
    hints = [f"  {session.style(session.prefix + hint, fg='cyan')}" for hint in ("create", "create --random")]
    session.reply(lambda: about(table), lambda: [*lines.paragraph(session, text), *hints])


@command("tables", "tables")
def list_tables(session: Session) -> None:
    """List the tables. A star marks the current one."""
    current, found = session.maybe_table(), session.home.tables()
    rows = [
        about(table) | {"current": bool(current and table.id == current.id), "entries": table.head()} for table in found
    ]

    def drawn() -> Iterator[str]:
        if not rows:
            yield session.no_table_yet
        for table, row in zip(found, rows, strict=True):
            size = english.counted(row["entries"], "entry", "entries")
            yield f"{'*' if row['current'] else ' '} {session.style(table.name, bold=True)}  {table.game.title}, {size}"

    session.reply(lambda: {"tables": rows}, drawn)


@command("use", "use finals")
@click.argument("words", nargs=-1, required=True, metavar="NAME", shell_complete=tables)
def use(session: Session, words: Sequence[str]) -> None:
    """Make another table current."""
    session.use(table := session.home.find(" ".join(words)))
    session.reply(lambda: about(table), lambda: [session.style(f"Now at {table.name}, playing {table.game.title}.")])


@command("option", "option", "option natural20=fails", "option exertion=auto")
@words("[KEY=VALUE]...", required=False)
def option(session: Session, words: Sequence[str]) -> None:
    """List the table's options, or set them."""
    if any("=" in word for word in words) or len(words) > 1:
        acting.act(session, "option", words)
        return
    view = session.table().view()
    options = (view.game.option(words[0]),) if words else view.game.options

    def drawn() -> Iterator[str]:
        if not options:
            yield f"{view.game.title} has no options."
        for each in options:
            yield session.style(f"{each.key}={view.options[each.key]}", bold=True)
            yield from lines.wrapped(f"{each.label} ({each.hint})", "    ")

    session.reply(lambda: {"options": {each.key: view.options[each.key] for each in options}}, drawn)
