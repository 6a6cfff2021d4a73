"""Commands that make, show and correct sheets."""

from collections.abc import Sequence

import click

from onepage.cli import acting
from onepage.cli.acting import Dice
from onepage.cli.declaring import command, words
from onepage.cli.session import Session
from onepage.engine.actions import ALL
from onepage.input import verbs
from onepage.input.words import sheet_named
from onepage.present import fields
from onepage.text import names
from onepage.text.refusals import Refusal

_force = click.option("--force", is_flag=True, help="Allow overspending, or a new stat that looks misspelt.")


@command(
    "create",
    "create",
    "create --random",
    'create "Gero Nimo" athletics=13 brains=10 character=7 athletics.Hunting',
    "create Machine --kind npc --hidden bridge=25",
    "create Mia dexterity=2 presence=1 proficiency=Tinkering special=Unfit",
)
@words("[NAME] [KEY=VALUE]...", required=False)
@click.option("--kind", default="", metavar="KIND", help="Another kind of sheet, such as npc.")
@click.option("--hidden", is_flag=True, help="Keep the sheet from the players.")
@_force
@click.option("--random", "at_random", is_flag=True, help="Invent whatever is not given.")
@click.option("--seed", metavar="SEED", help="Repeat a random result.")
@click.option("--setting", default="", metavar="SETTING", help="For --random: fantasy, scifi or modern.")
@acting.real_dice
def create(
    session: Session,
    words: Sequence[str],
    kind: str,
    hidden: bool,
    force: bool,
    at_random: bool,
    seed: str | None,
    setting: str,
    dice: Dice,
) -> None:
    """Make a sheet. With no values, asks for them.

    A bonus that is given no value, and missing starting money, are rolled.
    """
    table = session.table()
    view = table.view()
    action = verbs.create(words, view, verbs.Flags(kind=kind, hidden=hidden, force=force))
    if at_random:
        from onepage.table.invention import invent

        action = invent(view, action, seed=seed, setting=setting, roll=dice is None)
    elif seed is not None or setting:
        raise Refusal("--seed and --setting go with --random.")
    elif not action.values and session.interactive:
        from onepage.cli.interview import interview

        action = interview(view, action)
    elif not action.name and not action.values:
        raise Refusal(f"Give the sheet a name and its values, or have one invented: {session.prefix}create --random")
    done = acting.perform(session, table, action, dice)
    if session.interactive:
        from onepage.cli import grids

        session.reply(dict, lambda: grids.of_sheet(session, done.sheets[0]))


@command("show", "show", "show gero")
@words("[WHO]", required=False)
def show(session: Session, words: Sequence[str]) -> None:
    """Show one sheet, or the party at a glance."""
    view = session.table().view()
    who = " ".join(words)
    sheet = sheet_named(who, view) if words and names.fold(who) != ALL else None

    def drawn() -> list[str]:
        from onepage.cli import grids

        return grids.of_sheet(session, sheet) if sheet else grids.of_party(session, view)

    def party() -> fields.Fields:
        sheets, calls = map(fields.of_sheet, view.playing), map(fields.of_call, view.calls)
        return {"table": view.name, "game": view.game.key, "sheets": list(sheets), "calls": list(calls)}

    session.reply(lambda: fields.of_sheet(sheet) if sheet else party(), drawn)


@command(
    "edit",
    'edit gero name="Gero the Bold" career=Pilot',
    "edit gero athletics=12 current.athletics=9 Hunting=5",
    "edit mia exertion=0 remove=Butterfingers",
)
@words("WHO KEY=VALUE...")
@_force
@acting.real_dice
def edit(session: Session, words: Sequence[str], force: bool, dice: Dice) -> None:
    """Correct anything on a sheet.

    Takes the keys of create, and also name=, points=, current.STAT= and remove= for a trait, text or added stat.
    """
    acting.act(session, "edit", words, verbs.Flags(force=force), dice)


@command("retire", "retire machine", "retire machine --back")
@words("WHO")
@click.option("--back", is_flag=True, help="Bring a retired sheet back.")
def retire(session: Session, words: Sequence[str], back: bool) -> None:
    """Put a sheet away, keeping it and its name."""
    acting.act(session, "retire", words, verbs.Flags(back=back))


@command("hide", "hide machine")
@words("WHO")
def hide(session: Session, words: Sequence[str]) -> None:
    """Keep a sheet from the players, until you reveal it."""
    acting.act(session, "hide", words)


@command("hand", "hand kestrel mia", "hand kestrel gm")
@words("WHO PLAYER")
def hand(session: Session, words: Sequence[str]) -> None:
    """Give a sheet to a player in the browser or chat."""
    acting.act(session, "hand", words)
