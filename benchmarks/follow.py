"""For how long the bot is blind when the game's window is moved or resized in mid-game.

python benchmarks/follow.py
"""

import os
import random
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import numpy as np
from virtual_desktop import wait_until
from Xlib.display import Display

from mspacbot import open_recording
from mspacbot.devices.private_display import PrivateDisplay

CHANGES = 10


def longest_gap_seconds(change):
    """The longest time between two recorded frames, over `CHANGES` changes to the window."""
    with PrivateDisplay(), TemporaryDirectory() as home:
        recording = f"{home}/game.mcap"
        command = [sys.executable, "-m", "mspacbot", "play", "--agent", "classic"]
        bot = subprocess.Popen([*command, "--record", recording], stdout=subprocess.DEVNULL)
        wait_until(lambda: os.access(recording, os.F_OK), 120)
        display = Display()
        window = display.get_input_focus().focus
        window.configure(x=0, y=0)
        for _ in range(CHANGES):
            window.configure(**change())
            display.sync()
            time.sleep(1)
        bot.terminate()
        bot.wait()
        times = [step.state.time for step in open_recording(recording)]
    if times[-1] - times[0] < CHANGES - 0.5:
        sys.exit("The game was not found again.")
    return np.diff(times).max()


if __name__ == "__main__":
    pick = random.Random(0).randrange
    changes = {
        "moves": lambda: {"x": pick(600), "y": pick(600)},
        "resizes": lambda: {"width": pick(400, 1280), "height": pick(420, 1024)},
    }
    for name, change in changes.items():
        print(f"Longest gap in {CHANGES} {name}: {longest_gap_seconds(change):.2f} s")
