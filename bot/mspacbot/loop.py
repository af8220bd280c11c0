"""The one loop that live play, benchmarks, replays and the Python API share."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from mspacbot.agents.registry import DEFAULT_AGENT, create_agent
from mspacbot.calibrate.lens import Lens
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Plain, Rgb
from mspacbot.core.decision import Decision
from mspacbot.core.errors import InputError
from mspacbot.core.frame import Controls, Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.atari.rules import ATARI
from mspacbot.vision.atari.sample import sample_picture
from mspacbot.vision.atari.tracker import Tracker

WAIT = Decision(Joystick.NOOP)
_PHASES_WITH_A_MOVE = (Phase.READY, Phase.PLAY, Phase.PAUSE)


class Pipeline:
    """From a picture to a decision, with no I/O and no clock: equal input gives equal output."""

    def __init__(self, agent: Agent, seed: int = 0) -> None:
        self.edition = ATARI
        self.agent = agent
        self.seed = seed
        self.reset()

    def reset(self) -> None:
        """Forget everything, for a new game."""
        self.tracker = Tracker()
        self.agent.reset(self.seed)

    def step(self, frame: Frame, held: Joystick) -> Step:
        state = self.tracker.update(frame, held)
        can_move = state.phase in _PHASES_WITH_A_MOVE and state.player is not None
        return Step(frame.picture, state, self.agent.decide(state) if can_move else WAIT)

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that the game's first frames do not wait."""
        for index in range(4):
            self.step(Frame(sample_picture(index), index / 60), Joystick.NOOP)
        self.reset()

    def save(self) -> Plain:
        return {"tracker": self.tracker.save(), "agent": self.agent.save()}

    def restore(self, saved: Plain) -> None:
        self.tracker.restore(saved["tracker"])
        self.agent.restore(saved["agent"])


def run(frames: Iterable[Frame], pipeline: Pipeline, controls: Controls) -> Iterator[Step]:
    """Play `frames`. Each step is yielded after its move is made, to be recorded or shown."""
    for frame in frames:
        step = pipeline.step(frame, controls.held)
        controls.hold(step.decision.move)
        yield step


class Bot:
    """A player for programs that bring their own emulator: images in, joystick out."""

    def __init__(
        self,
        agent: str | Agent = DEFAULT_AGENT,
        seed: int = 0,
        profile: str | os.PathLike[str] | None = None,
        params: AgentParams | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        frames_per_call: int = 1,
    ) -> None:
        if frames_per_call < 1:
            raise InputError(f"frames_per_call is {frames_per_call}. Give 1 or more.")
        if isinstance(agent, Agent) and params is not None:
            raise InputError("An Agent object has its parameters already. Leave out params=.")
        player = agent if isinstance(agent, Agent) else create_agent(agent, params)
        self._lens = Lens(profile)
        self._pipeline = Pipeline(player, seed)
        self._seconds_per_call = frames_per_call / self._pipeline.edition.frames_per_second
        self.reset()

    def reset(self) -> None:
        """A new game begins."""
        self._pipeline.reset()
        self.state = GameState(frame=0, edition=self._pipeline.edition.name)
        self.decision = WAIT
        self._time: float | None = None

    def act(self, frame: Rgb, time: float | None = None) -> Joystick:
        """The move for an RGB image taken at `time` seconds."""
        is_rgb = isinstance(frame, np.ndarray) and frame.ndim == 3 and frame.shape[2] == 3
        if not is_rgb or frame.dtype != np.uint8:
            raise InputError("Bot.act takes an RGB image: a uint8 array of (height, width, 3).")
        if time is None:
            time = 0.0 if self._time is None else self._time + self._seconds_per_call
        elif not math.isfinite(time) or (self._time is not None and time < self._time):
            raise InputError(f"time is {time}, after {self._time}. Give seconds that only rise.")
        self._time = time
        step = self._pipeline.step(Frame(self._lens.look(frame), time), self.decision.move)
        self.state, self.decision = step.state, step.decision
        return step.decision.move
