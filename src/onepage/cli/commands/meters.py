"""Commands that move the numbers on a sheet."""

from collections.abc import Sequence

import click

from onepage.cli import acting, lines
from onepage.cli.acting import Dice
from onepage.cli.declaring import command, words
from onepage.cli.session import Session
from onepage.game.odds import percent
from onepage.input import verbs
from onepage.input.words import sheet_named
from onepage.present import fields


@command("adjust", "adjust gero athletics -2d6", "adjust mia damage +1", "adjust all cash +50")
@words("WHO|all METER +N|-N")
@acting.real_dice
def adjust(session: Session, words: Sequence[str], dice: Dice) -> None:
    """Move a number on a sheet, by an amount or by dice.

    For all, the dice are thrown once and everyone gets that amount.
    """
    acting.act(session, "adjust", words, dice=dice)


@command("rest", "rest all", "rest mia damage")
@words("WHO|all [METER]")
def rest(session: Session, words: Sequence[str]) -> None:
    """Restore what a rest restores, or one meter, in full."""
    acting.act(session, "rest", words)


@command(
    "condition",
    "condition mia Poisoned physical severity=2 ticks=3",
    "condition mia poisoned ticks=-1",
    "condition mia poisoned --end",
)
@words("WHO|all NAME [KIND] [severity=N] [ticks=N]")
@click.option("--end", is_flag=True, help="End the condition.")
def condition(session: Session, words: Sequence[str], end: bool) -> None:
    """Set, change or end a condition.

    A number with a sign moves the severity or the ticks by that much.
    """
    acting.act(session, "condition", words, verbs.Flags(end=end))


@command("tick", "tick")
def tick(session: Session) -> None:
    """Let time pass: conditions do their harm and run down."""
    acting.act(session, "tick", ())


@command("award", "award gero", "award all")
@words("WHO|all")
def award(session: Session, words: Sequence[str]) -> None:
    """Give a development point or a level."""
    acting.act(session, "award", words)


@command(
    "advance",
    "advance gero --odds",
    "advance gero hunting",
    "advance gero brains.Chess",
    'advance gero note="A friend at court"',
)
@words("WHO WHAT")
@click.option("--odds", is_flag=True, help="Show what each choice would buy, and spend nothing.")
def advance(session: Session, words: Sequence[str], odds: bool) -> None:
    """Spend a point, or see what each choice would buy."""
    if not odds:
        acting.act(session, "advance", words)
        return
    table = session.table()
    sheet = sheet_named(" ".join(words), table.view())
    choices = table.choices(sheet.id)
    rows = [(c.what, c.after, f"{percent(c.before):>6} → {percent(c.after):>6}", "green") for c in choices]
    heading = f"{sheet.name}'s chance in a plain check, before and after a point:"
    data = [{"what": c.what, "before": fields.fraction(c.before), "after": fields.fraction(c.after)} for c in choices]
    session.reply(
        lambda: {"name": sheet.name, "points": sheet.character.points, "choices": data},
        lambda: [*lines.paragraph(session, heading), *(lines.bars(session, rows) if rows else ())],
    )
