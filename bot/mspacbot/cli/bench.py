"""`mspacbot bench`."""

import json
from pathlib import Path

import typer

from mspacbot.cli import options
from mspacbot.cli.options import files_named, flag, option
from mspacbot.core.errors import InputError

# `tune` and `train` take some of these too.
EDITION = option("--edition NAME", "The game: atari (on the cartridge) or arcade (simulated).", "")
MAX_FRAMES = option(
    "--max-frames N", "End a game after N frames. Default: 108,000, without --max-level.", min=1
)
FROM_LEVEL = option("--from-level N", "Begin a simulated game on this level.", 1, min=1, max=1000)
MAX_LEVEL = option("--max-level N", "End a game once this level is cleared.", min=1, max=1000)
DELAY = option("--delay FRAMES", "Delay every move by this many frames.", 0, min=0, max=60)
JITTER = option("--jitter FRAMES", "Add a random delay of up to this much.", 0, min=0, max=60)
DROP = option("--drop RATE", "Hide this share of the frames from the bot.", 0.0, min=0, max=0.9)
PLOT = option("--plot OUT", "Plot the scores, as PNG, SVG or PDF.")
JOBS = option("--jobs N", "Games to play at once. Default: one a core.", min=1, max=256)
SCHEDULER = option("--scheduler ADDRESS", "Play on this dask.distributed cluster.")
REUSE = flag(
    "--reuse/--fresh",
    "Take results from any earlier run, or from none. By default a stopped run resumes.",
    None,
)


def bench(
    context: typer.Context,
    agent: str | None = options.AGENT,
    params: Path | None = options.PARAMS,
    edition: str = EDITION,
    generated: bool = flag("--generated", "Give each seed its own maze, art and rules."),
    perfect: bool = flag("--perfect", "With --generated, give the bot true places, not pixels."),
    ghosts: int = options.GHOSTS,
    profile: str | None = options.PROFILE,
    seed: int = options.SEED,
    games: int = option("--games N", "How many games to play.", 30, min=1, max=10_000),
    max_frames: int | None = MAX_FRAMES,
    from_level: int = FROM_LEVEL,
    max_level: int | None = MAX_LEVEL,
    sticky: float | None = option(
        "--sticky RATE",
        "The chance that a frame repeats the last move: 0.25, or 0 if simulated.",
        min=0,
        max=1,
    ),
    delay: int = DELAY,
    jitter: int = JITTER,
    drop: float = DROP,
    act_every: int = option(
        "--act-every N", "Change the move only on every Nth frame.", 1, min=1, max=60
    ),
    noops: int = option("--noops N", "Begin with up to N frames of no move.", 0, min=0, max=600),
    against: list[str] = option("--against NAME", "Compare with this agent. May be repeated.", []),
    against_params: list[Path] = option(
        "--against-params FILE", "Compare with this parameter file.", []
    ),
    account: bool = flag("--account", "Show where points and frames went, level by level."),
    plot: Path | None = PLOT,
    csv: Path | None = option("--csv OUT", "Write a CSV file with a row for each game."),
    force: bool = options.FORCE,
    record: Path | None = option("--record DIR", "Record every game in this folder."),
    deaths: Path | None = option("--deaths DIR", "Save a clip of each death, and list causes."),
    jobs: int | None = JOBS,
    scheduler: str | None = SCHEDULER,
    reuse: bool | None = REUSE,
    as_json: bool = options.JSON,
) -> None:
    """Score an agent: seeded games from pixels on the built-in emulator, or simulated ones."""
    from mspacbot.bench.csv_file import write_csv
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.planning import choose_entrants, plan_matches
    from mspacbot.bench.plot import PLOT_SUFFIXES, plot_scores
    from mspacbot.bench.session import run_matches
    from mspacbot.bench.summary import summarise_run
    from mspacbot.bench.table import print_summary
    from mspacbot.devices.output import check_outputs, check_suffix

    if perfect and not generated:
        raise InputError("--perfect is for generated games. Add --generated, or leave it out.")
    if generated and account:
        raise InputError("An account needs the machine's scoring. Leave out --account.")
    entrants, labels = choose_entrants(agent, params, against, against_params)
    check_suffix(plot, PLOT_SUFFIXES)
    inputs = [params, *against_params, *files_named(agent, *against, profile=profile)]
    check_outputs([plot, csv], inputs, force)
    protocol = Protocol.of(**context.params, from_pixels=not perfect)
    matches = plan_matches(entrants, range(seed, seed + games), protocol, profile, record, deaths)
    summary = summarise_run(labels, matches, run_matches(labels, matches, jobs, reuse, scheduler))
    if as_json:
        print(json.dumps(summary))
    else:
        print_summary(summary, with_account=account)
    if csv:
        write_csv(summary, csv, force)
    if plot:
        plot_scores(summary, plot, force)
