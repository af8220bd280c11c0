"""`mspacbot train`."""

import json
from pathlib import Path
from typing import Annotated

from mspacbot.cli.bench import Jobs, MaxFrames
from mspacbot.cli.options import ForceOption, JsonOption, option
from mspacbot.core.errors import InputError
from mspacbot.core.extras import require_extra
from mspacbot.core.versions import versions

Out = Annotated[Path, option("FILE", "Write the weights to this file, for use with --params.")]
Moves = Annotated[int, option("N", "How many moves to learn from.", min=100, max=1_000_000)]
Recordings = Annotated[
    list[Path] | None,
    option("PATH", "Learn from this recording or folder, not self-play. May be repeated."),
]
Seed = Annotated[int, option("N", "The seed of training and of the test games.", min=0, max=2**30)]
Games = Annotated[int, option("N", "Test games for each round; 0 for none.", min=0, max=1000)]
Plot = Annotated[Path | None, option("OUT", "Plot the scores here. Default: beside --out.")]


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
    require_extra("tune", "Training", "sklearn")
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.plot import PLOT_SUFFIXES
    from mspacbot.devices.output import check_outputs, check_suffix
    from mspacbot.tune.train.session import add_scores, plot_curve, print_training, run_training

    if plot and not games:
        raise InputError("With --games 0 there are no scores to plot. Leave out one of the two.")
    plot = (plot or out.with_suffix(".png")) if games else None
    check_suffix(plot, PLOT_SUFFIXES)
    check_outputs([out, plot], recordings or (), force)
    summary, rounds = run_training(moves, seed, recordings or (), out, force)
    if plot:
        seeds = range(seed, seed + games)
        add_scores(summary, rounds, seeds, Protocol(max_frames=max_frames), jobs)
        plot_curve(summary, plot, force)
        summary["plot"] = str(plot)
    if as_json:
        print(json.dumps(summary | {"versions": versions()}))
    else:
        print_training(summary)
