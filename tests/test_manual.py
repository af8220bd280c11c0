"""Every page, section, picture and script that the project names exists."""

import re

import pytest

from tests.manual import ROOT, headings

PAGES = [
    page
    for folder in (".", "docs", "benchmarks", "replays")
    for page in (ROOT / folder).glob("*.md")
]
SOURCES = [
    file
    for folder in ("bot", "benchmarks", "tests", "tools")
    for file in (ROOT / folder).rglob("*.py")
]


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not anchor or not target.exists():
        return target.exists()
    return anchor in [found for found, *_ in headings(target.read_text("utf-8"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_each_page_and_script_that_is_mentioned_exists():
    missing = []
    for file in {*PAGES, *SOURCES} - {ROOT / "CHANGELOG.md"}:  # That names what was removed.
        text = file.read_text("utf-8")
        paths = re.findall(r"\b(?:docs|benchmarks|tools)/[\w-]+\.(?:md|py)", text)
        modules = re.findall(r"(?:-m|from) (benchmarks|tools)\.(\w+)", text)
        paths += [f"{folder}/{name}.py" for folder, name in modules]
        missing += [(file.name, path) for path in paths if not (ROOT / path).exists()]
    assert missing == []
