"""`mspacbot bench`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli.options import (
    AgentOption,
    ForceOption,
    GhostsOption,
    JsonOption,
    ParamsOption,
    ProfileOption,
    SeedOption,
    option,
)
from mspacbot.core.errors import InputError

EditionName = Annotated[
    str, option("NAME", "The game: atari (on the cartridge) or arcade (simulated).")
]
Generated = Annotated[
    bool, typer.Option("--generated", help="Give each seed its own maze, art and rules.")
]
Perfect = Annotated[
    bool,
    typer.Option("--perfect", help="With --generated, give the bot true places, not pixels."),
]
Games = Annotated[int, option("N", "How many games to play.", min=1, max=10_000)]
MaxFrames = Annotated[int, option("N", "End a game after this many frames.", min=1)]
FrameLimit = Annotated[
    int | None,
    option("N", "End a game after N frames. The default is 108,000 without --max-level.", min=1),
]
FromLevel = Annotated[int, option("N", "Begin a simulated game on this level.", min=1, max=1000)]
MaxLevel = Annotated[
    int | None, option("N", "End a game once this level is cleared.", min=1, max=1000)
]
Account = Annotated[
    bool, typer.Option("--account", help="Show where points and frames went, level by level.")
]
Delay = Annotated[int, option("FRAMES", "Delay every move by this many frames.", min=0, max=60)]
Jitter = Annotated[int, option("FRAMES", "Delay moves by up to this much more.", min=0, max=60)]
Drop = Annotated[
    float, option("RATE", "Hide this share of the frames from the bot.", min=0, max=0.9)
]
_STICKY = "The chance that a frame repeats the last move: 0.25, or 0 if simulated."
Sticky = Annotated[float | None, option("RATE", _STICKY, min=0, max=1)]
ActEvery = Annotated[int, option("N", "Change the move only on every Nth frame.", min=1, max=60)]
Noops = Annotated[int, option("N", "Vary the start by up to N frames of no move.", min=0, max=600)]
Csv = Annotated[Path | None, option("OUT", "Write a CSV file with a row for each game.")]
Against = Annotated[list[str] | None, option("NAME", "Compare with this agent. May be repeated.")]
AgainstParams = Annotated[list[Path] | None, option("FILE", "Compare with this parameter file.")]
Plot = Annotated[Path | None, option("OUT", "Plot the scores, as PNG, SVG or PDF.")]
Record = Annotated[Path | None, option("DIR", "Record every game in this folder.")]
Deaths = Annotated[Path | None, option("DIR", "Save a clip of each death, and list causes.")]
Jobs = Annotated[
    int | None, option("N", "Games to play at once. Default: one a core.", min=1, max=256)
]
Scheduler = Annotated[str | None, option("ADDRESS", "Play on this dask.distributed cluster.")]
Reuse = Annotated[
    bool | None,
    option(
        None,
        "Take results from any earlier run, or from none. By default a stopped run resumes.",
        "--reuse/--fresh",
    ),
]


def bench(
    context: typer.Context,
    agent: AgentOption = None,
    params: ParamsOption = None,
    edition: EditionName = "",
    generated: Generated = False,
    perfect: Perfect = False,
    ghosts: GhostsOption = 4,
    profile: ProfileOption = None,
    seed: SeedOption = 0,
    games: Games = 30,
    max_frames: FrameLimit = None,
    from_level: FromLevel = 1,
    max_level: MaxLevel = None,
    sticky: Sticky = None,
    delay: Delay = 0,
    jitter: Jitter = 0,
    drop: Drop = 0.0,
    act_every: ActEvery = 1,
    noops: Noops = 0,
    against: Against = None,
    against_params: AgainstParams = None,
    account: Account = False,
    plot: Plot = None,
    csv: Csv = None,
    force: ForceOption = False,
    record: Record = None,
    deaths: Deaths = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reuse: Reuse = None,
    as_json: JsonOption = False,
) -> None:
    """Score an agent: seeded games from pixels on the built-in emulator, or simulated ones."""
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.plot import PLOT_SUFFIXES, plot_scores
    from mspacbot.bench.run import choose_entrants, plan_matches
    from mspacbot.bench.session import run_matches
    from mspacbot.bench.sheet import write_csv
    from mspacbot.bench.summary import summarise_run
    from mspacbot.bench.table import print_summary
    from mspacbot.cli.inputs import files_named
    from mspacbot.devices.output import check_outputs, check_suffix

    if perfect and not generated:
        raise InputError("--perfect is for generated games. Add --generated, or leave it out.")
    if generated and account:
        raise InputError("An account needs the machine's scoring. Leave out --account.")
    against, against_params = against or [], against_params or []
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
