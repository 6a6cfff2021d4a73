"""From a posted form to one of the table's actions. The table authorises each.

A verb's form fields are those of its declaration. Only a screen whose fields are laid out otherwise is read by hand.
"""

from collections import ChainMap
from collections.abc import Callable, Collection
from typing import Any, TypeVar, get_args

from msgspec import NODEFAULT
from msgspec.structs import replace

from onepage import verbs
from onepage.text import clean
from onepage.text.refusals import Conflict, Malformed
from onepage.verbs.conditions import NO_TICKS
from onepage.verbs.declaration import Field
from onepage.web import builder, checks
from onepage.web.cards.forms import card_of
from onepage.web.forms.real_dice import faces_of
from onepage.web.visitor import Form, Reply, Visitor

A = TypeVar("A", bound=verbs.Action)


def declared(action: type[A], form: Form) -> A:
    """The action whose fields are the form's. One that is left empty has its default."""
    return action(**{field.name: _value(field, form) for field in action.verb.fields})


def _value(field: Field, form: Form) -> object:
    key = field.name.rstrip("_")
    types, required = get_args(field.type) or (field.type,), field.default is NODEFAULT
    if field.type is bool:
        return form.on(key)
    if field.type == tuple[str, ...]:
        return form.all(key)
    if not (form[key] or required):
        return field.default
    if str in types:
        return form[key].replace("\r\n", "\n")
    return form.number(key, key.capitalize()) if int in types else field.default


def _adjust(form: Form) -> verbs.Adjust:
    """The sign comes from the button that was pressed, since a phone's number pad has none."""
    amount = form["amount"].strip()
    if not form["sign"]:
        if not clean.is_signed(amount):
            raise Malformed("Press the button that says which way it goes.")
        return verbs.Adjust(form["who"], form["meter"], amount)
    if not amount or clean.is_signed(amount):
        raise Malformed("Give the amount with no sign, as in 3 or 2d6. The button says which way it goes.")
    whole = f"({amount})" if any(sign in clean.plain_signs(amount) for sign in "+-") else amount
    return verbs.Adjust(form["who"], form["meter"], form["sign"] + whole)


def _advance(form: Form) -> verbs.Advance:
    if form["slot"]:
        return verbs.Advance(form["who"], f"{form['slot']}.{form['name']}")
    return verbs.Advance(form["who"], form["what"] or f"note={form['note']}")


def _options(form: Form) -> verbs.SetOptions:
    """Only those that were changed in the form."""
    changed = tuple(pair for pair in form.under("option.").pairs if pair not in form.under("was.").pairs)
    if not changed:
        raise Conflict("Nothing has been changed.")
    return verbs.SetOptions(changed)


def _condition(form: Form) -> verbs.SetCondition:
    """`was` is the condition that the form was opened on, whose name and ticks it then states in full."""
    action = replace(declared(verbs.SetCondition, form), exact=True)
    if was := form["was"]:
        return replace(action, name=was, rename=form["name"], ticks=form["ticks"].strip() or NO_TICKS)
    return action


def _reveal(form: Form) -> verbs.Action:
    """With nobody ticked, a form for chosen players must not tell everyone."""
    if form.on("choosing") and not form.all("to"):
        raise Malformed("Choose who is to see it.")
    return declared(verbs.Reveal, form)


_BY_HAND: dict[str, Callable[[Visitor, Form], verbs.Action]] = {
    "check": lambda visitor, form: checks.check_of(form),
    "ask": lambda visitor, form: checks.ask_of(form),
    "amend": lambda visitor, form: checks.amend_of(form),
    "answer": lambda visitor, form: checks.answer_of(form),
    "adjust": lambda visitor, form: _adjust(form),
    "advance": lambda visitor, form: _advance(form),
    "condition": lambda visitor, form: _condition(form),
    "option": lambda visitor, form: _options(form),
    "reveal": lambda visitor, form: _reveal(form),
    "card": lambda visitor, form: card_of(form, visitor.table.view(visitor.seat)),
    "no-portrait": lambda visitor, form: verbs.Edit(form["who"], no_picture=True),
    "claim": lambda visitor, form: verbs.Hand(form["who"], visitor.seat.id),
    "create": lambda visitor, form: builder.create_of(form, visitor.table.game),
    "extra": lambda visitor, form: builder.extra_of(form, visitor.table.game),
    "edit": lambda visitor, form: builder.edit_of(form, visitor.table.view(visitor.seat)),
}
VERBS: Collection[str] = ChainMap[str, Any](_BY_HAND, verbs.VERBS)
"""The names after `do/`, with any verb that is declared later."""


def act(verb: str, visitor: Visitor, form: Form) -> Reply:
    action = _BY_HAND[verb](visitor, form) if verb in _BY_HAND else declared(verbs.VERBS[verb].action, form)
    done = visitor.table.do(action, visitor.seat, dice=faces_of(form), request=form.request)
    written = verb == "card" and done.cards and form.on("title")
    return replace(Reply.of(done), card=done.cards[0].id if written else "")
