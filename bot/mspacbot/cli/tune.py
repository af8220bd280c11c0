"""`mspacbot tune`."""

import json
from pathlib import Path

import typer

from mspacbot.cli import bench, options
from mspacbot.cli.options import files_named, option
from mspacbot.core.extras import require_extra


def tune(
    context: typer.Context,
    agent: str | None = options.AGENT,
    params: Path | None = options.PARAMS,
    out: Path | None = option("--out FILE", "Write the result here. Default: AGENT-tuned.toml."),
    only: list[str] = option("--only NAME,...", "Tune only these parameters.", []),
    fixed: list[str] = option("--fixed NAME,...", "Leave these parameters as they are.", []),
    population: int = option(
        "--population N", "Parameter sets in each generation.", 12, min=2, max=200
    ),
    generations: int = option("--generations N", "How many generations.", 6, min=1, max=1000),
    games: int = option(
        "--games N", "Games that the best sets of a generation play.", 8, min=1, max=1000
    ),
    confirm: int = option("--confirm N", "New games to test the winner on.", 20, min=2, max=10_000),
    spread: float = option(
        "--spread SHARE",
        "A mutation's mean size, as a share of the range.",
        0.12,
        min=0.01,
        max=0.4,
    ),
    seed: int = option("--seed N", "The first game's seed.", 1000, min=0, max=2**30),
    edition: str = bench.EDITION,
    max_frames: int | None = bench.MAX_FRAMES,
    from_level: int = bench.FROM_LEVEL,
    max_level: int | None = bench.MAX_LEVEL,
    delay: int = bench.DELAY,
    jitter: int = bench.JITTER,
    drop: float = bench.DROP,
    plot: Path | None = bench.PLOT,
    force: bool = options.FORCE,
    jobs: int | None = bench.JOBS,
    scheduler: str | None = bench.SCHEDULER,
    reuse: bool | None = bench.REUSE,
    as_json: bool = options.JSON,
) -> None:
    """Search for better parameters with a genetic algorithm, and test them on new seeds."""
    require_extra("tune", "Tuning", "pymoo")
    from mspacbot.agents.registry import create_agent
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.plot import PLOT_SUFFIXES
    from mspacbot.bench.session import open_session
    from mspacbot.devices.output import check_outputs, check_suffix
    from mspacbot.tune.genes import Genome
    from mspacbot.tune.report import plot_tuning, print_report, write_tuned_params
    from mspacbot.tune.tuning import Plan, Tuning

    start = create_agent(agent, params)
    genome = Genome(start, _names(only), _names(fixed))
    out = out or Path(f"{start.name}-tuned.toml")
    check_suffix(plot, PLOT_SUFFIXES)
    check_outputs([out, plot], [params, *files_named(agent)], force)
    plan = Plan(population, generations, games, confirm, spread, seed)
    protocol = Protocol.of(**context.params)
    with open_session(plan.most_games, jobs, reuse, scheduler) as session:
        report = Tuning(start, genome, protocol, plan, session).run() | {"file": str(out)}
    write_tuned_params(type(start), report, force)
    if as_json:
        print(json.dumps(report))
    else:
        print_report(report)
    if plot:
        plot_tuning(report, plot, force)


def _names(lists: list[str]) -> list[str]:
    return " ".join(lists).replace(",", " ").split()
