from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from onepage.engine import actions
from onepage.engine.state import GM, WATCHER
from onepage.formats import export_story
from tests.evenings import do

FORMS = pytest.mark.parametrize("form", ["md", "html"])


class Page(HTMLParser):
    """A story as a reader sees it."""

    def __init__(self, table, seat, form):
        super().__init__()
        self.tags, self.text, self.struck = [], "", ""
        story = export_story(table, seat, form)
        self.feed(MarkdownIt().enable(["strikethrough", "table"]).render(story) if form == "md" else story)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data
        if self.tags[-1:] == ["s"]:
            self.struck += data


@pytest.fixture
def table(home):
    table = home.new("Alien Invasion", "abc")
    do(table, "create Gero athletics=13 brains=10 character=7 cash=90 athletics.Hunting=4")
    do(table, "create Machine bridge=25", kind="npc", hidden=True)
    do(table, "check gero hunting vs machine bridge", dice=[17, 11], say="He creeps up.")
    do(table, "note The pilot is a spy", secret=True)
    do(table, "adjust gero athletics -7")
    do(table, "undo")
    return table


@FORMS
def test_the_story_tells_who_rolled_what_and_how_it_went(table, form):
    page = Page(table, GM, form)
    assert "Gero, Athletics with Hunting: rolled 17; target 13 + 4 = 17: special success." in page.text
    assert "He creeps up." in page.text
    assert "GM: The pilot is a spy" in page.text
    assert "Athletics -7" in page.struck


@FORMS
def test_a_players_story_holds_no_secret_until_it_is_revealed(table, form):
    for seat in (WATCHER, table.add_player("Ann")):
        story = export_story(table, seat, form)
        assert "a hidden opponent" in story
        assert not [word for word in ("Machine", "Bridge", "spy", "secret") if word in story]
    do(table, "reveal 4")
    assert "spy" in export_story(table, WATCHER, form)


@FORMS
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &amp; <img src=x> <https://example.org>",
        "[a](b) ![c](d) *e* _f_ `g` ~~h~~ \\* | i |",
        "x\n# a\n- b\n+ c\n1. d\n2) e\n> f\n===\n---\n[x]: y\n```\n[x]",
    ],
)
def test_what_people_write_stays_text(table, form, text):
    table.do(actions.Note("plain\nwords"))
    table.do(actions.Roll("1d6", say="plain\nwords"))
    usual = set(Page(table, GM, form).tags)
    table.do(actions.Note(text))
    table.do(actions.Roll("1d6", say=text))
    table.do(actions.Create(text))
    page = Page(table, GM, form)
    assert set(page.tags) == usual
    assert " ".join(page.text.split()).count(" ".join(text.split())) == 4


@FORMS
def test_a_new_table_of_any_game_has_a_story(home, duel, form):
    assert "Nothing has happened yet." in Page(home.new("<b>#", "duel"), GM, form).text
