"""How the ghosts move. Each chooses its next turn a tile ahead, and its eyes show the choice."""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64
from mspacbot.editions.arcade.habits import (
    KNOWN,
    RANDOM,
    habit_in_effect,
    nearest_way,
    way_by_habit,
)
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.levels import FIRST_CHASE_FRAMES, PILLS_TO_HURRY, SCATTER_FRAMES
from mspacbot.editions.arcade.pen import steer_in_pen
from mspacbot.editions.arcade.rules import EYES_SPEED, HABITS, HURRY_SPEED, PEN_SPEED
from mspacbot.editions.arcade.strides import SPEED_FRAMES, STRIDES
from mspacbot.editions.arcade.tiles import (
    IN_TUNNEL,
    TILES,
    WAYS,
    moved,
    past_middle,
    tile_ahead,
    tile_at,
)
from mspacbot.editions.arcade.world import (
    ABSENT,
    EATEN,
    ENTERING_PEN,
    EYES,
    IN_PEN,
    OUTSIDE,
    RED,
    is_eyes,
)
from mspacbot.editions.worlds import DX, DY, World

BAD_LUCK = -1
"""A world's `chance` when, in place of a random turn, an edible ghost flees and any other hunts.
`chance` then falls by one for each such turn of an edible ghost, which counts the guesses."""
ENTERING = -3
"""A ghost that has just entered a tile is this far past its middle."""


@inline_kernel
def speed_up_red(world: World) -> None:
    first, second = PILLS_TO_HURRY[world.level, 0], PILLS_TO_HURRY[world.level, 1]
    hurry = int(world.pills_eaten >= first) + int(world.pills_eaten >= second)
    world.red_hurry = 0 if world.red_is_calm else hurry


@inline_kernel
def speed_of(world: World, exits: Ints, ghost: int) -> int:
    mode, rules = world.mode[ghost], world.rules
    if mode != OUTSIDE:
        return 0 if mode == ABSENT else PEN_SPEED if mode >= IN_PEN else EYES_SPEED
    x, y = world.ghost_x[ghost], world.ghost_y[ghost]
    if rules.tunnel_speed and tile_at(exits, x, y) & IN_TUNNEL:
        return int(rules.tunnel_speed)
    return int(rules.edible_speed) if world.edible[ghost] else hunting_speed(world, ghost)


@inline_kernel
def hunting_speed(world: World, ghost: int) -> int:
    hurry = world.red_hurry if ghost == RED else 0
    return int(world.rules.ghost_speed[ghost] + HURRY_SPEED * hurry)


@inline_kernel
def move_ghost(world: World, exits: Ints, ghost: int, half: int) -> None:
    """A frame has two halves, in each of which a ghost moves a pixel or rests."""
    beat = (world.clock + world.phase[ghost]) % SPEED_FRAMES
    if STRIDES[speed_of(world, exits, ghost), beat] <= half:
        return
    heading = world.ghost_heading[ghost]
    x, y = moved(
        world, world.ghost_x[ghost], world.ghost_y[ghost], heading, 1, world.rules.tunnel_cut
    )
    world.ghost_x[ghost], world.ghost_y[ghost] = x, y
    if world.mode[ghost] != OUTSIDE:
        if world.mode[ghost] == EATEN:
            world.mode[ghost] = EYES
        if world.mode[ghost] != EYES:
            steer_in_pen(world, ghost)
            return
        if x == world.door_x and y == world.door_y:
            world.mode[ghost] = ENTERING_PEN if world.pen_depth else OUTSIDE
            if world.pen_depth:
                world.ghost_heading[ghost] = world.gaze[ghost] = world.inward
                return
    beyond = past_middle(x, y, heading)
    if beyond == 0:
        if world.must_reverse[ghost]:
            world.gaze[ghost], world.must_reverse[ghost] = heading ^ 2, 0
        ways = tile_at(exits, x, y) & WAYS
        if ways and not ways >> world.gaze[ghost] & 1:  # Fresh from the pen, it has not chosen.
            world.gaze[ghost] = nearest_way(ways, DX[heading], DY[heading])
        world.ghost_heading[ghost] = world.gaze[ghost]
    elif beyond == 1 or (beyond == ENTERING and _chooses_late(world, ghost)):
        choose_turn(world, exits, ghost)


@inline_kernel
def _chooses_late(world: World, ghost: int) -> bool:
    """Other programs have a ghost choose as it enters a junction, by where she is then."""
    return bool(world.rules.habit[ghost] != KNOWN and not world.edible[ghost])


