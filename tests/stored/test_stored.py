"""What users stored with a released version opens, whole, in this one."""

import json
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest

from mspacbot import Bot, Joystick, open_recording
from mspacbot.bench.simulation import reading_of
from mspacbot.devices.console import Console
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.loop import Onlooker
from mspacbot.replay.rerun import Rerun
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.lens import Lens
from tests.recording.games import run_fixture  # noqa: F401
from tests.vision.arcade_art import image_of

STORED, STORED_0_3 = (Path(__file__).with_name(release) for release in ("0.2.0", "0.3.0"))
ATARI_CLIP = Path(__file__).parents[2] / "replays" / "ghost-ahead.mcap"
ARCADE_CLIP = Path(__file__).parents[1] / "vision" / "clips" / "tunnel_and_overlap.mkv"


@pytest.fixture
def mspacbot(run):
    """Runs a command that must succeed, and returns what it printed."""

    def mspacbot(*arguments):
        done = run(*arguments)
        assert done.status == 0, done.err
        return done.out

    return mspacbot


def play(bot, frames, enlarge=lambda screen: screen):
    console = Console()
    for _ in range(250):  # Most of the opening tune.
        console.advance(Joystick.NOOP)
    for _ in range(frames):
        console.advance(bot.act(enlarge(console.screen())))
    return console.score


def test_an_arcade_recording_opens_whole(mspacbot):
    recording = open_recording(STORED / "arcade.mcap")
    steps = list(recording)
    assert (recording.missing, len(steps), steps[0].frame.shape) == ([], 900, (288, 224))
    last = steps[-1]
    assert (last.state.score, last.state.lag_frames, len(last.state.ghosts)) == (650, 3, 4)
    assert last.decision.path
    summary = json.loads(mspacbot("replay", STORED / "arcade.mcap", "--json"))
    assert (summary["edition"], summary["score"], summary["level"]) == ("arcade", 650, 1)


@pytest.mark.parametrize(
    ("name", "frames", "score"), [("arcade", 600, 560), ("atari", 500, 170), ("watched", 706, 180)]
)
def test_a_recording_of_0_3_opens_whole(name, frames, score):
    recording = open_recording(STORED_0_3 / f"{name}.mcap")
    steps = list(recording)
    assert (recording.missing, len(steps), steps[-1].state.score) == ([], frames, score)
    assert {step.by_person for step in steps} == {name == "watched"}
    assert {"LEFT", "UP", "DOWN"} <= {step.state.held.name for step in steps}
    assert (steps[-1].state.rules is not None) == (name == "arcade")


@pytest.mark.parametrize("name", ["arcade", "atari"])
def test_a_bench_game_of_0_3_is_played_on_exactly(mspacbot, name):
    options = "--play-from", 400, "--seconds", 1, "--json"
    assert not json.loads(mspacbot("replay", STORED_0_3 / f"{name}.mcap", *options))["simulated"]


@pytest.mark.parametrize("folder", [STORED, STORED_0_3], ids=["0.2", "0.3"])
def test_an_arcade_recording_is_read_again_as_it_was_then(folder):
    """Its pictures have no legend."""
    pairs = list(Rerun(open_recording(folder / "arcade.mcap"), Onlooker()).pairs(range(400)))
    same = [what_is_seen(then.state) == what_is_seen(now.state) for then, now, _ in pairs]
    assert len(same) == 400
    assert np.mean(same) > 0.95


@pytest.mark.parametrize(
    "path",
    [STORED / "arcade.mcap", STORED_0_3 / "arcade.mcap", ATARI_CLIP, STORED_0_3 / "atari.mcap"],
    ids=["arcade 0.2", "arcade 0.3", "atari 0.2", "atari 0.3"],
)
def test_a_rerun_starts_afresh_from_a_snapshot_that_no_longer_fits(path):
    recording = open_recording(path)
    last = next(each for each in reversed(recording.segments) if each.has_snapshot)
    assert last.head.first > 0
    *_, (then, now, _) = Rerun(recording, Onlooker()).pairs(
        range(last.head.first, last.head.first + 30)
    )
    assert now.state.player[:2] == then.state.player[:2]
    assert now.state.to_dict()["pills"] == then.state.to_dict()["pills"]


def what_is_seen(state):
    line = state.to_dict()
    ghosts = sorted((ghost.x, ghost.y, ghost.state) for ghost in state.ghosts)
    names = "phase", "maze", "level", "score", "lives", "pills", "power_pills"
    return [line[name] for name in names], state.player and state.player[:2], ghosts


def test_an_arcade_recording_can_be_cut_and_the_clip_verifies(mspacbot, tmp_path):
    clip = tmp_path / "clip.mcap"
    mspacbot("replay", STORED / "arcade.mcap", "--cut", "500:560", "--out", clip)
    assert "Identical on 60 of 60" in mspacbot("replay", clip, "--verify")


def test_an_arcade_profile_fits_and_reads_its_emulator(mspacbot):
    profile = STORED / "arcade-profile"
    assert "fits" in mspacbot("calibrate", "--from", ARCADE_CLIP, "--check", "--profile", profile)
    last = json.loads(mspacbot("read", ARCADE_CLIP, "--profile", profile).splitlines()[-1])
    label = json.loads(ARCADE_CLIP.with_suffix(".jsonl").read_text().splitlines()[-1])
    assert (last["maze"], last["score"]) == (2, label["score"])
    assert (last["player"]["x"], last["player"]["y"]) == (label["pac"]["x"], label["pac"]["y"])


def test_a_learnt_arcade_profile_keeps_its_art_and_reads_it():
    profile = STORED_0_3 / "arcade-profile"
    art = Lens(profile).art
    assert (len(art["sprites"]), len(art["settings"]["digits"])) == (7, 10)
    bot, game = Bot("planner", profile=profile), SimulatedGame(0)
    for _ in range(250):
        shown = reading_of(game)
        game.advance(bot.act(image_of(shown, Art.from_plain(art))))
    assert bot.state.score == shown.score > 50
    assert bot.state.player[:2] == pytest.approx(shown.player[:2], abs=1)


@pytest.mark.parametrize("size", [(480, 420), (700, 560)], ids=["as calibrated", "resized"])
def test_an_atari_profile_plays(size):
    def enlarge(screen):
        return np.pad(cv2.resize(screen, size), ((20, 20), (30, 30), (0, 0)))

    bot = Bot("classic", profile=STORED / "atari-profile")
    score = play(bot, 400, enlarge)
    assert score >= 200
    assert (bot.state.lives, len(bot.state.ghosts)) == (2, 4)
    assert score - bot.state.score in (0, 10)  # The console is a frame ahead.


@pytest.mark.parametrize("name", ["0.2.0/network.toml", "0.2.0/planner.toml", "0.3.0/planner.toml"])
def test_a_parameter_file_plays(name):
    path = STORED.parent / name
    agent = tomllib.loads(path.read_text())["agent"]
    assert play(Bot(agent, params=path), 400) > 60  # She makes 60 by herself.
