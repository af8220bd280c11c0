"""Games under other rules on the machine's first maze, and perfect readings of them."""

from collections import deque

import numpy as np

from mspacbot.bench.generated.board import Board
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.rules import FRUIT_POINTS, Rules
from mspacbot.bench.perfect import perfect_reading
from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade import layouts

NEARLY_THE_MACHINES = {
    "ticks_per_second": 60,
    "her_factor": 1.0,
    "ghost_factor": 1.0,
    "speeds_rise": True,
    "edible_share": 0.65,
    "tunnel_share": 0.55,
    "hidden_tiles": 2,
    "cuts_corners": True,
    "chews": True,
    "eats_at_middle": False,
    "catch_tiles": None,
    "fright_factor": 1.0,
    "fright_fades": False,
    "warning_seconds": 2.0,
    "pause_seconds": 1.0,
    "habits": ["arcade"] * 4,
    "edible_ghosts_flee": False,
    "eyes_lead": True,
    "pen_seconds": 3.0,
    "ghosts_leap": False,
    "spare_lives": 2,
    "pill_points": 10,
    "power_pill_points": 50,
    "extra_life_score": 10_000,
    "ghost_points": [200, 400, 800, 1600],
    "fruit_points": FRUIT_POINTS,
}


def machine_game(seed, **changes):
    cells = layouts.layout_cells(1)[3:34]
    pen, door = np.zeros((2, *cells.shape), dtype=np.bool_)
    pen[13:16, 11:17] = door[12, 13:15] = True
    tiles = cells != layouts.WALL, cells == layouts.PILL, cells == layouts.POWER_PILL, pen, door
    seats = tuple(Point(x, 14) for x in (13.5, 13.5, 11.5, 15.5))
    rules = Rules(seed, ghosts=4)
    vars(rules).update(NEARLY_THE_MACHINES | changes)
    return GeneratedGame(Board(*tiles, Point(13.5, 23), Point(13.5, 11), seats, 2), rules, seed)


def reading_of(game):
    """It includes the row of fruit by which the machine shows its level."""
    return perfect_reading(game)._replace(level_fruits=game.level)


def play(game, pipeline, frames, read=reading_of, delay=3, shows_repeats=False):
    """Yields each state. As in a live capture, a picture that repeats the last is dropped."""
    held, pending_moves, shown = Joystick.NOOP, deque([Joystick.NOOP] * delay), None
    while not game.is_over and game.frames < frames:
        if shows_repeats or game.ticks != shown:
            state, shown = pipeline.tracker.follow(read(game), game.frames / 60, held), game.ticks
            held = pipeline.decide(state).move
            yield state
        pending_moves.append(held)
        game.advance(pending_moves.popleft())
