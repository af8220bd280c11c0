"""A whole run of `mspacbot train`: train, write the weights, then score every round."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from mspacbot.agents.neural.agent import Neural
from mspacbot.agents.params import params_text
from mspacbot.bench.match import Protocol
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import plain_console
from mspacbot.tune.train.curve import plot_curve, score_rounds
from mspacbot.tune.train.recorded import RecordedGames
from mspacbot.tune.train.rounds import ExampleSource, TrainingRound, train
from mspacbot.tune.train.selfplay import SelfPlay


class Recipe(NamedTuple):
    """All that the weights depend on."""

    moves: int
    seed: int
    recordings: Sequence[Path]

    @property
    def command(self) -> str:
        words = ["mspacbot", "train", "--moves", str(self.moves), "--seed", str(self.seed)]
        for place in self.recordings:
            # By name alone: the network's parameters go into every recording that it plays.
            words += ["--recordings", printable(place.absolute().name)]
        return shlex.join(words)


class Trial(NamedTuple):
    """The games that each round's network plays, and where their scores are drawn."""

    games: int
    protocol: Protocol
    jobs: int | None
    plot: Path


def run_training(recipe: Recipe, out: Path, trial: Trial | None, force: bool) -> Plain:
    console = plain_console(stderr=True)
    rounds = _train_with_progress(recipe, console)
    weights = rounds[-1].weights
    with new_file(out, force) as draft:
        text = params_text(Neural, {"network": weights.model_dump()})
        draft.write_text(text, encoding="utf-8", newline="\n")
    curve: list[Plain] = [{"moves": each.moves, "labels": each.label_counts} for each in rounds]
    summary = {
        "agent": Neural.name,
        "source": "recordings" if recipe.recordings else "self-play",
        "command": recipe.command,
        "checksum": weights.checksum,
        "out": str(out),
        "plot": trial and str(trial.plot),
        "curve": curve,
    }
    if trial:
        console.print(f"The weights are in {out}. Now each round's network plays.")
        seeds = range(recipe.seed, recipe.seed + trial.games)
        scores = score_rounds(rounds, seeds, trial.protocol, trial.jobs)
        summary["curve"] = [point | score for point, score in zip(curve, scores, strict=True)]
        plot_curve(summary, trial.plot, force)
    return summary


def _train_with_progress(recipe: Recipe, console: Console) -> list[TrainingRound]:
    source: ExampleSource = (
        RecordedGames(recipe.recordings) if recipe.recordings else SelfPlay(recipe.seed)
    )
    moves = TextColumn("{task.completed:,} of {task.total:,} moves")
    columns, is_hidden = (BarColumn(), moves, TimeElapsedColumn()), not console.is_terminal
    rounds = []
    with Progress(*columns, console=console, transient=True, disable=is_hidden) as progress:
        task = progress.add_task("", total=recipe.moves)

        def report(moves: int) -> None:
            progress.update(task, completed=min(moves, recipe.moves))

        for each in train(source, recipe.moves, recipe.seed, recipe.command, report):
            rounds.append(each)
            console.print(f"Round {len(rounds)}: trained on {each.moves:,} moves.")
    if rounds[-1].moves < recipe.moves:
        console.print("The recordings hold no more.")
    return rounds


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
