"""Games that are turned, bent and tinted on the screen."""

import json

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.generated_layouts import Layout
from benchmarks.generated_views import Screen
from benchmarks.views import calibrated, outcome_of, sprites_agree
from mspacbot import Bot, Joystick
from mspacbot.calibrate.calibration import Calibration, Marks
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Ghost, GhostName, GhostState, Player
from mspacbot.devices.console import Console
from mspacbot.editions.atari.palette import PALETTE
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import load_profile
from mspacbot.vision.refusal import FOUND, WRONG
from mspacbot.vision.view import MIRROR, TURNS, UPRIGHT, turned
from tests.recording.games import run_fixture  # noqa: F401
from tests.vision.arcade_art import frame_of, full_maze, image_of
from tests.vision.generated_games import generated_game

PLACES = (11, 60), (211, 60), (51, 140), (171, 260)
SCENE = full_maze(
    1,
    player=Player(111, 212, Direction.LEFT),
    ghosts=tuple(
        Ghost(name, *place, GhostState.NORMAL, Direction.LEFT)
        for name, place in zip(GhostName, PLACES, strict=True)
    ),
)


def saved(image, path):
    Image.fromarray(image).save(path)
    return path


def names_in(picture):
    return {(ghost.name, ghost.state) for ghost in read_picture(picture).ghosts}


@pytest.mark.parametrize("turn", TURNS[1:], ids=str)
def test_an_emulators_own_frame_is_read_pixel_for_pixel_any_way_up(picture, turn):
    assert np.array_equal(Lens().look(turned(PALETTE[picture], turn)), picture)


@pytest.mark.parametrize(
    ("is_arcade", "screen"),
    [
        (False, Screen(1, True, -9, (0.08, -0.05), 0.08, "radial", "night", size=(400, 380))),
        (False, Screen(3, True, 0, (-0.04, 0.05), 0.02, "crossed", "washed", size=(400, 400))),
        (False, Screen(0, False, 0, (0, 0), 0.02, "crossed", size=(400, 380))),
        (True, Screen(3, False, 7, (-0.04, 0.08), 0.08, "sphere", "washed", size=(400, 515))),
        (True, Screen(2, True, 1.5, (0, 0), 0.05, "crossed", "bgr", size=(400, 515))),
    ],
)
def test_a_bent_and_tinted_game_is_read_as_a_plain_one(picture, is_arcade, screen):
    game, plain = frame_of("ready")[0] if is_arcade else PALETTE[picture], Screen(size=screen.size)
    found, expected = calibrated(screen.show(game)), calibrated(plain.show(game))
    assert expected.guess.view.is_plain
    assert outcome_of(found, screen, expected, plain) == "right"
    assert sprites_agree(found.examination.state, expected.examination.state)
    assert found.examination.state.score == expected.examination.state.score


def test_washed_out_colours_are_corrected_while_the_ghosts_flash_white():
    game, lens = frame_of("flashing_and_fruit", 9)[0], Lens()
    lens.look(Screen(tint="washed", strength=0.6, size=(448, 576)).show(game))
    assert lens.normaliser.view.colours is not None


def test_a_game_on_a_maze_of_its_own_keeps_its_colours():
    lens = Lens()
    lens.look(generated_game(1007)[1].image()[..., ::-1].copy())  # Any colours may be its own.
    assert lens.normaliser.view.is_plain


def test_a_night_light_that_comes_and_goes_in_play_costs_no_ghost_its_name():
    lens, plain = Lens(), image_of(SCENE)
    night = (plain * (1, 0.77, 0.53)).astype(np.uint8)
    for image in plain, night, plain:
        lens.look(image)
        assert names_in(lens.look(image)) == {(name, GhostState.NORMAL) for name in GhostName}
        assert lens.normaliser.view.is_plain == (image is plain)


@pytest.mark.parametrize("seed", [1001, 1063, 1071])
def test_a_plain_game_with_its_own_art_is_neither_mirrored_nor_recoloured(seed):
    (game, screen), lens = generated_game(seed), Lens()
    while game.frames < 300:
        game.advance(Joystick.LEFT)
    lens.look(screen.image())
    assert lens.normaliser.view.is_plain


