"""A user's commands, on footage of a generated game that is not of the machine's shape."""

import json
import math

import numpy as np
import pytest
from PIL import Image

from mspacbot import Bot
from mspacbot.bench.perfect import perfect_reading
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.reader import Reader
from mspacbot.vision.lens import Lens
from mspacbot.vision.profiles import load_profile
from tests.recording.games import run_fixture  # noqa: F401
from tests.vision.generated_games import generated_game, steered

SEED, SIZE = 1000, (27 * 8, 38 * 8)
"""She is orange and the ghosts are boxes, so no single image tells who is who."""


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """A folder of images from the start of play, and the game and screen as they are left."""
    (game, screen), folder = generated_game(SEED), tmp_path_factory.mktemp("footage")
    for _ in steered(game, 200):
        if game.frames >= 116:
            last = screen.image(), perfect_reading(game), (game.her.x, game.her.y)
            Image.fromarray(last[0]).save(folder / f"{game.frames}.png", compress_level=1)
    image, truth, her = last
    return folder, image, truth, screen.tiles.to_pixels(*her)


def test_calibrate_saves_what_was_learnt_and_reading_starts_from_it(calibrate, footage):
    folder, image, truth, _ = footage
    status, out, _ = calibrate("--from", folder, "--json")
    assert status == 0
    assert Image.open(json.loads(out)["preview"]).size == (2 * 3 * SIZE[0], 3 * SIZE[1])
    profile, lens = load_profile("mine"), Lens("mine")
    assert profile.colours["yellow"] == "#c87602"
    assert {"player", "ghost"} <= {name.partition("_")[0] for name in profile.seen_templates}
    reading = Reader(Art.from_plain(lens.art)).read(lens.look(image))
    assert math.dist(reading.player[:2], truth.player[:2]) <= 2
    assert calibrate("--check", "--from", folder)[0] == 0


def test_check_marks_a_sprite_whose_colour_has_changed(calibrate, footage, tmp_path):
    folder, image, _, (x, y) = footage
    calibrate("--from", folder, "--out", tmp_path / "profile")
    changed = np.where((image == (200, 118, 2)).all(axis=2, keepdims=True), (255, 255, 0), image)
    Image.fromarray(changed.astype(np.uint8)).save(tmp_path / "a.png")
    status, out, err = calibrate(
        "--check", "--from", tmp_path / "a.png", "--profile", tmp_path / "profile"
    )
    assert (status, "has yellow as #c87602; it is #ffff00" in out) == (1, True)
    marked = np.array(Image.open(err.split()[-1].rstrip(".")))
    assert (marked[round(y) - 4 :, round(x) - 4 :][:8, :8] == (255, 40, 40)).all(axis=2).any()


def test_read_gives_places_in_the_file_and_draws_the_whole_board(run, footage, tmp_path):
    folder, _, truth, her = footage
    lines = run("read", folder, "--source-pixels", "--overlay", "out.png").out.splitlines()
    last = json.loads(lines[-1])
    assert (last["edition"], last["maze"], last["phase"]) == ("arcade", None, "play")
    assert math.dist((last["player"]["x"], last["player"]["y"]), her) <= 3
    assert len(last["pills"]) == pytest.approx(truth.pills.sum(), abs=3)
    assert Image.open(tmp_path / "out.png").size == Image.open(min(folder.iterdir())).size


def test_replay_cuts_a_clip_that_verifies_and_can_be_viewed(run, footage):
    options = "--agent", "classic", "--cut", "25:35", "--out", "clip.mcap"
    assert run("replay", footage[0], *options).status == 0
    assert run("replay", "clip.mcap", "--verify").out.startswith("Identical on 10 of 10 frames.")
    assert run("replay", "clip.mcap", "--html", "clip.html").status == 0


@pytest.mark.filterwarnings("error")
def test_a_bot_plays_it():
    (game, screen), bot = generated_game(SEED), Bot("classic")
    while game.frames < 420:
        move = bot.act(screen.image(), time=game.frames / 60)
        for _ in range(2):  # The game ticks 30 times a second.
            game.advance(move)
    assert bot.state.maze.picture_size == SIZE
    assert len(game.eaten) >= 20
    assert game.score - bot.state.score <= game.rules.power_pill_points
