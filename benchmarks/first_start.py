"""The time from a fresh install to the first move, with nothing compiled yet.

python benchmarks/first_start.py
python benchmarks/first_start.py --peer ../other/.venv/bin/python    # Another install as well.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from mspacbot.devices.private_display import PrivateDisplay

ARCADE_CLIP = Path(__file__).resolve().parents[1] / "tests/vision/clips/tunnel_and_overlap.mkv"
FIRST_ARCADE_MOVE = """
import sys, cv2, mspacbot
clip, bot = cv2.VideoCapture(sys.argv[1]), mspacbot.Bot()
while not bot.decision.path:
    bot.act(cv2.cvtColor(clip.read()[1], cv2.COLOR_BGR2RGB))
"""
PLAY = ("-m", "mspacbot", "play", "--json")
CASES = {
    "Atari, headless": (*PLAY, "--headless", "--seconds", "1"),
    "Atari, in a window": (*PLAY, "--profile", "builtin", "--seconds", "3"),
    "Arcade, through Bot": ("-c", FIRST_ARCADE_MOVE, ARCADE_CLIP),
}


def first_start(python, arguments):
    """Seconds to the first move, and CPU seconds to the end of the process soon after it."""
    with PrivateDisplay(), TemporaryDirectory() as home:
        folders = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_DATA_HOME"), home)
        env = os.environ | folders | ({} if python == sys.executable else {"PYTHONPATH": ""})
        before, began = os.times(), time.perf_counter()
        bot = subprocess.run([python, *arguments], env=env, capture_output=True, check=False)
        after, seconds = os.times(), time.perf_counter() - began
    if bot.returncode:
        sys.exit(bot.stderr.decode())
    if bot.stdout:
        seconds = json.loads(bot.stdout)["games"][0]["first_move_seconds"]
    return seconds, sum(after[2:4]) - sum(before[2:4])  # Children's user and system time.


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peer", metavar="PYTHON", help="the interpreter of another install")
    parser.add_argument("--runs", type=int, default=1, help="the median of these is printed")
    options = parser.parse_args()
    installs = {"this": sys.executable} | ({"peer": options.peer} if options.peer else {})
    print(f"{'':24}{'install':>8}{'first move, s':>16}{'CPU, s':>9}")
    for case, arguments in CASES.items():
        for name, python in installs.items():
            runs = [first_start(python, arguments) for _ in range(options.runs)]
            wall, cpu = map(statistics.median, zip(*runs, strict=True))
            print(f"{case:24}{name:>8}{wall:16.1f}{cpu:9.1f}", flush=True)
