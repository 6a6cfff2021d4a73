"""The one reader of the Markdown in posts and cards.

It is CommonMark with `[[rolls]]`, `||spoilers||`, `~~strikes~~` and bare web addresses, and line breaks as typed.
HTML stays text, a picture is only a link, and only http and https links are made.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from onepage.text.names import fold

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEEPEST = 12
_BRACKETS = re.compile(r"(?<!\\)\[\[(?!\[)(?!\s*\]\])((?:[^\[\]`\n]|\[[^\[\]`\n]*+\])++)\]\]")
# Each pair of brackets is parsed as its number between two noncharacters, so that `[[2*3*4]]` is never emphasis.
_STAND_IN = re.compile("\ufdd0(\\d+)\ufdd1")
_NONCHARACTERS = {0xFDD0: 0xFFFD, 0xFDD1: 0xFFFD}
_ADDRESS = r"""\bhttps?://(?:\([^\s()<>|\ufdd0]*+\)|[.,;:!?'"’”]*+[^\s()<>|.,;:!?'"’”\ufdd0])+"""
_PIECES = re.compile(f"(\ufdd0\\d+\ufdd1|\\|\\||{_ADDRESS})")
_MENTION = re.compile(r"(?<![A-Za-z0-9])@([^@\s][^@\n]{0,100})")


class Span(Struct, frozen=True):
    """A run of text in one style. A line break is "\\n". A roll has its words as `text`, and its place among rolls."""

    text: str
    styles: tuple[str, ...] = ()
    """Any of em, strong, s (struck through), code and spoiler."""
    link: str = ""
    roll: int | None = None


class Block(Struct, frozen=True):
    """A paragraph or the like, with how deep it lies in quotes and lists."""

    kind: Literal["paragraph", "heading", "code", "rule"]
    spans: tuple[Span, ...] = ()
    level: int = 0
    """Of a heading, from 1."""
    quotes: int = 0
    lists: int = 0
    marker: str = ""
    """Such as "•" or "3.", on the first block of a list's item."""


def rolls(body: str) -> list[str]:
    """The words inside each `[[...]]`, in order. Brackets in backticks, or after a backslash, are text."""
    return [found[1].strip() for found in _parsed(body)[1]] if "[[" in body else []


def is_like_dice(words: str) -> bool:
    """Whether what a pair of brackets holds is meant as dice, and not as a check."""
    return re.search(r"(?i)\d\s*[dw]\s*[\dF%]|\b[dw][\d%]", words) is not None


def with_rolls(body: str, texts: Sequence[str]) -> str:
    """The Markdown as typed, with `texts[i]` in place of roll i and its brackets."""
    for found, text in reversed(list(zip(_parsed(body)[1] if "[[" in body else (), texts, strict=False))):
        body = body[: found.start()] + text + body[found.end() :]
    return body


