"""The page that each kind of link opens."""

from collections.abc import Mapping

from starlette.responses import HTMLResponse, RedirectResponse, Response

from onepage.campaign.state import GM, WATCHER
from onepage.table import GAMES, JOIN, Table
from onepage.web.builder import builder_panel
from onepage.web.feed import board_of, log_page
from onepage.web.markup import render
from onepage.web.visit import Form, Visit, path_of

_A_YEAR = 365 * 24 * 3600


def page(visit: Visit, cookies: Mapping[str, str], secure: bool) -> Response:
    if visit.role == "host":
        return _host(visit)
    if visit.role == "join":
        return _join(visit, cookies)
    if visit.seat.is_gm:
        # Issuing a link is a write, which must not begin inside the reading of one moment.
        visit.table.token(JOIN)
    with visit.site.home.reading():
        board, log = board_of(visit, visit.table.view(visit.seat)), log_page(visit)
    response = HTMLResponse(render("table", visit=visit, board=board, log=log))
    if visit.seat.role == "player":
        response.set_cookie(_cookie(visit.table), visit.token, _A_YEAR, path="/t/", secure=secure, httponly=True)
    return response


def _cookie(table: Table) -> str:
    """Only leads a browser from the join link back to its seat. Nothing is authorised by it."""
    return f"seat{table.id}"


def _host(visit: Visit) -> Response:
    tables = [(table, path_of(table.token(GM.id))) for table in reversed(visit.home_as_host.tables())]
    return HTMLResponse(render("host", visit=visit, tables=tables, games=list(GAMES.values())))


def _join(visit: Visit, cookies: Mapping[str, str]) -> Response:
    table = visit.table_to_join
    token = cookies.get(_cookie(table), "")
    known = visit.site.home.admit(token)
    if known and known.table and known.table.id == table.id and known.seat.role == "player":
        return RedirectResponse(path_of(token), 303)
    free = [each for each in table.view(WATCHER).playing if each.in_party and each.owner is None]
    return HTMLResponse(render("join", visit=visit, form=Form(), free=free, **builder_panel(visit, Form())))


def notice(title: str, text: str, status: int = 200) -> Response:
    return HTMLResponse(render("notice", title=title, text=text), status)
