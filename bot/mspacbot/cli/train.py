"""`mspacbot train`."""

import json
from pathlib import Path

from mspacbot.cli import bench, options
from mspacbot.cli.options import option
from mspacbot.core.errors import InputError
from mspacbot.core.extras import require_extra
from mspacbot.core.versions import versions


def train(
    out: Path = option("--out FILE", "Write the weights here, for --params.", Path("neural.toml")),
    moves: int = option("--moves N", "How many moves to learn from.", 100_000, min=100, max=10**6),
    recordings: list[Path] = option(
        "--recordings PATH",
        "Learn from this recording or folder, not self-play. May be repeated.",
        [],
    ),
    seed: int = option(
        "--seed N", "The seed of training and of the test games.", 1000, min=0, max=2**30
    ),
    games: int = option("--games N", "Test games for each round; 0 for none.", 6, min=0, max=1000),
    plot: Path | None = option("--plot OUT", "Plot the scores here. Default: beside --out."),
    max_frames: int = option("--max-frames N", "End a game after N frames.", 108_000, min=1),
    jobs: int | None = bench.JOBS,
    force: bool = options.FORCE,
    as_json: bool = options.JSON,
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
    check_outputs([out, plot], recordings, force)
    summary, rounds = run_training(moves, seed, recordings, out, force)
    if plot:
        seeds = range(seed, seed + games)
        add_scores(summary, rounds, seeds, Protocol(max_frames=max_frames), jobs)
        plot_curve(summary, plot, force)
        summary["plot"] = str(plot)
    if as_json:
        print(json.dumps(summary | {"versions": versions()}))
    else:
        print_training(summary)
