"""What one picture shows, with no memory of any other."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Picture, Point
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, GhostName, Player
from mspacbot.editions.arcade.lattice import COLUMNS, ROWS, TILE, on_nodes
from mspacbot.editions.arcade.layouts import MAZES, WALL, layout_cells, maze_of
from mspacbot.editions.arcade.palette import HUE_GAPS, Ink
from mspacbot.vision.arcade.art import Art, remake_art
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, Ground, canvas_of, ground_of
from mspacbot.vision.arcade.landmarks import shows_a_maze
from mspacbot.vision.arcade.lettering import BANNER_BOX, find_banner, find_ghost_points
from mspacbot.vision.arcade.looks import Actor
from mspacbot.vision.arcade.panel import count_fruits, count_lives, read_score, read_slip
from mspacbot.vision.arcade.pills import find_pills
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.sprites import Found, find_sprites
from mspacbot.vision.arcade.walls import WallColours, find_walls, floor_within, wall_colours

_WHITE_GAP = 55
_BANNER_ROW = (BANNER_BOX.top + BANNER_BOX.height // 2) // TILE
_BANNER_COLUMNS = slice(BANNER_BOX.left // TILE, (BANNER_BOX.left + BANNER_BOX.width) // TILE)


class _Scene(NamedTuple):
    floor: Bools
    ground: Ground
    sprites: list[Found]
    canvas: Picture
    """What is neither wall nor sprite."""


def read_picture(picture: Picture, art: Art | None = None) -> Reading | None:
    """`None` if it shows no maze. The art is the remake's, unless one is given."""
    art = art or remake_art()
    picture = np.require(picture, requirements=("C", "W"))
    if not shows_a_maze(picture):
        return None
    colours, slip = wall_colours(picture), read_slip(picture, art)
    scene = _explain(picture, colours, slip, art)
    if scene is None:
        return None
    maze, banner = _maze_of(scene.floor.tobytes()), find_banner(scene.canvas)
    pills, power_pills = find_pills(scene.canvas, scene.floor)
    if banner:
        pills[_BANNER_ROW, _BANNER_COLUMNS] = False
    player, ghosts, fruit = _actors(scene.sprites, slip)
    points = None if player or banner else find_ghost_points(scene.canvas)
    return Reading(
        maze,
        on_nodes(maze, pills),
        on_nodes(maze, power_pills),
        player,
        ghosts,
        fruit,
        read_score(picture, slip, art),
        count_lives(picture, art),
        count_fruits(picture, art),
        banner,
        points and Point(points.x + slip, points.y + slip),
        bool(HUE_GAPS[Ink.WHITE, colours.fill] < _WHITE_GAP),
    )


def _explain(picture: Picture, colours: WallColours, slip: int, art: Art) -> _Scene | None:
    """A sprite may pass for a wall, and sprites are sought on the floor: each needs the other.

    So the sprites are first sought on a guess at the floor, which stands only if the walls that
    are left without them enclose just that floor.
    """
    known = _known_floors()
    walls = find_walls(picture, colours, np.asarray(~known.any(axis=0)))
    guess = known[np.count_nonzero(known & walls, axis=(1, 2)).argmin()]
    scene = _scene_on(guess, picture, slip, art)
    if _encloses(walls, guess) or _encloses(_walls_behind(scene, picture, colours), guess):
        return scene
    scene = _scene_on(_open_floor(), picture, slip, art)
    floor = floor_within(_walls_behind(scene, picture, colours))
    return None if floor is None else _scene_on(floor, picture, slip, art)


def _scene_on(floor: Bools, picture: Picture, slip: int, art: Art) -> _Scene:
    ground = ground_of(floor, slip, art.settings.edible_red_shift)
    canvas = canvas_of(picture, ground)
    return _Scene(floor, ground, find_sprites(canvas, ground.places, art), canvas)


def _encloses(walls: Bools, floor: Bools) -> bool:
    enclosed = floor_within(walls)
    return enclosed is not None and enclosed.tobytes() == floor.tobytes()


def _walls_behind(scene: _Scene, picture: Picture, colours: WallColours) -> Bools:
    is_covered = scene.ground.cover == HIDDEN
    inside = np.s_[:, MARGIN:-MARGIN]
    bare = np.where(is_covered[inside], picture, scene.canvas[inside])
    return find_walls(bare, colours, ~scene.floor)


@cache
def _known_floors() -> Bools:
    return np.array([layout_cells(number + 1) != WALL for number in range(MAZES)])


@cache
def _open_floor() -> Bools:
    return np.pad(np.ones((ROWS - 7, COLUMNS), dtype=np.bool_), ((4, 3), (0, 0)))


@lru_cache(maxsize=8)
def _maze_of(floor: bytes) -> Maze:
    return maze_of(np.frombuffer(floor, np.bool_).reshape(ROWS, COLUMNS))


def _actors(
    sprites: list[Found], slip: int
) -> tuple[Player | None, tuple[Ghost, ...], Fruit | None]:
    player, ghosts, fruit = None, [], None
    for look, x, y, has_direction in sprites:
        place = float(x + slip), float(y + slip)
        direction = look.direction if has_direction else None
        if look.actor is Actor.PLAYER:
            player = Player(*place, direction)
        elif look.state is None:
            fruit = Fruit(str(look.name), *place)
        else:
            name = None if look.name is None else GhostName(look.name)
            ghosts.append(Ghost(name, *place, look.state, direction))
    return player, tuple(ghosts[: len(GhostName)]), fruit
