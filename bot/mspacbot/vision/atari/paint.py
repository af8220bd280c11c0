"""Draw a state much as the cartridge would, but with every sprite at once."""

from functools import lru_cache

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, GhostName, GhostState
from mspacbot.editions.atari.layouts import LAYOUTS, wall_mask
from mspacbot.editions.atari.palette import WALL_COLOURS, Colour
from mspacbot.editions.atari.shapes import (
    FRUIT_COLOURS,
    GHOST_COLOURS,
    MOUTHS,
    SPRITE_HEIGHT,
    SPRITE_WIDTH,
    template,
)
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.vision.atari.find.patterns import MAZE, empty_maze, mask_of, stamp
from mspacbot.vision.atari.read.panel import DIGIT_X, LIFE_X, SCORE_LINE, TOP

_STATES = {
    GhostState.EDIBLE: ("edible", Colour.EDIBLE_GHOST),
    GhostState.FLASHING: ("edible", Colour.WHITE),
    GhostState.EYES: ("eyes", Colour.WHITE),
}
_HALF_CORRIDOR = 6


def paint_state(state: GameState) -> Picture:
    assert state.maze is not None
    maze, wall = state.maze, WALL_COLOURS[(state.maze.number or 1) - 1]
    picture = empty_maze(_walls(maze), wall)
    for x, y in maze.centres[state.pills].astype(int).tolist():
        picture[y - 1 : y + 1, x - 2 : x + 2] = wall
    for x, y in maze.centres[state.power_pills].astype(int).tolist():
        picture[y - 5 : y + 2, x - 2 : x + 2] = wall
    if fruit := state.fruit:
        _sprite(picture, fruit.kind, FRUIT_COLOURS[fruit.kind], fruit.x, fruit.y)
    for name, x, y, ghost_state, *_ in state.ghosts:
        hunting = "ghost", GHOST_COLOURS[GHOST_NAMES.index(name or GhostName.RED)]
        _sprite(picture, *_STATES.get(ghost_state, hunting), x, y)
    if her := state.player:
        way = Direction.LEFT if her.direction is None else her.direction
        mouth = MOUTHS[state.frame // 4 % len(MOUTHS)]
        _sprite(picture, f"player_{way.label}_{mouth}", Colour.PLAYER, her.x, her.y)
    _panel(picture, state.lives or 0, state.score or 0)
    return picture


def sample_picture(index: int) -> Picture:
    """A made-up picture of a game in play, to run every kernel on before a real game begins."""
    picture = empty_maze(wall_mask(1), Colour.SALMON)
    picture[7:9, 8:12] = Colour.SALMON
    stamp(picture, template("player_left_0"), Colour.PLAYER, 70 - index, 99)
    stamp(picture, template("ghost"), Colour.RED_GHOST, 70 - index, 51)
    _panel(picture, lives=1, score=0)
    return picture


@lru_cache(maxsize=16)
def _walls(maze: Maze) -> Bools:
    """An unknown maze is cut out of solid wall, round its nodes."""
    if maze.number in LAYOUTS:
        return wall_mask(maze.number)
    walls, half = mask_of(MAZE), _HALF_CORRIDOR
    for x, y in maze.centres.astype(int).tolist():
        walls[y - half : y + half, x - half : x + half] = False
    return walls


def _panel(picture: Picture, lives: int, score: int) -> None:
    for left in LIFE_X[:lives]:
        stamp(picture, template("player_right_1"), Colour.SPARE_LIFE, left, TOP)
    for left, digit in zip(DIGIT_X[::-1], str(score)[::-1], strict=False):
        stamp(picture, template(f"digit_{digit}"), Colour.BANANA, left, TOP + SCORE_LINE)


def _sprite(picture: Picture, name: str, colour: Colour, x: float, y: float) -> None:
    stamp(picture, template(name), colour, int(x) - SPRITE_WIDTH // 2, int(y) - SPRITE_HEIGHT // 2)
