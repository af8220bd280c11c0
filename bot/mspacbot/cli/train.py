"""`mspacbot train`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli.bench import Jobs, MaxFrames
from mspacbot.cli.options import ForceOption, JsonOption
from mspacbot.core.errors import InputError
from mspacbot.core.extras import require_tune_extra

Out = Annotated[Path, typer.Option(metavar="FILE", help="Where the weights go, for --params.")]
Moves = Annotated[
    int, typer.Option(metavar="N", min=100, max=1_000_000, help="Labelled moves to learn from.")
]
Recordings = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="PATH", help="Learn from this recording or folder, not self-play. May be repeated."
    ),
]
Seed = Annotated[
    int, typer.Option(metavar="N", min=0, max=2**30, help="Of the training and the first game.")
]
Games = Annotated[
    int, typer.Option(metavar="N", min=0, max=1000, help="Games for each point of the plot, or 0.")
]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="OUT", help="The plot, as PNG, SVG or PDF; by default beside --out."),
]


def train(
    out: Out = Path("neural.toml"),
    moves: Moves = 100_000,
    recordings: Recordings = None,
    seed: Seed = 1000,
    games: Games = 6,
    plot: Plot = None,
    max_frames: MaxFrames = 108_000,
    jobs: Jobs = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train the neural agent's network, and plot its score against the amount of data."""
    require_tune_extra("Training", "sklearn")
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.plot import check_plot_path
    from mspacbot.bench.workers import usable_cores
    from mspacbot.devices.output import check_outputs
    from mspacbot.tune.train.session import Recipe, Trial, print_training, run_training

    if plot and not games:
        raise InputError("With --games 0 there are no scores to plot. Leave out one of the two.")
    plot = (plot or out.with_suffix(".png")) if games else None
    check_plot_path(plot)
    check_outputs([out, plot], recordings or (), force)
    protocol = Protocol(max_frames=max_frames)
    trial = Trial(games, protocol, jobs or usable_cores(), plot) if plot else None
    summary = run_training(Recipe(moves, seed, recordings or ()), out, trial, force)
    if as_json:
        print(json.dumps(summary))
    else:
        print_training(summary)
