"""Plain-text wording that the terminal and chat share."""

from collections.abc import Sequence
from fractions import Fraction

from onepage import typed
from onepage.campaign.views import CallView, EntryView, OfferView, SheetView
from onepage.names import find, fold, listed, matches
from onepage.phrases.words import quoted
from onepage.rules.game import Game
from onepage.rules.kind import Rule, Topic

ORIGINS = {"game": "", "ruling": "our reading", "ours": "our addition"}
_EIGHTHS = " ▏▎▍▌▋▊▉"


def command_for(view: OfferView) -> str:
    """An offer as a command that is ready to run."""
    who, offer = quoted(view.name), view.offer
    if offer.meter:
        return f"adjust {who} {quoted(offer.meter)} {offer.amount}"
    return f"condition {who} {quoted(offer.condition)} {f'{offer.eases}={offer.amount}' if offer.eases else '--end'}"


def tags(entry: EntryView) -> list[str]:
    """What a reader should know about an entry beside its text."""
    secret = "partly secret" if entry.partly else "secret"
    marks = {secret: entry.secret, "real dice": entry.by_hand, "undone": entry.undone, "amended": entry.amended}
    return [tag for tag, applies in marks.items() if applies]


def states(view: SheetView) -> list[str]:
    """What a reader should know about a sheet beside its numbers."""
    points = view.character.points
    marks = {"hidden": view.hidden, "retired": view.retired, f"{typed.counted(points, 'point')} to spend": points}
    return [*view.sheet.flags, *(tag for tag, applies in marks.items() if applies)]


def conditions(view: SheetView) -> list[str]:
    return [f"{name} ({each.detail})" if each.detail else name for name, each in view.character.conditions.items()]


def waiting(call: CallView) -> str:
    asked: dict[str, list[str]] = {}
    for each in call.waiting:
        asked.setdefault(each.what, []).append(each.name)
    return "; ".join(f"{listed(who, 'and')} to roll {what}" for what, who in asked.items())


def bar(share: Fraction | float, width: int) -> str:
    """`width` characters, filled in proportion. Anything above nothing shows."""
    eighths = max(round(share * width * 8), share > 0)
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()).ljust(width)


def rule_text(rule: Rule) -> str:
    return f"{rule.text} [{ORIGINS[rule.origin]}]" if ORIGINS[rule.origin] else rule.text


def topics_about(typed_words: str, games: Sequence[Game]) -> list[tuple[Game, Topic]]:
    """The topics with that name or, failing that, those whose rules use the word. No word means all."""
    topics = [(game, topic) for game in games for topic in game.topics()]
    if not typed_words.strip():
        return topics
    titles = [(name, pair) for pair in topics for name in (pair[1].key, pair[1].title)]
    wanted = f" {fold(typed_words)}"
    mentions = [pair for pair in topics if any(wanted in f" {fold(rule.text)}" for rule in pair[1].rules)]
    return matches(typed_words, titles) or mentions or [find(typed_words, titles, "topic")]
