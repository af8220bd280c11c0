"""Start keys go only where they are known to start a game."""

import pytest

from mspacbot.calibrate.save import save_profile
from mspacbot.core.arrays import Box
from mspacbot.core.profile import Emulator, Keys, Profile
from mspacbot.devices.desktop.interface import Window
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.window.program import recognise
from mspacbot.vision.profiles import folder_for_name, load_profile

MENUS = load_profile("remake").keys.start_keys


def start_keys(title, program, edition="atari", was_played=False, given=None):
    window = Window(1, title, Box(0, 0, 9, 9), program=program)
    return recognise(window, given).start_keys(EDITIONS[edition], was_played)


@pytest.mark.parametrize(
    ("title", "program", "edition", "at_first", "after_a_game"),
    [
        ('Stella 6.7: "Ms. Pac-Man"', "stella", "atari", ("f2",), ("f2",)),
        ("RetroArch Stella 3.9.3", "retroarch", "atari", ("enter",), ("enter",)),
        ("RetroArch FinalBurn", "retroarch", "arcade", (), ()),
        ("RetroArch Stella 3.9.3", "renamed", "atari", (), ("enter",)),
        ("Atari 2600 [a2600] - MAME 0.251", "MAME", "atari", ("2",), ("2",)),
        ("Ms. Pac-Man [mspacman] - MAME 0.251", "mame", "arcade", ("5", "1"), ("5", "1")),
        ("Re: Stella problem - Webmail", "Chromium", "atari", (), ("f2",)),
        ("Pac-Man", "Chromium", "arcade", (), MENUS),
        ("Pac-Man – Mozilla Firefox", "firefox", "arcade", (), MENUS),
        ("A clone", "java", "arcade", (), ()),
    ],
)
def test_start_keys(title, program, edition, at_first, after_a_game):
    assert start_keys(title, program, edition) == at_first
    assert start_keys(title, program, edition, was_played=True) == after_a_game


def test_the_users_own_start_key_is_pressed_in_any_program():
    given = Profile(version=1, keys=Keys(start="k"))
    assert start_keys("Game", "unheard-of", given=given) == ("k",)
    assert start_keys("Game", "unheard-of", given=Profile(version=1, keys=Keys(up="w"))) == ()


def test_a_start_key_that_calibration_guessed_does_not_reach_retroarch():
    guessed = Profile(version=1, keys=Keys(start="f2"))
    assert start_keys("RetroArch", "retroarch", given=guessed) == ("enter",)
    save_profile(guessed, folder_for_name("retroarch"), {})
    assert start_keys("RetroArch", "retroarch") == ("enter",)


def test_a_profile_alone_makes_a_new_program_known():
    mine = Profile(version=1, emulator=Emulator(programs=["Z26*"]), keys=Keys(start="f1"))
    save_profile(mine, folder_for_name("z26"), {})
    assert start_keys("Anything", "z26-x64") == ("f1",)


def test_a_users_profile_changes_the_keys_of_the_program_that_it_is_named_for():
    save_profile(Profile(version=1, keys=Keys(start="f5")), folder_for_name("stella"), {})
    assert start_keys("Anything", "stella") == ("f5",)
