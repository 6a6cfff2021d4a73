"""The path that every verb takes from words to an answer, and the options that several share."""

from collections.abc import Sequence

import click

from onepage.cli import lines
from onepage.cli.session import Session
from onepage.engine.actions import Action
from onepage.input import verbs
from onepage.present import fields
from onepage.table import Done, Table, UnsavedTable
from onepage.text import clean

Dice = list[int] | None


def _faces(ctx: click.Context, _: click.Parameter, given: tuple[str, ...]) -> Dice:
    return clean.faces(",".join(given)) if given and not ctx.resilient_parsing else None


real_dice = click.option(
    "--dice", metavar="17,11", multiple=True, callback=_faces, help="Use real dice, in the order they are thrown."
)
secret = click.option("--secret", is_flag=True, help="Keep it from the players.")
narration = click.option("--say", default="", metavar="TEXT", help="Add a line of narration.")


def act(session: Session, verb: str, words: Sequence[str], flags: verbs.Flags | None = None, dice: Dice = None) -> None:
    table = session.table()
    perform(session, table, verbs.parse(verb, words, table.view(), flags), dice)


def perform(session: Session, table: Table | UnsavedTable, action: Action, dice: Dice = None) -> Done:
    done = table.do(action, dice=dice)
    entry = done.entry
    assert entry, "nothing is secret from the GM"
    session.reply(lambda: fields.of_done(entry, done.sheets, done.warnings), lambda: lines.of_done(session, done))
    return done
