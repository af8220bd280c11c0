"""Draw a reading as a picture that reads back the same, except for what sprites hide."""

from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, GameState, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.lattice import (
    MIDDLE_X,
    MIDDLE_Y,
    PEN,
    ROWS_ABOVE,
    TILE,
    above_middle,
    cells_of,
    shape_of,
)
from mspacbot.editions.arcade.palette import AS_SCENERY, MAZE_COLOURS, Colour
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, Art
from mspacbot.vision.arcade.legend import Head, Tile, write_legend
from mspacbot.vision.arcade.own_art import own_art, power_pill
from mspacbot.vision.arcade.reading import Figures, Reading
from mspacbot.vision.arcade.scenery import (
    BOARD_LINES,
    Scenery,
    WallColours,
    stamp,
    tracks_of,
    widened,
    write,
)

_WALL_PIXELS, _THIN_WALL_PIXELS = 7, 5
"""Pixels from a corridor's middle to its walls. The thin value suits walls of only one tile."""


def paint(reading: Reading, art: Art | None = None) -> Picture:
    """A sprite with no direction looks left, a ghost with no name is red, and an eaten ghost's
    points are always 200."""
    figures = Figures(*(getattr(reading, name) for name in Figures._fields))
    head = Head(figures, Colour.BLACK, reading.banner, reading.has_white_walls)
    pills = reading.pills.tobytes(), reading.power_pills.tobytes()
    picture, art = _background(reading.maze, head, *pills).copy(), art or own_art()
    board = picture[BOARD_LINES]
    # She is drawn over the ghosts that she can eat, and under the others.
    under = [ghost for ghost in reading.ghosts if ghost.state is not GhostState.NORMAL]
    over = [ghost for ghost in reading.ghosts if ghost.state is GhostState.NORMAL]
    for sprite in filter(None, (reading.fruit, *under, reading.player, *over)):
        is_her = sprite is reading.player
        right, down = art.settings.player_shift if is_her else art.settings.ghost_shift
        left, top = int(sprite.x) + right - CENTRE_X, int(sprite.y) + down - CENTRE_Y
        stamp(board, _template(sprite, art), left, top - BOARD_LINES.start)
    if points := reading.ghost_points:
        write(board, "200", Colour.CYAN, int(points.x), int(points.y) - BOARD_LINES.start)
    return picture


def paint_state(state: GameState) -> Picture:
    assert state.maze is not None
    sprites = state.player, state.ghosts, state.fruit
    panel = state.score, state.lives, state.level
    return paint(Reading(state.maze, state.pills, state.power_pills, *sprites, *panel))


def _template(sprite: Player | Ghost | Fruit, art: Art) -> Picture:
    if isinstance(sprite, Fruit):
        return _poses(art, sprite.kind)[0]
    way = (Direction.LEFT if sprite.direction is None else sprite.direction).label
    if isinstance(sprite, Player):
        poses = _poses(art, f"player_{way}")
    elif sprite.state is GhostState.NORMAL:
        poses = _poses(art, f"ghost_{way}", Colour[(sprite.name or GhostName.RED).name])
    else:
        poses = _poses(art, str(sprite.state) if sprite.is_edible else f"eyes_{way}")
    return poses[int(sprite.x + sprite.y) // 4 % len(poses)]


@lru_cache(maxsize=256)
def _poses(art: Art, subject: str, colour: Colour = Colour.RED) -> list[Picture]:
    """The subject's templates with red changed to `colour`, since an art has only a red ghost."""
    poses = art.poses(subject) or own_art().poses(subject)
    return [np.where(pose == Colour.RED, colour, pose).astype(np.uint8) for pose in poses]


@lru_cache(maxsize=1)
def _background(maze: Maze, head: Head, pills: bytes, power_pills: bytes) -> Picture:
    scenery, tiles = _scenery_of(maze)
    picture, tiles = scenery.drawn(head).copy(), tiles.copy()
    colour = MAZE_COLOURS[maze.number or 1][-1]
    rows, columns = (cells[np.frombuffer(pills, np.bool_)] for cells in cells_of(maze))
    picture.reshape(-1, TILE, tiles.shape[1], TILE)[rows, 3:5, columns, 3:5] = AS_SCENERY[colour]
    tiles[rows - ROWS_ABOVE, columns] |= np.uint8(Tile.PILL)
    for x, y in maze.centres[np.frombuffer(power_pills, np.bool_)].astype(int).tolist():
        stamp(picture, power_pill() * np.uint8(colour), x - CENTRE_X, y - CENTRE_Y)
    write_legend(picture, head, tiles)
    return picture


@lru_cache(maxsize=16)
def _scenery_of(maze: Maze) -> tuple[Scenery, Picture]:
    tiles = _tiles_of(maze)
    reach = _WALL_PIXELS if (maze.pen, maze.picture_size) == (PEN, None) else _THIN_WALL_PIXELS
    is_open = widened(tracks_of(tiles == Tile.FLOOR), reach, reach)
    is_open |= widened(tracks_of(tiles == Tile.PEN), TILE // 2 - 1, TILE // 2 - 1)
    colours = WallColours(*MAZE_COLOURS[maze.number or 1][:2])
    return Scenery(is_open, tiles, colours, Colour.BLACK), tiles


def _tiles_of(maze: Maze) -> Picture:
    tiles, (rows, columns) = np.zeros(shape_of(maze), np.uint8), cells_of(maze)
    if pen := maze.pen:
        left, top, width, height = (pixels // TILE for pixels in pen)
        box = tiles[top - ROWS_ABOVE :, left:][:height, :width]
        y, x = np.indices(box.shape) * TILE
        doorway = maze.doorway or above_middle(pen)
        apart = abs(pen.left + x + MIDDLE_X - doorway.x) + abs(pen.top + y + MIDDLE_Y - doorway.y)
        box[apart == apart.min()] = Tile.DOOR
        box[height > 2 : height - (height > 2), width > 2 : width - (width > 2)] = Tile.PEN
    # A tunnel's nodes beyond the board fall on its mouth.
    tiles[(rows - ROWS_ABOVE).clip(0, len(tiles) - 1), columns.clip(0, tiles.shape[1] - 1)] = (
        Tile.FLOOR
    )
    return tiles
