import sys
from itertools import islice

import pytest

from benchmarks.generated_layouts import play_clips
from mspacbot.cli.main import main


class Clips(dict):
    def __repr__(self):  # Hypothesis prints every argument.
        return "clips"


@pytest.fixture(scope="session")
def clips():
    """For each maze, runs of eight pictures from real play."""
    by_maze = Clips()
    for clip in islice(play_clips(seed=7, length=8, gap=140), 200):
        by_maze.setdefault(clip[0][2].maze, []).append([picture for picture, *_ in clip])
        if len(by_maze.get(4, ())) == 2:
            return by_maze
    raise AssertionError("the fourth maze was never reached")


@pytest.fixture(scope="session")
def picture(clips):
    return clips[1][1][0]


@pytest.fixture
def calibrate(monkeypatch, capsys):
    def run(*options):
        monkeypatch.setattr(sys, "argv", ["mspacbot", "calibrate", *map(str, options)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run
