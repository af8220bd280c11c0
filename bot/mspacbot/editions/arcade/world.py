"""The whole state of an arcade game.

Its x is the picture's plus 16, so that it runs from 0 at the far end of a sideways tunnel.
"""

from functools import cache, lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Point
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64, records
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.core.records import (
    ANY,
    COUNT,
    FLAG,
    Limits,
    below,
    nested,
    stored_record_type,
)
from mspacbot.core.state import GhostName, GhostState
from mspacbot.editions.arcade.lattice import (
    FIRST_X,
    FIRST_Y,
    MOST_COLUMNS,
    MOST_ROWS,
    MOST_TILES,
    PEN,
    ROWS_ABOVE,
    START_X,
    START_Y,
    TILE,
    TUNNEL_TILES,
    above_middle,
    is_on_board,
    loop_cells_of,
    shape_of,
    tile_centre,
)
from mspacbot.editions.arcade.layouts import known_maze
from mspacbot.editions.arcade.levels import FLASH_FRAMES, FLASHING_FRAMES, LAST_LEVEL
from mspacbot.editions.arcade.rules import BY_GHOST, KNOWN_RULES, MOST_GHOSTS, RULES
from mspacbot.editions.arcade.strides import BEAT_FRAMES
from mspacbot.editions.scoring import FIRST_GHOST_POINTS, PILL_POINTS, POWER_PILL_POINTS
from mspacbot.editions.worlds import (
    DOWN,
    DX,
    DY,
    GHOSTS,
    HEADINGS,
    LEFT,
    NO_DIRECTION,
    OUTCOMES,
    PLAYING,
    RIGHT,
    UP,
    World,
    Worlds,
)

GHOST_NAMES = (GhostName.RED, GhostName.PINK, GhostName.CYAN, GhostName.ORANGE)
GHOST_NAMES_OR_NONE = (*GHOST_NAMES, *[None] * (MOST_GHOSTS - GHOSTS))
RED, PINK, CYAN, ORANGE = range(GHOSTS)

OUTSIDE, EATEN, EYES, ENTERING_PEN, IN_PEN, LEAVING_PEN, ABSENT = range(7)
"""A ghost's mode. One that is `EATEN` is hidden until the pause ends.
One that the game does not have is `ABSENT`: it counts as penned, and stays at (0, 0)."""

HER_INDEX = MOST_GHOSTS
"""Her index in arrays that cover all movers: she comes after the ghosts."""
SEATS = (0, 0, -2, 2, -1, 1, -2, 2)
"""By ghost: how many `seat_pixels` to the side of the pen's door it waits."""
PACING_PIXELS = 4
"""How far a ghost in the pen goes to and fro from its seat."""
MOST_POWER_PILLS = 16
"""Power pills beyond this number are taken for plain pills."""
BY_POWER_PILL = (MOST_POWER_PILLS,)

