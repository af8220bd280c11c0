"""Lets an agent play on from a recorded moment, to see whether she survives."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, takewhile
from typing import TYPE_CHECKING

from mspacbot.core.errors import InputError
from mspacbot.core.frame import Frame
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.forecast import next_state
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import PHASES_WITH_A_MOVE, Pipeline, run
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import Origin
from mspacbot.replay.origin import NotRepeatableError, rig_at
from mspacbot.replay.rerun import Rerun
from mspacbot.replay.timeline import timeline_of
from mspacbot.vision.readers import vision_of
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

if TYPE_CHECKING:
    from mspacbot.bench.rig import Rig

OUTLIVE_SECONDS = 5
"""To survive, she must outlive the recorded death by this much, not just delay it."""
_ROUNDING_SECONDS = 0.001


class Continuation:
    """The rerun's agent takes over at frame `start`. Go through `steps` once, then read the result.

    Without `seconds`, play ends when she is caught or has outlived the next recorded death. If no
    death follows, it ends where the recording does.
    """

    def __init__(self, rerun: Rerun, start: int, seconds: float | None = None) -> None:
        self.start, self.pipeline, recording = start, rerun.pipeline, rerun.recording
        self._first = first = _playable_step(recording, start)
        deaths = (event.frame for event in timeline_of(recording).deaths)
        self.recorded_death = next((frame for frame in deaths if frame >= start), None)
        self._plays_through_deaths = seconds is not None
        self._proof_seconds = enough = self._seconds_to_prove(recording)
        seconds = enough if seconds is None else seconds
        self._stops_early = self.recorded_death is not None and seconds < enough
        self._rate, self._seconds = recording.edition.frames_per_second, seconds
        self._end_time = first.state.time + seconds + 0.5 / self._rate
        self.origin: Origin | None = None
        self.why_simulated: str | None = None
        self.caught_at: int | None = None
        """Her last frame alive, if she was caught."""
        self.last, self._has_cleared = first, False
        rerun.run_up_to(start)
        try:
            rig, frames, self.origin = rig_at(recording, first)
            self._steps = self._emulate(rig, frames)
        except NotRepeatableError as error:
            if self._repeats_the_death(rerun):
                self._steps = self._follow(rerun)
            else:
                self.why_simulated = str(error)
                self._steps = self._simulate(rerun)

    @property
    def survived(self) -> bool | None:
        """None if play stopped too soon to tell."""
        if self.caught_at is not None:
            return False
        return None if self._stops_early and not self._has_cleared else True

    @property
    def is_simulated(self) -> bool:
        return self.why_simulated is not None

    def steps(self) -> Iterator[Step]:
        for frame, step in enumerate(self._steps, self.start):
            if step.state.frame != frame:  # A pipeline that began afresh counts from 0.
                step = replace(step, state=replace(step.state, frame=frame))
            self.last = step
            self._has_cleared |= step.state.phase is Phase.LEVEL_CLEAR
            yield step
            if step.state.phase is Phase.DYING and self.caught_at is None:
                self.caught_at = frame - 1
                if not self._plays_through_deaths:
                    return

    def describe(self) -> str:
        state = self.last.state
        if self.survived is None:
            is_before = state.time - self._first.state.time < self._proof_seconds - OUTLIVE_SECONDS
            when = "before" if is_before else f"less than {OUTLIVE_SECONDS} s after"
            outcome = (
                f"is stopped on frame {state.frame}, {when} the recorded death: too soon to tell"
            )
        elif not self.survived:
            outcome = f"is caught on frame {self.caught_at}"
        elif self.is_simulated and state.phase is Phase.LEVEL_CLEAR:
            outcome = f"survives, and clears the maze on frame {state.frame}"
        else:
            outcome = f"survives to frame {state.frame}"
        return f"she {outcome}{' (simulated)' * self.is_simulated}"

    def _seconds_to_prove(self, recording: Recording) -> float:
        death = self.recorded_death
        frame = recording.frames[-1] if death is None else death
        end = step_at(recording, frame)
        seconds = end.state.time - self._first.state.time
        return max(seconds if death is None else seconds + OUTLIVE_SECONDS, OUTLIVE_SECONDS)

    def _repeats_the_death(self, rerun: Rerun) -> bool:
        """An agent that makes every recorded move has fixed nothing, whatever a simulation says."""
        if (death := self.recorded_death) is None or rerun.recording.header.is_footage:
            return False
        is_same = all(
            not recorded.by_person and again.decision.move is recorded.decision.move
            for recorded, again, _ in rerun.pairs(range(self.start, death + 1))
        )
        rerun.run_up_to(self.start)
        return is_same

    def _follow(self, rerun: Rerun) -> Iterator[Step]:
        for _, step, _ in rerun.pairs(range(self.start, rerun.recording.frames.stop)):
            if step.state.time >= self._end_time or self.caught_at is not None:
                return
            yield step

    def _emulate(self, rig: "Rig", frames: Iterable[Frame]) -> Iterator[Step]:
        in_time = takewhile(lambda frame: frame.time < self._end_time, frames)
        yield from run(in_time, self.pipeline, rig)
        # No picture has shown this last death yet.
        if rig.console.is_over and self.caught_at is None:
            self.caught_at = self.last.state.frame

    def _simulate(self, rerun: Rerun) -> Iterator[Step]:
        first = self._first
        frame = Frame(first.frame, first.state.time, rerun.recording.edition)
        state = self.pipeline.tracker.update(frame, first.state.held)
        if state.phase not in PHASES_WITH_A_MOVE or state.player is None:
            raise InputError(
                f"Today's reader finds no game in play on frame {self.start}. Choose another."
            )
        steps = simulate(state, self.pipeline, 1 + round(self._seconds * self._rate))
        return self._as_captured(steps, _picture_times(rerun.recording, self.start))

    def _as_captured(self, steps: Iterable[Step], times: Iterator[float]) -> Iterator[Step]:
        """A simulation has every frame, and a recording may not. Its steps are taken at the
        recording's `times`, so that a frame's number means the same moment in both."""
        time, taken = next(times), -1
        for index, step in enumerate(steps):
            is_last = step.state.phase in (Phase.DYING, Phase.LEVEL_CLEAR)
            while is_last or step.state.time + 0.5 / self._rate >= time:
                elapsed = min(index - taken, MOST_ELAPSED_FRAMES)
                yield replace(step, state=replace(step.state, time=time, elapsed_frames=elapsed))
                if is_last:
                    return
                time, taken = next(times), index


def _picture_times(recording: Recording, start: int) -> Iterator[float]:
    """The pictures' times from `start` on. After the end or a gap, the usual pace continues."""
    time = 0.0
    for frame, step in enumerate(recording.steps(range(start, recording.frames.stop)), start):
        if step.state.frame != frame:
            break
        yield (time := step.state.time)
    interval = 1 / recording.pictures_a_second
    yield from count(time + interval, interval)


