"""Draw a reading as a picture that reads back the same, but for what one sprite hides."""

from functools import cache, lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Ghost, GhostName, GhostState
from mspacbot.editions.arcade.lattice import (
    PEN,
    PICTURE_SIZE,
    ROWS_ABOVE,
    ROWS_BELOW,
    TILE,
    above_middle,
    cells_of,
)
from mspacbot.editions.arcade.palette import MAZE_INKS, Ink, nearest_colours
from mspacbot.editions.arcade.world import board_fields
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, SIZE, Art, remake_art, remake_templates
from mspacbot.vision.arcade.ground import MARGIN, floor_of, tracks_of, widened
from mspacbot.vision.arcade.lettering import BANNER_BOX, BANNER_INKS, POINTS_SHIFT
from mspacbot.vision.arcade.looks import Actor, own_looks, remake_looks, subject_of
from mspacbot.vision.arcade.numbers import DIGIT_HEIGHT, DIGIT_WIDTH, MOST_DIGITS
from mspacbot.vision.arcade.pills import PILL_RADIUS, POWER_PILL_RADIUS, ring
from mspacbot.vision.arcade.reading import Reading

_PILL, _POWER_PILL = ring(0, PILL_RADIUS), ring(0, POWER_PILL_RADIUS)
MAZE_LINES = slice(23, 272)
_WALL_PIXELS, _THIN_WALL_PIXELS = 8, 5
"""From a corridor's middle line to its walls: the machine's, and walls that may be one tile."""
_DOOR_PIXELS = 10
"""From the corridor's middle line."""
_MOST_LIVES = 5
_LETTERS = {
    "a": ".###. #...# #...# ##### #...# #...# #...#",
    "d": "####. #...# #...# #...# #...# #...# ####.",
    "e": "##### #.... #.... ####. #.... #.... #####",
    "g": ".#### #.... #.... #..## #...# #...# .####",
    "m": "#...# ##.## #.#.# #.#.# #...# #...# #...#",
    "o": ".###. #...# #...# #...# #...# #...# .###.",
    "r": "####. #...# #...# ####. #.#.. #..#. #...#",
    "v": "#...# #...# #...# #...# #...# .#.#. ..#..",
    "y": "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#..",
    " ": "..... ..... ..... ..... ..... ..... .....",
    "2": "#### ...# ...# #### #... #... ####",
    "0": "#### #..# #..# #..# #..# #..# ####",
}
_Panel = tuple[int | None, int, int]
"""The score, the spare lives, and how many fruits."""


