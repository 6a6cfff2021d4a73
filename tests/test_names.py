import unicodedata

import pytest

from onepage.text.names import exact, find, merged, same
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


def choices(*names):
    return [(name, name) for name in names]


def test_names_that_differ_by_an_accent_are_different_and_the_exact_one_wins():
    three = choices("Hùng", "Hưng", "Hung")
    for name, _ in three:
        assert find(unicodedata.normalize("NFD", name.upper()), three, "sheet") == name
    assert find("hư", three, "sheet") == "Hưng"
    assert same("Hung", three[:2]) == same("Soren", CHOICES) == []
    assert same("HÙNG", three) == ["Hùng"]
    assert list(merged([{"Hùng": 1}, {"hùng": 2, "Hưng": 3}])) == ["Hùng", "Hưng"]
    with pytest.raises(Ambiguous, match="Hùng or Hưng"):
        find("hung", three[:2], "sheet")


def test_accents_may_be_left_out_but_not_changed():
    assert exact("Viêt", choices("Việt")) == ["Việt"]
    assert exact("ışık", choices("IŞIK")) == ["IŞIK"]
    with pytest.raises(Unknown, match="Hưng"):
        find("Hùng", choices("Hưng"), "sheet")
