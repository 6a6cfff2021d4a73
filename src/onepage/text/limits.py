"""The stated limits on what people type. Past any of them comes a refusal that names it."""

DICE = 10_000
SIDES = 1_000_000
EXPRESSION = 1_000
BRACKETS = 50
NAME = 100
TEXT = 10_000
STAT = 1_000
AMOUNT = 10**12
"""Cash, Damage and the like. Well inside what a browser's numbers hold exactly."""
WORDS = 200
"""Words in one check."""
VALUES = 1_000
"""KEY=VALUE pairs in one create or edit."""
ITEMS = 200
"""Named numbers, traits or conditions on one sheet, each."""
TIMES = 1_000
SEATS = 50
FILE_BYTES = 100 * 1024 * 1024
SHEETS = 1_000
SHEETS_OF_A_PLAYER = 20
PRINTED_SHEETS, PRINTED_TEXT = 60, 100_000
"""In one PDF. Typesetting takes about 7 MB for each page."""
CALLS = 1_000
LINE = 100_000
POST, POST_ROLLS = 20_000, 20
GROUP = 50
CHALLENGES = 20
"""Contests that one player has started with other players, and that still wait for an answer."""
CAMPAIGN_BYTES = 400 * 1024 * 1024
"""A campaign file, which holds the table's pictures too."""
CLOCK = 24
CARDS, CARDS_OF_A_PLAYER = 1_000, 50
