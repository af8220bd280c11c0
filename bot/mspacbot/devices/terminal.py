"""Results go to standard output; remarks and progress go to standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress, ProgressColumn

from mspacbot.core.text import printable

Item = TypeVar("Item")


def plain_console(stderr: bool = False) -> Console:
    """A console that treats no text as markup, and wraps no line on stderr."""
    return Console(stderr=stderr, highlight=False, markup=False, emoji=False, soft_wrap=stderr)


def tell(*remarks: str | None) -> None:
    for remark in filter(None, remarks):
        print(printable(remark), file=sys.stderr)


def new_progress(*columns: ProgressColumn) -> Progress:
    """A bar that shows only on a terminal, and leaves no trace."""
    console = plain_console(stderr=True)
    is_hidden = not console.is_terminal
    return Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=is_hidden
    )


def with_progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    with new_progress() as progress:
        yield from progress.track(items, total, description=doing)