PLACES = MOST_COLUMNS * TILE, MOST_ROWS * TILE
X_LIMITS, Y_LIMITS = _X, _Y = below(PLACES[0]), below(PLACES[1])
_LOOP = Limits((1 + 2 * TUNNEL_TILES) * TILE, PLACES[0])
_STATE = [
    ("chance", np.int64, ANY),
    # A bit for each tile, as `pill_bit` has it. Power pills are here too.
    ("pills", np.uint32, (2 * MOST_ROWS,), ANY),
    ("points", np.int32, ANY),
    ("fruit_points", np.int16, COUNT),
    ("pills_eaten", np.int16, ANY),
    ("pills_left", np.int16, ANY),
    ("x", np.int16, _X),
    ("y", np.int16, _Y),
    ("fruit_x", np.int16, _X),  # 0 while there is no fruit.
    ("fruit_y", np.int16, _Y),
    ("clock", np.int16, below(256)),  # Frames of play in this life, 0 to 255. A pause stops it.
    # The timer of scatter and chase. It is like `clock`, but fright stops it and it does not wrap.
    ("mode_frames", np.int16, COUNT),
    ("fright_frames", np.int16, COUNT),
    ("hungry_frames", np.int16, COUNT),
    ("pills_since_death", np.int16, ANY),  # -1 while each ghost's own count lets it out.
    ("pills_waited", np.int16, BY_GHOST, ANY),
    ("ghost_x", np.int16, BY_GHOST, _X),
    ("ghost_y", np.int16, BY_GHOST, _Y),
    ("power_x", np.int16, BY_POWER_PILL, _X),
    ("power_y", np.int16, BY_POWER_PILL, _Y),
    ("ghost_heading", np.int8, BY_GHOST, HEADINGS),
    # The way that each ghost will take at the next tile's middle.
    ("gaze", np.int8, BY_GHOST, HEADINGS),
    ("mode", np.int8, BY_GHOST, Limits(OUTSIDE, ABSENT)),
    ("edible", np.int8, BY_GHOST, FLAG),
    ("must_reverse", np.int8, BY_GHOST, FLAG),
    ("may_leave", np.int8, BY_GHOST, FLAG),
    # By mover: the frames by which its strides are ahead of the clock. The remake has one beat.
    ("phase", np.int8, (HER_INDEX + 1,), below(BEAT_FRAMES)),
    ("heading", np.int8, HEADINGS),
    ("chewing", np.int8, COUNT),  # Frames that she will still lose to the last pill.
    ("fruit_heading", np.int8, Limits(NO_DIRECTION, LEFT)),
    ("fruit_laps", np.int8, ANY),
    ("power_pills", np.int32, below(1 << MOST_POWER_PILLS)),  # A bit for each of `power_x`.
    ("outcome", np.int8, OUTCOMES),
    ("pause_frames", np.int8, COUNT),
    ("chain", np.int8, COUNT),  # Ghosts eaten on this power pill.
    ("level", np.int8, Limits(0, LAST_LEVEL)),
    ("red_hurry", np.int8, Limits(0, 2)),  # 0, or which of its two speed-ups it has.
    ("red_is_calm", np.int8, FLAG),  # No speed-up: from a death until orange leaves the pen.
    ("rules", nested(RULES), ANY),
    ("ghosts", np.int8, Limits(1, MOST_GHOSTS)),  # Ghosts from this index on are absent.
    ("pill_points", np.int16, COUNT),
    ("power_pill_points", np.int16, COUNT),
    ("ghost_points", np.int16, COUNT),  # For the first ghost of a chain.
    # The board:
    ("inward", np.int8, HEADINGS),  # From the door into the pen.
    ("door_heading", np.int8, HEADINGS),  # The heading of a ghost that has just come out.
    ("rows", np.int8, Limits(1, MOST_TILES)),
    ("columns", np.int8, Limits(1, MOST_TILES)),
    ("width", np.int16, _LOOP),  # The pixels once round, through a sideways tunnel.
    ("height", np.int16, _LOOP),  # The same for an upright one. With none, the tables' limit.
    ("start_x", np.int16, _X),
    ("start_y", np.int16, _Y),
    ("door_x", np.int16, _X),  # With no pen, where ghosts begin and come back to life.
    ("door_y", np.int16, _Y),
    ("pen_depth", np.int16, COUNT),  # From the door to the seats. 0 with no pen.
    ("seat_pixels", np.int16, COUNT),
]
WORLD = stored_record_type(_STATE)


def new_worlds(count: int) -> Worlds:
    """New worlds with the machine's board shape, ghosts and points."""
    return np.frombuffer(bytearray(_machines_world()) * count, WORLD)


@cache
def _machines_world() -> bytes:
    worlds = records(WORLD)
    world = worlds[0]
    set_board(world, known_maze(1))
    set_level(world, 0)
    set_ghosts(world, GHOSTS)
    world.pill_points, world.power_pill_points = PILL_POINTS, POWER_PILL_POINTS
    world.ghost_points = FIRST_GHOST_POINTS
    return bytes(worlds.tobytes())


def set_level(world: World, level: int) -> None:
    """Set the level, and the known rules for it."""
    world["level"] = level = min(level, LAST_LEVEL)
    world["rules"] = KNOWN_RULES[level]


def to_screen(x: float, y: float) -> Point:
    return Point(float(x + FIRST_X), float(y))


def from_screen(x: float, y: float) -> tuple[int, int]:
    return round(x) - FIRST_X, round(y)


def place_on(maze: Maze, x: float, y: float) -> tuple[int, int]:
    """`from_screen` for a place that may lie beyond a tunnel's far end."""
    (x, y), (width, height) = from_screen(x, y), loops_of(maze)
    return x % width, FIRST_Y + (y - FIRST_Y) % height


