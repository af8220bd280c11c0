"""The console as the loop sees it: pictures out, a stick in, and the protocol's handicaps."""

import random
from collections import deque
from collections.abc import Iterator

from mspacbot.bench.match import Protocol
from mspacbot.calibrate.lens import Lens
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console
from mspacbot.editions.atari.rules import ATARI


class Rig:
    def __init__(self, protocol: Protocol, seed: int, profile: str | None = None) -> None:
        self.console = Console(seed, protocol.sticky)
        self.held = Joystick.NOOP
        """What was last sent, which the delay may not have delivered yet."""
        self._wanted = Joystick.NOOP
        self._on_the_way = deque([Joystick.NOOP] * protocol.delay)
        self._protocol = protocol
        self._random = random.Random(seed)
        self._lens = Lens(profile)

    def hold(self, stick: Joystick) -> None:
        self._wanted = stick

    def frames(self) -> Iterator[Frame]:
        """The console advances only when the next picture is asked for."""
        console, protocol = self.console, self._protocol
        while not console.is_over and console.frames < protocol.max_frames:
            if self._random.random() >= protocol.drop:
                time = console.frames / ATARI.frames_per_second
                yield Frame(self._lens.look(console.screen()), time)
            if console.frames % protocol.act_every == 0:
                self.held = self._wanted
            self._on_the_way.append(self.held)
            console.advance(self._on_the_way.popleft())
