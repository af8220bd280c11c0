"""The simulated arcade game as a Gymnasium environment, with ale-py's options."""

from contextlib import suppress
from typing import Any, Literal

import cv2
import gymnasium
import numpy as np

from mspacbot.bench.generated.art import FIRST_TUNING_SEED, Art
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import GeneratedRig, SimulatedRig
from mspacbot.core.arrays import Picture, Plain, Rgb
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.editions.registry import EDITIONS
from mspacbot.gym.observation import state_space, state_vector
from mspacbot.vision.readers import vision_of

ARCADE_ID = "mspacbot/Arcade-v0"
GENERATED_PIXELS = 512
"""The side of a generated game's image. The largest board then has tiles of about 6 pixels."""
_ARCADE = EDITIONS["arcade"]
_LAST_SEED = 2**30


class ArcadeEnv(gymnasium.Env[Any, Any]):
    """`reset(seed=N)` begins the game that `bench --edition arcade --seed N` plays."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012
    _game = "arcade"
    """ale-py's environments have this attribute, and `Teacher` reads it."""

    def __init__(
        self,
        obs_type: Literal["rgb", "grayscale", "state"] = "rgb",
        frameskip: int | tuple[int, int] = 4,
        repeat_action_probability: float = 0.25,
        max_num_frames_per_episode: int | None = 108_000,
        generated: bool = False,
        level: int = 1,
        render_mode: str | None = None,
    ) -> None:
        size = (GENERATED_PIXELS,) * 2 if generated else (_ARCADE.height, _ARCADE.width)
        shapes = {"rgb": (*size, 3), "grayscale": size}
        if obs_type == "state":
            self.observation_space = state_space(_ARCADE.name)
        elif obs_type in shapes:
            self.observation_space = gymnasium.spaces.Box(0, 255, shapes[obs_type], np.uint8)
        else:
            raise InputError(f'obs_type is {obs_type!r}. Give "rgb", "grayscale" or "state".')
        if render_mode not in (None, "rgb_array"):
            raise InputError(f'render_mode is {render_mode!r}. Give "rgb_array" or "human".')
        self.action_space = gymnasium.spaces.Discrete(len(Joystick))
        self.render_mode, self._obs_type, self._skips = render_mode, obs_type, _skips(frameskip)
        self.metadata = self.metadata | {"render_fps": _ARCADE.frames_per_second / self._skips[0]}
        self._colouring = _Colouring()
        self._most_frames = max_num_frames_per_episode or np.inf
        self._protocol = Protocol.of(
            edition=_ARCADE.name,
            generated=generated,
            sticky=repeat_action_probability,
            from_level=level,
        )

    def reset(self, *, seed: int | None = None, options: Plain | None = None) -> tuple[Any, Plain]:
        super().reset(seed=seed)
        # Without a seed, never draw one of those that are set aside for reporting.
        drawn = int(self.np_random.integers(FIRST_TUNING_SEED, _LAST_SEED))
        self._seed = drawn if seed is None else seed
        rig = GeneratedRig if self._protocol.generated else SimulatedRig
        self._rig = rig(self._protocol, self._seed)
        self._tracker = vision_of(_ARCADE).tracker() if self._obs_type == "state" else None
        self._generated_screen: Screen | None = None
        return self._observe(Joystick.NOOP), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Plain]:
        stick, game, skips = Joystick(int(action)), self._rig.console, self._skips
        score = game.score
        for _ in range(skips[self.np_random.integers(len(skips))] if len(skips) > 1 else skips[0]):
            if not (game.is_over or game.frames >= self._most_frames):
                self._rig.advance(stick)
        is_cut = game.frames >= self._most_frames and not game.is_over
        return self._observe(stick), float(game.score - score), game.is_over, is_cut, self._info()

    def render(self) -> Any:
        return self.screen() if self.render_mode else None

    def screen(self) -> Rgb:
        """The game's image, whatever the observations are."""
        if isinstance(self._rig, SimulatedRig):
            return self._colouring.to_rgb(self._rig.picture())
        self._generated_screen = self._generated_screen or _fitted(self._rig.console, self._seed)
        image = self._generated_screen.image()
        down, across = (GENERATED_PIXELS - side for side in image.shape[:2])
        borders = down // 2, down - down // 2, across // 2, across - across // 2
        return np.asarray(cv2.copyMakeBorder(image, *borders, cv2.BORDER_CONSTANT), np.uint8)

    def frame_number(self) -> int:
        return self._rig.console.frames

    def get_action_meanings(self) -> list[str]:
        return [stick.name for stick in Joystick]

    def _observe(self, held: Joystick) -> Any:
        if self._tracker is not None:
            return state_vector(self._rig.read(self._tracker, held))
        image = self.screen()
        return image if self._obs_type == "rgb" else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)

    def _info(self) -> Plain:
        game = self._rig.console
        return {
            "lives": 0 if game.is_over else game.lives + 1,
            "level": game.level,
            "episode_frame_number": game.frames,
            "game_seed": self._seed,
        }


class _Colouring:
    """Turns pictures into RGB. Few pixels change from one to the next, and only those are done."""

    def __init__(self) -> None:
        self._picture = np.zeros((_ARCADE.height, _ARCADE.width), np.uint8)
        self._image = _ARCADE.to_rgb(self._picture)

    def to_rgb(self, picture: Picture) -> Rgb:
        now, before = picture.view(np.uint64).ravel(), self._picture.view(np.uint64).ravel()
        [changed] = (now != before).nonzero()  # In runs of 8 pixels.
        colours = _ARCADE.to_rgb(now.take(changed).view(np.uint8))
        self._image.reshape(-1, 8, 3)[changed], self._picture = colours.reshape(-1, 8, 3), picture
        return self._image.copy()


def _skips(frameskip: Any) -> range:
    """As in ale-py, a pair leaves out its upper end. It is a list when it comes from JSON."""
    with suppress(TypeError, ValueError):
        low, high = frameskip if isinstance(frameskip, tuple | list) else (frameskip, frameskip + 1)
        if 0 < low < high:
            return range(low, high)
    raise InputError(f"frameskip is {frameskip!r}. Give 1 or more, or a range such as (2, 5).")


def _fitted(game: GeneratedGame, seed: int) -> Screen:
    """A screen that fits `GENERATED_PIXELS`. Text has a least size, so it may take a few tries."""
    zoom = 1.0
    while True:
        screen = Screen(game, Art(seed, game.board, zoom))
        if (side := max(screen.image().shape[:2])) <= GENERATED_PIXELS:
            return screen
        zoom *= 0.97 * GENERATED_PIXELS / side
