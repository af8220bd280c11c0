import errno
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from mspacbot import InputError
from mspacbot.agents.registry import create_agent
from mspacbot.recording.container import ChunkWriter
from mspacbot.recording.reader import open_recording
from mspacbot.recording.store import new_recording_path, stored_recordings
from mspacbot.recording.writer import Recorder
from tests.recording.games import FRAMES, game, same_steps

COPY_THE_GAME = """
import resource, sys, time
from mspacbot import Agent, open_recording
from mspacbot.recording.writer import Recorder

class Idle(Agent):
    decide = None

source, path, frames, room = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
with Recorder(path, Idle(), 0, "test", dict) as recorder:
    for step in open_recording(source).steps(range(int(frames))):
        recorder.add(step)
    print("played to the end", flush=True)
    sys.stdin.read()
"""


def start_copying(path, frames, room=10**9):
    pytest.importorskip("resource")
    command = [sys.executable, "-c", COPY_THE_GAME, game().path, path, str(frames), str(room)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, **pipes)


def recorder_at(path):
    return Recorder(path, create_agent("classic"), 0, "test", dict)


def wait_for_frames(path, count):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        with suppress(InputError):
            if len(open_recording(path)) >= count:
                return
        time.sleep(0.05)


def test_frames_reach_the_file_even_if_no_more_come_and_outlive_a_kill(tmp_path):
    path = tmp_path / "killed.mcap"
    with start_copying(path, 130) as process:
        wait_for_frames(path, 130)
        process.kill()
    recording = open_recording(path)
    assert same_steps(recording, game().steps[:130])
    assert "cut off" in recording.missing[0]


def test_a_disk_that_fills_ends_the_recording_and_not_the_game(tmp_path):
    path = tmp_path / "full.mcap"
    with start_copying(path, FRAMES, room=40_000) as process:
        out, err = process.communicate("")
    assert (process.returncode, out) == (0, "played to the end\n")
    assert err.count("has stopped") == len(err.splitlines()) == 1
    recording = open_recording(path)
    assert 0 < len(recording) < FRAMES
    assert same_steps(recording, game().steps[: len(recording)])


@pytest.mark.parametrize("room", [0, 900])
def test_a_full_disk_leaves_no_recording_without_frames(tmp_path, room):
    with start_copying(tmp_path / "full.mcap", 60, room) as process:
        _, err = process.communicate("")
    assert (process.returncode, "Nothing is kept" in err, [*tmp_path.iterdir()]) == (0, True, [])


def test_a_disk_that_is_full_from_the_start_does_not_stop_the_game(tmp_path, monkeypatch):
    steps = game().steps[:60]

    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "mkdir", no_space)
    with recorder_at(tmp_path / "new" / "a.mcap") as recorder:
        for step in steps:
            recorder.add(step)
    assert "No space left" in recorder.failure


def test_a_stuck_disk_does_not_hold_up_the_loop(tmp_path, monkeypatch):
    steps, freed, write = game().steps[:300], threading.Event(), ChunkWriter.write
    waits = []

    def stuck(*arguments):
        waits.append(freed.wait(30))
        write(*arguments)

    monkeypatch.setattr(ChunkWriter, "write", stuck)
    with recorder_at(tmp_path / "a.mcap") as recorder:
        for step in steps:
            recorder.add(step)
        freed.set()
    assert all(waits)
    assert len(open_recording(tmp_path / "a.mcap")) == 300


def test_an_exception_still_closes_the_recording_with_its_notes(tmp_path):
    def interrupted():
        with recorder_at(tmp_path / "a.mcap") as recorder:
            for step in game().steps[:5]:
                recorder.add(step)
            recorder.note("Paused: covered")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    recording = open_recording(tmp_path / "a.mcap")
    assert (len(recording), recording.missing) == (5, [])
    assert [(note.frame, note.text) for note in recording.notes] == [(4, "Paused: covered")]


def test_an_existing_file_is_left_alone(tmp_path):
    (tmp_path / "a.mcap").write_text("mine")
    with pytest.raises(InputError, match="exists"):
        recorder_at(tmp_path / "a.mcap")
    assert (tmp_path / "a.mcap").read_text() == "mine"


def test_games_in_the_same_second_get_their_own_files():
    paths = []
    for _ in range(3):
        paths.append(new_recording_path())
        recorder_at(paths[-1]).close()
    assert stored_recordings() == paths
