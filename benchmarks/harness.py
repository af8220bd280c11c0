"""What the scripts share: a command line, a measured run of `mspacbot`, and a table of results."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import psutil
import typer

SAMPLE_SECONDS = 0.05


def main(*measures):
    """Make each function a subcommand, with its parameters as options. The first is the default."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    for measure in measures:
        app.command()(measure)
    names, words = [measure.__name__.replace("_", "-") for measure in measures], sys.argv[1:]
    is_chosen = len(measures) == 1 or set(words[:1]) & {*names, "--help"}
    app(words if is_chosen else [names[0], *words])


class Run(NamedTuple):
    result: Any
    """What the command printed with `--json`."""
    status: int
    seconds: float
    cpu_seconds: float
    peak_mb: float
    resident_mb: list[float]
    """Sampled at even times, from the start of the process to its end."""


def mspacbot(*arguments, meanwhile=None, has_json=True):
    """Run a command, and measure it from its start. Its stored games go to a scratch folder.

    `meanwhile` is called with the running process, and no memory is sampled until it returns.
    """
    command = [sys.executable, "-m", "mspacbot", *map(str, arguments), *["--json"] * has_json]
    peak, resident, before = 0.0, [], os.times()
    with TemporaryDirectory() as home, TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, env=os.environ | {"XDG_DATA_HOME": home})
        try:
            if meanwhile:
                meanwhile(process)
            while process.poll() is None:
                with suppress(KeyError):  # A process that is ending has no memory.
                    peak = peak_mb(process.pid)
                    resident.append(_status_mb(process.pid, "VmRSS"))
                time.sleep(SAMPLE_SECONDS)
        finally:
            if process.poll() is None:
                process.terminate()
                process.wait()
        after = os.times()
        output.seek(0)
        printed = output.read()
    if process.returncode and not printed:
        sys.exit(process.returncode)
    cpu_seconds = sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.
    seconds = after.elapsed - before.elapsed
    result = json.loads(printed) if has_json else None
    return Run(result, process.returncode, seconds, cpu_seconds, peak, resident)


def peak_mb(pid):
    """`getrusage` would also count what a child shared with us before it became `mspacbot`."""
    return _status_mb(pid, "VmHWM")


def _status_mb(pid, field):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return int(dict(line.split(":", 1) for line in lines)[field].split()[0]) * 1024 / 1e6


def print_table(rows):
    """Print dicts with the same keys as a Markdown table, each as soon as it has been measured."""
    for index, row in enumerate(rows):
        for cells in [row.values()] if index else [row, ["---"] * len(row), row.values()]:
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