def test_a_profile_saves_the_view_and_loses_it_when_the_screen_is_plain_again(
    calibrate, picture, tmp_path, monkeypatch
):
    image = Screen(1, False, 4, size=(320, 320)).show(PALETTE[picture])
    status, out, _ = calibrate("--from", saved(image, tmp_path / "a.png"))
    assert (status, "turned to the right, tilted by 4.0°" in out) == (0, True)
    with monkeypatch.context() as patch:
        patch.setattr("mspacbot.vision.lens.likely_mazes", None)  # Nothing is measured again.
        assert np.mean(Lens("mine").look(image) == picture) > 0.999
    plain = saved(Layout().show(picture), tmp_path / "b.png")
    assert "turned to the right" in calibrate("--from", plain, "--check")[1]
    assert calibrate("--from", plain)[0] == 0
    assert load_profile("mine").view is None


def test_a_refusal_names_the_screens_side_and_not_the_games(picture):
    with pytest.raises(NoGameError, match=r"at the right\."):
        Lens().look(np.rot90(Layout().show(picture)[:340]))


def test_a_caption_is_doubted_by_read_and_marked_by_calibrate(calibrate, run, picture, tmp_path):
    image = Layout(blur=0.3).show(picture)
    cv2.putText(image, "LIVE NOW", (150, 200), 0, 1.6, (255, 255, 255), 4)
    file = saved(image, tmp_path / "a.png")
    assert "not recognised" in str(json.loads(run("read", file).out)["doubts"])
    status, _, err = calibrate("--from", file, "--save-failed", tmp_path / "b.png")
    assert (status, "covered" in err) == (2, True)
    marked = np.array(Image.open(tmp_path / "b.png"))
    green, red = (np.all(marked == colour, axis=2).astype(np.uint8) for colour in (FOUND, WRONG))
    assert cv2.boundingRect(green) == pytest.approx((40, 32, 480, 342), abs=4)
    assert red[160:210, 145:410].sum() > red.sum() / 2 > 1000  # The rest is sprites.


def test_the_sprite_that_the_user_points_at_is_her():
    image = image_of(SCENE._replace(ghosts=SCENE.ghosts[:3])).copy()
    image[410:438, 210:238] = 0
    cv2.circle(image, (224, 424), 13, (150, 90, 200), -1)
    corners = np.array([(3, 50), (445, 44), (441, 546), (6, 540)], float)

    def player(her):
        calibration = Calibration(Marks(None, corners, her))
        calibration.see(image, 0.0)
        return calibration.result().examination.state.player, calibration.result().to_profile()

    assert player(None)[0] is None
    her, profile = player(np.array([228, 420]))
    assert her[:2] == pytest.approx((111, 212), abs=1.5)
    assert "player_left_0" in profile.seen_templates
    with pytest.raises(InputError, match="No sprite is drawn where you clicked"):
        player(np.array([224, 100]))


def test_a_blurred_wall_beside_her_is_not_taken_for_another_sprite():
    game, label = frame_of("blue_walls", 26)
    screen = Screen.random(2029, (359, 462))
    image = screen.show(game)
    her = calibrated(image).guess.to_image(np.array([label["pac"]["x"], label["pac"]["y"]]))
    calibration = Calibration(Marks(her=her))
    calibration.see(image, 0.0)
    assert "player_left_0" in calibration.result().to_profile().seen_templates


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("turn", "keys_turn", "lines"),
    [(TURNS[1], UPRIGHT, 210), (TURNS[1], TURNS[3], 210), (MIRROR, UPRIGHT, 173)],
    ids=["keys by the game", "keys by the screen", "a mirror that no score gives away"],
)
def test_she_is_steered_rightly_whichever_way_the_keys_go(turn, keys_turn, lines):
    console, bot, turns = Console(seed=1), Bot("classic"), []
    by_step = {(way.dx, way.dy): way for way in Direction}
    while console.frames < 200:
        console.advance(Joystick.NOOP)
    while console.frames < 620:
        key = bot.act(np.ascontiguousarray(turned(console.screen()[:lines], turn)))
        ways = [by_step[tuple(keys_turn @ (way.dx, way.dy))] for way in key.directions]
        stick = next(each for each in Joystick if set(each.directions) == set(ways))
        for _ in range(2):
            console.advance(stick)
        # What she is really asked to do, as the bot's picture shows it.
        as_seen = MIRROR if lines < 210 else UPRIGHT
        seen = {by_step[tuple(as_seen @ (way.dx, way.dy))] for way in ways}
        turns.append(seen == set(bot.decision.move.directions))
    assert all(turns[-90:])
