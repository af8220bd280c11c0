"""Wrappers that add the bot's advice to each step's `info`.

They read only the emulator's screen and its count of frames, and never its memory.
"""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Literal, NoReturn, SupportsFloat, cast

import gymnasium
import numpy as np
from ale_py.env import AtariEnv
from gymnasium import Space, spaces
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorEnv, VectorWrapper

from mspacbot.agents.registry import DEFAULT_AGENT
from mspacbot.bench.rig import PatientLens
from mspacbot.bot import Bot
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.editions.registry import BUILT_IN
from mspacbot.gym.arcade import ARCADE_ID, ArcadeEnv
from mspacbot.gym.observation import state_space, state_vector

_WRAP_EACH = (
    "Wrap each environment instead: gymnasium.make_vec(id, count, "
    'vectorization_mode="sync" or "async", wrappers=[Teacher]).'
)


class Actions:
    """Converts between the joystick and an environment's own actions.

    `meanings` are ale-py's names. `threshold` is how far a continuous stick must be pushed.
    """

    def __init__(self, space: Space[Any], meanings: list[str], threshold: float) -> None:
        self._sticks = [Joystick[name.removesuffix("FIRE") or "NOOP"] for name in meanings]
        self._threshold = threshold
        self._is_polar = isinstance(space, spaces.Box) and space.shape == (3,)
        is_named = space == spaces.Discrete(len(meanings)) and set(self._sticks) == set(Joystick)
        if not (is_named or self._is_polar):
            raise InputError(
                f"Teacher cannot tell which of the actions in {space} are the joystick's nine "
                "positions. Put Teacher inside the wrapper that changes the actions."
            )

    def action_of(self, stick: Joystick) -> Any:
        if not self._is_polar:
            return self._sticks.index(stick)
        right = sum(way.dx for way in stick.directions)
        up = -sum(way.dy for way in stick.directions)
        return np.array([bool(right or up), math.atan2(up, right), 0], dtype=np.float32)

    def stick_of(self, action: Any) -> Joystick:
        if not self._is_polar:
            return self._sticks[int(action)]
        right, up = action[0] * math.cos(action[1]), action[0] * math.sin(action[1])
        pushes = {"UP": up, "DOWN": -up, "RIGHT": right, "LEFT": -right}
        name = "".join(way for way, push in pushes.items() if push > self._threshold)
        return Joystick[name or "NOOP"]


class _ArcadeBot(Bot):
    """A bot that finds the maze and art anew in each episode, and plays on if it cannot."""

    def reset(self) -> None:
        super().reset()
        self._lens = PatientLens()


class _Adviser:
    """The bot for one environment. `ask` gets an attribute of that, or calls a method, by name."""

    def __init__(
        self, agent: str | Agent, params: Any, space: Space[Any], ask: Callable[[str], Any]
    ) -> None:
        self.is_arcade = _is_arcade(ask("_game"))
        # A vector of environments may be made with one agent object for all.
        self._bot = (_ArcadeBot if self.is_arcade else Bot)(deepcopy(agent), params=params)
        threshold = 0.0 if self.is_arcade else ask("continuous_action_threshold")
        self._actions = Actions(space, ask("get_action_meanings"), threshold)
        self._frame_number = 0

    def advise(self, screen: Rgb, frame_number: int, action: Any = None) -> Plain:
        """`action` is the one that led to `screen`, or None after a reset."""
        if action is None or frame_number < self._frame_number:  # An autoreset.
            self._bot.reset()
            action = None
        self._frame_number = frame_number
        held = None if action is None else self._actions.stick_of(action)
        move = self._bot.act(screen, frame_number / BUILT_IN.frames_per_second, held)
        return {"teacher_action": self._actions.action_of(move), "state": self._bot.state}


