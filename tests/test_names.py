import unicodedata

import pytest

from onepage.text.names import find
from onepage.text.refusals import Ambiguous, Unknown

NAMES = ["Rob", "Robin", "D'Arcy", "Zoë Brûlé", "Søren", "Straße", "Гоша", "R2-D2", "Weapon (bows)", "カキ", "ガキ"]
CHOICES = [(name, name) for name in NAMES]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("rob", "Rob"),
        ("ROBI", "Robin"),
        ("d’arcy", "D'Arcy"),
        ("d´arcy", "D'Arcy"),
        ("zoe", "Zoë Brûlé"),
        ("brule", "Zoë Brûlé"),
        (unicodedata.normalize("NFD", " zoë\u00a0 brûlé "), "Zoë Brûlé"),
        ("soren", "Søren"),
        ("STRASSE", "Straße"),
        ("гош", "Гоша"),
        ("r2 d2", "R2-D2"),
        ("weapon bows", "Weapon (bows)"),
        ("bows", "Weapon (bows)"),
        ("ｒｏｂ", "Rob"),
        ("ガキ", "ガキ"),
    ],
)
def test_a_name_is_found_however_it_is_typed(typed, name):
    assert find(typed, CHOICES, "sheet") == name


def test_several_matches_are_refused_with_the_candidates():
    with pytest.raises(Ambiguous, match="Rob or Robin"):
        find("ro", CHOICES, "sheet")


def test_no_match_is_refused_with_the_nearest():
    with pytest.raises(Unknown, match=r"Did you mean Robin\?"):
        find("robni", CHOICES[1:], "sheet")
    with pytest.raises(Unknown, match="Try "):
        find("...", CHOICES, "sheet")


def test_the_middle_of_a_word_matches_nothing():
    with pytest.raises(Unknown):
        find("obin", CHOICES, "sheet")
