"""From a posted form to one of the table's actions. The table authorises each."""

from collections.abc import Callable

from onepage import typed
from onepage.campaign import actions
from onepage.errors import Refusal
from onepage.web import builder, checks
from onepage.web.visit import Form, Reply, Visit


def _again(visit: Visit, form: Form) -> actions.Action:
    if (action := visit.table.entry(form["entry"], visit.seat).action) is None:
        raise Refusal("That entry is not one that you can roll again.")
    return action


def _adjust(form: Form) -> actions.Adjust:
    """The sign comes from the button that was pressed, since a phone's number pad has none."""
    amount = form["amount"].strip()
    if not amount or typed.is_signed(amount):
        raise Refusal("Give the amount with no sign, as in 3 or 2d6. The button says which way it goes.")
    whole = f"({amount})" if any(sign in typed.plain_minus(amount) for sign in "+-") else amount
    return actions.Adjust(form["who"], form["meter"], form["sign"] + whole)


def _advance(form: Form) -> actions.Advance:
    if form["slot"]:
        return actions.Advance(form["who"], f"{form['slot']}.{form['name']}")
    return actions.Advance(form["who"], form["what"] or f"note={form['note']}")


def _afflict(form: Form) -> actions.Afflict:
    return actions.Afflict(form["who"], form["name"], form["kind"], form["severity"], form["ticks"], form.on("end"))


def _roll(form: Form) -> actions.Roll:
    return actions.Roll(form["expression"], form.number("times", "Times", 1), form.on("secret"), form["say"])


_FROM_THE_FORM: dict[str, Callable[[Form], actions.Action]] = {
    "check": checks.check_of,
    "ask": checks.ask_of,
    "amend": checks.amend_of,
    "answer": checks.answer_of,
    "roll": _roll,
    "adjust": _adjust,
    "advance": _advance,
    "condition": _afflict,
    "withdraw": lambda form: actions.Withdraw(call=form["call"]),
    "take": lambda form: actions.Take(form["entry"], form.number("offer", "An offer")),
    "rest": lambda form: actions.Rest(form["who"], form["meter"]),
    "tick": lambda form: actions.Tick(),
    "award": lambda form: actions.Award(form["who"]),
    "retire": lambda form: actions.Retire(form["who"], form.on("back")),
    "hide": lambda form: actions.Hide(form["who"]),
    "hand": lambda form: actions.Hand(form["who"], form["seat"]),
    "note": lambda form: actions.Note(form["text"], form.on("secret")),
    "reveal": lambda form: actions.Reveal(form["entry"] or None, form["who"]),
    "undo": lambda form: actions.Undo(form["entry"] or None),
    "redo": lambda form: actions.Redo(),
    "option": lambda form: actions.SetOptions(tuple(form.under("option.").pairs)),
}
_FROM_THE_TABLE_TOO: dict[str, Callable[[Visit, Form], actions.Action]] = {
    "again": _again,
    "claim": lambda visit, form: actions.Hand(form["who"], visit.seat.id),
    "create": lambda visit, form: builder.create_of(form, visit.table.game),
    "extra": lambda visit, form: builder.extra_of(form, visit.table.game),
    "edit": lambda visit, form: builder.edit_of(form, visit.table.view(visit.seat)),
}
VERBS = (*_FROM_THE_FORM, *_FROM_THE_TABLE_TOO)


def act(verb: str, visit: Visit, form: Form) -> Reply:
    action = _FROM_THE_FORM[verb](form) if verb in _FROM_THE_FORM else _FROM_THE_TABLE_TOO[verb](visit, form)
    dice = typed.faces(" ".join(form.all("dice"))) if form.all("dice") else None
    return Reply.of(visit.table.do(action, visit.seat, dice=dice, request=form.request))
