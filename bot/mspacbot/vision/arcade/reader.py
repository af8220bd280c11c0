"""What one picture shows, with no memory of any other."""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Ints, Picture, Point
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.lattice import COLUMNS, ROWS, TILE, cells_of
from mspacbot.editions.arcade.layouts import MAZES, WALL, layout_cells, maze_of
from mspacbot.editions.arcade.palette import BRIGHTNESS, HUE_GAPS, Ink
from mspacbot.vision.arcade.art import CENTRE_X, CENTRE_Y, Art, remake_art
from mspacbot.vision.arcade.ground import HIDDEN, MARGIN, Ground, canvas_of, ground_of, on_track
from mspacbot.vision.arcade.landmarks import shows_a_maze
from mspacbot.vision.arcade.lettering import BANNER_BOX, find_banner, find_ghost_points
from mspacbot.vision.arcade.looks import Actor
from mspacbot.vision.arcade.numbers import read_panel
from mspacbot.vision.arcade.panel import count_icons
from mspacbot.vision.arcade.pills import find_pills, set_pills_aside
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.sprites import Found, find_sprites
from mspacbot.vision.arcade.walls import (
    WallColours,
    find_walls,
    floor_within,
    wall_colours,
    with_expected,
)

COVERED_MARK = 254
"""As a picture's last pixel: something lay over the maze, and has been cleared. It shows black."""

