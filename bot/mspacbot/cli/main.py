"""The `mspacbot` command. Subcommands import what they need when they run, to start fast."""

import sys

import typer

from mspacbot.cli import agents, bench, calibrate, doctor, play, read, replay, train, tune
from mspacbot.core.compile_notice import compile_notice
from mspacbot.core.errors import MspacbotError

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
app.command()(agents.agents)
app.command()(doctor.doctor)


def main() -> None:
    try:
        with compile_notice():
            app(prog_name="mspacbot")
    except MspacbotError as error:
        print(f"mspacbot: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
