"""Files out and in: paper, sheets, stories and campaigns, each made from what the seat may see."""

from collections.abc import Callable
from mimetypes import guess_type
from typing import Literal
from urllib.parse import quote

from starlette.responses import Response

from onepage import files
from onepage.campaign.state import GM, WATCHER
from onepage.errors import Refusal
from onepage.phrases.words import sheet_named
from onepage.web.visit import Form, Reply, Visit, path_of

File = tuple[str, str | bytes]
"""A name and what it holds."""


def _size(form: Form) -> str:
    return "letter" if form["paper"] == "letter" else "a4"


def _printed(visit: Visit, form: Form) -> File:
    from onepage import paper

    view = visit.table.view(visit.seat)
    sheets = [sheet_named(form["who"], view)] if form["who"] else [each for each in view.playing if each.in_party]
    if not sheets:
        raise Refusal("The party is empty so far. Print a blank sheet instead.")
    name = sheets[0].name if form["who"] else view.name
    return f"{name}.pdf", paper.sheets(view.game, [each.sheet for each in sheets], _size(form), options=view.options)


def _blank(visit: Visit, form: Form) -> File:
    from onepage import paper

    view = visit.table.view(visit.seat)
    kind = view.game.kind(form["kind"])
    return f"{view.game.title} {kind.label}.pdf", paper.blank(view.game, kind, _size(form), options=view.options)


def _screen(visit: Visit, form: Form) -> File:
    from onepage import paper

    view = visit.table.view(visit.seat)
    return f"{view.game.title} GM screen.pdf", paper.screen(view.game, view.options, _size(form))


def _sheet(visit: Visit, form: Form) -> File:
    each = sheet_named(form["who"], visit.table.view(visit.seat))
    return f"{each.name}.toml", files.export_sheet(visit.table.game, each.character)


def _story(visit: Visit, form: Form) -> File:
    ending: Literal["html", "md"] = "html" if form["form"] == "html" else "md"
    seat = WATCHER if form.on("public") else visit.seat
    return f"{visit.table.name}.{ending}", files.export_story(visit.table, seat, ending)


def _campaign(visit: Visit, form: Form) -> File:
    return f"{visit.table_as_gm.name}.json", files.export_campaign(visit.table_as_gm)


DOWNLOADS: dict[str, Callable[[Visit, Form], File]] = {
    "print": _printed,
    "blank": _blank,
    "screen": _screen,
    "sheet": _sheet,
    "story": _story,
    "campaign": _campaign,
}


def download(name: str, visit: Visit, form: Form) -> Response:
    filename, content = DOWNLOADS[name](visit, form)
    disposition = f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
    media_type = guess_type(f"file.{filename.rpartition('.')[2]}")[0] or "text/plain"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})


def import_sheet(visit: Visit, form: Form, data: bytes) -> Reply:
    done = files.import_sheet(visit.table, data, form["filename"], visit.seat, form["name"], hidden=form.on("hidden"))
    return Reply.of(done)


def import_campaign(visit: Visit, form: Form, data: bytes, progress: Callable[[int, int], None]) -> Reply:
    table = files.import_campaign(visit.home_as_host, data, form["filename"], progress)
    return Reply(go=path_of(table.token(GM.id)))
