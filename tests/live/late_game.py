"""The built-in emulator's window, opened on a game that was left alone for so many frames."""

import signal
import sys

from mspacbot.bench.memory import TUNE, Memory
from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console
from mspacbot.devices.emulator_window import show

LAST_NOTE = 0x53
LAST_LIFE_FRAME, BARE_TITLE_FRAME, TITLE_FRAME, DEMO_FRAME = 1630, 1950, 2800, 3890


class StoppingConsole(Console):
    stop_frame = None

    def advance(self, stick):
        if self.frames == self.stop_frame:
            self.stop_frame = None
            signal.raise_signal(signal.SIGSTOP)
        super().advance(stick)


if __name__ == "__main__":
    console = StoppingConsole()
    for _ in range(int(sys.argv[1])):
        if Memory.of(console).lives == 0 and Memory.of(console)[TUNE] == LAST_NOTE - 1:
            console.ale.setRAM(TUNE, LAST_NOTE)  # Or ale-py would stop short of the title.
        console.advance(Joystick.NOOP)
    console.stop_frame = console.frames + 2  # Once the window has been drawn.
    show(console, title=sys.argv[2])
