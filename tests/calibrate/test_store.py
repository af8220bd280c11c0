from pathlib import Path

import numpy as np
import pytest

from mspacbot.calibrate.save import save_profile
from mspacbot.core.errors import InputError
from mspacbot.core.profile import Keys, Profile
from mspacbot.editions.atari.palette import Colour
from mspacbot.vision.atari.normalise.palette import reference_palettes
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import folder_for_name, list_profiles, load_profile, user_folder

WASD = 'version = 1\n[keys]\nup = "W"\ndown = "s"\nleft = "a"\nright = "d"\n'


def written(folder, data):
    (folder / "profile.toml").write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def test_every_shipped_atari_profile_has_every_ink():
    for name in list_profiles().keys() - {"remake", "mame-arcade", "retroarch"}:
        assert set(load_profile(name).colours) == {index.name.lower() for index in Colour}


def test_a_profile_saved_by_notepad_loads_the_same(tmp_path):
    clean = load_profile(written(tmp_path, WASD))
    assert clean.keys == Keys(up="w", down="s", left="a", right="d")
    assert load_profile(written(tmp_path, WASD.replace("\n", "\r\n").encode("utf-8-sig"))) == clean


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (WASD.replace("left", "lfet"), "keys.lfet is an unknown key"),
        (WASD.replace("version = 1", ""), "version is missing"),
        (WASD.replace("version = 1", 'version = "1"'), "version is '1', but should be 1"),
        (WASD.replace('"a"', '"arrow"'), "keys.left is 'arrow'"),
        (WASD.replace('"a"', '"s"'), "'s' is given two jobs"),
        (WASD + '[colours]\nflor = "#000000"', "colours.flor is unknown"),
        (WASD + '[colours]\nfloor = "blue"', "colours.floor is 'blue'"),
        (WASD + "[placement]\nleft = 0\ntop = 0\nscale_x = 2", "placement.scale_y is missing"),
        ('version = 1\nseen_templates = ["../a"]', "seen_templates.0 is '../a'"),
        (WASD + "[keys", "not valid TOML"),
        ("version = " + "[" * 5000, "not valid TOML"),
        ("version = " + "1" * 5000, "not valid TOML"),
        (WASD.encode("utf-16"), "not UTF-8"),
        ("#" * 100_000, "over 64 KB"),
    ],
    ids=range(14),
)
def test_a_faulty_profile_is_refused_by_its_key(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        load_profile(written(tmp_path, data))


@pytest.mark.parametrize("name", ["..", "../up", "a/b", "a\\b", "/etc", "C:x", "", "x" * 300])
def test_a_name_cannot_reach_outside_the_profile_folder(name):
    with pytest.raises(InputError, match="cannot name a profile"):
        folder_for_name(name)


def test_the_users_profile_takes_the_place_of_a_shipped_one():
    mine = Profile(version=1, keys=Keys(start="enter"))
    save_profile(mine, user_folder() / "stella", {})
    assert load_profile("stella") == mine


@pytest.mark.parametrize("failing_move", range(5))
@pytest.mark.parametrize("fault", [OSError(28, "No space"), KeyboardInterrupt()], ids=repr)
def test_a_save_that_is_stopped_midway_changes_nothing(tmp_path, monkeypatch, failing_move, fault):
    old, new = np.zeros((2, 2, 3), np.uint8), np.ones((2, 2, 3), np.uint8)
    save_profile(Profile(version=1), tmp_path, {"preview.png": old, "templates/a.png": old})
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    moves, replace = iter(range(99)), Path.replace

    def move_then_fail(*paths):
        replace(*paths)
        if next(moves) == failing_move:
            raise fault

    monkeypatch.setattr(Path, "replace", move_then_fail)
    pictures = dict.fromkeys(("preview.png", "templates/a.png", "templates/b.png"), new)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save_profile(Profile(version=1, confidence=1), tmp_path, pictures)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize("edition", ["atari", "arcade"])
@pytest.mark.parametrize("size", [(65, 16), (3840, 2160), (14_000, 14_000)])
def test_an_oversized_template_is_refused_before_it_is_decoded(tmp_path, edition, size):
    written(tmp_path, f'version = 1\nedition = "{edition}"\nseen_templates = ["player_left_0"]')
    (tmp_path / "templates").mkdir()
    file = tmp_path / "templates" / "player_left_0.png"
    file.write_bytes(b"P5 %d %d 255\n" % size)  # A header alone, so decoding would fail.
    with pytest.raises(InputError, match=r"player_left_0\.png is over 64 pixels"):
        Lens(tmp_path)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no profile 'stela'.*remake, retroarch, stella"):
        load_profile("stela")


def test_colours_that_a_profile_lacks_are_inferred_from_those_it_has():
    dimmed = {index: tuple(int(0.7 * level) for level in index.ale_colour) for index in Colour}
    seen = (
        Colour.BLACK,
        Colour.FLOOR,
        Colour.SALMON,
        Colour.PLAYER,
        Colour.SPARE_LIFE,
        Colour.RED_FRUIT,
    )
    colours = {index.name.lower(): f"#{bytes(dimmed[index]).hex()}" for index in seen}
    inferred = reference_palettes(Profile(version=1, colours=colours))[0].colours
    for index in (Colour.EDIBLE_GHOST, Colour.CYAN_GHOST, Colour.VIOLET):
        assert inferred[index] == pytest.approx(dimmed[index], abs=8)
