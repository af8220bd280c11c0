"""The `mspacbot` command. Subcommands import what they need when they run, to start fast."""

import sys
from contextlib import redirect_stderr, redirect_stdout

import typer

from mspacbot.cli import agents, bench, calibrate, doctor, export, play, read, replay, train, tune
from mspacbot.cli.options import StrictCommand
from mspacbot.core.compile_notice import compile_notice
from mspacbot.core.errors import MspacbotError
from mspacbot.core.stream import Stream
from mspacbot.core.text import printable
from mspacbot.devices.signals import exiting_on_signals

app = typer.Typer(
    help="Play Ms. Pac-Man in a window: pixels in, keys out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    play.play,
    read.read,
    replay.replay,
    calibrate.calibrate,
    bench.bench,
    tune.tune,
    train.train,
    export.export,
    agents.agents,
    doctor.doctor,
):
    app.command(cls=StrictCommand)(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from mspacbot.core.versions import versions, versions_line

        print(versions_line(versions()))
        raise typer.Exit


@app.callback()
def _common_options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, help="Print the version."
    ),
) -> None:
    pass


def main() -> None:
    results, messages = Stream(sys.stdout), Stream(sys.stderr)
    try:
        with exiting_on_signals(), redirect_stdout(results), redirect_stderr(messages):
            try:
                with compile_notice():
                    app(prog_name="mspacbot")
            except SystemExit:  # Typer always ends with one.
                results.raise_failure()
                raise
            finally:
                results.flush()
    except MspacbotError as error:
        print("mspacbot:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        sys.exit(error.exit_status)
