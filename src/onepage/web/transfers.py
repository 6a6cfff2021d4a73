"""Files out and in: paper, sheets, stories and campaigns, each made from what the seat may see."""

from collections.abc import Callable
from io import BytesIO
from mimetypes import guess_type
from typing import Literal
from urllib.parse import quote
from zipfile import ZipFile
from zoneinfo import ZoneInfo

from starlette.responses import Response

from onepage import formats
from onepage.engine.state import GM, WATCHER
from onepage.formats import adventures
from onepage.input.words import sheet_named
from onepage.table import prep
from onepage.text.refusals import Conflict, Malformed, Unknown
from onepage.web.routes import post
from onepage.web.start import opened_at_first_card
from onepage.web.visitor import Form, Reply, Visitor, path_of

_WANTED = "This takes a campaign or an adventure. A sheet is imported at its table, and a game in the game editor."

File = tuple[str, str | bytes]
"""A name and what it holds."""


def _size(form: Form) -> str:
    return "letter" if form["paper"] == "letter" else "a4"


def _printed(visitor: Visitor, form: Form) -> File:
    from onepage.formats import paper

    view = visitor.table.view(visitor.seat)
    sheets = [formats.open_to_read(sheet_named(form["who"], view))] if form["who"] else paper.party(view)
    if not sheets:
        raise Conflict("The party is empty so far. Print a blank sheet instead.")
    name = sheets[0].name if form["who"] else view.name
    laid_out, portraits = [each.sheet for each in sheets], paper.portraits(visitor.table, sheets)
    return f"{name}.pdf", paper.sheets(view.game, laid_out, _size(form), options=view.options, portraits=portraits)


def _cards(visitor: Visitor, form: Form) -> File:
    from onepage.formats import paper

    view, notes = visitor.table.view(visitor.seat), form.on("notes") and visitor.seat.is_gm
    cards = [card for card in view.cards if form["card"] in ("", card.id)]
    name = cards[0].title if cards and form["card"] else f"{view.name} {'notes' if notes else 'handouts'}"
    return f"{name}.pdf", paper.print_cards(visitor.table, cards, _size(form), notes=notes)


def _blank(visitor: Visitor, form: Form) -> File:
    from onepage.formats import paper

    view = visitor.table.view(visitor.seat)
    kind = view.game.kind(form["kind"])
    return f"{view.game.title} {kind.label}.pdf", paper.blank(view.game, kind, _size(form), options=view.options)


def _screen(visitor: Visitor, form: Form) -> File:
    from onepage.formats import paper

    view = visitor.table.view(visitor.seat)
    return f"{view.game.title} GM screen.pdf", paper.screen(view.game, view.options, _size(form))


def _sheet(visitor: Visitor, form: Form) -> File:
    sheet = formats.open_to_read(sheet_named(form["who"], visitor.table.view(visitor.seat)))
    return f"{sheet.name}.toml", formats.export_sheet(visitor.table.game, sheet.character, sheet.gm_notes)


def _story(visitor: Visitor, form: Form) -> File:
    table, seat = visitor.table, WATCHER if form.on("public") else visitor.seat
    if form["form"] != "pdf":
        ending: Literal["html", "md"] = "html" if form["form"] == "html" else "md"
        return f"{table.name}.{ending}", formats.export_story(table, seat, ending, _zone(form))
    volumes = formats.export_book(table, seat, _size(form), _zone(form))
    if len(volumes) == 1:
        return f"{table.name}.pdf", volumes[0]
    with ZipFile(packed := BytesIO(), "w") as archive:
        for number, volume in enumerate(volumes, 1):
            archive.writestr(f"volume-{number}.pdf", volume)
    return f"{table.name}.zip", packed.getvalue()


def _zone(form: Form) -> ZoneInfo | None:
    """The reader's time zone, if the page gave one that this computer knows."""
    try:
        return ZoneInfo(form["zone"])
    except (KeyError, ValueError, OSError):
        return None


def _campaign(visitor: Visitor, form: Form) -> File:
    return f"{visitor.table_as_gm.name}.json", formats.export_campaign(visitor.table_as_gm)


def _adventure(visitor: Visitor, form: Form) -> File:
    ready = prep.prep_of(visitor.table_as_gm)
    return f"{ready.title}.toml", adventures.export_adventure(ready)


DOWNLOADS: dict[str, Callable[[Visitor, Form], File]] = {
    "print": _printed,
    "blank": _blank,
    "screen": _screen,
    "cards": _cards,
    "sheet": _sheet,
    "story": _story,
    "campaign": _campaign,
    "adventure": _adventure,
}


def download(name: str, visitor: Visitor, form: Form) -> Response:
    filename, content = DOWNLOADS[name](visitor, form)
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
    media_type = guess_type(f"file.{filename.rpartition('.')[2]}")[0] or "text/plain"
    headers = {"content-disposition": disposition, "onepage-warning": quote(" ".join(getattr(content, "warnings", ())))}
    return Response(content, media_type=media_type, headers=headers)


def _fetched(visitor: Visitor, form: Form) -> Response:
    if form["name"] not in DOWNLOADS:
        raise Unknown("There is no such file.")
    return download(form["name"], visitor, form)


# A page posts for its files, since a post is refused in JSON, which it can show in place.
ROUTES = [post("file/{name}", _fetched, costly=True)]


def import_sheet(visitor: Visitor, form: Form, data: bytes) -> Reply:
    done = formats.import_sheet(
        visitor.table, data, form["filename"], visitor.seat, form["name"], hidden=form.on("hidden")
    )
    return Reply.of(done)


def import_campaign(visitor: Visitor, form: Form, data: bytes, progress: Callable[[int, int], None]) -> Reply:
    formats.check_type(data, form["filename"], _WANTED)
    if adventures.is_adventure(data):
        return opened_at_first_card(prep.start(visitor.home_as_host, adventures.read_adventure(data, form["filename"])))
    if not formats.is_campaign(data, form["filename"]):
        raise Malformed("{file} is not a campaign. {wanted}", file=form["filename"], wanted=_WANTED)
    table = formats.import_campaign(visitor.home_as_host, data, form["filename"], progress)
    return Reply(go=path_of(table.token(GM.id)))
