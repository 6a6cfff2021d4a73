"""The story so far, as Markdown or as one web page. It is made from a seat's views, so it leaks nothing."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from html import escape
from itertools import groupby
from typing import Literal

from onepage.engine.entries import REVERSALS
from onepage.engine.state import Seat
from onepage.engine.summaries import summary
from onepage.engine.views import EntryView, SheetView, TableView
from onepage.present import wording
from onepage.table import Table
from onepage.text import clean

Days = Sequence[tuple[str, list[EntryView]]]
_NOTHING = "Nothing has happened yet."
# A bracket alone is plain text, as in the dice [3, 6]. Only what follows it can make a link.
_MARKUP = re.compile(r"[\\`*_<&~|$]|(?<=\])[(:\[]|^[-+=#>\[]|#(?=#*$)")
_STYLE = """
:root { color-scheme: light dark; --ink: #23201b; --paper: #fbf8f1; --soft: #675f52; --rule: #ddd4c2;
  --good: #1d6b3a; --bad: #a32a21; }
@media (prefers-color-scheme: dark) { :root { --ink: #ece6da; --paper: #1b1a17; --soft: #aaa190; --rule: #3d3932;
  --good: #7fd39b; --bad: #f29b91; } }
body { max-width: 44rem; margin: 0 auto; padding: 2rem 1rem 4rem; color: var(--ink); background: var(--paper);
  font: 1.05rem/1.5 Georgia, serif; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; line-height: 1.15; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--rule); font-size: 1.2rem; break-after: avoid; }
ul, ol { padding: 0; list-style: none; }
li { margin: .6rem 0; break-inside: avoid; }
ol li { display: grid; grid-template-columns: 3.2rem minmax(0, 1fr); align-items: baseline; }
ol li > :not(time) { grid-column: 2; }
p, blockquote { margin: 0; white-space: pre-line; }
blockquote { font-style: italic; }
time, small, header p { color: var(--soft); font: .8rem system-ui, sans-serif; }
.note p { padding-left: .7rem; border-left: 3px solid var(--rule); }
.good { color: var(--good); } .bad { color: var(--bad); } s, s b.good, s b.bad { color: var(--soft); }
"""


def export_story(table: Table, seat: Seat, form: Literal["md", "html"] = "md") -> str:
    """The cast and the log, day by day in this computer's time zone. What was undone is struck through."""
    view = table.view(seat)
    entries = [entry for entry in table.log(seat) if entry.verb not in REVERSALS]
    days = [(day, list(each)) for day, each in groupby(entries, _day)]
    return clean.harmless("\n".join({"md": _markdown, "html": _html}[form](view, days))) + "\n"


def _moment(entry: EntryView) -> datetime:
    return datetime.fromisoformat(entry.at).astimezone()


def _day(entry: EntryView) -> str:
    moment = _moment(entry)
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


def _subtitle(view: TableView) -> str:
    reader = "The GM's copy, with every secret." if view.seat.is_gm else "As the players know it."
    return f"The story so far, played with {view.game.title}. {reader}"


def _described(view: TableView, sheet: SheetView) -> str:
    states = [*wording.states(sheet), *wording.conditions(sheet)]
    player = f" (played by {sheet.owner.name})" if sheet.owner and sheet.owner.name != sheet.name else ""
    state = f"; {', '.join(states)}" if states else ""
    return f"{player}, {summary(view.game, sheet.character)}{state}."


def _speaker(entry: EntryView) -> str:
    """Who to name before an entry whose text does not say."""
    return entry.by if entry.verb == "note" or (entry.verb == "roll" and not entry.telling.results[0].who) else ""


def _markdown(view: TableView, days: Days) -> Iterator[str]:
    yield f"# {_plain(view.name)}\n\n{_subtitle(view)}"
    if view.sheets:
        yield "\n## The cast\n"
        yield from (f"- **{_plain(sheet.name)}**{_plain(_described(view, sheet))}" for sheet in view.sheets)
    if not days:
        yield f"\n{_NOTHING}"
    for day, entries in days:
        yield f"\n## {day}\n"
        for entry in entries:
            text = _paragraph(entry.text, "~~" if entry.struck else "")
            speaker, tags = _speaker(entry), ", ".join(wording.tags(entry))
            yield f"- {f'**{_plain(speaker)}:** ' if speaker else ''}{text}{f' *({tags})*' if tags else ''}"
            if entry.telling.say:
                yield "  > " + _paragraph(entry.telling.say, "", "  > ")


def _paragraph(text: str, around: str, indent: str = "  ") -> str:
    lines = (f"{around}{_plain(line.strip())}{around}" for line in text.splitlines() if line.strip())
    return f"  \n{indent}".join(lines)


def _plain(text: str) -> str:
    """One line, which Markdown shows just as it is."""
    escaped = _MARKUP.sub(lambda match: f"\\{match[0]}", text)
    return re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", escaped)


def _html(view: TableView, days: Days) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    yield f"<title>{_text(view.name)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>"
    yield f"<header><h1>{_text(view.name)}</h1><p>{_subtitle(view)}</p></header>\n<main>"
    if view.sheets:
        yield "<h2>The cast</h2>\n<ul>"
        yield from (f"<li><b>{_text(each.name)}</b>{_text(_described(view, each))}</li>" for each in view.sheets)
        yield "</ul>"
    if not days:
        yield f"<p>{_NOTHING}</p>"
    for day, entries in days:
        yield f"<h2>{day}</h2>\n<ol>"
        yield from map(_item, entries)
        yield "</ol>"
    yield "</main>\n</body>\n</html>"


def _item(entry: EntryView) -> str:
    text = _text(entry.text)
    for result in entry.telling.results:
        if result.outcome:
            verdict = _text(f"{result.arithmetic}: ")
            label, look = _text(result.outcome.label), "good" if result.outcome.success else "bad"
            text = text.replace(verdict + label, f'{verdict}<b class="{look}">{label}</b>', 1)
    speaker, tags, say = _speaker(entry), ", ".join(wording.tags(entry)), entry.telling.say
    return "".join(
        (
            '<li class="note">' if entry.verb == "note" else "<li>",
            f'<time datetime="{entry.at}">{_moment(entry):%H:%M}</time><p>',
            f"<b>{_text(speaker)}:</b> " if speaker else "",
            f"<s>{text}</s>" if entry.struck else text,
            f" <small>{tags}</small></p>" if tags else "</p>",
            f"<blockquote>“{_text(say)}”</blockquote></li>" if say else "</li>",
        )
    )


def _text(text: str) -> str:
    return escape(text, quote=False)
