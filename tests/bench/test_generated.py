"""Generated games: each can be played, and its picture shows its truth."""

import random

import cv2
import numpy as np
import pytest

from mspacbot.bench.generated import art
from mspacbot.bench.generated.board import draw_board
from mspacbot.bench.generated.corridors import Corridors
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase


@pytest.fixture(scope="module")
def boards():
    return [draw_board(seed) for seed in range(1000, 1150)]


def test_every_board_is_connected_and_has_no_dead_end(boards):
    for board in boards:
        corridors = Corridors(board, hidden=0)
        assert len(corridors.steps_to(board.start)) == board.floor.sum()
        assert min(map(len, corridors.ways.values())) >= 2
        assert not ((board.pills | board.power_pills) & ~board.floor).any()
        assert board.pills.sum() >= 20
        assert np.array_equal(board.floor[0], board.floor[-1])
        assert np.array_equal(board.floor[:, 0], board.floor[:, -1])


def test_boards_cover_their_range(boards):
    sides = {side for board in boards for side in board.floor.shape}
    assert sides == set(range(15, 41))
    assert {len(board.seats) for board in boards} == set(range(1, 7))
    assert {board.power_pills.sum() for board in boards} == set(range(9))
    for has in (
        lambda board: np.array_equal(board.floor, board.floor[:, ::-1]),
        lambda board: board.pen.any(),
        lambda board: board.tunnel_rows,
        lambda board: board.floor[0].any(),
        lambda board: cv2.erode(board.floor.astype(np.uint8), np.ones((3, 3))).any(),
        lambda board: (board.floor & ~board.pills).sum() > 30,
    ):
        assert 15 < sum(bool(has(board)) for board in boards) < 135


def test_some_families_of_art_occur_only_in_the_seeds_for_reporting(boards):
    def families(seeds):
        arts = [art.Art(seed, boards[0]) for seed in seeds]
        return {each.walls for each in arts} | {each.sprites for each in arts}

    assert families(range(1000, 1060)) == {*art.WALLS, *art.SPRITES}
    assert families(range(940, 1000)) >= {*art.WALLS_SET_ASIDE, *art.SPRITES_SET_ASIDE}


@pytest.mark.parametrize("seed", [*range(8), *range(1000, 1008)])
def test_the_picture_shows_the_truth(seed):
    game = GeneratedGame.of(seed)
    screen, dice = Screen.of(game, seed), random.Random(seed)
    screen.art.power_pills_blink = False
    while game.frames < 200 or game.pause > 0:
        game.advance(Joystick.toward(dice.randrange(4)))
        if game.frames == 1:
            screen.image()
    shown = np.abs(screen.image().astype(int) - screen.art.colours.floor).max(axis=2)

    def is_marked(x, y, reach):
        x, y = screen.tiles.to_pixels(x, y)
        across, down = reach * screen.tiles.width, reach * screen.tiles.height
        return (
            shown[round(y - down) : round(y + down), round(x - across) : round(x + across)].max()
            > 25
        )

    sprites = game.sprites()
    assert all(is_marked(sprite.x, sprite.y, 0.5) for sprite in sprites)
    for y, x in np.argwhere(game.board.floor):
        if all(max(abs(x - sprite.x), abs(y - sprite.y)) > 1.5 for sprite in sprites):
            assert is_marked(x, y, 0.2) == (game.pills[y, x] or game.power_pills[y, x])


@pytest.mark.parametrize("seed", range(1000, 1008))
def test_she_clears_a_maze_by_the_stick_when_no_ghost_can_catch_her(seed):
    game = GeneratedGame.of(seed)
    rules = game.rules
    rules.catch_tiles, rules.fruit_points = -1, []
    corridors, goal = Corridors(game.board, rules.hidden_tiles), None
    while game.phase is not Phase.LEVEL_CLEAR:
        assert game.frames < 30_000
        if goal is None or goal in game.eaten[-1:]:
            left = [(x, y) for y, x in np.argwhere(game.pills | game.power_pills).tolist()]
            goal = min(left, key=corridors.steps_to(game.her.tile).get)
        ways, steps = corridors.ways[game.her.tile], corridors.steps_to(goal)
        way = game.her.way if game.her.tile == goal else min(ways, key=lambda way: steps[ways[way]])
        game.advance(Joystick.toward(way))
    pills, power_pills = game.board.pills.sum(), game.board.power_pills.sum()
    assert game.score == pills * rules.pill_points + power_pills * rules.power_pill_points
    assert all(ghost.place == "maze" for ghost in game.ghosts)
