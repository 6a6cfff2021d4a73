def test_a_suggestion_keeps_the_words_before_it(finals):
    assert list(finals.ann.suggestions("check", "words", "dexterity ti")) == ["dexterity ti", "dexterity Tinkering"]
    assert "mia dexterity duress" in finals.gm.suggestions("odds", "words", "mia dexterity ")


def test_a_name_is_completed_inside_an_open_quote(adventure):
    assert list(adventure.gm.suggestions("check", "words", "“gero n")) == ["“gero n", '"Gero Nimo"']
    assert '"Gero Nimo" Hunting' in adventure.gm.suggestions("check", "words", '"Gero Nimo" hu')


def test_a_player_is_offered_only_the_kind_that_they_may_make(adventure):
    assert adventure.ann.suggestions("create", "kind", "") == {"Adventurer": "adventurer"}
    assert adventure.gm.suggestions("create", "kind", "astro") == {"Astroship": "astroship"}
    assert "Kestrel hyperdrive=" in adventure.gm.suggestions("create", "words", "Kestrel hy", kind="astroship")


def test_with_no_table_only_a_games_own_words_are_offered(server):
    assert server.ann.suggestions("check", "words", "2 du") == {}
    assert "2 duress" in server.ann.suggestions("check", "words", "2 du", game="pool")