def mentions(body: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that follow an @, each once. The longest wins, and a unique first word will do."""
    if "@" not in body:
        return []
    names = list(dict.fromkeys(names))
    spellings: dict[tuple[int, str], list[str]] = {}
    for name in names:
        for key in enumerate((name.casefold(), fold(name), fold(name).partition(" ")[0])):
            spellings.setdefault(key, []).append(name)
    found = []
    for block in blocks(body):
        text = "".join(span.text if span.roll is None and "code" not in span.styles else "\n" for span in block.spans)
        for typed in _MENTION.findall(text):
            starts = (typed[:end] for end in range(len(typed), 0, -1) if _ends_a_word(typed, end))
            keys = (key for start in starts for key in enumerate((start.casefold(), fold(start), fold(start))))
            found += next((spellings[key] for key in keys if len(spellings.get(key, ())) == 1), [])
    return list(dict.fromkeys(found))


def _ends_a_word(text: str, end: int) -> bool:
    """Chinese and Japanese, whose characters are wide, put no space after a name."""
    following = text[end : end + 1] or " "
    return unicodedata.category(following)[0] not in "LMN" or unicodedata.east_asian_width(following) == "W"


def headings(body: str) -> list[str]:
    """The plain words of each heading that is in no quote or list, without its spoilers."""
    if not re.search(r"(?m)^ *(#|[=-]+\s*$)", body):
        return []
    return [" ".join(words(block).split()) for block in blocks(body) if is_chapter(block)]


def is_chapter(block: Block) -> bool:
    """Whether `headings` lists it."""
    return block.kind == "heading" and not (block.quotes or block.lists) and bool(words(block).strip())


def plain(body: str, texts: Sequence[str] = ()) -> str:
    """The words with no markup, a line for each paragraph. Roll i is `texts[i]`, and a spoiler is an ellipsis."""
    return "\n".join(f"{block.marker} {words(block, texts)}".strip() for block in blocks(body) if block.spans)


def words(block: Block, texts: Sequence[str] = ()) -> str:
    """One block as `plain` gives it."""
    shown = ("\ufdd0" if "spoiler" in span.styles else _text(span.text, span.roll, texts) for span in block.spans)
    return re.sub("\ufdd0+", "…", "".join(shown))


def _text(text: str, roll: int | None, texts: Sequence[str]) -> str:
    return text if roll is None else texts[roll] if roll < len(texts) else f"[[{text}]]"


def to_html(body: str, marks: Sequence[str] = (), *, top: int = 3) -> str:
    """HTML that is safe to show. `marks[i]` is the HTML of roll i, and is trusted. A `#` heading becomes `<h{top}>`.

    A spoiler is `<span class="spoiler" tabindex="0">`, for a style sheet to uncover when it has the focus.
    """
    parser = _parser(nested=True)
    return str(parser.renderer.render(_parsed(body)[0], parser.options, {"marks": marks, "top": top}))


def blocks(body: str) -> list[Block]:
    """The text as a flat list, for whatever draws it without HTML."""
    found, quotes, lists, marker, level = [], 0, 0, "", 0
    for token in _parsed(body)[0]:
        if token.tag == "blockquote":
            quotes += token.nesting
        elif token.tag == "li":
            if marker:
                found.append(Block("paragraph", (), 0, quotes, lists, marker))
            lists += token.nesting
            marker = "" if token.nesting < 0 else f"{token.info}." if token.info else "•"
        elif token.type.startswith("heading"):
            level = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "inline":
            found.append(Block("heading" if level else "paragraph", tuple(_spans(token)), level, quotes, lists, marker))
            marker = ""
        elif token.type in ("fence", "hr"):
            spans = (Span(token.content.rstrip("\n"), ("code",)),) if token.type == "fence" else ()
            found.append(Block("code" if spans else "rule", spans, 0, quotes, lists, marker))
            marker = ""
    return found


def _spans(inline: "Token") -> Iterator[Span]:
    styles: tuple[str, ...] = ()
    link = ""
    for token in inline.children or ():
        if token.tag == "a":
            link = str(token.attrs.get("href", ""))
        elif token.nesting:
            styles = (*styles, token.type.removesuffix("_open")) if token.nesting > 0 else styles[:-1]
        elif text := "\n" if token.tag == "br" else token.content:
            yield Span(text, (*styles, "code") if token.tag == "code" else styles, link, token.meta.get("roll"))


@cache
def _parser(*, nested: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import escapeHtml

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True, "xhtmlOut": False, "maxNesting": _DEEPEST})
    # People indent paragraphs, and would not expect `[a]: b` to vanish.
    parser.enable("strikethrough").disable(["code", "reference", "image", "text_join"])
    parser.disable([] if nested else ["blockquote", "list"])
    parser.validateLink = lambda url: bool(re.match("(?i)https?://(?!.*%EF%B7%90)", url))  # type: ignore[method-assign]

    def roll(_renderer: object, tokens: "list[Token]", index: int, _options: object, env: dict[str, list[str]]) -> str:
        return _text(escapeHtml(tokens[index].content), tokens[index].meta["roll"], env["marks"])

    def heading(_renderer: object, tokens: "list[Token]", index: int, _options: object, env: dict[str, int]) -> str:
        tag = f"h{min(6, int(tokens[index].tag[1]) + env['top'] - 1)}"
        return f'<{tag} dir="auto">' if tokens[index].nesting > 0 else f"</{tag}>\n"

    parser.add_render_rule("roll", roll)
    parser.add_render_rule("heading_open", heading)
    parser.add_render_rule("heading_close", heading)
    return parser


@lru_cache(maxsize=64)
def _parsed(body: str) -> "tuple[list[Token], list[re.Match[str]]]":
    """The tokens, and where each roll is in `body`."""
    body = body.translate(_NONCHARACTERS)
    brackets = {str(found.start()): found for found in _BRACKETS.finditer(body)}
    source = _BRACKETS.sub(lambda found: f"\ufdd0{found.start()}\ufdd1", body)
    tokens = _parser(nested=True).parse(source)
    # The parser drops whatever lies too deep. Read without quotes and lists, every word is kept.
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        tokens = _parser(nested=False).parse(source)
    rolled: list[re.Match[str]] = []
    for token in tokens:
        if token.nesting > 0:
            token.attrs["dir"] = "auto"
        if token.children:
            token.children = _paired(_split(token.children))
        for part in token.children or [token]:
            if part.type == "roll":
                rolled.append(brackets[part.content[1:-1]])
                part.content, part.meta = rolled[-1][1].strip(), {"roll": len(rolled) - 1}
            else:
                part.content = _STAND_IN.sub(lambda found: brackets[found[1]][0], part.content)
        if token.type == "fence":
            token.info = ""
    return tokens, rolled


def _split(tokens: "list[Token]") -> "Iterator[Token]":
    """Rolls, `||` and bare addresses as tokens of their own, and no emphasis inside more of the same."""
    from markdown_it.token import Token

    depths = dict.fromkeys(("em", "strong", "s", "a"), 0)
    for token in tokens:
        if token.nesting:
            depths[token.tag] += token.nesting
            if depths[token.tag] == (token.nesting > 0):
                yield token
        elif token.type != "text":
            yield token.copy(type="text") if token.type == "text_special" else token
        else:
            for index, piece in enumerate(_PIECES.split(token.content)):
                if index % 2 and piece[0] != "h":
                    yield Token("bars" if piece == "||" else "roll", "", 0, content=piece)
                elif index % 2 and not depths["a"]:
                    yield Token("link_open", "a", 1, {"href": _parser(nested=True).normalizeLink(piece)})
                    yield from (Token("text", "", 0, content=piece), Token("link_close", "a", -1))
                elif piece:
                    yield Token("text", "", 0, content=piece)


def _paired(tokens: "Iterable[Token]") -> "list[Token]":
    """Two `||` within the same emphasis make a spoiler. A link opens apart from the page, and tells nothing of it."""
    kept = list(tokens)
    opened: list[Token | None] = [None]
    for token in kept:
        if token.type == "link_open":
            token.attrs = {"href": token.attrs["href"], "target": "_blank", "rel": "noopener noreferrer"}
        if token.nesting:
            opened = [*opened, None] if token.nesting > 0 else opened[:-1]
        elif token.type == "bars" and (first := opened[-1]):
            first.type, first.tag, first.nesting = "spoiler_open", "span", 1
            token.type, token.tag, token.nesting = "spoiler_close", "span", -1
            first.attrs, opened[-1] = {"class": "spoiler", "tabindex": "0"}, None
        elif token.type == "bars":
            token.type, opened[-1] = "text", token
    return kept
