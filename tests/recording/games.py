"""One real game, recorded afresh by the code under test, and ways to handle it."""

import atexit
import json
import shutil
import sys
import tempfile
from collections import namedtuple
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from benchmarks.recorded_game import record
from mspacbot.agents.registry import create_agent
from mspacbot.cli.main import main
from mspacbot.loop import Pipeline
from mspacbot.recording.container import ChunkWriter
from mspacbot.recording.reader import open_recording
from mspacbot.recording.rows import dump, row_of
from mspacbot.recording.schema import End, Topic

FRAMES = 1500
LET_GO_AT = 600
Game = namedtuple("Game", "path steps")
Result = namedtuple("Result", "status out err")


@cache
def game():
    """She plays until LET_GO_AT, and is caught some time after."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    path = folder / "game.mcap"
    pipeline = Pipeline(create_agent("classic"), seed=1)
    pipeline.warm_up()
    # On a busy machine the clock would end segments early, and those that follow get no snapshot.
    with patch("mspacbot.recording.writer.SEGMENT_SECONDS", 600):
        return Game(path, list(record(path, pipeline, FRAMES, LET_GO_AT)))


def same_steps(steps, others):
    def essence(step):
        return step.state.frame, step.frame.tobytes(), json.loads(dump(row_of(step)))

    return list(map(essence, steps)) == list(map(essence, others))


def rewrite(path, frames=range(FRAMES), edit=lambda messages: messages, **header):
    """A copy of the game's segments, with header fields replaced and messages edited."""
    recording = open_recording(game().path)
    segments = recording.segments_of(frames)
    with path.open("wb") as file:
        chunks = ChunkWriter(file)
        chunks.write({Topic.HEADER: dump(recording.header.model_copy(update=header))}, 0)
        for segment in segments:
            chunks.write(edit(dict(segment.messages())), 0)
        end = End(first=segments[0].head.first, stop=segments[-1].head.stop)
        chunks.write({Topic.END: dump(end)}, 0)
        chunks.finish()
    return path


def changing(frame, **fields):
    def edit(messages):
        head, rows = json.loads(messages[Topic.SEGMENT]), json.loads(messages[Topic.STEPS])
        if 0 <= frame - head["first"] < head["count"]:
            rows[frame - head["first"]] |= fields
        return messages | {Topic.STEPS: dump(rows)}

    return edit


@pytest.fixture(name="run")
def run_fixture(monkeypatch, capsys, tmp_path):
    """Runs the real command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mspacbot", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code, *capsys.readouterr())

    return run
