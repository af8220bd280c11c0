"""Read one picture, with no memory of earlier ones."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import kernel, records
from mspacbot.core.maze import Maze
from mspacbot.editions.atari.lattice import COLUMNS, ROWS, cells_of
from mspacbot.editions.atari.mazes import CELLS, maze_from_cells
from mspacbot.editions.atari.palette import Ink
from mspacbot.vision.atari.read.panel import Panel, read_panel
from mspacbot.vision.atari.read.pills import find_pills, scenery_mask
from mspacbot.vision.atari.read.sighting import (
    GHOSTS_LEFT_OUT,
    ON_EVEN_FRAME,
    ON_ODD_FRAME,
    POOLED,
    POOLED_PIXEL,
    SIGHTING,
)
from mspacbot.vision.atari.read.sprites import all_shapes, find_sprites
from mspacbot.vision.atari.read.walls import read_walls


class Reading(NamedTuple):
    maze: Maze
    wall: Ink
    panel: Panel
    sightings: Any
    """An array of one `SIGHTING`."""


def read_picture(picture: Picture) -> Reading | None:
    """`None` if the picture shows no maze."""
    picture = np.ascontiguousarray(picture)
    wall, cells = read_walls(picture)
    if wall is None or (maze := maze_from_cells(cells)) is None:
        return None
    sightings = records(SIGHTING)
    _find_contents(picture, int(wall), *_masks(cells, maze), all_shapes(), sightings)
    return Reading(maze, wall, read_panel(picture), sightings)


@lru_cache(maxsize=8)
def _masks(cells: bytes, maze: Maze) -> tuple[Bools, Bools]:
    is_node = np.zeros((ROWS, COLUMNS), dtype=np.bool_)
    is_node[cells_of(maze)] = True
    return scenery_mask(np.frombuffer(cells, dtype=np.bool_).reshape(ROWS, CELLS)), is_node


@kernel
def _find_contents(
    picture: Picture, wall: int, scenery: Bools, is_node: Bools, shapes: Any, sightings: Any
) -> None:
    seen, flags = sightings[0], picture[POOLED_PIXEL]
    if flags & POOLED:
        seen.is_pooled, seen.has_more_ghosts = True, flags & GHOSTS_LEFT_OUT != 0
        seen.parity = flags & (ON_EVEN_FRAME | ON_ODD_FRAME)
    find_sprites(picture, wall, scenery, shapes, seen)
    find_pills(picture, wall, is_node, seen)
