"""The built-in emulator's window, opened on a game that was left alone for so many frames."""

import sys

from mspacbot.bench.memory import TUNE, Memory
from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console
from mspacbot.devices.emulator_window import show

LAST_NOTE = 0x53
LAST_LIFE_FRAME, BARE_TITLE_FRAME, TITLE_FRAME, DEMO_FRAME = 1630, 1950, 2800, 3890

if __name__ == "__main__":
    console = Console()
    for _ in range(int(sys.argv[1])):
        if Memory.of(console).lives == 0 and Memory.of(console)[TUNE] == LAST_NOTE - 1:
            console.ale.setRAM(TUNE, LAST_NOTE)  # Or ale-py would stop short of the title.
        console.advance(Joystick.NOOP)
    show(console, title=sys.argv[2])
