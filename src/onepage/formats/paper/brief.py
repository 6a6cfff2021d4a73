"""A game's rules in brief, for the foot of a page."""

from msgspec import Struct

from onepage.game.character import Options
from onepage.game.game import Game
from onepage.game.kind import Kind, Topic
from onepage.present.wording import ORIGINS
from onepage.text import names

_MARKS = {"game": "", "ruling": "†", "ours": "‡"}
# How to set an option is no use on paper. What it is set to is.
_OPTIONS_TOPIC = "options"


class Passage(Struct, frozen=True):
    title: str
    rules: list[tuple[str, str]]
    """Each text, and the mark of its origin."""


class Brief(Struct, frozen=True):
    passages: list[Passage]
    legend: str


def brief(game: Game, kind: Kind | None, options: Options) -> Brief:
    """What a sheet of that kind needs, or with no kind all of it."""
    topics = [topic for topic in game.topics() if topic.key != _OPTIONS_TOPIC and _concerns(topic, game, kind)]
    passages = [Passage(topic.title, [(rule.text, _MARKS[rule.origin]) for rule in topic.rules]) for topic in topics]
    used = {rule.origin for topic in topics for rule in topic.rules}
    legend = "   ".join(f"{mark} {ORIGINS[origin]}" for origin, mark in _MARKS.items() if mark and origin in used)
    if changed := _house_rules(game, options):
        passages.append(Passage("At this table", [(text, "") for text in changed]))
    return Brief(passages, legend)


def _concerns(topic: Topic, game: Game, kind: Kind | None) -> bool:
    """A topic whose title names some kinds of sheet is for those alone."""
    named = [each for each in game.kinds if names.fold(each.label) in names.fold(topic.title)]
    return kind is None or not named or kind in named


def _house_rules(game: Game, options: Options) -> list[str]:
    rules = []
    for option in game.options:
        if (value := options.get(option.key, option.default)) != option.default:
            meanings = dict(part.partition(": ")[::2] for part in option.hint.split("; "))
            rules.append(f"{option.label}: {value}" + (f" ({meanings[value]})." if value in meanings else "."))
    return rules
