"""Telling the user that kernels are being compiled. It imports no numba, so `--help` stays fast."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count

_listeners: list[tuple[Callable[[], None], Callable[[], None]]] = []


@contextmanager
def on_compile(
    callback: Callable[[int], None], ended: Callable[[], None] = lambda: None
) -> Iterator[None]:
    """Call back with 1, 2, 3... as each kernel begins to compile. Loading one does not count.

    Where these are nested, only the innermost is called.
    """
    counter = count(1)
    _listeners.append((lambda: callback(next(counter)), ended))
    try:
        yield
    finally:
        _listeners.pop()


@contextmanager
def announcing_compile() -> Iterator[None]:
    began, ended = _listeners[-1] if _listeners else (lambda: None, lambda: None)
    began()
    try:
        yield
    finally:
        ended()


def compile_notice() -> AbstractContextManager[None]:
    """One line on stderr, and on a terminal a running count that leaves no trace."""
    return on_compile(_print_notice, lambda: _show_count(""))


def _print_notice(kernels: int) -> None:
    if kernels == 1:
        print("Compiling for this machine. Later starts are quick.", file=sys.stderr)
    _show_count(f"kernel {kernels}")


def _show_count(text: str) -> None:
    terminal = sys.__stderr__  # A progress bar replaces `sys.stderr`, and would keep every count.
    if terminal and terminal.isatty():
        print(f"{text:12}", end="\r", file=terminal, flush=True)
