"""The loop, for programs that bring their own emulator."""

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from mspacbot.agents.registry import DEFAULT_AGENT, create_agent
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.loop import WAIT, Pipeline
from mspacbot.vision.lens import Lens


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
        self._pipeline = Pipeline(player, seed, art=self._lens.art, rules=self._lens.profile.rules)
        self._frames_per_call = frames_per_call
        self.reset()

    def reset(self) -> None:
        """A new game begins."""
        self._pipeline.reset()
        self.state = GameState(frame=0, edition=(self._pipeline.edition or BUILT_IN).name)
        self.decision = WAIT
        self._time: float | None = None

    def act(self, frame: Rgb, time: float | None = None) -> Joystick:
        """The move for an RGB image taken at `time` seconds."""
        is_rgb = isinstance(frame, np.ndarray) and frame.ndim == 3 and frame.shape[2] == 3
        if not is_rgb or frame.dtype != np.uint8:
            raise InputError("Bot.act takes an RGB image: a uint8 array of (height, width, 3).")
        if time is None:
            seconds = self._frames_per_call / EDITIONS[self.state.edition].frames_per_second
            time = 0.0 if self._time is None else self._time + seconds
        elif not math.isfinite(time) or (self._time is not None and time < self._time):
            raise InputError(f"time is {time}, after {self._time}. Give seconds that only rise.")
        self._time = time
        step = self._pipeline.step(self._lens.frame(frame, time), self.decision.move)
        self.state, self.decision = step.state, step.decision
        return step.decision.move
