"""Playing one benchmark game, from pixels."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import thread_time

from mspacbot.agents.registry import create_agent
from mspacbot.bench.deaths import DeathWatch
from mspacbot.bench.match import Match, Result
from mspacbot.bench.rig import new_rig
from mspacbot.bench.stopwatch import Stopwatch
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import MspacbotError
from mspacbot.core.state import Change
from mspacbot.core.step import Step
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import SUFFIX
from mspacbot.recording.writer import Recorder, write_clip

STEPS_PER_REPORT = 64


class Game:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._agent = create_agent(match.entrant.agent, match.entrant.params)
        self._stopwatch = Stopwatch(self._agent)
        self._rig = new_rig(match.protocol, match.seed, match.profile)
        self._pipeline = Pipeline(self._stopwatch, match.seed, self._rig.edition)
        self._pipeline.warm_up()
        # The last part keeps one run's files from meeting another's in the same folder.
        self._stem = f"{self._agent.name}-seed{match.seed}-{secrets.token_hex(3)}"
        self._source = "bench, simulated" if match.protocol.is_simulated else "bench"
        self._clips: list[Path] = []

    def play(self, report: Callable[[int], None]) -> Result:
        console, level = self._rig.console, None
        watch = self._death_watch(self._match.deaths_dir)
        observers = [watch.observe] if watch else []
        with ExitStack() as stack:
            recorder = self._recorder(self._match.record_dir)
            if recorder:
                observers.append(stack.enter_context(recorder).add)
                stack.callback(self._record_failure, recorder)
            start = thread_time()
            for count, step in enumerate(self._rig.steps(self._pipeline)):
                level = level if step.state.change is Change.UNSURE else step.state.level
                for observe in observers:
                    observe(step)
                if count % STEPS_PER_REPORT == 0:
                    report(console.frames)
        if watch:
            watch.finish()
        if recorder and recorder.failure:
            raise MspacbotError(f"{recorder.path} is incomplete. Free some space and run again.")
        return Result(
            seed=self._match.seed,
            score=console.score,
            level=level,
            frames=console.frames,
            is_over=console.is_over,
            cpu_seconds=thread_time() - start,
            decide_microseconds=self._stopwatch.microseconds,
            recording=recorder.path if recorder else None,
            deaths=watch.deaths if watch else None,
            clips=self._clips,
        )

    def _record_failure(self, recorder: Recorder) -> None:
        if self._pipeline.unanswered is not None:
            recorder.add_unanswered(self._pipeline.unanswered)

    def _death_watch(self, folder: Path | None) -> DeathWatch | None:
        if folder is None:
            return None

        def keep(steps: list[Step], snapshot: Plain, name: str) -> None:
            self._clips.append(folder / f"{self._stem}-{name}{SUFFIX}")
            write_clip(
                self._clips[-1], steps, self._agent, self._match.seed, self._source, snapshot
            )

        return DeathWatch(self._rig.judge(), keep, self._pipeline.save)

    def _recorder(self, folder: Path | None) -> Recorder | None:
        if folder is None:
            return None
        path = folder / f"{self._stem}{SUFFIX}"
        return Recorder(path, self._agent, self._match.seed, self._source, self._pipeline.save)


def play_match(match: Match, report: Callable[[int], None] = lambda frames: None) -> Result:
    """`report` is told now and then how many frames have been played, and may raise to stop."""
    return Game(match).play(report)
