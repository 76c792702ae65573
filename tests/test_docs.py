"""The docs' examples run, their commands and links exist, and each command is documented."""

import re
import shlex

import click
import pytest
from dbt_project import ROOT, DbtProject

from dbt_vocab.cli.main import main

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FILE = re.compile(r"^`([\w/]+\.(?:yml|sql|csv))`:\n\n```\w+\n(.*?)```", re.MULTILINE | re.DOTALL)
CONTEXT = click.Context(main)
COMMANDS = {name: main.get_command(CONTEXT, name) for name in main.list_commands(CONTEXT)}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if FILE.search(text_of(page))])
def test_a_pages_project_builds_and_prints_what_the_page_shows(page, tmp_path):
    files = dict(FILE.findall(text_of(page)))
    project = DbtProject(tmp_path, files).install_package()
    if "vocab.yml" in files:
        project.dbt("parse", code=0)
        project.generate()
    shown = re.findall(r"^  (?:error \[|    select ).*", text_of(page), re.MULTILINE)
    run = project.dbt("build", code=1 if shown else 0)
    assert [line for line in shown if line not in run.output] == []
    assert "warn" not in {result["status"] for result in run.results.values()}


def calls(text):
    """The arguments of each vocab command in a code block, a code span or a help text."""
    for found in re.finditer(r"(?:^\s*(?:\$ )?|`|&& )vocab ((?:[a-z]+)[^`\n|>#&;]*)", text, re.MULTILINE):
        name, *arguments = shlex.split(found[1], posix=False)
        if name in COMMANDS:
            yield name, arguments


def test_every_option_in_an_example_exists():
    texts = [*map(text_of, PAGES), *(command.help for command in COMMANDS.values())]
    used = {(name, word.partition("=")[0]) for text in texts for name, words in calls(text) for word in words}
    known = {
        (name, option)
        for name, command in COMMANDS.items()
        for each in command.params
        for option in each.opts
    }
    assert {(name, word) for name, word in used if word.startswith("--") and word != "--help"} <= known


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_a_page(name):
    assert f"vocab {name}" in COMMANDS[name].help
    assert any(f"vocab {name}" in text_of(page) for page in PAGES if page != "README.md")


def test_each_public_macro_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "macros").rglob("*.sql"))
    everything = "".join(map(text_of, PAGES))
    public = re.findall(r"\{% (?:macro|test) ((?!\w+__)[a-z]\w*)\(", source)
    assert [name for name in public if not re.search(rf"\b{name}\b", everything)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
