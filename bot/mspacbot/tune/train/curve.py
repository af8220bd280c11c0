"""Score against the amount of data: each round's network plays the same benchmark games."""

from collections.abc import Sequence
from pathlib import Path

from mspacbot.agents.neural.agent import Neural
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.plot import save_figure
from mspacbot.bench.session import run_matches
from mspacbot.bench.summary import summarise
from mspacbot.core.arrays import Plain
from mspacbot.tune.train.rounds import TrainingRound

_FIGURES = ("mean_score", "interval", "games")


def score_rounds(
    rounds: Sequence[TrainingRound], seeds: range, protocol: Protocol, jobs: int | None
) -> list[Plain]:
    params = (Neural.Params.model_validate({"network": each.weights}) for each in rounds)
    entrants = [Entrant.of(Neural(each)) for each in params]
    matches = [
        Match(entrant=entrant, seed=seed, protocol=protocol)
        for seed in seeds
        for entrant in entrants
    ]
    results = run_matches([f"{each.moves:,} moves" for each in rounds], matches, jobs)
    summaries = (summarise(each, results[i :: len(rounds)]) for i, each in enumerate(entrants))
    return [{name: summary[name] for name in _FIGURES} for summary in summaries]


def plot_curve(summary: Plain, path: Path, force: bool) -> None:
    from matplotlib.figure import Figure  # Half a second, which only a plot should cost.

    points = summary["curve"]
    moves = [point["moves"] for point in points]
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    games = [(point["moves"], game["score"]) for point in points for game in point["games"]]
    axes.scatter(*zip(*games, strict=True), color="C0", alpha=0.4, linewidth=0, label="A game")
    axes.plot(moves, [point["mean_score"] for point in points], "o-", color="C1", label="Mean")
    if points[0]["interval"]:
        low, high = zip(*(point["interval"] for point in points), strict=True)
        axes.fill_between(moves, low, high, color="C1", alpha=0.15, lw=0, label="95% interval")
    axes.set(xscale="log", xlabel=f"Labelled moves, from {summary['source']}", ylabel="Score")
    axes.set_title("Score on the Atari benchmark against the amount of data")
    axes.set_xticks(moves, [f"{each:,}" for each in moves])
    axes.minorticks_off()
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    save_figure(figure, path, force)
