"""The fruit comes by a tunnel, goes clockwise round the pen, and leaves by a tunnel.

The game has a few fixed ways in and out. The model takes the shortest, which is not always one.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import LOOP_COLUMNS, TILE, TUNNEL_COLUMNS
from mspacbot.editions.arcade.tiles import (
    RING_BOTTOM,
    RING_RIGHT,
    TO_PEN_SHIFT,
    TO_TUNNEL_SHIFT,
    WAYS,
    past_middle,
    tile_at,
    wrapped,
)
from mspacbot.editions.arcade.world import FIRST_Y, LAST_Y
from mspacbot.editions.worlds import DX, DY, NO_DIRECTION, World

LAPS = 2
"""How often it passes the bottom right corner of the pen before it leaves."""
REACH_PIXELS = 4


@inner_kernel
def move_fruit(world: World, exits: Ints) -> None:
    """A pixel on every second frame."""
    if world.clock & 1 and world.fruit_heading != NO_DIRECTION:
        if past_middle(world.fruit_x, world.fruit_y, world.fruit_heading) == 0:
            _turn(world, exits)
        world.fruit_x = wrapped(world.fruit_x + DX[world.fruit_heading])
        world.fruit_y = min(max(world.fruit_y + DY[world.fruit_heading], FIRST_Y), LAST_Y)
    if not 0 < world.fruit_x // TILE < LOOP_COLUMNS - 1:
        world.fruit_x = 0
    elif max(abs(world.x - world.fruit_x), abs(world.y - world.fruit_y)) <= REACH_PIXELS:
        world.fruit_x = 0
        world.points += world.fruit_points


@inner_kernel
def _turn(world: World, exits: Ints) -> None:
    row, column = world.fruit_y // TILE, world.fruit_x // TILE - TUNNEL_COLUMNS
    if row == RING_BOTTOM and column == RING_RIGHT:
        world.fruit_laps += 1
    tile, heading = tile_at(exits, world.fruit_x, world.fruit_y), world.fruit_heading
    ways = tile & WAYS & ~(1 << (heading ^ 2))
    wanted = tile >> (TO_PEN_SHIFT if world.fruit_laps < LAPS else TO_TUNNEL_SHIFT) & 3
    for way in (wanted, heading + 0, heading ^ 1, heading ^ 3):
        if ways >> way & 1:
            world.fruit_heading = way
            return
    world.fruit_heading = heading ^ 2
