"""The sections and the examples of the pages in docs/, so that tests can run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
_CODE_OR_HEADING = re.compile(r"^```.*?^```|^(#+) ([^\n]*)", re.MULTILINE | re.DOTALL)


def headings(text):
    """Each heading's anchor as GitHub makes it, its depth, and where it begins in `text`."""
    return [
        (re.sub(r"[^\w -]", "", found[2].lower()).replace(" ", "-"), len(found[1]), found.start())
        for found in _CODE_OR_HEADING.finditer(text)
        if found[1]
    ]


def section(link):
    """The text that a link such as `agents.md#fuzzy` leads to, with its subsections."""
    page, _, anchor = link.partition("#")
    text = (ROOT / "docs" / page).read_text("utf-8")
    [(depth, start)] = [(depth, start) for name, depth, start in headings(text) if name == anchor]
    ends = (at for _, other_depth, at in headings(text) if at > start and other_depth <= depth)
    return text[start : next(ends, None)]


def examples(link, language="python"):
    return re.findall(f"```{language}\n(.*?)```", section(link), re.DOTALL)
