"""The `mspacbot` command. Subcommands import what they need when they run, to start fast."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any, TextIO

import typer

from mspacbot.cli import agents, bench, calibrate, doctor, export, play, read, replay, train, tune
from mspacbot.core.compile_notice import compile_notice
from mspacbot.core.errors import MspacbotError
from mspacbot.core.text import printable
from mspacbot.devices.signals import exiting_on_signals

app = typer.Typer(
    help="Play Ms. Pac-Man from an emulator's window: pixels in, keys out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(play.play)
app.command()(read.read)
app.command()(replay.replay)
app.command()(calibrate.calibrate)
app.command()(bench.bench)
app.command()(tune.tune)
app.command()(train.train)
app.command()(export.export)
app.command()(agents.agents)
app.command()(doctor.doctor)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from mspacbot.core.versions import versions, versions_line

        print(versions_line(versions()))
        raise typer.Exit


@app.callback()
def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        results = _Results(sys.stdout)
        with exiting_on_signals(), redirect_stdout(results), compile_notice():
            try:
                app(prog_name="mspacbot")
            finally:
                results.flush()
    except MspacbotError as error:
        print("mspacbot:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(error.exit_status)


class _Results:
    """Standard output, whose failure must not be taken for that of a file being written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._explaining():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._explaining():
            self._stream.flush()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Or Python would try again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if isinstance(error, BrokenPipeError):  # As after `| head`, which needs no word.
                sys.exit(1)
            raise MspacbotError(
                f"Cannot print the results: {error.strerror}. Send them somewhere else."
            ) from error
