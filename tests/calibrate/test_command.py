"""`mspacbot calibrate`, on files and on real emulators."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from benchmarks.generated_layouts import Layout
from benchmarks.virtual_desktop import wait_until
from mspacbot.calibrate.ask import TITLE
from mspacbot.calibrate.calibration import Calibration
from mspacbot.calibrate.check import Misfits, misfit_picture, preview
from mspacbot.devices.windows import windows_titled
from mspacbot.editions.atari.palette import PALETTE, Colour
from mspacbot.vision.atari.normalise.templates import cartridge_templates
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import folder_for_name, load_profile


@pytest.fixture
def screenshot(tmp_path, picture):
    def save(image=None, name="écran 1.png", mode="RGB"):
        image = Layout().show(picture) if image is None else image
        Image.fromarray(image).convert(mode).save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_screenshot_gives_a_profile_a_preview_and_a_confidence(calibrate, screenshot, mode):
    status, out, _ = calibrate("--from", screenshot(mode=mode), "--name", "café", "--json")
    assert status == 0
    result = json.loads(out)
    assert result["confidence"] > 0.95
    assert result["read"]["player"]
    assert Image.open(result["preview"]).size == (960, 630)
    place = load_profile("café").placement
    assert (place.left, place.top) == pytest.approx((40, 30), abs=0.4)
    assert (place.scale_x, place.scale_y) == pytest.approx((3, 2), abs=0.01)


@pytest.mark.parametrize(("name", "mode"), [("grey.png", "L"), ("a.png", "LA"), ("a.jpg", "L")])
def test_a_grey_screenshot_is_refused_by_name(calibrate, screenshot, name, mode):
    status, out, err = calibrate("--from", screenshot(name=name, mode=mode))
    assert (status, out) == (2, "")
    assert f"{name}: The game is shown in grey" in err


def test_templates_are_cut_from_the_image_and_the_rest_inferred(
    calibrate, screenshot, picture, tmp_path
):
    marked = PALETTE[picture]
    rows, columns = np.nonzero(picture[:172] == Colour.PLAYER)
    marked[rows[0], columns[0]] = 255
    calibrate("--from", screenshot(Layout().show_rgb(marked)), "--out", tmp_path / "p")
    (her,) = (name for name in load_profile(tmp_path / "p").seen_templates if "player" in name)
    files = list((tmp_path / "p/templates").iterdir())
    assert len(files) == len(cartridge_templates())
    assert [file.stem for file in files if np.min(Image.open(file), axis=2).max() > 240] == [her]


def test_check_compares_sprites_with_their_templates(calibrate, screenshot, picture):
    calibrate("--from", screenshot())
    lossy = screenshot(Layout(jpeg_quality=90).show(picture))
    assert calibrate("--check", "--from", lossy)[0] == 0
    status, out, _ = calibrate("--check", "--from", screenshot(Layout(blur=0.8).show(picture)))
    assert status == 1
    assert re.search("no longer match their templates: .*player", out)
    lost = f"{load_profile('mine').seen_templates[0]}.png"
    (folder_for_name("mine") / "templates" / lost).unlink()
    status, _, err = calibrate("--check", "--from", screenshot())
    assert status == 2
    assert lost in err


def test_the_saved_pictures_show_nothing_but_the_maze(picture):
    image, calibration = Layout().show(picture), Calibration()
    image[398:, 200:400] = 200  # Another window, where the score would be.
    calibration.see(image, 0.0)
    saved = misfit_picture(calibration.result(), Misfits(None, (), ()))
    assert saved[40:370, 50:500].any()
    assert not saved[:25].any()
    assert not saved[:, :35].any()
    assert not saved[390:].any()
    shown = preview(calibration.result(), np.zeros((210, 160, 3), np.uint8))
    assert (shown[:170].any(), shown[180:].any()) == (True, False)


def test_a_video_that_begins_without_the_game_is_enough(calibrate, tmp_path, clips):
    images = [Layout().show(picture) for run in clips[2][:2] for picture in run]
    with av.open(tmp_path / "game.mp4", "w") as video:
        stream = video.add_stream("libx264", rate=60, width=560, height=480)
        for image in [np.zeros_like(images[0])] * 3 + images:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        video.mux(stream.encode())
    status, out, _ = calibrate("--from", tmp_path / "game.mp4", "--out", tmp_path / "p", "--json")
    assert (status, json.loads(out)["read"]["maze"]) == (0, 2)
    assert {"violet", "player", "red_ghost"} <= set(load_profile(tmp_path / "p").colours)


def test_a_failure_keeps_its_picture_only_if_asked_and_leaves_the_old_profile_whole(
    calibrate, screenshot, tmp_path
):
    calibrate("--from", screenshot(), "--out", tmp_path / "p")
    before = {file: file.read_bytes() for file in (tmp_path / "p").rglob("*.*")}
    blank = np.full((300, 400, 3), 90, np.uint8)
    status, out, _ = calibrate("--from", screenshot(blank), "--out", tmp_path / "p")
    assert (status, out) == (2, "")
    assert not list(Path(os.environ["XDG_DATA_HOME"]).rglob("*.png"))
    calibrate("--from", screenshot(blank), "--save-failed", tmp_path / "failed.png")
    assert np.array_equal(Image.open(tmp_path / "failed.png"), blank)
    assert {file: file.read_bytes() for file in (tmp_path / "p").rglob("*.*")} == before


def test_a_covered_score_is_read_as_unknown(calibrate, screenshot, picture):
    image = Layout().show(picture)
    image[398:, 200:400] = 200
    status, out, _ = calibrate("--from", screenshot(image), "--json")
    read = json.loads(out)["read"]
    assert (status, read["score"], read["lives"], read["phase"]) == (0, None, None, "play")


def test_the_region_that_a_refusal_offers_picks_one_of_two_games(calibrate, screenshot, picture):
    two = screenshot(np.hstack([Layout().show(picture)] * 2))
    lefts = set()
    for region in re.findall(r"--region ([\d,]+\d)", calibrate("--from", two)[2]):
        assert calibrate("--from", two, "--region", region)[0] == 0
        lefts.add(round(load_profile("mine").placement.left))
    assert lefts == {40, 600}


def test_keys_outlive_a_new_calibration(calibrate, screenshot):
    calibrate("--from", screenshot(), "--keys", "w,s,a,d,Enter")
    calibrate("--from", screenshot())
    assert tuple(load_profile("mine").keys.model_dump().values()) == ("w", "s", "a", "d", "enter")


LAUNCHER = '\n# my launcher\n[emulator]\nprograms = ["myemu"]  # as ps shows it\n'


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.*")}


def test_calibrating_again_renews_what_was_measured_and_keeps_the_users_work(
    calibrate, screenshot, picture
):
    calibrate("--from", screenshot())
    folder, first = folder_for_name("mine"), load_profile("mine")
    text = (folder / "profile.toml").read_text() + LAUNCHER
    text = re.sub(r"(?m)^(left = [\d.]+)$", r"\1  # on the laptop", text)
    text = text.replace(first.colours["floor"], "#010203")
    (folder / "profile.toml").write_text(text.replace("templates = [", 'templates = ["pear", '))
    Image.new("RGB", (10, 12), "white").save(folder / "templates/pear.png")
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    dimmed = Layout(left=70, palette=(PALETTE * 0.7).astype(np.uint8)).show(picture)
    for _ in range(2):
        status, out, _ = calibrate("--from", screenshot(dimmed), "--json")
        assert (status, json.loads(out)["kept"]) == (0, ["templates/pear.png", "colours.floor"])
    second, text = load_profile("mine"), (folder / "profile.toml").read_text()
    assert LAUNCHER in text
    assert re.search(r"left = (70|69)\.\d+  # on the laptop", text)
    assert second.colours["floor"] == "#010203"
    assert second.colours["salmon"] != first.colours["salmon"]
    assert "pear" in second.seen_templates
    same = {file.name for file, data in contents(folder).items() if data == before[file]}
    assert same == {"pear.png", "notes.txt"}


def test_calibrating_over_an_older_versions_profile_loses_nothing(calibrate, screenshot, tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "stored/0.2.0/atari-profile", tmp_path / "p"
    )
    Image.new("RGB", (10, 12), "white").save(folder / "templates/red_ghost_0.png")
    text, templates = (folder / "profile.toml").read_text(), contents(folder / "templates")
    assert calibrate("--from", screenshot(), "--out", folder)[0] == 0
    assert round(load_profile(folder).placement.left) == 40
    assert "red_ghost_0" in load_profile(folder).seen_templates
    assert contents(folder / "templates") == templates
    assert (folder / "profile.old.toml").read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("profile.toml", "[terminal]\nfont = 12", "terminal is an unknown key"),
        ("profile.toml", 'version = 1\nedition = "arcade"', "a profile for the arcade edition"),
        ("preview.png", "a holiday", "not calibration's own preview"),
        ("calibrated.json", "{}", "not calibration's record"),
    ],
)
def test_a_file_in_the_way_is_not_replaced(calibrate, screenshot, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    image, before = screenshot(), contents(tmp_path)
    status, out, err = calibrate("--from", image, "--out", tmp_path)
    assert (status, out, err.count("\n"), contents(tmp_path)) == (2, "", 1, before)
    assert message in err


def test_a_profiles_preview_cannot_be_both_input_and_output(calibrate, screenshot):
    calibrate("--from", screenshot())
    status, _, err = calibrate("--from", folder_for_name("mine") / "preview.png")
    assert status == 2
    assert "is the input" in err


def test_check_says_what_no_longer_fits(calibrate, screenshot, picture):
    calibrate("--from", screenshot())
    assert calibrate("--check", "--from", screenshot())[:2] == (0, "The profile fits.\n")
    moved = screenshot(Layout(left=70).show(picture))
    status, out, err = calibrate("--check", "--from", moved)
    assert (status, out.count("\n")) == (1, 1)
    assert "at 40,32" in out
    assert "at 70,32" in out
    assert Path(re.search(r"saved as (.*)", err)[1]).is_file()
    dimmed = screenshot(Layout(palette=(PALETTE * 0.7).astype(np.uint8)).show(picture))
    assert "salmon as #e46f6f" in calibrate("--check", "--from", dimmed)[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "Say where the game is"),
        (("--from", "a.png", "--window", "b"), "not both"),
        (("--from", "a.png", "--name", "../a"), "cannot name a profile"),
        (("--from", "a.png", "--keys", "w,s"), "not four keys"),
        (("--from", "a.png", "--keys", "w,s,a,d,return"), "start is 'return'"),
        (("--from", "nowhere.png"), "does not exist"),
        (("--from", "a.png", "--check", "--profile", "nope"), "no profile 'nope'"),
    ],
)
def test_bad_options_get_one_message(calibrate, options, message):
    status, out, err = calibrate(*options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_live_window_has_its_keys_tried_and_its_lag_measured(calibrate, start_stella, desktop):
    start_stella()
    wait_until(lambda: windows_titled(desktop, "Ms. Pac-Man"))
    status, out, err = calibrate("--window", "Stella", "--json")
    assert status == 0, err
    assert 10 < json.loads(out)["lag_ms"] < 600
    assert load_profile("mine").colours["salmon"] == load_profile("stella").colours["salmon"]


def test_a_wrong_start_key_is_named_and_nothing_is_saved(
    calibrate, start_stella, desktop, tmp_path
):
    start_stella()
    wait_until(lambda: windows_titled(desktop, "Ms. Pac-Man"))
    keys = "up,down,left,right,k"
    status, _, err = calibrate("--window", "Stella", "--keys", keys, "--out", tmp_path / "p")
    assert status == 1
    assert "Pressing K does not start a game" in err
    assert not (tmp_path / "p").exists()


def test_clicked_corners_pick_one_of_two_games_and_keys_are_learnt_as_they_are_pressed(
    x_server, desktop, need, screenshot, picture
):
    two = screenshot(np.hstack([Layout().show(picture)] * 2))
    options = "--from", two, "--drag", "--keys", "ask"
    process = x_server.start(sys.executable, "-m", "mspacbot", "calibrate", *options)

    def answer(is_for_keys, actions):
        def dialogs():
            shown = (w for w in windows_titled(desktop, TITLE) if w.is_shown)
            return [w for w in shown if (w.box.height < 100) == is_for_keys]

        (window,) = wait_until(dialogs)
        words = actions(*window.box).split()
        subprocess.run([need("xdotool"), "windowfocus", str(window.id), *words], check=True)

    def clicks(left, top, width, _):
        corners = np.array([(600, 33), (1078, 372), (1080, 35), (603, 375)]) * width // 1120
        moves = (f"mousemove {left + x} {top + y} click 1" for x, y in corners)
        return f"sleep 0.3 {' '.join(moves)} key Return"

    answer(True, lambda *_: "sleep 0.3 key --delay 60 i k k Shift_L j l Return")
    answer(False, clicks)
    assert process.wait(60) == 0
    profile = load_profile("mine")
    assert tuple(profile.keys.model_dump().values()) == ("i", "k", "j", "l", "enter")
    (lens := Lens(profile)).look(np.array(Image.open(two)))
    assert lens.box.left == pytest.approx(600, abs=1)
