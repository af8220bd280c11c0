"""`mspacbot tune`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli import bench, options
from mspacbot.cli.options import option
from mspacbot.core.extras import require_extra

Out = Annotated[Path | None, option("FILE", "Write the result here. Default: AGENT-tuned.toml.")]
Only = Annotated[list[str] | None, option("NAME,...", "Tune only these parameters.")]
Fixed = Annotated[list[str] | None, option("NAME,...", "Leave these parameters as they are.")]
Population = Annotated[int, option("N", "Parameter sets in each generation.", min=2, max=200)]
Generations = Annotated[int, option("N", "How many generations.", min=1, max=1000)]
Games = Annotated[
    int, option("N", "Games that the best sets of a generation play.", min=1, max=1000)
]
Confirm = Annotated[int, option("N", "New games on which to test the winner.", min=2, max=10_000)]
Spread = Annotated[
    float, option("SHARE", "A mutation's mean size, as a share of the range.", min=0.01, max=0.4)
]
Plot = Annotated[Path | None, option("OUT", "Plot the scores, as PNG, SVG or PDF.")]


def tune(
    context: typer.Context,
    agent: options.AgentOption = None,
    params: options.ParamsOption = None,
    out: Out = None,
    only: Only = None,
    fixed: Fixed = None,
    population: Population = 12,
    generations: Generations = 6,
    games: Games = 8,
    confirm: Confirm = 20,
    spread: Spread = 0.12,
    seed: options.SeedOption = 1000,
    edition: bench.EditionName = "",
    max_frames: bench.FrameLimit = None,
    from_level: bench.FromLevel = 1,
    max_level: bench.MaxLevel = None,
    delay: bench.Delay = 0,
    jitter: bench.Jitter = 0,
    drop: bench.Drop = 0.0,
    plot: Plot = None,
    force: options.ForceOption = False,
    jobs: bench.Jobs = None,
    scheduler: bench.Scheduler = None,
    reuse: bench.Reuse = None,
    as_json: options.JsonOption = False,
) -> None:
    """Search for better parameters with a genetic algorithm, and test them on new seeds."""
    require_extra("tune", "Tuning", "pymoo")
    from mspacbot.agents.registry import create_agent
    from mspacbot.bench.match import Protocol
    from mspacbot.bench.plot import PLOT_SUFFIXES
    from mspacbot.bench.session import open_session
    from mspacbot.cli.inputs import files_named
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


def _names(options: list[str] | None) -> list[str]:
    return " ".join(options or ()).replace(",", " ").split()
