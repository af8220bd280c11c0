"""`Bot`, the Python interface for programs that bring their own emulator."""

import math
import os
import reprlib
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mspacbot.agents.coach.hand import Follower
from mspacbot.agents.registry import DEFAULT_AGENT, coach_from, create_agent
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.registry import BUILT_IN, EDITIONS
from mspacbot.loop import WAIT, Pipeline
from mspacbot.vision.key_check import KeyCheck
from mspacbot.vision.lens import Lens
from mspacbot.vision.pace import Pace

_IN_FULL_SET = tuple(
    Joystick[name]
    for name in ("NOOP", "NOOP", "UP", "RIGHT", "LEFT", "DOWN", "UPRIGHT", "UPLEFT", "DOWNRIGHT")
)
"""What each `Joystick.value` does among ale-py's 18 actions, where 1 is FIRE."""
_LAG_SECONDS = 0.25
"""The longest time from a move to her turning. An environment answers sooner than a window."""
_FRAMES_TO_BLAME_FULL_SET = 120
"""The full action set is blamed once it alone explains this many frames. Chance can fit briefly."""
_FULL_SET = (
    "Ms. Pac-Man does not follow the bot's moves. She goes as if Joystick.value were run in an "
    "environment with full_action_space=True, which numbers its actions otherwise. Choose the "
    "action by Joystick.name, or use mspacbot.gym.Teacher. If other moves run, pass each as held=."
)
_OTHER_MOVES = (
    "Ms. Pac-Man does not follow the bot's moves: other moves run in their place, or they arrive "
    "over half a second late. Pass the move that really ran as held=, or use mspacbot.gym.Teacher."
)


class Bot:
    """A player for programs that bring their own emulator: images in, joystick out."""

    def __init__(
        self,
        agent: str | Agent = DEFAULT_AGENT,
        seed: int = 0,
        profile: str | os.PathLike[str] | None = None,
        params: AgentParams | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        frames_per_call: int | None = None,
        reaction_seconds: float | None = None,
    ) -> None:
        if frames_per_call is not None and frames_per_call < 1:
            raise InputError(f"frames_per_call is {frames_per_call}. Give 1 or more.")
        if isinstance(agent, Agent) and params is not None:
            raise InputError("An Agent object has its parameters already. Leave out params=.")
        player = agent if isinstance(agent, Agent) else create_agent(agent, params)
        if reaction_seconds is not None:
            player = coach_from(player, reaction_seconds)
        self._reaction_seconds = reaction_seconds or 0.0
        self._lens = Lens(profile)
        self._pipeline = Pipeline(player, seed, art=self._lens.art, rules=self._lens.profile.rules)
        self._frames_per_call = frames_per_call
        self._has_warned = False
        self.reset()

    def reset(self) -> None:
        """Call this when a new game begins."""
        self._pipeline.reset()
        self.state = GameState(frame=0, edition=(self._pipeline.edition or BUILT_IN).name)
        self.decision = WAIT
        self._time: float | None = None
        self._pace = Pace()
        self._picture: Picture = np.zeros(0, dtype=np.uint8)
        self._as_told, self._as_full_set = (KeyCheck(True, _LAG_SECONDS) for _ in range(2))
        self._full_set_frames = 0
        self._follower = Follower(self._reaction_seconds)

    def act(self, frame: Rgb, time: float | None = None, held: Joystick | None = None) -> Joystick:
        """The move for an RGB image taken at `time` seconds.

        `held` is what really ran since the last call, if that was not the bot's move. Without it,
        each move is taken to run `reaction_seconds` after it was given.
        """
        is_rgb = isinstance(frame, np.ndarray) and frame.ndim == 3 and frame.shape[2] == 3
        if not is_rgb or frame.dtype != np.uint8:
            raise InputError(
                "Bot.act takes an RGB image: a uint8 array of (height, width, 3). "
                "For an environment with other observations, use mspacbot.gym.Teacher."
            )
        if not isinstance(held, Joystick | None):
            raise InputError(
                f"held is {reprlib.repr(held)}. Give a Joystick, such as Joystick.LEFT, "
                "or Joystick(action) for an action of the minimal set."
            )
        seconds = self._next_time() if time is None else time
        if not math.isfinite(seconds) or (self._time is not None and seconds < self._time):
            raise InputError(f"time is {time}, after {self._time}. Give seconds that only rise.")
        self._time = seconds
        seen, steering = self._lens.frame(frame, seconds), self._lens.steering
        step = self._pipeline.step(seen, steering.stick_of(held) if held else self._follower.held)
        if steering.watch(step.state):
            self._as_told = KeyCheck(True, _LAG_SECONDS)
        self.state, self.decision = step.state, step.decision
        self._follower.follow(step.decision.move, seconds)
        self._pace.watch(step.state)
        if not self._has_warned and (fault := self._time_fault(time) or self._move_fault(step)):
            self._has_warned = True
            warnings.warn(fault, RuntimeWarning, stacklevel=2)
        return steering.keys_for(step.decision.move)

    def _next_time(self) -> float:
        if self._time is None:
            return 0.0
        frames = self._frames_per_call or self._pace.frames
        return self._time + frames / EDITIONS[self.state.edition].frames_per_second

    def _time_fault(self, time: float | None) -> str | None:
        if frames := self._pace.unplayable_skip():
            return (
                f"The game moves {frames} frames or more between calls of Bot.act, which is too "
                "far to steer her, so the bot will play badly. Use a frame skip of 4 or less."
            )
        if time is None and self._frames_per_call is None:
            return None
        if (misstated := self._pace.misstated()) is None:
            return None
        stated, seen = misstated
        argument = "frames_per_call" if time is None else "time"
        return (
            f"The game moves about {max(seen, 1):.0f} frames between calls of Bot.act, but by "
            f"`{argument}` it moves {stated:.2g}, so the bot will play badly. Leave that out."
        )

    def _move_fault(self, step: Step) -> str | None:
        """A warning if she ignores the moves. It names the full action set if that explains it."""
        state, is_running = step.state, not np.array_equal(step.frame, self._picture)
        self._picture = step.frame
        self._as_told.watch(state, is_running)
        self._as_full_set.watch(replace(state, held=_IN_FULL_SET[state.held.value]), is_running)
        if not self._as_told.ignores_keys:
            return None
        if self._as_full_set.ignores_keys:
            return _OTHER_MOVES
        self._full_set_frames += state.elapsed_frames * (state.phase is Phase.PLAY)
        return _FULL_SET if self._full_set_frames > _FRAMES_TO_BLAME_FULL_SET else None