class Teacher(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """`info["teacher_action"]` is the agent's next move, and `info["state"]` its `GameState`.

    With `observation="state"`, observations are that state's `state_vector`.
    """

    def __new__(cls, env: Any = None, *args: Any, **kwargs: Any) -> Any:
        if isinstance(env, VectorEnv):
            return _VectorTeacher(env, *args, **kwargs)
        return super().__new__(cls)

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        agent: str | Agent = DEFAULT_AGENT,
        params: Any = None,
        observation: Literal["state"] | None = None,
    ) -> None:
        RecordConstructorArgs.__init__(self, agent=agent, params=params, observation=observation)
        gymnasium.Wrapper.__init__(self, env)
        if not isinstance(env.unwrapped, AtariEnv | ArcadeEnv):
            _refuse(env.unwrapped)
        if observation not in (None, "state"):
            raise InputError(f'observation is {observation!r}. Give "state", or leave it out.')
        self._adviser = _Adviser(agent, params, env.action_space, self._ask)
        self._observes_state = observation == "state"
        if self._observes_state:
            self.observation_space = state_space("arcade" if self._adviser.is_arcade else "atari")

    def reset(self, *, seed: int | None = None, options: Plain | None = None) -> tuple[Any, Plain]:
        return self._advised(*self.env.reset(seed=seed, options=options))

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Plain]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        observation, info = self._advised(observation, info, action)
        return observation, reward, terminated, truncated, info

    def _advised(self, observation: Any, info: Plain, action: Any = None) -> tuple[Any, Plain]:
        if isinstance(game := self.env.unwrapped, ArcadeEnv):
            screen, frame_number = game.screen(), game.frame_number()
        else:
            ale = self._ask("ale")
            screen, frame_number = ale.getScreenRGB(), ale.getEpisodeFrameNumber()
        info = info | self._adviser.advise(screen, frame_number, action)
        return state_vector(info["state"]) if self._observes_state else observation, info

    def _ask(self, name: str) -> Any:
        found = self.env.get_wrapper_attr(name)
        return found() if callable(found) else found


class _VectorTeacher(VectorWrapper):
    """What `Teacher` gives for a whole vector of environments."""

    def __init__(
        self,
        env: VectorEnv[Any, Any, Any],
        agent: str | Agent = DEFAULT_AGENT,
        params: Any = None,
        observation: None = None,
    ) -> None:
        super().__init__(env)
        vector = env.unwrapped
        is_drawn = isinstance(vector, AsyncVectorEnv) and (
            vector.render_mode == "rgb_array" or _is_arcade(vector.call("_game")[0])
        )
        if not (is_drawn or isinstance(vector, SyncVectorEnv)):
            raise InputError(f"This {type(vector).__name__} hides its screens. {_WRAP_EACH}")
        if observation is not None:
            raise InputError(f"Teacher cannot change a whole vector's observations. {_WRAP_EACH}")
        self._vector = cast(SyncVectorEnv | AsyncVectorEnv, vector)
        self._advisers = [
            _Adviser(agent, params, env.single_action_space, partial(self._ask, index))
            for index in range(env.num_envs)
        ]

    def reset(self, *, seed: Any = None, options: Plain | None = None) -> tuple[Any, Plain]:
        observations, info = self.env.reset(seed=seed, options=options)
        return observations, self._advised(info, [None] * self.num_envs)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Plain]:
        observations, rewards, terminations, truncations, info = self.env.step(actions)
        return observations, rewards, terminations, truncations, self._advised(info, actions)

    def _advised(self, info: Plain, actions: Sequence[Any]) -> Plain:
        screens = self._screens()
        # A reset may apply to only some of the environments.
        for index in np.flatnonzero(info["_episode_frame_number"]).tolist():
            frame_number = int(info["episode_frame_number"][index])
            advice = self._advisers[index].advise(screens[index], frame_number, actions[index])
            info = self._vector._add_info(info, advice, index)
        return info

    def _ask(self, index: int, name: str) -> Any:
        return self._vector.call(name)[index]

    def _screens(self) -> Sequence[Rgb]:
        if self._advisers[0].is_arcade:
            return self._vector.call("screen")
        if isinstance(self._vector, SyncVectorEnv):
            return [ale.getScreenRGB() for ale in self._vector.call("ale")]
        return self._vector.call("render")


def _is_arcade(game: str) -> bool:
    if game not in ("ms_pacman", ArcadeEnv._game):
        _refuse(game)
    return game == ArcadeEnv._game


def _refuse(game: object) -> NoReturn:
    raise InputError(
        f"Teacher plays Ms. Pac-Man, and this is {game}. "
        f'Give it gymnasium.make("ALE/MsPacman-v5") or gymnasium.make("{ARCADE_ID}").'
    )
