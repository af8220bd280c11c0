"""Telling the user that kernels are being compiled. It imports no numba, so `--help` stays fast."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_compiled: int | None = None
"""How many kernels have been compiled within `compile_notice`. `None` outside it."""


@contextmanager
def compile_notice() -> Iterator[None]:
    """Within this, announce compiling once on stderr. A terminal also gets a running count."""
    global _compiled
    _compiled = 0
    try:
        yield
    finally:
        _compiled = None


@contextmanager
def announcing_compile() -> Iterator[None]:
    """Wrap the compiling of one kernel in this. Loading one from the cache is not announced."""
    global _compiled
    if _compiled == 0:
        print("Compiling for this machine. Later starts are quick.", file=sys.stderr)
    if _compiled is not None:
        _compiled += 1
        _show_count(f"kernel {_compiled}")
    try:
        yield
    finally:
        _show_count("")


def _show_count(text: str) -> None:
    terminal = sys.__stderr__  # A progress bar replaces `sys.stderr`, and would keep every count.
    if _compiled and terminal and terminal.isatty():
        print(f"{text:12}", end="\r", file=terminal, flush=True)
