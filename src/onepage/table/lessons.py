"""A first game: a game's lesson, played a step at a time on a real table."""

from msgspec import Struct

from onepage.engine import actions
from onepage.game.lesson import Lesson, Step
from onepage.game.odds import Chances
from onepage.input import verbs
from onepage.input.words import split
from onepage.table import Done, Home, KeyValueStore, Table, find_game
from onepage.text.refusals import Refusal, StorageError


class Progress(Struct, frozen=True):
    lesson: Lesson
    step: int
    """The index of the next step, or the number of steps once all are done."""

    @property
    def upcoming(self) -> Step | None:
        return self.lesson.steps[self.step] if self.step < len(self.lesson.steps) else None


def _shelf(home: Home) -> KeyValueStore[list[str]]:
    """By table, the id of the entry that each step so far has made."""
    return home.key_values("lessons", list[str])


def start(home: Home, game_key: str) -> Table:
    """A new table with the lesson's cast at it. It is not made current."""
    game = find_game(game_key)
    lesson = game.lesson()
    if lesson is None:
        raise Refusal(f"{game.title} has no guided first game. Start a table of it instead.")
    with home.writing():
        table = home.new(lesson.title, game.key, rename=True)
        for part in lesson.cast:
            table.do(actions.Create(part.name, part.values, part.kind))
        _shelf(home).put(table.id, [])
    return table


def progress(home: Home, table: Table) -> Progress | None:
    """None for an ordinary table."""
    made = _shelf(home).get(table.id)
    lesson = None if made is None else table.game.lesson()
    return None if made is None or lesson is None else Progress(lesson, len(made))


def chances(table: Table, step: Step) -> Chances | None:
    """The odds of a step as the table stands, if it is a check that can still be rolled."""
    try:
        action = _action(table, step, [])
        return table.preview(action) if isinstance(action, actions.Check) else None
    except Refusal:
        return None


def advance(home: Home, table: Table, step: int) -> Done:
    """Play the step with that index, as the GM. One that has been played is answered again, and nothing changes.

    The table is real, so its owner may have changed what a step needs. The scene then moves on with a note of why.
    """
    with home.writing():
        now, made = progress(home, table), _shelf(home).get(table.id) or []
        if now is None:
            raise Refusal(f"{table.name} is an ordinary table, with no guided scene.")
        if 0 <= step < now.step:
            return Done(table.entry(made[step]), repeated=True)
        if now.upcoming is None or step != now.step:
            raise Refusal(f"The scene is at step {now.step + 1}." if now.upcoming else "The scene is over.")
        done = _play(table, now.upcoming, made)
        assert done.entry, "nothing is secret from the GM"
        _shelf(home).put(table.id, [*made, done.entry.id])
    return done


def _play(table: Table, step: Step, made: list[str]) -> Done:
    try:
        return table.do(_action(table, step, made), dice=step.dice)
    except StorageError:
        raise
    except Refusal as refusal:
        return table.do(actions.Note(f"The scene moves on without “{step.button}”. {refusal}"))


def _action(table: Table, step: Step, made: list[str]) -> actions.Action:
    """An undo is aimed at the step before, whatever the player has tried since."""
    verb, *words = split(step.command)
    return verbs.parse(verb, words, table.view(), verbs.Flags(entry=made[-1] if made and verb == "undo" else None))
