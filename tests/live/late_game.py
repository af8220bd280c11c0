"""The built-in emulator's window, opened on a game that was left alone for so many frames."""

import sys

from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console
from mspacbot.devices.emulator_window import advance, show

if __name__ == "__main__":
    console = Console()
    for _ in range(int(sys.argv[1])):
        advance(console, Joystick.NOOP)
    show(console, title=sys.argv[2])
