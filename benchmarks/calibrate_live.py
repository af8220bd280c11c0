"""Whether the bot, with no profile, clears the first maze in real emulators.

    python -m benchmarks.calibrate_live [SET-UP ...] [--agent NAME]

Each set-up gets one game, which is stopped when the second level begins.
"""

import argparse
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import mss
import numpy as np

from benchmarks.virtual_desktop import emulator_in_background
from mspacbot.core.errors import NoGameError
from mspacbot.vision.atari.read.panel import read_panel
from mspacbot.vision.lens import Lens

STELLA = {
    "stella-zoom3": "-tia.zoom 3",
    "stella-z26-interpolated": "-tia.zoom 2.5 -tia.inter 1 -palette z26",
    "stella-pal60": "-format PAL60 -tia.correct_aspect 0",
    "stella-phosphor": "-tv.phosphor always",
    "stella-composite-scanlines": "-tv.filter 3 -tv.scanlines 40",
}
_MOST_SECONDS = 240


def wait_for_second_level(bot):
    """The fruit below the maze tells. Also returns when the game is lost."""
    lens, deadline = Lens(), time.monotonic() + _MOST_SECONDS
    with mss.MSS() as screen:
        while bot.poll() is None and time.monotonic() < deadline:
            time.sleep(2)
            try:
                picture = lens.look(np.array(screen.grab(screen.monitors[0]))[..., 2::-1])
            except NoGameError:
                continue
            if read_panel(picture).fruit == 1:
                return True
    return False


def play(name, agent, recordings):
    with emulator_in_background(name.split("-")[0], STELLA.get(name, "").split()):
        record = ["--record", recordings / f"{name}.mcap"] if recordings else ["--no-record"]
        options = ["--window", name.split("-")[0], "--agent", agent, "--json", *record]
        command = (sys.executable, "-m", "mspacbot", "play", *options)
        bot = subprocess.Popen(command, stdout=subprocess.PIPE)
        is_cleared = wait_for_second_level(bot)
        bot.send_signal(signal.SIGINT)
        games = json.loads(bot.communicate(timeout=30)[0] or "{}").get("games", [])
    score = games[0]["score"] if games else f"unknown (exit status {bot.returncode})"
    print(f"{name}: {'cleared' if is_cleared else 'NOT cleared'}, score {score}", flush=True)
    return is_cleared


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SET-UP", default=["mame", *STELLA])
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--recordings", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    cleared = [play(name, options.agent, options.recordings) for name in options.names]
    sys.exit(not all(cleared))


if __name__ == "__main__":
    main()
