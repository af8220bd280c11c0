"""Resident memory of `mspacbot play` over an hour of frames, headless, with recording on.

python benchmarks/memory.py [--agent NAME] [--frames 216000]
"""

import argparse
import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

PARTS = 10


def measure(agent, frames):
    """The result of the games, and megabytes sampled from the first recording's start on."""
    command = [sys.executable, "-m", "mspacbot", "play", "--headless", "--json"]
    command += ["--games", str(frames), "--seconds", str(frames / 60)]
    command += ["--agent", agent] if agent else []
    samples = []
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        bot = psutil.Popen([*command, "--record", f"{folder}/game.mcap"], stdout=output)
        while bot.poll() is None:
            with suppress(psutil.NoSuchProcess):
                if any(Path(folder).iterdir()) and (resident := bot.memory_info().rss):
                    samples.append(resident / 1e6)
            time.sleep(0.1)
        output.seek(0)
        return json.load(output), samples


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent")
    parser.add_argument("--frames", type=int, default=216_000)
    arguments = parser.parse_args()
    result, megabytes = measure(arguments.agent, arguments.frames)
    games = result["games"]
    print(f"{result['agent']}: {sum(g['frames'] for g in games):,} frames in {len(games)} games")
    peaks = [f"{part.max():.0f}" for part in np.array_split(np.array(megabytes), PARTS)]
    print(f"Peak MB in each tenth of the run: {' '.join(peaks)}")
