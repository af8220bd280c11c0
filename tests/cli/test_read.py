import json
import os
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from mspacbot.core.joystick import Direction
from mspacbot.core.state import Player
from mspacbot.devices.files import read_images
from mspacbot.editions.arcade.palette import PALETTE
from mspacbot.editions.atari.edition import ATARI
from mspacbot.replay.draw import COLOURS
from mspacbot.replay.export import SCALE
from mspacbot.vision.arcade.paint import paint
from tests.recording.games import game, rewrite, run_fixture  # noqa: F401
from tests.vision.arcade_art import full_maze


def save_frames(folder, frames):
    folder.mkdir()
    for frame in frames:
        Image.fromarray(ATARI.to_rgb(game().steps[frame].frame)).save(folder / f"{frame}.png")
    return folder


def lines_of(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_recording_reads_as_it_was_played(run):
    assert lines_of(run("read", game().path)) == [step.state.to_dict() for step in game().steps]


def test_an_image_gives_one_line_and_an_overlay_with_a_box_round_her(run, tmp_path):
    state = game().steps[400].state
    image = save_frames(tmp_path / "shots", [400]) / "400.png"
    (line,) = lines_of(run("read", image, "--overlay", "seen.png"))
    assert (line["frame"], line["score"], line["maze"]) == (0, state.score, 1)
    before, after = (np.array(Image.open(each).convert("RGB")) for each in (image, "seen.png"))
    assert np.mean(before == after) > 0.5
    rows, columns = np.nonzero((after == COLOURS["player"]).all(axis=2))
    zoom = np.divide(before.shape[1::-1], (160, 210))
    centre = np.array([columns.min() + columns.max(), rows.min() + rows.max()]) / 2 / zoom
    assert centre == pytest.approx(state.player[:2], abs=2)


@pytest.mark.parametrize("overlay", ["seen.mp4", "seen"])
def test_a_folder_gives_a_line_and_an_overlay_for_each_image(run, tmp_path, overlay):
    folder = save_frames(tmp_path / "shots", range(400, 410))
    lines = lines_of(run("read", folder, "--overlay", overlay))
    assert [line["score"] for line in lines] == [step.state.score for step in game().steps[400:410]]
    assert len(list(read_images(overlay))) == 10


def test_frames_before_the_game_appears_read_as_nothing(run, tmp_path):
    folder = save_frames(tmp_path / "shots", [400])
    Image.new("RGB", (320, 240), "white").save(folder / "1.png")
    before, after = lines_of(run("read", folder))
    assert (before["phase"], before["player"], before["score"]) == (None, None, None)
    assert after["player"] is not None


def test_a_picture_with_no_game_gets_one_message_and_leaves_no_file(run, tmp_path):
    Image.new("RGB", (320, 240), "white").save("wall.png")
    status, out, err = run("read", "wall.png", "--overlay", "seen.png")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "wall.png" in err
    assert [path.name for path in tmp_path.iterdir()] == ["wall.png"]
    assert not list(Path(os.environ["XDG_DATA_HOME"]).rglob("*.png"))


def test_an_overlay_replaces_a_file_only_when_forced(run, tmp_path):
    clip = rewrite(tmp_path / "clip.mcap", range(400, 401))
    (tmp_path / "seen.png").write_text("mine")
    assert run("read", clip, "--overlay", "seen.png").status == 2
    assert (tmp_path / "seen.png").read_text() == "mine"
    assert run("read", clip, "--overlay", "seen.png", "--force").status == 0
    assert Image.open("seen.png").size == (160 * SCALE, 210 * SCALE)


def test_the_game_is_found_in_a_scaled_video_after_a_long_introduction(run):
    steps = game().steps[400:430]
    with av.open("their game.mp4", "w") as video:
        stream = video.add_stream("h264", 60, {"preset": "ultrafast"}, width=560, height=460)
        for step in [None] * 40 + steps:
            desktop = Image.new("RGB", (560, 460), "grey")
            if step:
                desktop.paste(
                    Image.fromarray(ATARI.to_rgb(step.frame)).resize((480, 420), 0), (50, 20)
                )
            video.mux(stream.encode(av.VideoFrame.from_image(desktop)))
        video.mux(stream.encode())
    lines = lines_of(run("read", "their game.mp4"))
    assert (len(lines), lines[39]["phase"]) == (70, None)
    state, player = steps[-1].state, lines[-1]["player"]
    assert lines[-1]["score"] == state.score
    assert (player["x"], player["y"]) == pytest.approx(state.player[:2], abs=2)


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("file", ["shots/400.png", "shots"])
def test_not_even_force_writes_an_overlay_over_the_input(run, tmp_path, file, link):
    overlay = image = save_frames(tmp_path / "shots", [400]) / "400.png"
    before = image.read_bytes()
    if link:
        link(overlay := tmp_path / "other.png", image)
    status, _, err = run("read", file, "--overlay", overlay, "--force")
    assert (status, "is the input" in err, image.read_bytes()) == (2, True, before)


def test_a_region_chooses_one_of_two_games(run):
    steps = game().steps[300], game().steps[550]
    Image.fromarray(np.hstack([ATARI.to_rgb(step.frame) for step in steps])).save("two.png")
    for step, region in zip(steps, ("0,0,160,210", "160,0,999,999"), strict=True):
        assert lines_of(run("read", "two.png", "--region", region))[0]["score"] == step.state.score
        summary = json.loads(run("replay", "two.png", "--region", region, "--json").out)
        assert summary["score"] == step.state.score
    assert "outside the picture" in run("read", "two.png", "--region", "400,0,9,9").err


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full.")
@pytest.mark.parametrize("command", ["--help", "agents classic"])
def test_a_full_standard_output_gets_one_message(command):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "mspacbot", *command.split()]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


@pytest.mark.parametrize("region", [(), ("--region", "20,10,560,640")])
def test_source_pixels_are_those_of_the_file(run, tmp_path, region):
    her = Player(51, 212, Direction.RIGHT)
    image = PALETTE[paint(full_maze(1, player=her))].repeat(2, axis=0).repeat(2, axis=1)
    Image.fromarray(np.pad(image, ((30, 50), (70, 70), (0, 0)))).save(tmp_path / "desk.png")
    (line,) = lines_of(run("read", tmp_path / "desk.png", "--source-pixels", *region))
    assert (line["player"]["x"], line["player"]["y"]) == pytest.approx((174, 454), abs=1.01)
    # The first pill is in the middle of the second tile of the fifth row.
    assert line["pills"][0] == pytest.approx([70 + 2 * 12, 30 + 2 * 36], abs=1.01)


def test_source_pixels_of_a_frame_at_the_games_own_size_are_the_games(run, tmp_path):
    image = save_frames(tmp_path / "shots", [400]) / "400.png"
    assert lines_of(run("read", image, "--source-pixels")) == lines_of(run("read", image))
    assert run("read", game().path, "--source-pixels").status == 2
