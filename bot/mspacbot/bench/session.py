"""A whole benchmark: take what is saved, play the rest, show progress."""

from collections.abc import Sequence
from contextlib import closing

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from mspacbot.bench.match import Match, Result
from mspacbot.bench.saved import SavedGames
from mspacbot.bench.table import simulated_mark
from mspacbot.bench.workers import play_matches


def run_matches(
    labels: Sequence[str], matches: Sequence[Match], jobs: int, fresh: bool
) -> list[Result]:
    """Results in the order of `matches`, whose entrants take turns as their `labels` do."""
    saved = SavedGames()
    console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
    results = [None if fresh else saved.load(match) for match in matches]
    unplayed = [match for match, result in zip(matches, results, strict=True) if result is None]
    if done := len(matches) - len(unplayed):
        console.print(f"{done} of {len(matches)} games were saved. --fresh plays them again.")
    with _progress(console) as progress:
        task = progress.add_task("", total=len(matches), completed=done, frames=0)
        games = play_matches(unplayed, jobs, lambda frames: progress.update(task, frames=frames))
        with closing(games):
            for match, result in games:
                index = next(i for i, each in enumerate(matches) if each is match)
                results[index] = result
                try:
                    saved.save(match, result)
                except OSError as error:
                    console.print(f"This game cannot be saved for resuming: {error}")
                console.print(
                    f"{labels[index % len(labels)]}, seed {match.seed}: {result.score:,} points, "
                    f"level {result.level or '?'}, {result.frames:,} frames"
                    + simulated_mark(match.protocol.is_simulated)
                )
                progress.advance(task)
    return [result for result in results if result is not None]


def _progress(console: Console) -> Progress:
    return Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("games, {task.fields[frames]:,} frames"),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal,
    )
