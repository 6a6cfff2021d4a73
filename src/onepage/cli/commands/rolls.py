"""Commands that throw dice, or say how they are likely to fall."""

from collections.abc import Iterator, Sequence

import click

from onepage.cli import acting, lines
from onepage.cli.acting import Dice
from onepage.cli.declaring import command, words
from onepage.cli.session import Session
from onepage.engine.actions import Roll
from onepage.game.odds import Chances, percent
from onepage.input import verbs
from onepage.present import fields, wording
from onepage.table import GAMES, Table, UnsavedTable, find_game
from onepage.text.refusals import Refusal

_odds = click.option("--odds", is_flag=True, help="Give the exact chances, and roll nothing.")
_game = click.option("--game", metavar="GAME", help="Use no table: a bare number is a stat, and nothing is stored.")


def _place(session: Session, game: str | None) -> Table | UnsavedTable:
    if game is not None:
        return UnsavedTable(find_game(game))
    if not session.home.tables():
        bare = f"{session.prefix}check --game {'|'.join(GAMES)} NUMBER"
        raise Refusal(f"{session.no_table_yet}\nOr roll a bare number with no table: {bare}")
    return session.table()


def _odds_alone(dice: Dice, times: int = 1) -> None:
    if dice is not None or times != 1:
        raise Refusal(f"--odds rolls nothing, so it does not go with {'--times' if dice is None else '--dice'}.")


def _show_chances(session: Session, chances: Chances) -> None:
    session.reply(lambda: fields.of_chances(chances), lambda: lines.of_chances(session, chances))


@command(
    "check",
    "check gero brains electronics -5",
    "check gero hunting vs machine bridge --odds",
    "check mia dexterity presence tinkering duress dc 15",
    "check --game abc 13 +4 vs 25 --dice 17,11",
)
@words("WHO WORDS... [vs WHO WORDS...]")
@_odds
@acting.secret
@_game
@acting.real_dice
@acting.narration
def check(
    session: Session, words: Sequence[str], odds: bool, secret: bool, game: str | None, dice: Dice, say: str
) -> None:
    """Roll a check or a contest, or give its odds.

    Who comes first; stats, traits and signed modifiers follow in any order. A few letters of a name are enough.
    """
    place = _place(session, game)
    action = verbs.check(words, place.view(), verbs.Flags(secret=secret, say=say))
    if odds:
        _odds_alone(dice)
        _show_chances(session, place.preview(action))
    else:
        acting.perform(session, place, action, dice)


@command("amend", "amend gero hunting +1", "amend --entry 12 mia dexterity duress")
@words("WHO WORDS...")
@click.option("--entry", default="", metavar="N", help="That check, not the last.")
def amend(session: Session, words: Sequence[str], entry: str) -> None:
    """Read a check's dice again under corrected words.

    Sheets count as they were when it was rolled, but with any edits since.
    """
    table, number = session.table(), verbs.entry_number([entry])
    acting.perform(session, table, verbs.parse("amend", words, table.view_as_rolled(number), verbs.Flags(entry=number)))


@command("roll", "roll 3d6 x 10", "roll 2d20kh1 + 5 perception", "roll 4d6kh3 --times 6", "roll 8d6! --odds")
@words("EXPRESSION...")
@_odds
@click.option("--times", default=1, metavar="N", help="Roll it several times.")
@acting.secret
@acting.real_dice
@acting.narration
def roll(session: Session, words: Sequence[str], odds: bool, times: int, secret: bool, dice: Dice, say: str) -> None:
    """Roll any dice, or give their odds. Needs no table."""
    if odds:
        from onepage.dice.odds import odds as odds_of

        _odds_alone(dice, times)
        found = odds_of(" ".join(words))
        session.reply(lambda: fields.of_distribution(found), lambda: lines.of_distribution(session, found))
    else:
        acting.perform(
            session, session.maybe_table() or UnsavedTable(), Roll(" ".join(words), times, secret, say), dice
        )


@command("ask", "ask mia agility dc 12", "ask all brains -2 --secret")
@words("WHO|all WORDS...")
@acting.secret
@acting.narration
def ask(session: Session, words: Sequence[str], secret: bool, say: str) -> None:
    """Call for a check, which waits to be answered."""
    acting.act(session, "ask", words, verbs.Flags(secret=secret, say=say))


@command("answer", "answer mia", "answer mia tinkering --dice 12,4,19", "answer mia --odds")
@words("WHO [TRAIT]...", required=False)
@_odds
@acting.real_dice
@acting.narration
def answer(session: Session, words: Sequence[str], odds: bool, dice: Dice, say: str) -> None:
    """Roll the oldest call that waits for a sheet."""
    table = session.table()
    action = verbs.answer(words, table.view(), verbs.Flags(say=say))
    if odds:
        _odds_alone(dice)
        _show_chances(session, table.preview(action))
    else:
        acting.perform(session, table, action, dice)


@command("withdraw", "withdraw", "withdraw mia")
@words("[WHO|all]", required=False)
def withdraw(session: Session, words: Sequence[str]) -> None:
    """Stop waiting for the calls on one sheet, or on all."""
    acting.act(session, "withdraw", words)


@command("ladder", "ladder gero hunting", "ladder --game pool 2 duress")
@words("WHO WORDS...")
@_game
def ladder(session: Session, words: Sequence[str], game: str | None) -> None:
    """Give a check's chance at each difficulty."""
    place = _place(session, game)
    action = verbs.check(words, place.view(), verbs.Flags())
    what, rungs = place.preview(action).what, place.ladder(action)
    rows = [(r.label, r.success, f"{percent(r.success):>6}{'  as asked' * r.current}", "green") for r in rungs]
    session.reply(
        lambda: {"text": what, "ladder": [{"at": r.label, "success": fields.fraction(r.success)} for r in rungs]},
        lambda: [*lines.paragraph(session, what), *lines.bars(session, rows)],
    )


@command("luck", "luck")
def luck(session: Session) -> None:
    """Compare the faces rolled with the faces expected.

    Real dice are left out.
    """
    reports = session.table().luck()

    def drawn() -> Iterator[str]:
        if not reports:
            yield wording.NO_LUCK_YET
        for report in reports:
            yield from lines.paragraph(session, f"{report.who}: {report.fairness.verdict}", bold=True)
            for kind in report.fairness.kinds:
                tallest = max(band.seen for band in kind.bands)
                spark = "".join(" ▁▂▃▄▅▆▇█"[-(-8 * band.seen // tallest)] for band in kind.bands)
                faces = f"1 {session.style(spark, fg='cyan')} {kind.sides}"
                means = f"mean {kind.mean:5.1f}, expected {kind.expected_mean:4.1f}"
                yield f"  {kind.rolls:>6,} d{kind.sides:<4} {means}   {faces}"

    session.reply(lambda: {"players": [fields.of_luck(report) for report in reports]}, drawn)
