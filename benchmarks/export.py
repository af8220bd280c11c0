"""Exporting to Minari: the memory for a 30-minute game, and the policy of docs/python.md.

python -m benchmarks.export memory [--frames 108000]
python -m benchmarks.export policy
python -m benchmarks.export pooling
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import deque
from itertools import islice
from pathlib import Path

from benchmarks.recorded_game import SOURCE, play
from mspacbot.agents.registry import create_agent
from mspacbot.loop import Pipeline
from mspacbot.recording.writer import Recorder
from tests.manual import examples

SECTION = "python.md#learning-from-recordings"


def memory(frames):
    """The game is given spare lives, so that a quick agent lasts."""
    pipeline = Pipeline(create_agent("random"))
    with Recorder(Path("game.mcap"), pipeline.agent, 0, SOURCE, pipeline.save) as recorder:
        deque(map(recorder.add, play(pipeline, frames, endless=True)), maxlen=0)
    command = [sys.executable, "-m", "mspacbot", "export", "game.mcap", "--minari", "long-v0"]
    # By a small parent: a child's peak counts what it had before it became the command.
    subprocess.run([sys.executable, "-c", MEASURED, *command], check=True)
    size = sum(file.stat().st_size for file in Path("long-v0/data").iterdir())
    print(f"  {size / 1e6:.0f} MB on disk")


MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds = used.ru_utime + used.ru_stime
print(f"  {used.ru_maxrss * 1024 / 1e6:.0f} MB at most, {seconds:.1f} s of CPU")
"""


def pooling():
    """A ghost is in a pooled picture if either of the last two frames drew it."""
    steps = islice(play(Pipeline(create_agent("classic"), 1000), 10_000), 0, None, 4)
    states = [step.state for step in steps if step.state.phase == "play"]
    for name, frames in (("one frame", 1), ("two frames pooled", 2)):
        lacking = sum(any(g.unseen_frames >= frames for g in state.ghosts) for state in states)
        print(f"{name}: {lacking / len(states):.0%} of {len(states):,} pictures lack a ghost")


def policy():
    Path("pixels.py").write_text(examples(SECTION)[0], "utf-8")
    for line in "".join(examples(SECTION, "sh")).splitlines():
        subprocess.run(line + " --jobs 1" * ("mspacbot bench" in line), shell=True, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["memory", "policy", "pooling"])
    parser.add_argument("--frames", type=int, default=108_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINARI_DATASETS_PATH"] = folder
        {"memory": lambda: memory(given.frames), "policy": policy, "pooling": pooling}[given.what]()
