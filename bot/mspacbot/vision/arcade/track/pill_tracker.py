"""Which pills are left. The model eats them as she goes, and the picture has the last word."""

from mspacbot.core.arrays import Bools, Ints, Records
from mspacbot.core.bits import bit_length
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE, TUNNEL_TILES
from mspacbot.editions.arcade.levels import PILLS_FOR_FRUIT
from mspacbot.editions.arcade.world import MOST_POWER_PILLS, change_pill, has_pill
from mspacbot.editions.worlds import World, Worlds

COVER_PIXELS = 12
"""A sprite this near may hide a pill. So may the points that stand where a ghost was eaten."""
DARK_FRAMES = 30
"""A power pill blinks every 10 frames. One that is dark for longer than this is gone."""


@inner_kernel
def check_pills(
    worlds: Worlds,
    histories: Records,
    cells: tuple[Ints, Ints],
    pills: Bools,
    power_pills: Bools,
    frames: int,
    is_blind: bool,
) -> None:
    """Reconcile the world's pills with the two arrays, which then hold what is believed. `cells`
    has each node's row and column."""
    world, history = worlds[0], histories[0]
    for node in range(len(pills)):
        row, column = cells[0][node], cells[1][node]
        is_there, is_seen = has_pill(world, row, column), pills[node] or power_pills[node]
        if not is_there and not (is_seen and _may_be_new(world, row, column, power_pills[node])):
            pills[node] = power_pills[node] = False
            continue
        slot = _slot_of(world, row, column)
        if power_pills[node] and slot < 0 and _may_be_new(world, row, column, True):
            slot = _add_power_pill(world, row, column)
        is_gone = not is_seen and not is_blind and not _is_covered(world, row, column)
        if slot >= 0:
            history.dark_frames[slot] = history.dark_frames[slot] + frames if is_gone else 0
            is_gone = history.dark_frames[slot] > DARK_FRAMES
            world.power_pills ^= int(is_gone) << slot
        if is_gone or not is_there:
            change_pill(world, row, column, -1 if is_gone else 1)
        pills[node], power_pills[node] = not is_gone and slot < 0, not is_gone and slot >= 0


@inner_kernel
def _may_be_new(world: World, row: int, column: int, is_power_pill: bool) -> bool:
    """Whether to believe a new pill. Part of a ghost can pass for one, a fruit for a power pill."""
    is_expected = not is_power_pill or column - TUNNEL_TILES in (1, world.columns - 2)
    is_expected |= world.pills_eaten < PILLS_FOR_FRUIT[0]
    for slot in range(MOST_POWER_PILLS):  # The model may have eaten it too soon.
        is_expected |= world.power_x[slot] // TILE == column and world.power_y[slot] // TILE == row
    return bool(is_expected and not _is_covered_by_another(world, row, column))


@inner_kernel
def _slot_of(world: World, row: int, column: int) -> int:
    for slot in range(bit_length(world.power_pills)):
        is_here = world.power_x[slot] // TILE == column and world.power_y[slot] // TILE == row
        if is_here and world.power_pills >> slot & 1:
            return slot
    return -1


@inner_kernel
def _add_power_pill(world: World, row: int, column: int) -> int:
    for slot in range(MOST_POWER_PILLS):
        if not world.power_pills >> slot & 1:
            world.power_pills |= 1 << slot
            world.power_x[slot], world.power_y[slot] = (
                column * TILE + MIDDLE_X,
                row * TILE + MIDDLE_Y,
            )
            return slot
    return -1


@inner_kernel
def _is_covered(world: World, row: int, column: int) -> bool:
    x, y = column * TILE + MIDDLE_X, row * TILE + MIDDLE_Y
    is_under_her = max(abs(x - world.x), abs(y - world.y)) <= COVER_PIXELS
    return bool(is_under_her or _is_covered_by_another(world, row, column))


@inner_kernel
def _is_covered_by_another(world: World, row: int, column: int) -> bool:
    x, y, nearest = column * TILE + MIDDLE_X, row * TILE + MIDDLE_Y, COVER_PIXELS + 1
    if world.fruit_x:
        nearest = min(nearest, max(abs(x - world.fruit_x), abs(y - world.fruit_y)) - 4)
    for ghost in range(world.ghosts):
        nearest = min(nearest, max(abs(x - world.ghost_x[ghost]), abs(y - world.ghost_y[ghost])))
    return bool(nearest <= COVER_PIXELS)
