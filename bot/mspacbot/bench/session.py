"""A run of games: take those that are saved, play the rest, and show progress."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from mspacbot.bench.match import Match, Result
from mspacbot.bench.saved import SavedGames
from mspacbot.bench.table import simulated_mark
from mspacbot.bench.workers import LocalWorkers, Workers, usable_cores
from mspacbot.core.errors import InputError
from mspacbot.core.extras import require_extra
from mspacbot.devices.terminal import new_progress


class MatchRunner:
    def __init__(self, workers: Workers, progress: Progress, games: int, saved: SavedGames) -> None:
        self._workers, self._progress, self._saved = workers, progress, saved
        self._task = progress.add_task("", total=games, frames=0)

    def say(self, text: str) -> None:
        self._progress.console.print(text)

    def play(self, labels: Sequence[str], matches: Sequence[Match]) -> list[Result]:
        """Results in the order of `matches`, whose entrants take turns as their `labels` do."""
        results = [self._saved.load(match) for match in matches]
        unplayed = [index for index, result in enumerate(results) if result is None]
        if done := len(matches) - len(unplayed):
            run = "an earlier run" if self._saved.reuse else "an interrupted run"
            self.say(
                f"{done} of {len(matches)} games were saved by {run}. --fresh plays them again."
            )
        self._progress.advance(self._task, done)
        played = self._workers.play(
            [matches[index] for index in unplayed],
            lambda frames: self._progress.update(self._task, frames=frames),
        )
        for place, result in played:
            index = unplayed[place]
            results[index] = result
            self._keep(labels[index % len(labels)], matches[index], result)
        return [result for result in results if result is not None]

    def _keep(self, label: str, match: Match, result: Result) -> None:
        try:
            self._saved.save(match, result)
        except OSError as error:
            self.say(f"This game cannot be saved for resuming: {error}")
        self.say(
            f"{label}, seed {match.seed}: {result.score:,} points, level {result.level or '?'}, "
            f"{result.frames:,} frames{', game over' * result.is_over}"
            f"{simulated_mark(match.protocol.is_simulated, match.protocol.model_dump())}"
        )
        self._progress.advance(self._task)


@contextmanager
def open_session(
    games: int, jobs: int | None = None, reuse: bool | None = None, scheduler: str | None = None
) -> Iterator[MatchRunner]:
    """`games` sizes the progress bar. Locally, `jobs` are played at once, or one a core."""
    frames = TextColumn("games, {task.fields[frames]:,} frames")
    progress = new_progress(BarColumn(), MofNCompleteColumn(), frames, TimeElapsedColumn())
    saved = SavedGames(reuse=reuse)
    with closing(_workers(jobs, scheduler)) as workers, progress:
        yield MatchRunner(workers, progress, games, saved)
    saved.finish()


def run_matches(
    labels: Sequence[str],
    matches: Sequence[Match],
    jobs: int | None = None,
    reuse: bool | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    with open_session(len(matches), jobs, reuse, scheduler) as session:
        return session.play(labels, matches)


def _workers(jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is None:
        return LocalWorkers(jobs or usable_cores())
    if jobs:
        raise InputError("A cluster plays a game on each of its workers. Leave out --jobs.")
    require_extra("tune", "--scheduler", "distributed")
    from mspacbot.bench.cluster import Cluster

    return Cluster(scheduler.strip())
