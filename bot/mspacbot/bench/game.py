"""Playing one benchmark game, from pixels."""

import reprlib
import secrets
import shlex
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter_ns, thread_time, thread_time_ns

from mspacbot.agents.registry import create_agent
from mspacbot.bench.account import NO_STATE
from mspacbot.bench.deaths import Clip, DeathWatch, RecentSteps
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.match import Match, Result
from mspacbot.bench.rig import new_rig
from mspacbot.bench.sight import SightJudge
from mspacbot.core.decision import Decision
from mspacbot.core.errors import MspacbotError
from mspacbot.core.state import Change, GameState
from mspacbot.core.step import Step
from mspacbot.loop import WAIT, Pipeline
from mspacbot.recording.reader import SUFFIX
from mspacbot.recording.schema import Origin
from mspacbot.recording.store import recordings_folder
from mspacbot.recording.writer import Recorder, write_clip

STEPS_PER_REPORT = 64
_clock = perf_counter_ns if sys.platform == "win32" else thread_time_ns
"""The thread's CPU time leaves out other programs. But Windows counts it in steps of 16 ms."""


class _TimedPipeline(Pipeline):
    def reset(self) -> None:
        super().reset()
        self.microseconds: Counter[int] = Counter()
        """How many decisions took each time. Rounding to three digits keeps this small."""

    def decide(self, state: GameState) -> Decision:
        start, decision = _clock(), super().decide(state)
        if decision is not WAIT:
            taken = (_clock() - start + 500) // 1000
            self.microseconds[round(taken, 3 - len(str(taken)))] += 1
        return decision


class _Game:
    def __init__(self, match: Match, failures_dir: Path) -> None:
        self._match, self._failures_dir = match, failures_dir
        self._agent = create_agent(match.entrant.agent, match.entrant.params)
        self._rig = new_rig(match.protocol, match.seed, match.profile)
        self.pipeline = _TimedPipeline(self._agent, match.seed, self._rig.edition)
        # If the agent raises, let it do so in the game, which is recorded.
        with suppress(Exception):
            self.pipeline.warm_up()
        self.pipeline.reset()
        if match.protocol.from_level > 1:
            # No picture shows a late level, so give the tracker the count that it would have kept.
            saved = self.pipeline.tracker.save()
            saved["scorekeeper"]["level"] = match.protocol.from_level
            self.pipeline.tracker.restore(saved)
        self._recent = RecentSteps(self.pipeline.save)
        # The random part keeps the files of two runs in one folder apart.
        self._stem = f"{self._agent.name}-seed{match.seed}-{secrets.token_hex(3)}"
        self._source = "bench, simulated" if match.protocol.is_simulated else "bench"
        self._recording = match.record_dir and match.record_dir / f"{self._stem}{SUFFIX}"
        self._clips: list[Path] = []

    def play(self, report: Callable[[int], None]) -> Result:
        console, match, level = self._rig.console, self._match, None
        watch = match.deaths_dir and DeathWatch(self._rig.judge(), self._recent, self._keep_death)
        sight = SightJudge(console) if isinstance(console, GeneratedGame) else None
        observers = [each.observe for each in (self._recent, watch, sight) if each]
        recorder = self._recording and Recorder(
            self._recording,
            self._agent,
            match.seed,
            self._source,
            self.pipeline.save,
            origin=self._origin(0),
        )
        with ExitStack() as stack:
            if recorder:
                observers.append(stack.enter_context(recorder).add)
                stack.callback(lambda: recorder.add_unanswered(self.pipeline.unanswered))
            start = thread_time()
            for count, step in enumerate(self._rig.steps(self.pipeline)):
                level = level if step.state.change is Change.UNSURE else step.state.level
                if step.decision is not WAIT:
                    self._rig.ledger.state = step.decision.state or NO_STATE
                for observe in observers:
                    observe(step)
                if count % STEPS_PER_REPORT == 0:
                    report(console.frames)
        if watch:
            watch.finish()
        if recorder and recorder.failure:
            raise MspacbotError(f"{recorder.path} is incomplete. Free some space and run again.")
        assert self._rig.ending is not None
        return Result(
            seed=self._match.seed,
            score=console.score,
            level=self._rig.ledger.level if sight else level,
            frames=console.frames,
            is_over=console.is_over,
            ending=self._rig.ending,
            cpu_seconds=thread_time() - start,
            decide_microseconds=self.pipeline.microseconds,
            recording=self._recording,
            deaths=watch.deaths if watch else None,
            clips=self._clips,
            account=[] if sight else self._rig.ledger.levels,
            states=self._rig.ledger.states,
            sight=sight.sight if sight else None,
        )

    def _keep_death(self, clip: Clip, name: str) -> None:
        assert self._match.deaths_dir is not None
        self._clips.append(self._match.deaths_dir / f"{self._stem}-{name}{SUFFIX}")
        self._write(self._clips[-1], clip)

    def _write(self, path: Path, clip: Clip, unanswered: Step | None = None) -> None:
        (steps, snapshot), seed = clip, self._match.seed
        origin = self._origin(steps[0].state.frame if steps else 0)
        write_clip(path, steps, self._agent, seed, self._source, snapshot, origin, unanswered)

    def _origin(self, first_frame: int) -> Origin:
        return Origin.of(self._match.protocol.model_dump(), self._recent.held[:first_frame])

    def describe_failure(self, step: Step) -> str:
        entrant, seed = self._match.entrant, self._match.seed
        params = ", ".join(f"{name} = {reprlib.repr(it)}" for name, it in entrant.params.items())
        try:
            path = shlex.quote(str(self._keep_failure(step)))
            advice = f"mspacbot replay {path} --agent {shlex.quote(entrant.agent)} --verify"
            advice = f"Its recording ends on that frame. To meet the fault again: {advice}"
        except MspacbotError as error:
            advice = f"It could not be recorded. {error}"
        return (
            f"{entrant.label} failed on seed {seed}, at frame {step.state.frame}.\n"
            f"Parameters: {params or 'none'}\n{advice}"
        )

    def _keep_failure(self, step: Step) -> Path:
        match = self._match
        if self._recording:
            return self._recording
        if match.protocol.generated and not match.protocol.from_pixels:
            raise MspacbotError("Perfect readings have no pictures. Run the same seed again.")
        steps, snapshot = self._recent.clip()
        steps.append(step)
        if not match.protocol.from_pixels:  # Nothing was drawn, so the game is run again for that.
            moves = [*self._recent.held, step.state.held][1:]
            rig, first = new_rig(match.protocol, match.seed), steps[0].state.frame
            for index, frame in zip(range(len(steps)), rig.frames(moves[:first]), strict=False):
                steps[index] = replace(steps[index], frame=frame.picture)
                rig.hold(steps[index].decision.move)
        path = self._failures_dir / f"{self._stem}-failed{SUFFIX}"
        self._write(path, Clip(steps[:-1], snapshot), steps[-1])
        return path


def play_match(
    match: Match,
    report: Callable[[int], None] = lambda frames: None,
    failures_dir: Path | None = None,
) -> Result:
    """`report` is told now and then how many frames have been played, and may raise to stop.

    If the agent raises, its last seconds go to `failures_dir`, or else to the stored games.
    """
    game = _Game(match, failures_dir or recordings_folder())
    try:
        return game.play(report)
    except MspacbotError:
        raise
    except (Exception, SystemExit):
        if (step := game.pipeline.unanswered) is None:
            raise
        fault = traceback.format_exc().rstrip()
        raise MspacbotError(f"{game.describe_failure(step)}\n{fault}") from None
