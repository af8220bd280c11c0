"""A run of games: each is started, played, measured and recorded."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from statistics import fmean
from typing import Protocol

from mspacbot.core.arrays import Plain
from mspacbot.core.frame import Controls, Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Change
from mspacbot.core.step import Step
from mspacbot.live.figures import GameFigures
from mspacbot.live.request import ENDLESS
from mspacbot.live.status import Status
from mspacbot.live.switches import Switches
from mspacbot.live.window.guard import NotPlayedError
from mspacbot.loop import Pipeline, run
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from mspacbot.vision.pace import Pace
from mspacbot.vision.scorekeeper import BREAK_DOUBTS, JUMPED

_JUMP_SECONDS = 2.0
"""A rewind is a run of jumps. Jumps closer together than this are reported once."""


class Backend(Controls, Protocol):
    """Where games are played: in a window, or headless."""

    source: str
    origin: Origin | None
    """How to run its games again, if that can be done."""
    latency_seconds: float
    """The time from the start of the latest frame's capture until its move was made."""

    @property
    def by_person(self) -> bool:
        """Whether a person has the stick on the latest frame."""

    def start_game(self, seed: int) -> bool:
        """Return once a game is running, or `False` if the session is to stop first."""

    def frames(self) -> Iterator[Frame]:
        """The frames end when the session is to stop, or the game is known to be over."""

    def watch(self, step: Step) -> None:
        """Called after each step's move is made, to judge whether the game answers the keys."""


@dataclass
class Session:
    pipeline: Pipeline
    status: Status
    switches: Switches
    recording_path: Callable[[int], Path | None]
    """Where to record a game, by its number from 1."""
    on_game_end: Callable[[GameFigures], None] = lambda game: None
    """Called once a game's recording is closed."""
    listeners: list[Callable[[Step | str], None]] = field(default_factory=list)
    """Each is called with every step and every announcement."""
    games: list[GameFigures] = field(default_factory=list)
    _recorder: Recorder | None = None
    _pace: Pace | None = field(default_factory=Pace)
    """Watches the game's speed. None once a bad speed has been reported."""

    def play(self, backend: Backend, games: int) -> None:
        """A game that a person leaves for a new one is kept, but is not one of the `games`."""
        counted = 0
        for seed in count(self.pipeline.seed):
            if counted == games or not backend.start_game(seed):
                return
            self.pipeline.seed = seed
            self.pipeline.reset()
            frames = backend.frames()
            # Count no empty game, and write no empty recording.
            if (first := next(frames, None)) is None:
                return
            try:
                self._play_game(backend, chain([first], frames))
            except NotPlayedError:
                if recording := self.games.pop().recording:
                    recording.unlink(missing_ok=True)
                continue
            self.on_game_end(self.games[-1])
            is_finished = self.games[-1].is_finished
            counted += is_finished or not backend.by_person
            if counted < games and is_finished:
                of = "" if games == ENDLESS else f" of {games + len(self.games) - counted}"
                self.announce(f"Game {len(self.games)}{of}: {self.games[-1].score}.")

    def announce(self, message: str) -> None:
        """Report a pause or its end, on the terminal and on the recording's timeline."""
        self.status.say(message)
        for listener in self.listeners:
            listener(message)
        if self.games:
            self.games[-1].skip_pause()
        if self._recorder is not None:
            self._recorder.note(message)

    def to_dict(self) -> Plain:
        # A game that was cut short would drag the mean down. It counts only if all were.
        counted = [game for game in self.games if game.is_finished] or self.games
        scores = [game.score for game in counted if game.score is not None]
        return {
            "agent": self.pipeline.agent.name,
            "edition": self.pipeline.edition and self.pipeline.edition.name,
            "mean_score": fmean(scores) if scores else None,
            "stopped": self.switches.stop_reason,
            "games": [game.to_dict() for game in self.games],
        }

    def _play_game(self, backend: Backend, frames: Iterator[Frame]) -> None:
        pipeline, number = self.pipeline, len(self.games) + 1
        figures = GameFigures(self.recording_path(number))
        with ExitStack() as stack:
            if path := figures.recording:
                agent, seed, source = pipeline.agent, pipeline.seed, backend.source
                recorder = Recorder(path, agent, seed, source, pipeline.save, origin=backend.origin)
                self._recorder = stack.enter_context(recorder)
                stack.callback(setattr, self, "_recorder", None)
                stack.callback(self._record_failure, recorder, figures)
            # Release the keys before the recording closes, which waits for the disk.
            stack.callback(backend.hold, Joystick.NOOP)
            self.games.append(figures)
            jumped_at = -math.inf
            for decided in run(frames, pipeline, backend):
                step = replace(decided, by_person=True) if backend.by_person else decided
                self._watch_pace(step)
                backend.watch(step)
                change = step.state.change
                if change is Change.NEW_GAME:
                    self.announce(f"Game {number} was left unfinished, and another has begun.")
                    self._note_doubtful_end(figures, step)
                    return
                if change is Change.JUMP:
                    if step.state.time - jumped_at > _JUMP_SECONDS:
                        self.status.say(f"{JUMPED}.")
                    jumped_at = step.state.time
                figures.add(step, backend.held, backend.latency_seconds)
                if self._recorder is not None:
                    self._recorder.add(step)
                self.status.show(number, figures, step)
                for listener in self.listeners:
                    listener(step)
                if change is Change.END:
                    break
            figures.is_finished = self.switches.stop_reason is None

    def _note_doubtful_end(self, figures: GameFigures, step: Step) -> None:
        """`step` belongs to the next game, so its doubts go into this game's recording as notes."""
        for doubt in set(step.state.doubts).intersection(BREAK_DOUBTS):
            figures.doubts.append(doubt)
            if self._recorder is not None:
                self._recorder.note(doubt)

    def _watch_pace(self, step: Step) -> None:
        if self._pace is None:
            return
        self._pace.watch(step.state)
        if speed := self._pace.unplayable_speed():
            cause = f"The game runs about {speed:.0f} times too fast"
            remedy = "Turn off the emulator's turbo, and set its speed to 100%."
        elif frames := self._pace.unplayable_skip():
            cause = f"Only one frame in {frames} is seen"
            remedy = "Turn off the emulator's frame skip, or close other programs."
        else:
            return
        self._pace = None
        self.announce(f"{cause}, so the bot will play badly. {remedy}")

    def _record_failure(self, recorder: Recorder, figures: GameFigures) -> None:
        if (step := self.pipeline.unanswered) is not None:
            figures.frames += 1
            recorder.add_unanswered(step)
