"""Everything that writes in a table's log: one file for each verb or close family.

Importing a file declares its verbs.
"""

from onepage.verbs.amendments import Amend
from onepage.verbs.calls import Answer, Ask, Withdraw
from onepage.verbs.cards import SetCard
from onepage.verbs.checks import Again, Check, Roll
from onepage.verbs.commands import commands, complete, parse, words_of
from onepage.verbs.conditions import SetCondition, Tick
from onepage.verbs.declaration import VERBS, Action, Verb
from onepage.verbs.development import Advance, Award
from onepage.verbs.draws import Draw
from onepage.verbs.meters import Adjust, Rest
from onepage.verbs.offers import Take
from onepage.verbs.posts import Note, Post, Revise
from onepage.verbs.prep import Prepare
from onepage.verbs.reveals import Hide, Reveal
from onepage.verbs.reversals import Redo, Undo
from onepage.verbs.rules import SetOptions, UpdateGame
from onepage.verbs.sheets import Create, Edit, Hand, Retire

__all__ = [
    "VERBS",
    "Action",
    "Adjust",
    "Advance",
    "Again",
    "Amend",
    "Answer",
    "Ask",
    "Award",
    "Check",
    "Create",
    "Draw",
    "Edit",
    "Hand",
    "Hide",
    "Note",
    "Post",
    "Prepare",
    "Redo",
    "Rest",
    "Retire",
    "Reveal",
    "Revise",
    "Roll",
    "SetCard",
    "SetCondition",
    "SetOptions",
    "Take",
    "Tick",
    "Undo",
    "UpdateGame",
    "Verb",
    "Withdraw",
    "commands",
    "complete",
    "parse",
    "words_of",
]
