"""What users stored with a released version opens, whole, in this one."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest

from mspacbot import Bot, Joystick, open_recording
from mspacbot.core.frame import Frame
from mspacbot.devices.console import Console
from mspacbot.editions.registry import EDITIONS, vision_of

STORED = Path(__file__).with_name("0.2.0")
ATARI_CLIP = Path(__file__).parents[2] / "replays" / "ghost-ahead.mcap"
ARCADE_CLIP = Path(__file__).parents[1] / "vision" / "clips" / "tunnel_and_overlap.mkv"


def mspacbot(*arguments):
    command = [sys.executable, "-m", "mspacbot", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def play(bot, frames, enlarge=lambda screen: screen):
    console = Console()
    for _ in range(250):  # Most of the opening tune.
        console.advance(Joystick.NOOP)
    for _ in range(frames):
        console.advance(bot.act(enlarge(console.screen())))
    return console.score


def test_an_arcade_recording_opens_whole():
    recording = open_recording(STORED / "arcade.mcap")
    steps = list(recording)
    assert (recording.missing, len(steps), steps[0].frame.shape) == ([], 900, (288, 224))
    last = steps[-1]
    assert (last.state.score, last.state.lag_frames, len(last.state.ghosts)) == (650, 3, 4)
    assert last.decision.path
    summary = json.loads(mspacbot("replay", STORED / "arcade.mcap", "--json"))
    assert (summary["edition"], summary["score"], summary["level"]) == ("arcade", 650, 1)


@pytest.mark.parametrize("path", [STORED / "arcade.mcap", ATARI_CLIP], ids=["arcade", "atari"])
def test_a_trackers_snapshot_restores(path):
    recording = open_recording(path)
    segment = next(each for each in reversed(recording.segments) if each.has_snapshot)
    tracker, step = vision_of(recording.edition).tracker(), recording.decode(segment)[0]
    tracker.restore(segment.snapshot()["tracker"])
    state = tracker.update(
        Frame(step.frame, step.state.time, EDITIONS[step.state.edition]), step.state.held
    )
    assert state.to_dict() == step.state.to_dict()


def test_an_arcade_recording_can_be_cut_and_the_clip_verifies(tmp_path):
    clip = tmp_path / "clip.mcap"
    mspacbot("replay", STORED / "arcade.mcap", "--cut", "500:560", "--out", clip)
    assert "Identical on 60 of 60" in mspacbot("replay", clip, "--verify")


def test_an_arcade_profile_fits_and_reads_its_emulator():
    profile = STORED / "arcade-profile"
    assert "fits" in mspacbot("calibrate", "--from", ARCADE_CLIP, "--check", "--profile", profile)
    last = json.loads(mspacbot("read", ARCADE_CLIP, "--profile", profile).splitlines()[-1])
    label = json.loads(ARCADE_CLIP.with_suffix(".jsonl").read_text().splitlines()[-1])
    assert (last["maze"], last["score"]) == (2, label["score"])
    assert (last["player"]["x"], last["player"]["y"]) == (label["pac"]["x"], label["pac"]["y"])


@pytest.mark.parametrize("size", [(480, 420), (700, 560)], ids=["as calibrated", "resized"])
def test_an_atari_profile_plays(size):
    def enlarge(screen):
        return np.pad(cv2.resize(screen, size), ((20, 20), (30, 30), (0, 0)))

    bot = Bot("classic", profile=STORED / "atari-profile")
    score = play(bot, 400, enlarge)
    assert score >= 200
    assert (bot.state.lives, len(bot.state.ghosts)) == (2, 4)
    assert score - bot.state.score in (0, 10)  # The console is a frame ahead.


@pytest.mark.parametrize("name", ["network.toml", "planner.toml"])
def test_a_parameter_file_plays(name):
    agent = tomllib.loads((STORED / name).read_text())["agent"]
    assert play(Bot(agent, params=STORED / name), 400) > 60  # She makes 60 by herself.