def paint(reading: Reading, art: Art | None = None) -> Picture:
    """A sprite with no direction looks left, a ghost with no name is red, and an eaten ghost's
    points are always 200."""
    maze, art = reading.maze, art or remake_art()
    pills = reading.pills.tobytes(), reading.power_pills.tobytes()
    panel = reading.score, reading.lives or 0, reading.level_fruits or 0
    width, height = maze.picture_size or PICTURE_SIZE
    canvas = _background(maze, art, reading.has_white_walls, pills, panel).copy()
    if reading.banner:
        middle = BANNER_BOX.left + BANNER_BOX.width // 2, BANNER_BOX.top + BANNER_BOX.height // 2
        x, y = np.multiply(middle, (width, height)) // PICTURE_SIZE
        _write(canvas, reading.banner, BANNER_INKS[reading.banner], x, y, gap=3)
    right, down = art.settings.ghost_shift
    if fruit := reading.fruit:
        _stamp(canvas, _sprite(art, Actor.FRUIT, name=fruit.kind), fruit.x + right, fruit.y + down)
    # She is drawn over the ghosts that she can eat, and under the others.
    ghosts = [(ghost.state is GhostState.NORMAL, ghost) for ghost in reading.ghosts]
    _paint_ghosts(canvas, art, [ghost for is_over, ghost in ghosts if not is_over])
    right, down = art.settings.player_shift
    if her := reading.player:
        _stamp(
            canvas,
            _sprite(art, Actor.PLAYER, her.direction, int(her.x + her.y) // 2),
            her.x + right,
            her.y + down,
        )
    _paint_ghosts(canvas, art, [ghost for is_over, ghost in ghosts if is_over])
    if points := reading.ghost_points:
        _write(
            canvas,
            "200",
            Ink.CYAN,
            int(points.x) + POINTS_SHIFT,
            int(points.y) - POINTS_SHIFT,
            gap=1,
        )
    return canvas[:, MARGIN : MARGIN + width].copy()


@lru_cache(maxsize=1)
def _background(
    maze: Maze, art: Art, is_white: bool, pills: tuple[bytes, bytes], panel: _Panel
) -> Picture:
    """At least as wide as the machine's, so that any lettering fits before it is cropped."""
    walls = _walls(maze, is_white)
    canvas = np.pad(walls, ((0, 0), (0, max(PICTURE_SIZE[0] + 2 * MARGIN - walls.shape[1], 0))))
    for nodes, shape in zip(pills, (_PILL, _POWER_PILL), strict=True):
        _paint_pills(canvas, maze, np.frombuffer(nodes, np.bool_), shape)
    _paint_panel(canvas, art, walls.shape[1] - 2 * MARGIN, *panel)
    return canvas


@lru_cache(maxsize=16)
def _walls(maze: Maze, are_white: bool) -> Picture:
    pen = maze.pen
    reach = _WALL_PIXELS if (pen, maze.picture_size) == (PEN, None) else _THIN_WALL_PIXELS
    is_open = np.roll(widened(tracks_of(floor_of(maze)), reach, reach), (-1, 1), axis=(0, 1))
    if pen:
        left, right = MARGIN + pen.left + TILE + 1, MARGIN + pen.left + pen.width - TILE
        is_open[pen.top + TILE : pen.top + pen.height - TILE, left:right] = 1
    is_open[: ROWS_ABOVE * TILE - 1] = is_open[-ROWS_BELOW * TILE :] = 1
    fill, outline, _ = MAZE_INKS[maze.number or 1]
    canvas = np.full(is_open.shape, Ink.BLACK if are_white else fill, dtype=np.uint8)
    canvas[widened(is_open, 1, 1) > 0] = Ink.WHITE if are_white else outline
    canvas[is_open > 0] = Ink.BLACK
    if pen:
        (x, y), inward = maze.doorway or above_middle(pen), Direction(board_fields(maze)["inward"])
        x, y = MARGIN + int(x) + 1 + _DOOR_PIXELS * inward.dx, int(y) + _DOOR_PIXELS * inward.dy
        across, down = (1, reach) if inward.dx else (reach, 1)
        canvas[y - down : y + down + 1, x - across : x + across + 1] = Ink.DOOR
    return canvas


def _paint_pills(canvas: Picture, maze: Maze, nodes: Bools, shape: Ints) -> None:
    rows, columns = (cells[nodes, None] * TILE for cells in cells_of(maze))
    canvas[rows + shape[0], MARGIN + columns + shape[1]] = MAZE_INKS[maze.number or 1][-1]


def _paint_ghosts(canvas: Picture, art: Art, ghosts: list[Ghost]) -> None:
    right, down = art.settings.ghost_shift
    for name, x, y, state, direction, *_ in ghosts:
        name = (name or GhostName.RED) if state is GhostState.NORMAL else None
        _stamp(
            canvas,
            _sprite(art, Actor.GHOST, direction, int(x + y) // TILE, name, state),
            x + right,
            y + down,
        )


def _paint_panel(
    canvas: Picture, art: Art, picture_width: int, score: int | None, lives: int, fruits: int
) -> None:
    icon_y, fruits_end = (
        len(canvas) - TILE,
        art.settings.fruits[1] + picture_width - PICTURE_SIZE[0],
    )
    (left, top), width, height = art.settings.score, DIGIT_WIDTH, DIGIT_HEIGHT
    digits = "" if score is None else f"{score:02}"[-MOST_DIGITS:]
    for index, digit in enumerate(reversed(digits)):
        canvas[top : top + height, MARGIN + left - index * width :][:, :width] = _digit(art, digit)
    for index in range(min(lives, _MOST_LIVES)):
        life = _sprite(art, Actor.PLAYER, Direction.RIGHT, pose=1)
        _stamp(canvas, life, art.settings.lives[0] + SIZE * (index + 1) - 1, icon_y)
    for index, kind in enumerate(FRUITS[:fruits]):
        x = fruits_end - SIZE * (index + 1) + CENTRE_X
        _stamp(canvas, _sprite(art, Actor.FRUIT, name=kind), x, icon_y)


def _sprite(
    art: Art,
    actor: Actor,
    direction: Direction | None = None,
    pose: int = 0,
    name: str | None = None,
    state: GhostState | None = None,
) -> Picture:
    subject = subject_of(actor, Direction.LEFT if direction is None else direction, name, state)
    poses = _poses(art, subject, name)
    return poses[pose % len(poses)]


@lru_cache(maxsize=256)
def _poses(art: Art, subject: str, name: str | None) -> list[Picture]:
    own = [
        look for each in art.poses(subject) for look in own_looks(f"{subject}_0", each.tobytes())
    ]
    return [look.picture for look in own or remake_looks(subject) if look.name == name]


@lru_cache(maxsize=64)
def _digit(art: Art, digit: str) -> Picture:
    return nearest_colours(remake_templates()[f"digit_{digit}"])


def _stamp(canvas: Picture, sprite: Picture, x: float, y: float) -> None:
    left, top = MARGIN + int(x) - CENTRE_X, int(y) - CENTRE_Y
    if 0 <= left <= canvas.shape[1] - SIZE and 0 <= top <= len(canvas) - SIZE:
        np.copyto(canvas[top : top + SIZE, left : left + SIZE], sprite, where=sprite > 0)


def _write(canvas: Picture, text: str, ink: Ink, x: int, y: int, gap: int) -> None:
    strokes = _strokes(text, gap)
    height, width = strokes.shape
    left = int(np.clip(MARGIN + x - (width - 1) // 2, 0, canvas.shape[1] - width))
    canvas[y - height // 2 :, left:][:height, :width][strokes] = ink


@cache
def _strokes(text: str, gap: int) -> Bools:
    rows = zip(*(_LETTERS[letter].split() for letter in text), strict=True)
    return np.array([[mark == "#" for mark in ("." * gap).join(row)] for row in rows])
