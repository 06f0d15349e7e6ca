"""Run the manual: `python` blocks are executed, and `console` blocks must print what they show."""

import re
import shlex

import pytest
from conftest import ROOT

from deixis import cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [(language, text.replace("\\\n", "")) for language, text in found if language in languages]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python", "console")], ids=lambda page: page.name)
def test_the_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "tests"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    namespace = {"__name__": __name__}
    for language, text in blocks(page, "python", "console"):
        if language == "python":
            exec(text, namespace)
        for line, shown in re.findall(r"^\$ deixis (.*)\n((?:[^$].*\n)*)", text, re.M):
            outcome = command(*shlex.split(line))
            expected = ".*".join(map(re.escape, shown.split("…\n")))
            assert re.match(expected, outcome.out + outcome.err, re.S), outcome


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
    for _, text in blocks(page, "sh"):
        for line in re.findall(r"(?:^|-m )deixis (.*)", text, re.M):
            command, arguments = cli.app, shlex.split(line, comments=True)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            assert command.make_context("deixis", arguments).params


@pytest.mark.parametrize(("page", "example"), [("architecture.md", "gru.py"), ("logics.md", "family.n3")])
def test_quoted_files_are_current(page, example):
    assert (ROOT / "examples" / example).read_text() in (ROOT / "docs" / page).read_text(encoding="utf-8")
