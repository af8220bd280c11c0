"""Observations as `mspacbot export` writes them. A dataset's environment names this wrapper."""

from typing import Any

import cv2
import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs

from mspacbot.bench.rig import PatientLens
from mspacbot.core.arrays import Plain, Rgb
from mspacbot.editions.registry import EDITIONS


def maybe_grey(image: Rgb, is_grey: bool) -> Rgb:
    must_convert = is_grey and image.ndim == 3
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.uint8) if must_convert else image


def resized(image: Rgb, width: int, height: int) -> Rgb:
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


class AsExported(gymnasium.ObservationWrapper[Any, Any, Any], RecordConstructorArgs):
    """Gymnasium's own `ResizeObservation` cannot be made again from the JSON that Minari keeps.

    With `is_read`, the arcade's image is first turned into the picture that the bot reads.
    """

    def __init__(
        self, env: gymnasium.Env[Any, Any], width: int, height: int, is_grey: bool, is_read: bool
    ) -> None:
        RecordConstructorArgs.__init__(
            self, width=width, height=height, is_grey=is_grey, is_read=is_read
        )
        gymnasium.ObservationWrapper.__init__(self, env)
        self._size, self._is_grey, self._is_read = (width, height), is_grey, is_read
        shape = (height, width) if is_grey else (height, width, 3)
        self.observation_space = gymnasium.spaces.Box(0, 255, shape, np.uint8)

    def reset(self, *, seed: int | None = None, options: Plain | None = None) -> tuple[Any, Plain]:
        self._lens = PatientLens() if self._is_read else None
        return super().reset(seed=seed, options=options)

    def observation(self, observation: Rgb) -> Rgb:
        if self._lens:
            arcade = EDITIONS["arcade"]
            time = self.get_wrapper_attr("frame_number")() / arcade.frames_per_second
            observation = arcade.to_rgb(self._lens.frame(observation, time).picture)
        return resized(maybe_grey(observation, self._is_grey), *self._size)