def frame_before_death(recording: Recording, seconds: float) -> tuple[int, float]:
    """The frame `seconds` before the last death, within that life, and how far back it is."""
    if not (deaths := timeline_of(recording).deaths):
        raise InputError("She is never caught in these frames. Give --play-from a frame's number.")
    segments = reversed(recording.segments_of(range(deaths[-1].frame + 1)))
    states = (step.state for each in segments for step in reversed(recording.decode(each)))
    last = first = next(state for state in states if state.frame <= deaths[-1].frame)
    for state in states:
        is_far = last.time - state.time > seconds + _ROUNDING_SECONDS
        if is_far or state.phase not in PHASES_WITH_A_MOVE or state.frame != first.frame - 1:
            break
        first = state
    return first.frame, last.time - first.time


def step_at(recording: Recording, frame: int) -> Step:
    frames = recording.frames
    if (step := next(recording.steps(range(frame, frame + 1)), None)) is None:
        raise InputError(
            f"The recording lacks frame {frame}. Choose one that it has, within "
            f"{frames.start}:{frames.stop}."
        )
    return step


def _playable_step(recording: Recording, frame: int) -> Step:
    step = step_at(recording, frame)
    if step.state.phase not in PHASES_WITH_A_MOVE:
        phase = (step.state.phase or "no game").replace("_", " ")
        raise InputError(f"She has no move on frame {frame} ({phase}). Choose a frame of play.")
    return step


def simulate(state: GameState, pipeline: Pipeline, frames: int) -> Iterator[Step]:
    """The steps from `state` on. They end early where she is caught or the maze is cleared.

    `state` must come from a tracker, whose belief is then taken for the truth.
    """
    edition, rng = EDITIONS[state.edition], random.Random(pipeline.seed)
    paint = vision_of(edition).paint
    for _ in range(frames):
        picture = paint(state)
        yield (step := pipeline.answer(picture, replace(state, draw=edition.drawing(picture))))
        if state.phase in (Phase.DYING, Phase.LEVEL_CLEAR):
            return
        state = next_state(state, step.decision.move, rng.getrandbits(31))
        state = replace(state, time=step.state.time + 1 / edition.frames_per_second)
