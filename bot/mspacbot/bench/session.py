"""A run of games: plan them, take those that are saved, play the rest, and show progress."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from mspacbot.agents.own import agent_file
from mspacbot.agents.params import read_params_file
from mspacbot.agents.registry import agent_names, create_agent
from mspacbot.bench.match import Entrant, Match, Protocol, Result, matches_of
from mspacbot.bench.saved import SavedGames
from mspacbot.bench.table import simulated_mark
from mspacbot.bench.workers import LocalWorkers, Workers, usable_cores
from mspacbot.core.errors import InputError
from mspacbot.core.extras import require_extra
from mspacbot.devices.terminal import new_progress


def choose_entrants(
    agent: str | None, params: Path | None, against: list[str], against_params: list[Path]
) -> tuple[list[Entrant], list[str]]:
    """The main agent and those that it is compared with, and a label for each."""
    if len(against) > 1 and len(against_params) not in (0, len(against)):
        raise InputError(
            "Give one --against-params for each --against, in the same order, or none."
        )
    chosen = [(agent, params)]
    for name, file in zip_longest(against, against_params):
        name = name or (against[0] if against else None)
        if not name and file and agent and agent_file(agent):
            # The user's own agent may be set against its own parameters.
            name = agent if read_params_file(file)[0] not in agent_names() else None
        chosen.append((name, file))
    entrants = [Entrant.of(create_agent(name, file)) for name, file in chosen]
    return entrants, [
        f"{entrant.label} ({file.name})" if file else entrant.label
        for entrant, (_, file) in zip(entrants, chosen, strict=True)
    ]


def plan_matches(
    entrants: Sequence[Entrant],
    seeds: range,
    protocol: Protocol,
    profile: str | None,
    record: Path | None,
    deaths: Path | None,
) -> list[Match]:
    """The matches of a run. A simulated game is painted only if it is to be recorded."""
    if protocol.is_simulated:
        if profile:
            raise InputError("A simulated game has no emulator to read. Leave out --profile.")
        if protocol.generated and deaths:
            raise InputError("No cause of death is known in a generated game. Leave out --deaths.")
        if protocol.generated and record and not protocol.from_pixels:
            raise InputError("Perfect readings have no pictures. Leave out --record or --perfect.")
        if not protocol.generated:
            protocol = protocol.model_copy(update={"from_pixels": bool(record or deaths)})
    folders = {"record_dir": _folder(record), "deaths_dir": _folder(deaths)}
    return matches_of(entrants, seeds, protocol, profile=profile, **folders)


def _folder(path: Path | None) -> Path | None:
    if path is None:
        return None
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make a folder {path}: {error.strerror}. Name another.") from error
    return path.resolve()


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
