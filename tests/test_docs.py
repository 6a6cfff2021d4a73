"""The examples in the README and the manual do what they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import onepage
from onepage.cli.app import command_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def pages_with(fence):
    return pytest.mark.parametrize("page", [page for page in PAGES if fence in read(page)], ids=lambda page: page.name)


@pages_with("```console")
def test_each_command_prints_what_the_page_shows(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    session = "".join(re.findall(r"```console\n(.*?)```", read(page), re.DOTALL))
    examples = re.findall(r"^\$ onepage(.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert examples
    for words, shown in examples:
        _, out, err = cli.run(shlex.split(words))
        assert doctest.OutputChecker().check_output(shown, out + err, doctest.ELLIPSIS), f"{words}\n{out}{err}"


@pages_with(">>> ")
def test_the_python_examples_run(page):
    code = "\n".join(re.findall(r"```py\w+\n(.*?)```", read(page), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(code, {}, page.name, None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", read(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_command_and_public_name_and_page_is_documented():
    commands, python = read(ROOT / "docs/commands.md"), read(ROOT / "docs/python.md")
    assert [name for name in command_names() if not re.search(rf"`{name}[ `]", commands)] == []
    assert [name for name in onepage.__all__ if not re.search(rf"[`.]{name}[(`]", python)] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read(PAGES[0])] == []
