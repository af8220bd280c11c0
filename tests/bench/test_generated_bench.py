"""`bench --generated`: what the bot is shown, and how its sight is judged."""

from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.sight import SightJudge
from mspacbot.bench.summary import summarise_run
from mspacbot.bench.table import print_summary
from mspacbot.cli.main import app
from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.layouts import WALL, layout_cells, maze_of
from mspacbot.loop import WAIT
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.lens import Lens
from tests.machine_games import machine_game, reading_of


def match(frames, seed=1000, **options):
    protocol = Protocol(edition="arcade", generated=True, max_frames=frames, **options)
    return Match(entrant=Entrant.of(create_agent("classic")), seed=seed, protocol=protocol)


def test_a_game_that_is_not_found_is_played_out_with_no_keys_and_few_searches(monkeypatch, capsys):
    searches, look = [], Lens.look

    def counted(lens, image):
        searches.append(image)
        return look(lens, image)

    monkeypatch.setattr(Screen, "image", lambda _: np.full((300, 300, 3), 200, dtype=np.uint8))
    monkeypatch.setattr(Lens, "look", counted)
    result, untouched = play_match(match(1200)), GeneratedGame.of(1000)
    while untouched.frames < 1200:
        untouched.advance(Joystick.NOOP)
    assert (result.score, result.level, result.frames) == (untouched.score, 1, 1200)
    assert 3 < len(searches) < 12
    summary = summarise_run(["classic"], [match(1200)], [result])
    assert summary["sight"] == {"mazes_found": 0, "floors_right": 0, "sprite_share": 0}
    print_summary(summary)
    assert "Games in which a maze was found 0 of 1" in " ".join(capsys.readouterr().out.split())


def test_a_game_that_is_found_is_played_and_judged_from_its_pixels(monkeypatch):
    game = machine_game(1000)

    def image(screen):
        large = ARCADE.to_rgb(paint(reading_of(game))).repeat(2, axis=0).repeat(2, axis=1)
        return np.pad(large, ((30, 9), (50, 9), (0, 0)))

    monkeypatch.setattr(GeneratedGame, "of", lambda seed, level: game)
    monkeypatch.setattr(Screen, "image", image)
    result = play_match(match(400))
    assert (result.sight.found_maze, result.sight.is_floor_right) == (True, True)
    assert result.sight.sprites >= result.sight.sprites_right > 0.95 * 5 * 280
    assert result.score > 150


@pytest.mark.parametrize("seed", [1003, 1008, 1010], ids=["no pen", "one ghost", "six ghosts"])
def test_from_perfect_readings_she_plays_any_board(seed):
    result = play_match(match(600, seed, from_pixels=False))
    assert result.sight.is_floor_right
    assert result.sight.sprites_right > 0.95 * result.sight.sprites
    assert result.score >= 20 * GeneratedGame.of(seed).rules.pill_points


def test_a_sprite_is_right_only_within_half_a_tile_and_a_floor_only_if_whole():
    game = machine_game(0)
    game.phase = Phase.PLAY
    reading = reading_of(game)
    her, ghosts = reading.player, reading.ghosts
    right = GameState(0, "arcade", maze=reading.maze, player=her, ghosts=ghosts)

    def judged(**changes):
        judge = SightJudge(game)
        judge.observe(Step(None, replace(right, **changes), WAIT))
        return judge.sight.is_floor_right, judge.sight.sprites_right, judge.sight.sprites

    assert judged() == judged(player=her._replace(x=her.x + 3)) == (True, 5, 5)
    assert judged(player=her._replace(y=her.y + 5)) == (True, 4, 5)
    assert judged(ghosts=ghosts[:1] * 4) == (True, 2, 5)
    assert judged(maze=None) == (False, 0, 5)
    for tile in ((7, 10), (5, 3)):
        floor = layout_cells(1) != WALL
        floor[tile] = not floor[tile]
        assert judged(maze=maze_of(floor)) == (False, 5, 5)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--edition atari --generated", "Add --edition arcade"),
        ("--edition arcade --generated --ghosts 2", "draws its ghosts"),
        ("--edition arcade --generated --perfect --record games", "Leave out --record"),
        ("--edition arcade --perfect", "Add --generated"),
        ("--edition arcade --generated --account", "Leave out --account"),
        ("--edition arcade --generated --deaths deaths", "Leave out --deaths"),
    ],
)
def test_what_a_generated_game_cannot_do_is_refused(options, advice):
    with pytest.raises(InputError, match=advice):
        CliRunner().invoke(app, ["bench", *options.split()], catch_exceptions=False)
