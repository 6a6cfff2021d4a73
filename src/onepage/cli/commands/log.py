"""Commands that read the log, write in it, and take entries back."""

from collections.abc import Iterator, Sequence

import click

from onepage.cli import acting, lines
from onepage.cli.declaring import command, words
from onepage.cli.session import Session
from onepage.engine.state import GM, WATCHER
from onepage.input import verbs
from onepage.present import fields

_SCREENFUL = 30


@command("log", "log", "log --last 5", "log --public")
@click.option("--public", is_flag=True, help="Only what the players have seen.")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N entries.")
@click.option("--all", "everything", is_flag=True, help=f"On a screen, all entries and not the last {_SCREENFUL}.")
def log(session: Session, public: bool, last: int | None, everything: bool) -> None:
    """Show the history, oldest first."""
    limit = last or (_SCREENFUL if session.interactive and not everything else 0)
    entries = session.table().log(WATCHER if public else GM, limit=limit, numbered=True)

    def drawn() -> Iterator[str]:
        if not entries:
            yield "Nothing has happened yet."
        elif len(entries) == limit and not last:
            yield session.style(f"The last {limit}. For the rest: {session.prefix}log --all", dim=True)
        for entry in entries:
            yield from lines.of_entry(session, entry, in_log=True)

    session.reply(lambda: {"entries": [fields.of_entry(entry) for entry in entries]}, drawn)


@command("note", "note The bridge is out", "note --secret The pilot is a spy")
@words("TEXT...")
@acting.secret
def note(session: Session, words: Sequence[str], secret: bool) -> None:
    """Write in the log."""
    acting.act(session, "note", words, verbs.Flags(secret=secret))


@command("reveal", "reveal 12", "reveal machine")
@words("ENTRY|WHO")
def reveal(session: Session, words: Sequence[str]) -> None:
    """Make a secret entry or a hidden sheet public."""
    acting.act(session, "reveal", words)


@command("undo", "undo", "undo 12")
@words("[ENTRY]", required=False)
def undo(session: Session, words: Sequence[str]) -> None:
    """Take back the last entry, or that one.

    Repeat it to go further back. What is undone stays in the log, struck through.
    """
    acting.act(session, "undo", words)


@command("redo", "redo")
def redo(session: Session) -> None:
    """Bring back what was last undone, with the same dice."""
    acting.act(session, "redo", ())