_WHITE_GAP = 55
_IS_WHITE = ((HUE_GAPS[Ink.WHITE] < _WHITE_GAP) & (BRIGHTNESS > 0.7)).view(np.uint8)
_FEWEST_SEEDS = 4
_GHOST_NAMES: dict[str | None, GhostName] = {name: name for name in GhostName}
_MOST_BLOCKED = 0.2
_BANNER_ROW = (BANNER_BOX.top + BANNER_BOX.height // 2) // TILE
_BANNER_COLUMNS = slice(BANNER_BOX.left // TILE, (BANNER_BOX.left + BANNER_BOX.width) // TILE)


class Scene(NamedTuple):
    """A picture, taken apart."""

    floor: Bools
    ground: Ground
    sprites: list[Found]
    specks: Bools
    power_pills: Bools
    has_strange_pixels: bool
    canvas: Picture
    """What is neither wall nor sprite."""
    wall_colours: WallColours


def read_picture(picture: Picture, art: Art | None = None) -> Reading | None:
    """`None` if it shows no maze. Without an art, sprites are told by what all versions share."""
    art = art or remake_art()
    scene = scene_of(picture, art)
    return None if scene is None else reading_of(scene, picture, art)


def scene_of(picture: Picture, art: Art) -> Scene | None:
    """A sprite may pass for a wall, and sprites are sought on the floor: each needs the other.

    So the sprites are first sought on a guess at the floor, which stands only if the walls that
    are left without them enclose just that floor.
    """
    picture = picture if picture.flags.carray else picture.copy()  # So kernels compile only once.
    if not shows_a_maze(picture):
        return None
    colours = wall_colours(picture)
    walls = find_walls(picture, colours, _never_floor())
    guess = _likeliest_floor(walls.tobytes())
    scene = _scene_on(guess, picture, colours, art)
    if _encloses(with_expected(walls, picture, colours, ~guess), guess) or _encloses(
        _walls_behind(scene, picture), guess
    ):
        return scene
    floor = floor_within(walls)
    return None if floor is None else _scene_on(floor, picture, colours, art)


def reading_of(scene: Scene, picture: Picture, art: Art) -> Reading:
    (maze, tiles), banner = _maze_of(scene.floor.tobytes()), find_banner(scene.canvas)
    pills, power_pills = find_pills(scene.canvas, scene.floor, scene.specks)
    if banner:
        pills[_BANNER_ROW, _BANNER_COLUMNS] = False
    player, ghosts, fruit = _actors(scene)
    points = None if player or banner else find_ghost_points(scene.canvas)
    right, down = art.settings.player_shift
    is_covered = bool(picture[-1, -1] == COVERED_MARK)
    is_doubtful = (scene.has_strange_pixels or is_covered) and not (banner or points)
    panel = read_panel(picture, art.settings)
    score = panel.score(art.settings)
    return Reading(
        maze,
        pills.take(tiles),
        (power_pills | scene.power_pills).take(tiles),
        player,
        ghosts,
        fruit,
        score,
        *count_icons(picture),
        banner,
        points and Point(points.x - right, points.y - down),
        bool(HUE_GAPS[Ink.WHITE, scene.wall_colours.fill] < _WHITE_GAP),
        is_doubtful,
        panel.level,
        score is None and bool(panel.words),
    )


def resembles_a_maze(picture: Picture) -> bool:
    """For one that cannot be read: whether what shows of it leaves a known maze's floor free."""
    walls = find_walls(picture, wall_colours(picture), np.ones_like(_never_floor()))
    return bool(walls[_likeliest_floor(walls.tobytes())].mean() <= _MOST_BLOCKED)


def _scene_on(floor: Bools, picture: Picture, colours: WallColours, art: Art) -> Scene:
    ground = ground_of(floor)
    canvas = canvas_of(picture, ground)
    specks, power_pills = set_pills_aside(canvas, floor)
    found, is_strange = find_sprites(canvas, ground.strays, specks, art)
    sprites = []
    for sprite in found:
        if sprite.look.actor is Actor.POWER_PILL:
            power_pills[sprite.y // TILE, sprite.x // TILE % COLUMNS] = True
        else:
            sprites.append(_told_by_seeds(sprite, picture))
    return Scene(floor, ground, sprites, specks, power_pills, is_strange, canvas, colours)


def _told_by_seeds(sprite: Found, picture: Picture) -> Found:
    """A part of a strawberry has the shape of a part of any red fruit."""
    if sprite.look.name not in ("apple", "cherry"):
        return sprite
    pixels = picture[
        sprite.y - 6 : sprite.y + 6, min(max(sprite.x - 5, 0), 223) : max(sprite.x + 7, 1)
    ]
    sizes = cv2.connectedComponentsWithStats(_IS_WHITE.take(pixels))[2][1:, cv2.CC_STAT_AREA]
    has_seeds = np.count_nonzero(sizes == 1) >= _FEWEST_SEEDS
    return sprite._replace(look=sprite.look._replace(name="strawberry")) if has_seeds else sprite


def _encloses(walls: Bools, floor: Bools) -> bool:
    return _enclosed_by(walls.tobytes()) == floor.tobytes()


@lru_cache(maxsize=16)
def _enclosed_by(walls: bytes) -> bytes | None:
    floor = floor_within(np.frombuffer(walls, np.bool_).reshape(ROWS, COLUMNS))
    return None if floor is None else floor.tobytes()


@lru_cache(maxsize=16)
def _likeliest_floor(walls: bytes) -> Bools:
    known = _known_floors()
    clashes = (known.reshape(MAZES, -1) & np.frombuffer(walls, np.bool_)).sum(axis=1)
    return np.asarray(known[clashes.argmin()])


@cache
def _never_floor() -> Bools:
    return np.asarray(~_known_floors().any(axis=0))


def _walls_behind(scene: Scene, picture: Picture) -> Bools:
    is_covered = scene.ground.cover == HIDDEN
    inside = np.s_[:, MARGIN:-MARGIN]
    bare = np.where(is_covered[inside], picture, scene.canvas[inside])
    for look, x, y, _ in scene.sprites:
        if look.actor is Actor.PLAYER or look.state is GhostState.NORMAL:  # Their blurred fringes.
            bare[y - CENTRE_Y : y + CENTRE_Y, max(x - CENTRE_X, 0) : max(x + CENTRE_X + 2, 0)] = (
                HIDDEN
            )
    return find_walls(bare, scene.wall_colours, ~scene.floor)


@cache
def _known_floors() -> Bools:
    return np.array([layout_cells(number + 1) != WALL for number in range(MAZES)])


@lru_cache(maxsize=8)
def _maze_of(floor: bytes) -> tuple[Maze, Ints]:
    """With the index of each node's tile. Those off the picture get the first, which is wall."""
    maze = maze_of(np.frombuffer(floor, np.bool_).reshape(ROWS, COLUMNS))
    rows, columns = cells_of(maze)
    return maze, np.where((columns >= 0) & (columns < COLUMNS), rows * COLUMNS + columns, 0)


def _actors(scene: Scene) -> tuple[Player | None, tuple[Ghost, ...], Fruit | None]:
    player, ghosts, fruit = None, [], None
    for look, x, y, has_direction in scene.sprites:
        direction = look.direction if has_direction else None
        if look.actor is Actor.FRUIT:
            fruit = Fruit(str(look.name), float(x), float(y))
        else:
            x, y = on_track(scene.ground, look.actor, x, y)
            if look.state is None:
                player = Player(float(x), float(y), direction)
            else:
                name = _GHOST_NAMES.get(look.name)
                ghosts.append(Ghost(name, float(x), float(y), look.state, direction))
    return player, tuple(ghosts[: len(_GHOST_NAMES)]), fruit
