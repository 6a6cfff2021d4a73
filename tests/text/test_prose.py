import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onepage.text import prose
from onepage.text.prose import Block, Span


@pytest.mark.parametrize(
    ("body", "rolls"),
    [
        ("She kneels [[dexterity tinkering]] and waits [[ 1d4 ]].", ["dexterity tinkering", "1d4"]),
        ("*[[2*3*4]]* ||[[2d6[fire]]]||", ["2*3*4", "2d6[fire]"]),
        ("`[[2d6]]` ``a ` [[d8]]`` \\[[d4]] [[]] [[ ]] [[d6\n]]", []),
        ("```\n[[d6]]\n```\n> - [[d8]]", ["d8"]),
        ("a ` b\n\n[[d6]] ` c", ["d6"]),
        ("    [[d6]]\n\n[[d8]](x)\n\n[[d4]]: y", ["d6", "d8", "d4"]),
        ("\ufdd00\ufdd1 &#xFDD0;0&#xFDD1; [[d6]]", ["d6"]),
    ],
)
def test_rolls_are_brackets_outside_code(body, rolls):
    assert prose.rolls(body) == rolls


def test_rolls_are_replaced_in_place():
    assert prose.with_rolls("`[[d6]]` *[[d6]]*\r\n[[d8]]", ["4", "[[7]]"]) == "`[[d6]]` *4*\r\n[[7]]"
    assert prose.to_html("`[[d6]]` [[d6]] [[<i>]]", ["<b>4</b>"]) == (
        '<p dir="auto"><code>[[d6]]</code> <b>4</b> [[&lt;i&gt;]]</p>\n'
    )


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("@rob, and @Rob's dog. *@ANN*?", ["Rob", "Ann"]),
        ("@Ann Lee goes", ["Ann Lee"]),
        ("@Gero goes, @Robert and @Old do not", ["Gero Nimo"]),
        ("rob@Ann.org `@Rob` @ Rob", []),
        ("@Hưng @Hung @zoe", ["Hưng", "Zoë"]),
        ("どうぞ@太郎さん", ["太郎"]),
    ],
)
def test_mentions(body, found):
    names = ["Rob", "Ann", "Ann Lee", "Gero Nimo", "Old Tom", "Old Meg", "Hùng", "Hưng", "Zoë", "太郎"]
    assert prose.mentions(body, names) == found


def test_headings_and_plain_words_keep_spoilers():
    body = "# The *door*\n\ntext [[d6]]\n\n> # quoted\n\nIt was ||the **cook**||\n===\n#\n```\n# code\n```"
    assert prose.headings(body) == ["The door", "It was …"]
    assert prose.plain(body, ["4"]) == "The door\ntext 4\nquoted\nIt was …\n# code"


def test_blocks_are_flat():
    assert prose.blocks("> 3. a *b*\n>    [[d6]]\n\n---\nsee https://a.example/x_(y).") == [
        Block("paragraph", (Span("a "), Span("b", ("em",)), Span("\n"), Span("d6", roll=0)), 0, 1, 1, "3."),
        Block("rule"),
        Block("paragraph", (Span("see "), Span("https://a.example/x_(y)", link="https://a.example/x_(y)"), Span("."))),
    ]


def test_html_pictures_and_other_links_stay_text():
    html = prose.to_html("<b>x</b> [a](javascript:b) <mailto:a@b.c> [c](/t/x) ![d](https://a.example/d.png) \\|\\|e||")
    assert re.findall(r"<(\w+)", html) == ["p", "a"]
    assert 'href="https://a.example/d.png" target="_blank" rel="noopener noreferrer"' in html
    assert "||e||" in html


@pytest.mark.parametrize("mark", [">", "> ", "- ", "1. ", "> - ", "*", "**_", "[", "[[", "||*", "~~a ", "`", "[a]("])
def test_deep_nesting_keeps_the_words(mark):
    body = f"{mark * 2000}word [[d6]]{mark[::-1] * 2000}"
    assert "word" in prose.to_html(body)
    assert max(len(span.styles) for block in prose.blocks(body) for span in block.spans) < 10


PIECES = [*'*_`[]()<>\n \\#&"a', "||", "~~", "[[d6]]", "](http://a.b)", "http://c.d", "- ", "```"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_balanced_html_with_each_roll_once(body):
    count = len(prose.rolls(body))
    html = prose.to_html(body, [f"{{{index}}}" for index in range(count)])
    assert re.findall(r"\{(\d+)\}", html) == list(map(str, range(count)))
    assert "\ufdd0" not in unescape(html)
    opened = []
    for closing, tag in re.findall(r"<(/?)(\w+)", html):
        assert re.fullmatch("p|em|strong|s|a|span|code|pre|ul|ol|li|blockquote|h[3-6]|br|hr", tag)
        if closing:
            assert opened.pop() == tag
        elif tag not in ("br", "hr"):
            opened.append(tag)
    assert not opened