def loops_of(maze: Maze) -> tuple[int, int]:
    """A world's `width` and `height`."""
    return int(maze.width), int(min(maze.height, _LOOP.most))


@lru_cache(maxsize=16)
def board_fields(maze: Maze) -> dict[str, int]:
    (rows, columns), (width, height), pen = shape_of(maze), loops_of(maze), maze.pen
    node = maze.nearest_node(*tile_centre(ROWS_ABOVE + rows // 2, columns // 2))
    node = node if maze.door is None else maze.door
    door = centre = maze.points[node]
    heading = next(way for way in (LEFT, RIGHT, UP, DOWN) if maze.neighbours[node, way] != NO_NODE)
    inward, depth, breadth = DOWN, 0.0, 0
    if pen:
        doorway = maze.doorway or above_middle(pen)
        if 0 < abs(doorway.x - centre.x) + abs(doorway.y - centre.y) <= TILE // 2:
            door, heading = doorway, LEFT if doorway.y == centre.y else DOWN  # Between two tiles.
        right, down = pen.left + pen.width / 2 - door.x, pen.top + pen.height / 2 - door.y
        if pen.top <= door.y < pen.top + pen.height:
            inward, depth, breadth = RIGHT if right > 0 else LEFT, abs(right), pen.height
        else:
            inward, depth, breadth = DOWN if down > 0 else UP, abs(down), pen.width
    start = _start_on(maze, node)
    return {
        **{"rows": rows, "columns": columns, "width": width, "height": height},
        **dict(zip(("start_x", "start_y"), from_screen(*start), strict=True)),
        **dict(zip(("door_x", "door_y"), from_screen(*door), strict=True)),
        **{"inward": inward, "door_heading": heading, "pen_depth": int(depth)},
        "seat_pixels": min(max(breadth // 4 - TILE, 0), TILE),
    }


def _start_on(maze: Maze, door: int) -> Point:
    """Her start: the machine's if the board has it, or else the furthest place from the ghosts."""
    if maze.pen == PEN and tile_centre(START_Y // TILE, START_X // TILE) in maze.points:
        return Point(START_X, START_Y)
    is_seen = [is_on_board(maze, *point) for point in maze.points]
    return maze.points[np.argmax(maze.steps_between[door] * is_seen)]


@lru_cache(maxsize=16)
def pill_bits_of(maze: Maze) -> tuple[Ints, Ints]:
    """For each node, its `pill_bit`."""
    rows, columns = (cells.tolist() for cells in loop_cells_of(maze))
    words, bits = np.array(list(map(pill_bit, rows, columns))).T.copy()
    return words, bits


def set_board(world: World, maze: Maze) -> None:
    for name, value in board_fields(maze).items():
        world[name] = value


def lay_pills(world: World, maze: Maze, pills: Bools, power_pills: Bools, eaten: int) -> None:
    """Put the world on this maze. The pills have a flag for each node."""
    set_board(world, maze)
    (words, bits), laid = pill_bits_of(maze), pills | power_pills
    world["pills"] = np.bincount(words[laid], 1 << bits[laid], len(world["pills"]))
    world["pills_left"], world["pills_eaten"] = laid.sum(), eaten
    nodes = np.flatnonzero(power_pills)[:MOST_POWER_PILLS]
    world["power_pills"] = (1 << len(nodes)) - 1
    for index, node in enumerate(nodes):
        world["power_x"][index], world["power_y"][index] = from_screen(*maze.points[node])


def set_ghosts(world: World, count: int) -> None:
    """Put `count` ghosts in the game and make the rest absent. `place_at_start` seats them."""
    world["ghosts"], world["mode"][:count], world["mode"][count:] = max(count, 1), IN_PEN, ABSENT
    world["ghost_x"][count:] = world["ghost_y"][count:] = world["edible"][count:] = 0


@inline_kernel
def pill_bit(row: int, column: int) -> tuple[int, int]:
    """The word of a world's `pills` that has a tile, and its bit there.

    A row has two words, which just cover the widest board. Other columns map to the empty row 0.
    """
    is_covered = TUNNEL_TILES <= column < TUNNEL_TILES + MOST_TILES
    return (row + MOST_ROWS * (column >> 5 & 1)) * is_covered, column & 31


@inline_kernel
def has_pill(world: World, row: int, column: int) -> bool:
    word, bit = pill_bit(row, column)
    return bool(world.pills[word] >> bit & 1)


@inline_kernel
def change_pill(world: World, row: int, column: int, change: int) -> None:
    """Lay a pill on a bare tile if `change` is 1, or take one away if it is -1."""
    word, bit = pill_bit(row, column)
    world.pills[word] ^= 1 << bit
    world.pills_left += change
    world.pills_eaten -= change


@inline_kernel
def pen_place(world: World, x: int, y: int) -> tuple[int, int]:
    """A place's pixels from the pen's door: to the side (right or down), and inward."""
    right, down, inward = x - world.door_x, y - world.door_y, world.inward
    return (down, right * DX[inward]) if inward & 1 else (right, down * DY[inward])


@inline_kernel
def put_in_pen(world: World, ghost: int, aside: int, depth: int) -> None:
    """The reverse of `pen_place`."""
    inward = world.inward
    right, down = (depth * DX[inward], aside) if inward & 1 else (aside, depth * DY[inward])
    world.ghost_x[ghost] = (world.door_x + right) % world.width
    world.ghost_y[ghost] = FIRST_Y + (world.door_y + down - FIRST_Y) % world.height


@inner_kernel
def seat_ghost(world: World, ghost: int) -> None:
    """Put the ghost where it begins a life. One that was absent is in the game from now on."""
    if ghost == RED or not world.pen_depth:
        put_in_pen(world, ghost, 0, 0)
        world.mode[ghost], way = OUTSIDE, int64(world.door_heading)
    else:
        put_in_pen(world, ghost, SEATS[ghost] * world.seat_pixels, world.pen_depth)
        world.mode[ghost], way = IN_PEN, world.inward ^ (0 if ghost == PINK else 2)
    world.ghost_heading[ghost] = world.gaze[ghost] = way
    world.edible[ghost] = world.must_reverse[ghost] = world.may_leave[ghost] = 0
    world.ghosts = max(world.ghosts, ghost + 1)


@inner_kernel
def place_at_start(world: World, after_a_death: bool) -> None:
    """Put everyone where each life and each level begins."""
    world.x, world.y, world.heading = world.start_x, world.start_y, LEFT
    for ghost in range(MOST_GHOSTS):
        if world.mode[ghost] != ABSENT:
            seat_ghost(world, ghost)
        if not after_a_death:
            world.pills_waited[ghost] = 0
    world.outcome, world.red_is_calm = PLAYING, after_a_death
    world.pills_since_death = 0 if after_a_death else -1
    world.clock = world.mode_frames = world.fright_frames = world.hungry_frames = 0
    world.fruit_x = world.pause_frames = world.chain = world.chewing = 0


@inline_kernel
def is_eyes(mode: int) -> bool:
    return EATEN <= mode <= ENTERING_PEN


@inline_kernel
def is_penned(mode: int) -> bool:
    return mode >= ENTERING_PEN


@inline_kernel
def pixels_to_ghost(world: World, ghost: int, x: int, y: int) -> int:
    across, down = spans_to_ghost(world, ghost, x, y)
    return across + down


@inline_kernel
def spans_to_ghost(world: World, ghost: int, x: int, y: int) -> tuple[int, int]:
    """The pixels across and down from a place to the ghost, through a tunnel if that is shorter."""
    across, down = abs(x - world.ghost_x[ghost]), abs(y - world.ghost_y[ghost])
    cut = 2 * world.rules.tunnel_cut
    across = min(across, abs(world.width - cut - across))
    return int(across), int(min(down, abs(world.height - cut - down)))


def state_of(mode: int, is_edible: bool, fright_frames: int) -> GhostState:
    """A ghost's state as a picture shows it: it is `FLASHING` only on frames where it is white."""
    if not is_edible:
        return GhostState.EYES if EATEN <= mode <= ENTERING_PEN else GhostState.NORMAL
    is_white = fright_frames <= FLASHING_FRAMES and (fright_frames - 1) // FLASH_FRAMES % 2 == 0
    return GhostState.FLASHING if is_white else GhostState.EDIBLE
