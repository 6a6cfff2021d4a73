"""Commands about tables as wholes: starting, choosing, setting and safeguarding them."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from onepage import names, typed
from onepage.cli import acting, lines
from onepage.cli.session import Session, command, tables, words
from onepage.errors import Refusal
from onepage.phrases import wording
from onepage.phrases.fields import Fields
from onepage.table import GAMES, Table, find_game


def about(table: Table) -> Fields:
    return {"name": table.name, "game": table.game.key}


@command("new", 'new "Alien Invasion" --game abc', "new Finals --game pool")
@words("NAME")
@click.option("--game", metavar="GAME", shell_complete=lambda *_: list(GAMES), help=f"{names.listed(GAMES)}.")
def new(session: Session, words: Sequence[str], game: str | None) -> None:
    """Start a table and make it current."""
    if game is None:
        raise Refusal(f"Say which game it plays: add {names.listed(f'--game {key}' for key in GAMES)}.")
    with session.home.writing():
        session.use(table := session.home.new(" ".join(words), game))
    text = f"{table.name} is ready for {table.game.title}. Next, make someone to play:"
    hints = [f"  {session.style(session.prefix + hint, fg='cyan')}" for hint in ("create", "create --random")]
    session.reply(lambda: about(table), lambda: [*map(session.style, lines.wrapped(text)), *hints])


@command("tables", "tables")
def list_tables(session: Session) -> None:
    """List the tables. A star marks the current one."""
    current, found = session.maybe_table(), session.home.tables()
    rows = [
        about(table) | {"current": bool(current and table.id == current.id), "entries": table.head()} for table in found
    ]

    def drawn() -> Iterator[str]:
        if not rows:
            yield f"There is no table yet. Start one: {session.prefix}new NAME --game {'|'.join(GAMES)}"
        for table, row in zip(found, rows, strict=True):
            size = typed.counted(row["entries"], "entry", "entries")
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


@command("rules", "rules", "rules duress", "rules --game abc contests")
@words("[TOPIC]", required=False)
@click.option("--game", metavar="GAME", help="That game's rules, not this table's.")
def rules(session: Session, words: Sequence[str], game: str | None) -> None:
    """Look up the rules, by topic or by any word in them.

    Our readings of unclear rules, and our additions, are marked.
    """
    if game is None and words and names.fold(words[0]) in GAMES:
        game, *words = words
    table = None if game else session.maybe_table()
    games = [find_game(game)] if game else [table.game] if table else list(GAMES.values())
    found = wording.topics_about(" ".join(words), games)

    def drawn() -> Iterator[str]:
        if not found:
            yield games[0].pitch
        for place, (each, topic) in enumerate(found):
            yield "\n" * bool(place) + session.style(f"{each.title}: {topic.title}", bold=True)
            for rule in topic.rules:
                yield from lines.wrapped(wording.rule_text(rule), "  - ")

    data = [
        {"game": each.key, "topic": topic.key, "rules": [{"text": r.text, "origin": r.origin} for r in topic.rules]}
        for each, topic in found
    ]
    session.reply(lambda: {"topics": data}, drawn)


@command("backup", "backup", "backup -o campaigns.db")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The file or folder to write.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
def backup(session: Session, output: Path | None, force: bool) -> None:
    """Copy every table to one file, even during a game.

    To restore it, stop onepage and copy the backup over the data file, whose place this command prints.
    """
    data = session.home.path
    target = output.expanduser() if output else data.parent / "backups"
    if output is None or target.is_dir():
        stem = time.strftime("onepage-%Y-%m-%d-%H%M%S")
        places = (target / f"{stem}{f'-{copy}' if copy > 1 else ''}.db" for copy in range(1, 1000))
        target = next(place for place in places if not place.exists())
    if target.exists() and data.exists() and target.samefile(data):
        raise Refusal(f"{target} is the data file itself. Name another file.")
    if target.exists() and not force:
        raise Refusal(f"{target} is already there. Name another file, or add --force to replace it.")
    session.home.backup(target)
    text = [f"Every table is backed up in {target}", f"To restore it, stop onepage and copy it over {data}"]
    session.reply(lambda: {"path": str(target), "data": str(data)}, lambda: map(session.style, text))
