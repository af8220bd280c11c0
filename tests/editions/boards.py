"""Boards that are not the machine's, and games on them."""

import numpy as np

from mspacbot.bench.simulation import reading_of
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.layouts import board_from_text
from mspacbot.loop import Pipeline
from mspacbot.vision.arcade.paint import paint

LOPSIDED = board_from_text("""
    #######+#######
    #o....#.......#
    #.###.#.#####.#
    #.............#
    #.#.#######.#.#
    #.#.-====##.#.#
    +.#.#====##...+
    #.#.#######.###
    #...........###
    #.#####.#.....#
    #.#...#.#.....#
    #...#.#.#....o#
    #######+#######
""")
"""A pen that opens to the left, a tunnel each way, a room and a dead end."""


def random_board(seed, most_tiles=31):
    """Corridors on every other row and column, with rooms and dead ends among them."""
    random = np.random.default_rng(seed)
    rows, columns = 2 * random.integers(6, most_tiles // 2 + 1, size=2) + 1
    cells = np.full((rows, columns), "#")
    cells[1:-1:2, 1:-1] = cells[1:-1, 1:-1:2] = "."
    is_link = np.add.outer(range(rows), range(columns)) % 2 == 1
    cells[is_link & (random.random(cells.shape) < 0.25)] = "#"
    top, left = 2 * random.integers(1, (rows // 2 - 2, columns // 2 - 2)) + 1
    cells[top : top + 3, left : left + 5] = "."
    if random.random() < 0.7:
        pen = np.array([list(row) for row in (".......", ".##-##.", ".#===#.", ".#####.", "." * 7)])
        pen = np.rot90(pen, random.integers(4))
        cells[3 : 3 + pen.shape[0], 3 : 3 + pen.shape[1]] = pen
    for lines in (cells, cells.T):
        if random.random() < 0.6:
            lines[-2, 0] = lines[-2, -1] = "+"
    pills = np.argwhere(cells == ".")
    for row, column in random.choice(pills, random.integers(9), replace=False):
        cells[row, column] = "o"
    return board_from_text("\n".join(map("".join, cells)))


def play(game, agent, frames):
    """Each reading, with the step that it led to."""
    pipeline, held = Pipeline(agent, edition=ARCADE), Joystick.NOOP
    for frame in range(frames):
        reading = reading_of(game)
        step = pipeline.answer(paint(reading), pipeline.tracker.follow(reading, frame / 60, held))
        yield reading, step
        game.advance(held := step.decision.move)
