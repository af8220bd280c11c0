"""`mspacbot bench`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from mspacbot.cli.options import (
    AgentOption,
    ForceOption,
    JsonOption,
    ParamsOption,
    ProfileOption,
    SeedOption,
)
from mspacbot.core.errors import InputError


def option(metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **limits)


EditionName = Annotated[
    Literal["atari", "arcade"],
    typer.Option("--edition", case_sensitive=False, help="Arcade games are simulated."),
]
Games = Annotated[int, option("N", "How many games.", min=1, max=10_000)]
MaxFrames = Annotated[int, option("N", "End a game after this many frames.", min=1)]
Delay = Annotated[int, option("FRAMES", "Every move arrives this late.", min=0, max=60)]
Drop = Annotated[float, option("RATE", "The share of frames not shown.", min=0, max=0.9)]
ActEvery = Annotated[int, option("N", "Move the stick on each Nth frame only.", min=1, max=60)]
Against = Annotated[str | None, option("NAME", "Compare with this agent, on the same seeds.")]
AgainstParams = Annotated[Path | None, option("FILE", "Compare with these parameters.")]
Plot = Annotated[Path | None, option("OUT", "Draw the scores, as PNG, SVG or PDF.")]
Record = Annotated[Path | None, option("DIR", "Record every game here.")]
Deaths = Annotated[Path | None, option("DIR", "Keep the seconds before each death; list causes.")]
Jobs = Annotated[int | None, option("N", "Games at once; by default one a core.", min=1, max=256)]
Scheduler = Annotated[str | None, option("ADDRESS", "Play on this dask.distributed cluster.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Play again the games that are saved.")]


def bench(
    agent: AgentOption = None,
    params: ParamsOption = None,
    edition: EditionName = "atari",
    profile: ProfileOption = None,
    seed: SeedOption = 0,
    games: Games = 30,
    max_frames: MaxFrames = 108_000,
    delay: Delay = 0,
    drop: Drop = 0.0,
    act_every: ActEvery = 1,
    against: Against = None,
    against_params: AgainstParams = None,
    plot: Plot = None,
    force: ForceOption = False,
    record: Record = None,
    deaths: Deaths = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    as_json: JsonOption = False,
) -> None:
    """Score an agent: seeded games from pixels on the built-in emulator, or simulated ones."""
    from mspacbot.agents.own import agent_file
    from mspacbot.agents.params import read_params_file
    from mspacbot.agents.registry import agent_names, create_agent
    from mspacbot.bench.match import Entrant, Match, Protocol
    from mspacbot.bench.plot import check_plot_path, plot_scores
    from mspacbot.bench.session import run_matches
    from mspacbot.bench.summary import summarise_run
    from mspacbot.bench.table import print_summary
    from mspacbot.cli.inputs import agent_source, profile_files
    from mspacbot.devices.output import check_outputs, new_file

    if against_params and not against and agent and agent_file(agent):
        against = agent if read_params_file(against_params)[0] not in agent_names() else None
    chosen = [(agent, params)] + [(against, against_params)] * bool(against or against_params)
    entrants = [Entrant.of(create_agent(name, file)) for name, file in chosen]
    labels = [
        f"{entrant.label} ({file.name})" if file else entrant.label
        for entrant, (_, file) in zip(entrants, chosen, strict=True)
    ]
    check_plot_path(plot)
    sources = [agent_source(agent), agent_source(against), *profile_files(profile)]
    check_outputs([plot], [params, against_params, *sources], force)
    if profile and edition == "arcade":
        raise InputError("A simulated arcade game has no emulator to read. Leave out --profile.")
    protocol = Protocol(
        edition=edition,
        from_pixels=edition == "atari" or bool(record or deaths),
        max_frames=max_frames,
        delay=delay,
        drop=drop,
        act_every=act_every,
    )
    conditions: dict[str, Any] = {"record_dir": _folder(record), "deaths_dir": _folder(deaths)}
    matches = [
        Match(entrant=entrant, seed=each, protocol=protocol, profile=profile, **conditions)
        for each in range(seed, seed + games)
        for entrant in entrants
    ]
    results = run_matches(labels, matches, jobs, fresh, scheduler)
    summary = summarise_run(labels, matches, results)
    if as_json:
        print(json.dumps(summary))
    else:
        print_summary(summary)
    if plot:
        with new_file(plot, force) as draft:
            plot_scores(summary, draft)


def _folder(path: Path | None) -> Path | None:
    if path is None:
        return None
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make a folder {path}: {error.strerror}. Name another.") from error
    return path.resolve()
