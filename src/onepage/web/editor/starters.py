"""What a new game, a new roll or a new row starts as."""

from typing import Any

BLANK = """title = "My game"
pitch = "Roll 2d6 and add a stat."

[sheets.character]
stats = ["Body", "Mind", "Heart"]
range = [0, 3]
budget = 4

[meters.Harm]
max = 4
when_full = "out"
rests = true

[rolls.act]
dice = "2d6 + {stat + traits + mod}"
outcomes = [
  { label = "success", when = "total >= 8", success = true },
  { label = "failure", offer = "harm +1" },
]
loser = "harm +1"
"""


def _roll(dice: str, *successes: tuple[str, str], contest: str = "higher") -> dict[str, Any]:
    outcomes = [{"label": label, "when": when, "success": True} for label, when in successes]
    return {"dice": dice, "outcomes": [*outcomes, {"label": "failure"}], "contest": contest}


ROLLS = {
    "Add a stat to 2d6": _roll(
        "2d6 + {stat + traits + mod}", ("success", "total >= 10"), ("success at a cost", "total >= 7")
    ),
    "Add a stat to a d20": _roll(
        "1d20 + {stat + traits + mod}", ("critical", "highest == 20"), ("success", "total >= 12")
    ),
    "Roll a d20 under a stat": _roll("1d20", ("success", "total <= stat + traits + mod"), contest="outcome"),
    "Roll a d100 under a stat": _roll("1d100", ("success", "total <= stat + traits + mod"), contest="outcome"),
    "A pool: count the fives and sixes": _roll(
        "{stat + traits + mod}d6>=5", ("great success", "total >= 2"), ("success", "total >= 1")
    ),
    "A pool: keep the highest die": _roll(
        "{max(1, stat + traits + mod)}d6kh1", ("success", "total == 6"), ("success at a cost", "total >= 4")
    ),
    "A die that grows with the stat": _roll(
        "1d{4 + 2 * min(max(stat, 0), 4)} + {traits + mod}", ("success", "total >= 4")
    ),
}

ROWS: dict[str, tuple[str, Any]] = {
    "sheets": ("New kind", {"stats": ["Skill"]}),
    "meters": ("New meter", {"start": 3, "max": 3}),
    "traits": ("New trait", 1),
    "switches": ("New switch", ""),
    "dials": ("New dial", 0),
    "rolls": ("New roll", next(iter(ROLLS.values()))),
    "outcomes": ("", {"label": "new outcome", "when": "total >= 1"}),
    "dice": ("", {"when": "mod > 0", "roll": "3d6kh2"}),
}
"""By the key that they go under: a name, where they have one, and a value."""