@inline_kernel
def ways_onward(exits: Ints, column: int, row: int, heading: int) -> int:
    """A bit for each way out of a tile, except the way back."""
    return int(exits[TILES, row, column] & WAYS & ~(1 << (heading ^ 2)))


@inner_kernel
def choose_turn(world: World, exits: Ints, ghost: int) -> None:
    """Set the ghost's `gaze` to the way that it will take at the next tile middle it reaches."""
    heading, x, y = world.ghost_heading[ghost], world.ghost_x[ghost], world.ghost_y[ghost]
    column, row = tile_ahead(world, x, y, heading, past_middle(x, y, heading) >= 0)
    ways, habit = ways_onward(exits, column, row, heading), _habit(world, ghost, column, row)
    if ways & (ways - 1) == 0:
        way = heading ^ 2  # In a dead end.
        for each in range(4):
            way = each if ways >> each & 1 else way
    elif world.mode[ghost] != OUTSIDE:
        way = nearest_way(ways, world.door_x // TILE - column, world.door_y // TILE - row)
    elif habit == RANDOM:
        way = _random_way(world, ghost, ways, column, row)
    else:
        way = way_by_habit(world, exits, ghost, habit, ways, column, row)
    world.gaze[ghost] = way


@inline_kernel
def _habit(world: World, ghost: int, column: int, row: int) -> int:
    """The ghost's habit for this choice: drawn by weight, or under `BAD_LUCK` the likeliest."""
    if world.edible[ghost]:
        return RANDOM
    habit = int64(world.rules.habit[ghost])
    if world.chance > BAD_LUCK:
        percent = (_roll(world, ghost, row, column) >> 32 & 0xFFFF) % 100
        for each in range(HABITS):
            habit = each if 0 <= percent < world.rules.habits[ghost, each] else habit
            percent -= world.rules.habits[ghost, each]
    return habit_in_effect(world, ghost, habit)


@inline_kernel
def _random_way(world: World, ghost: int, ways: int, column: int, row: int) -> int:
    if world.chance <= BAD_LUCK:
        world.chance -= world.edible[ghost]
        sign = -1 if world.edible[ghost] else 1
        return nearest_way(ways, sign * (world.x // TILE - column), sign * (world.y // TILE - row))
    way = _roll(world, ghost, row, column) >> 62 & 3
    while not ways >> way & 1:
        way = (way + 1) & 3
    return way


@inline_kernel
def _roll(world: World, ghost: int, row: int, column: int) -> int:
    """Random bits. They depend on the place and not on the moment, so that a search cannot pick
    its luck by waiting. A simulated game is reseeded on every frame."""
    mixed = (world.chance + (row * 32 + column) * 4 + ghost) * 0x2545F4914F6CDD1D
    return int((mixed ^ mixed >> 31) * 0x5851F42D4C957F2D)


@inline_kernel
def turns_at_random(world: World, ghost: int) -> bool:
    is_random = habit_in_effect(world, ghost, world.rules.habit[ghost]) == RANDOM
    return bool(world.mode[ghost] == OUTSIDE and (world.edible[ghost] or is_random))


@inner_kernel
def frighten(world: World) -> None:
    """Start a fright. On levels with no fright, the ghosts only turn back."""
    frames, world.chance = world.rules.fright_frames, max(world.chance, BAD_LUCK)
    world.fright_frames, world.chain = frames + 1 if frames else 0, 0
    for ghost in range(world.ghosts):
        world.must_reverse[ghost] = 1
        mode = world.mode[ghost]
        world.edible[ghost] = frames > 0 and not is_eyes(mode) and mode != ABSENT


@inline_kernel
def run_timers(world: World) -> None:
    if world.fright_frames:
        world.fright_frames -= 1
        if not world.fright_frames:
            for ghost in range(world.ghosts):
                world.edible[ghost] = 0
        return
    chase_frames = world.mode_frames - SCATTER_FRAMES[world.level]
    if chase_frames in (0, FIRST_CHASE_FRAMES) and not world.rules.slack:
        for ghost in range(world.ghosts):
            world.must_reverse[ghost] = 1
    if chase_frames <= FIRST_CHASE_FRAMES:
        world.mode_frames += 1


@inline_kernel
def put_off_reversal(world: World, frames: int) -> None:
    """Set the timer of scatter and chase back, but not to before its last change of mode."""
    chase_frames = world.mode_frames - SCATTER_FRAMES[world.level]
    since = world.mode_frames if chase_frames <= 0 else (chase_frames - 1) % FIRST_CHASE_FRAMES
    world.mode_frames -= min(frames, since)
