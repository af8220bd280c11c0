"""Games on the built-in emulator inside this process, as fast as they can be played."""

import math
import time
from collections.abc import Iterator

from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_console
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step
from mspacbot.editions.registry import BUILT_IN
from mspacbot.editions.worlds import GHOSTS
from mspacbot.live.switches import Switches
from mspacbot.recording.schema import Origin
from mspacbot.vision.lens import Lens


class HeadlessBackend:
    """`seconds` is game time, summed over all games, so that a seed always plays the same."""

    source = "built-in emulator, headless"
    by_person = False

    def __init__(
        self, lens: Lens, switches: Switches, seconds: float = math.inf, ghosts: int = GHOSTS
    ) -> None:
        self.held = Joystick.NOOP
        self.latency_seconds = self._captured_at = 0.0
        # Use the benchmark's protocol: without sticky actions every seed would play alike.
        self._protocol = Protocol(ghosts=ghosts)
        self.origin: Origin | None = Origin.of(self._protocol.model_dump())
        self._lens = lens
        self._switches = switches
        self._frames_left = seconds * BUILT_IN.frames_per_second

    def start_game(self, seed: int) -> bool:
        self._console = new_console(self._protocol, seed)
        return self._may_go_on()

    def frames(self) -> Iterator[Frame]:
        console = self._console
        while not console.is_over and self._may_go_on():
            self._captured_at = time.perf_counter()
            yield self._lens.frame(console.screen(), console.frames / BUILT_IN.frames_per_second)
            console.advance(self.held)
            self._frames_left -= 1

    def hold(self, stick: Joystick) -> None:
        self.held, self.latency_seconds = stick, time.perf_counter() - self._captured_at

    def watch(self, step: Step) -> None:
        """No key leaves this process, so there is nothing to guard."""

    def _may_go_on(self) -> bool:
        if self._frames_left <= 0:
            self._switches.stop("the time is up")
        return not self._switches.should_stop()
