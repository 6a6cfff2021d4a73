import pytest

from onepage.cli.commands import demo
from onepage.cli.session import Session


@pytest.fixture
def typing(monkeypatch):
    """Makes the terminal a person's, who types these lines and then leaves."""

    def will_type(*lines):
        waiting = iter(lines)
        monkeypatch.setattr(Session, "interactive", True)
        monkeypatch.setattr(demo, "_ask", lambda prompt: next(waiting, None))

    return will_type


def verbs(home):
    return [entry.verb for entry in home.current().log() if entry.verb != "create"]


def test_from_a_pipe_it_plays_straight_through_on_a_table_that_stays(cli):
    out = cli.text("demo")
    assert "check gero hunting vs machine bridge --dice 17,11" in out
    assert "Chance to succeed: 65%" in out
    assert "Gero Nimo wins" in out
    assert cli("show gero")["stats"]["athletics"] == 13


@pytest.mark.parametrize("words", ["pool", "--game POOL", "pool --game pool"])
def test_json_is_one_object_with_every_step(cli, words):
    answer = cli(f"demo {words}")
    assert (answer["game"], answer["table"], len(answer["steps"])) == ("pool", "The Day of the Exam", 7)
    assert (answer["steps"][1]["outcome"], answer["steps"][1]["total"]) == ("basic_success", 14)


def test_it_does_not_take_over_from_a_campaign(pool):
    assert 'onepage use "Gero Nimo and the Machine"' in pool.text("demo abc")
    assert pool("show")["table"] == "Finals"


def test_it_takes_over_from_an_earlier_demo(cli):
    cli("demo abc")
    cli("demo pool")
    assert cli("show")["game"] == "pool"


@pytest.mark.parametrize(
    ("words", "cause"), [("chess", "no game called"), ("abc --game pool", "one game"), ("--table X", "--table")]
)
def test_a_refused_demo_starts_no_table(cli, words, cause):
    assert cause in cli.refusal(f"demo {words}")


def test_on_a_terminal_enter_or_the_command_in_any_spelling_plays_a_step(cli, typing):
    typing("", 'onepage check "Gero Nimo" HUNT vs mach bridge', "check gero brains electronics -5 --dice 9")
    out = cli.text("demo abc")
    assert verbs(cli.home) == ["check"] * 3
    assert "4/6" in out
    assert "5/6" not in out


def test_another_command_is_run_and_the_step_still_waits(cli, typing):
    typing("roll 1d6", "nonsense", 'check "gero', "")
    status, out, err = cli.run("demo abc")
    assert (status, verbs(cli.home)) == (0, ["roll", "check"])
    assert "no command called" in err
    assert out.count("Enter goes on with: check gero athletics") == 3


def test_on_a_terminal_it_asks_which_game_until_it_is_told(cli, typing):
    typing("chess", "2")
    assert "no game called" in cli.run("demo")[2]
    assert cli.home.current().game.key == "pool"
