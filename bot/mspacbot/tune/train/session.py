"""A whole run of `mspacbot train`: train, write the weights, then score every round."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from mspacbot.agents.neural.agent import Neural
from mspacbot.agents.params import params_text
from mspacbot.bench.match import Entrant, Protocol, matches_of
from mspacbot.bench.plot import save_figure
from mspacbot.bench.session import run_matches
from mspacbot.bench.summary import summarise_run
from mspacbot.bench.table import sides_of
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import new_progress, plain_console, tell
from mspacbot.tune.train.recorded import RecordedGames
from mspacbot.tune.train.rounds import TrainingRound, train
from mspacbot.tune.train.selfplay import SelfPlay


def run_training(
    moves: int, seed: int, recordings: Sequence[Path], out: Path, force: bool
) -> tuple[Plain, list[TrainingRound]]:
    """Write the last round's weights. Returns what `train --json` prints, and every round."""
    words = ["mspacbot", "train", "--moves", str(moves), "--seed", str(seed)]
    for place in recordings:
        # No folder is named, since this command goes into every recording that the network plays.
        words += ["--recordings", printable(place.absolute().name)]
    source, rounds = RecordedGames(recordings) if recordings else SelfPlay(seed), []
    gathered = TextColumn("{task.completed:,} of {task.total:,} moves")
    with new_progress(BarColumn(), gathered, TimeElapsedColumn()) as progress:
        task = progress.add_task("", total=moves)

        def report(count: int) -> None:
            progress.update(task, completed=min(count, moves))

        for each in train(source.positions, moves, seed, shlex.join(words), report):
            rounds.append(each)
            tell(f"Round {len(rounds)}: trained on {each.moves:,} moves.")
    if rounds[-1].moves < moves:
        tell("The recordings hold no more.")
    weights = rounds[-1].weights
    with new_file(out, force) as draft:
        text = params_text(Neural, {"network": weights.model_dump()})
        draft.write_text(text, encoding="utf-8", newline="\n")
    return {
        "agent": Neural.name,
        "source": "recordings" if recordings else "self-play",
        "command": weights.command,
        "checksum": weights.checksum,
        "out": str(out),
        "plot": None,
        "curve": [{"moves": each.moves, "labels": each.label_counts} for each in rounds],
    }, rounds


def print_training(summary: Plain) -> None:
    titles = ["Moves", "Fatal (-1)", "Idle (0)", "Right (1)", "Mean score"]
    is_scored = summary["plot"] is not None
    table = Table(*(Column(each, justify="right") for each in titles[: 4 + is_scored]), box=None)
    for point in summary["curve"]:
        score = [point["mean_score"]] if is_scored else []
        table.add_row(*(f"{n:,.0f}" for n in (point["moves"], *point["labels"].values(), *score)))
    console = plain_console()
    console.soft_wrap = True
    console.print(table)
    console.print(f"\nWeights: {summary['out']}, checksum {summary['checksum']}")
    if is_scored:
        console.print(f"Plot: {summary['plot']}")
    console.print(f"To use them: mspacbot play --params {shlex.quote(summary['out'])}")


def add_scores(
    summary: Plain, rounds: list[TrainingRound], seeds: range, protocol: Protocol, jobs: int | None
) -> None:
    """Let each round's network play the same games, and add their scores to the curve."""
    tell(f"The weights are in {summary['out']}. Now each round's network plays.")
    params = (Neural.Params.model_validate({"network": each.weights}) for each in rounds)
    matches = matches_of([Entrant.of(Neural(each)) for each in params], seeds, protocol)
    labels = [f"{each.moves:,} moves" for each in rounds]
    sides = sides_of(summarise_run(labels, matches, run_matches(labels, matches, jobs)))
    for point, side in zip(summary["curve"], sides, strict=True):
        point |= {name: side[name] for name in ("mean_score", "interval", "games")}


def plot_curve(summary: Plain, path: Path, force: bool) -> None:
    from matplotlib.figure import Figure  # It takes half a second to import.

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
