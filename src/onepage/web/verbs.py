"""From a posted form to one of the table's actions. The table authorises each."""

from collections.abc import Callable

from onepage.engine import actions
from onepage.text import clean
from onepage.text.refusals import Conflict, Malformed
from onepage.web import builder, checks
from onepage.web.forms.real_dice import faces_of
from onepage.web.visitor import Form, Reply, Visitor


def _again(visitor: Visitor, form: Form) -> actions.Action:
    if (action := visitor.table.entry(form["entry"], visitor.seat).action) is None:
        raise Conflict("That entry is not one that you can roll again.")
    return action


def _adjust(form: Form) -> actions.Adjust:
    """The sign comes from the button that was pressed, since a phone's number pad has none."""
    amount = form["amount"].strip()
    if not form["sign"]:
        if not clean.is_signed(amount):
            raise Malformed("Press the button that says which way it goes.")
        return actions.Adjust(form["who"], form["meter"], amount)
    if not amount or clean.is_signed(amount):
        raise Malformed("Give the amount with no sign, as in 3 or 2d6. The button says which way it goes.")
    whole = f"({amount})" if any(sign in clean.plain_minus(amount) for sign in "+-") else amount
    return actions.Adjust(form["who"], form["meter"], form["sign"] + whole)


def _advance(form: Form) -> actions.Advance:
    if form["slot"]:
        return actions.Advance(form["who"], f"{form['slot']}.{form['name']}")
    return actions.Advance(form["who"], form["what"] or f"note={form['note']}")


def _afflict(form: Form) -> actions.SetCondition:
    return actions.SetCondition(
        form["who"], form["name"], form["kind"], form["severity"], form["ticks"], form.on("end")
    )


def _options(form: Form) -> actions.SetOptions:
    """Only those that were changed in the form."""
    changed = tuple(pair for pair in form.under("option.").pairs if pair not in form.under("was.").pairs)
    if not changed:
        raise Conflict("Nothing has been changed.")
    return actions.SetOptions(changed)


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
    "option": _options,
}
_FROM_THE_TABLE_TOO: dict[str, Callable[[Visitor, Form], actions.Action]] = {
    "again": _again,
    "claim": lambda visitor, form: actions.Hand(form["who"], visitor.seat.id),
    "create": lambda visitor, form: builder.create_of(form, visitor.table.game),
    "extra": lambda visitor, form: builder.extra_of(form, visitor.table.game),
    "edit": lambda visitor, form: builder.edit_of(form, visitor.table.view(visitor.seat)),
}
VERBS = (*_FROM_THE_FORM, *_FROM_THE_TABLE_TOO)


def act(verb: str, visitor: Visitor, form: Form) -> Reply:
    action = _FROM_THE_FORM[verb](form) if verb in _FROM_THE_FORM else _FROM_THE_TABLE_TOO[verb](visitor, form)
    return Reply.of(visitor.table.do(action, visitor.seat, dice=faces_of(form), request=form.request))
