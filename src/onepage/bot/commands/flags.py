"""Catching an option that was typed as text, where it would be ignored and a secret made public."""

import re
from collections.abc import Sequence

from onepage.bot.commands.options import Payload
from onepage.bot.invocation import Invocation
from onepage.text.refusals import Ambiguous, Malformed

# A phone turns two hyphens into a dash.
_FLAG = re.compile(r"(?<!\S)(?:--|[—–])(\w+)")
_QUOTED = re.compile(r'["“„][^"“”„]*["”“]')
_PROSE = ("say", "text")
_TAKE_ANY_WORD = ("roll", "create")
"""Elsewhere a word that means nothing is refused. These would make it a label or a name."""


def refuse_typed(invocation: Invocation, options: Sequence[Payload]) -> None:
    names = [option["name"] for option in options]
    keeps_secret = next((name for name in names if name in ("secret", "hidden")), None)
    for name in names:
        text = invocation.text(name).lower()
        for found in _FLAG.finditer(text):
            # In prose a dash is a dash, unless it asks for secrecy at either end.
            at_an_end = found.start() == 0 or found.end() == len(text)
            if found[1] in names and (name not in _PROSE or (found[1] == keeps_secret and at_an_end)):
                raise Malformed(
                    "In Discord, {flag} is an option of the command. Set that, and leave --{flag} out.", flag=found[1]
                )
    words = invocation.text("words").lower()
    if "odds" in _FLAG.findall(words):
        raise Malformed("In Discord, the chances of a check or of dice come from /odds. Leave --odds out.")
    if invocation.request.command in _TAKE_ANY_WORD and keeps_secret not in invocation.request.options:
        for word in _QUOTED.sub(" ", words).split():
            if re.fullmatch(r"\W*(secret(ly)?|hidden|private(ly)?)(\W*|[:=](true|yes))", word):
                raise Ambiguous(
                    "Is that a secret? Set the option {flag} to True to keep it so, or to False to post it.",
                    flag=keeps_secret,
                )
