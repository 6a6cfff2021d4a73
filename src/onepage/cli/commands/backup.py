"""`backup`: a copy of the data file, made while it is in use."""

import time

import click

from onepage.cli.declaring import command
from onepage.cli.saving import claim, destination, is_folder
from onepage.cli.session import Session
from onepage.text.refusals import Refusal


@command("backup", "backup", "backup -o campaigns.db")
@click.option("-o", "--output", default="", metavar="FILE", help="The file or folder to write.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
def backup(session: Session, output: str, force: bool) -> None:
    """Copy every table to one file, even during a game.

    To restore it, stop onepage and copy the backup over the data file, whose place this command prints.
    """
    data = session.home.path
    target = destination(output, "") if output else data.parent / "backups"
    if not output or is_folder(output):
        stem = time.strftime("onepage-%Y-%m-%d-%H%M%S")
        places = (target / f"{stem}{f'-{copy}' if copy > 1 else ''}.db" for copy in range(1, 1000))
        target = next(place for place in places if not place.exists())
    elif not target.suffix:
        # It may be a stick that is not plugged in, and a file of that name would only look like a safe copy.
        raise Refusal(f"There is no folder {target}. Make it first, or name a file that ends in .db.")
    claim(session, target, force)
    session.home.backup(target)
    text = [f"Every table is backed up in {target}", f"To restore it, stop onepage and copy it over {data}"]
    session.reply(lambda: {"path": str(target), "data": str(data)}, lambda: map(session.style, text))
