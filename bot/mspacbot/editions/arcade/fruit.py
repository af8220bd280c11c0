"""The fruit comes by a tunnel, goes clockwise round the pen, and leaves by a tunnel.

The game has a few fixed ways in and out. The model takes the shortest, which may be none of them.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import FIRST_Y, TILE
from mspacbot.editions.arcade.tiles import (
    ENDS_LAP,
    TO_PEN_SHIFT,
    TO_TUNNEL_SHIFT,
    WAYS,
    moved,
    past_middle,
    tile_at,
)
from mspacbot.editions.worlds import NO_DIRECTION, World

LAPS = 2
"""How often the fruit passes the bottom right corner of the pen before it leaves."""
REACH_PIXELS = 4


@inner_kernel
def move_fruit(world: World, exits: Ints) -> None:
    """Move the fruit a pixel on every second frame, and remove it if it leaves or is eaten."""
    if world.clock & 1 and world.fruit_heading != NO_DIRECTION:
        if past_middle(world.fruit_x, world.fruit_y, world.fruit_heading) == 0:
            _turn(world, exits)
        x, y, heading = world.fruit_x, world.fruit_y, world.fruit_heading
        world.fruit_x, world.fruit_y = moved(world, x, y, heading, 1, 0)
    x, y = world.fruit_x, world.fruit_y - FIRST_Y
    if not (TILE <= x < world.width - TILE and TILE <= y < world.height - TILE):
        world.fruit_x = 0
    elif max(abs(world.x - world.fruit_x), abs(world.y - world.fruit_y)) <= REACH_PIXELS:
        world.fruit_x = 0
        world.points += world.fruit_points


@inner_kernel
def _turn(world: World, exits: Ints) -> None:
    tile, heading = tile_at(exits, world.fruit_x, world.fruit_y), world.fruit_heading
    world.fruit_laps += tile & ENDS_LAP > 0
    ways = tile & WAYS & ~(1 << (heading ^ 2))
    wanted = tile >> (TO_PEN_SHIFT if world.fruit_laps < LAPS else TO_TUNNEL_SHIFT) & 3
    for way in (wanted, heading + 0, heading ^ 1, heading ^ 3):
        if ways >> way & 1:
            world.fruit_heading = way
            return
    world.fruit_heading = heading ^ 2
