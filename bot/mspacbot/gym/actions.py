"""Converting between the joystick and an environment's own actions."""

import math
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick


class Actions:
    """`meanings` are ale-py's names. `threshold` is how far a continuous stick must be pushed."""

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
