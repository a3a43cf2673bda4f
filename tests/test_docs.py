import re

import pytest
from django.core.management import get_commands
from django.utils.text import slugify

from tests.commands import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
APPS = ("papers", "markets", "accounts", "peerrevenue")
FOLDERS = "|".join([*APPS, "templates", "tests", "deploy", "scripts"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_commands_and_benchmarks_that_a_page_names_exist(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", text)]
    paths = re.findall(rf"`((?:{FOLDERS})/[\w/]+\.\w+)`", text)
    benchmarks = [f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.([a-z_]+)", text)]
    files = [*links, *(ROOT / path for path in paths + benchmarks)]
    assert [file for file in files if not file.exists()] == []
    commands = re.findall(r"(?:^ *|`|bin/)peerrevenue ([a-z_]+)", text, re.MULTILINE)
    assert set(commands) <= get_commands().keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_headings_that_a_page_links_to_exist(page):
    for name, anchor in re.findall(r"\]\(([\w./-]+\.md)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(), re.MULTILINE)
        assert anchor in map(slugify, headings)


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\((docs/\w+/[\w-]+\.md)", PAGES[0].read_text())
    assert {ROOT / path for path in linked} == set(PAGES[1:])


def test_the_architecture_page_has_a_row_for_each_package_and_no_other():
    text = (ROOT / "docs/developers/architecture.md").read_text()
    usual = {"management", "migrations", "templatetags", "static", "data"}
    named = set(re.findall(rf"`({'|'.join(APPS)})/(\w+)/`", text))
    found = {(app, f.parent.name) for app in APPS for f in (ROOT / app).glob("*/__init__.py")}
    assert {package for _, package in named ^ found} <= usual


def test_every_module_starts_by_saying_what_it_does():
    files = (file for app in APPS for file in (ROOT / app).rglob("*.py"))
    ours = (file for file in files if "migrations" not in file.parts)
    assert [file for file in ours if not file.read_text().startswith(('"""', 'r"""'))] == []
