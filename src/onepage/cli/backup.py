"""`backup`: a copy of the data file, made while it is in use."""

import time
from pathlib import Path

import click

from onepage.cli.declaring import command
from onepage.cli.saving import claim
from onepage.cli.session import Session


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
    claim(session, target, force)
    session.home.backup(target)
    text = [f"Every table is backed up in {target}", f"To restore it, stop onepage and copy it over {data}"]
    session.reply(lambda: {"path": str(target), "data": str(data)}, lambda: map(session.style, text))
