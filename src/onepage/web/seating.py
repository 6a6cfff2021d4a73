"""What happens around the log: starting tables, and giving out and taking back seats and links."""

from collections.abc import Callable

from onepage.engine import actions
from onepage.engine.state import GM, WATCHER, Seat
from onepage.input.words import sheet_named
from onepage.table import JOIN, WATCH, Table, lessons
from onepage.text.refusals import Refusal, Unknown
from onepage.web.builder import create_of
from onepage.web.visitor import Form, Reply, Visitor, path_of


def _once(visitor: Visitor, form: Form, make: Callable[[], str]) -> Reply:
    """Go to the link whose token `make` returns. A request that comes again goes to the same one."""
    home = visitor.site.home
    made, key = home.key_values("arrivals", str), f"{visitor.token}/{form.request}"
    with home.writing():
        token = (form.request and made.get(key)) or make()
        made.put(key, token)
    return Reply(go=path_of(token))


def new_table(visitor: Visitor, form: Form) -> Reply:
    home = visitor.home_as_host

    def make() -> str:
        home.use(table := home.new(form["name"], form["game"]))
        return table.token(GM.id)

    return _once(visitor, form, make)


def start_lesson(visitor: Visitor, form: Form) -> Reply:
    home = visitor.home_as_host
    return _once(visitor, form, lambda: lessons.start(home, form["game"]).token(GM.id))


def advance_lesson(visitor: Visitor, form: Form) -> Reply:
    done = lessons.advance(visitor.site.home, visitor.table_as_gm, form.number("step", "A step"))
    return Reply(show=done.sheets[0].id if done.sheets else "")


def join(visitor: Visitor, form: Form) -> Reply:
    """A seat with a new sheet, or with the free one in `who`. A sheet that is refused leaves no seat behind."""
    table = visitor.table_to_join

    def make() -> str:
        name = sheet_named(form["who"], table.view(WATCHER)).name if form["who"] else form["box.name"]
        if not name.strip():
            raise Refusal("Give your character a name, or press Surprise me.")
        seat = table.add_player(form["player"].strip() or name)
        table.do(actions.Hand(form["who"], seat.id) if form["who"] else create_of(form, table.game), seat)
        return table.token(seat.id)

    return _once(visitor, form, make)


def add_seat(visitor: Visitor, form: Form) -> Reply:
    table = visitor.table_as_gm
    _once(visitor, form, lambda: table.token(table.add_player(form["name"]).id))
    return Reply()


def player(table: Table, id: str) -> Seat:
    if (seat := next((seat for seat in table.players() if seat.id == id), None)) is None:
        raise Unknown("That player no longer has a seat here.")
    return seat


def renew_link(visitor: Visitor, form: Form) -> Reply:
    table, holder = visitor.table_as_gm, form["holder"]
    if holder == GM.id:
        return Reply(go=path_of(table.token(GM.id, renew=True)))
    table.token(holder if holder in (JOIN, WATCH) else player(table, holder).id, renew=True)
    return Reply("Here is the new link. The old one has stopped working.")


def remove_player(visitor: Visitor, form: Form) -> Reply:
    table = visitor.table_as_gm
    seat = player(table, form["holder"])
    table.remove_player(seat.id)
    return Reply(f"{seat.name} has left the table. Their sheets are free to take.")


SEATING_ACTIONS: dict[str, Callable[[Visitor, Form], Reply]] = {
    "new": new_table,
    "demo": start_lesson,
    "step": advance_lesson,
    "join": join,
    "seat": add_seat,
    "renew": renew_link,
    "remove": remove_player,
}
