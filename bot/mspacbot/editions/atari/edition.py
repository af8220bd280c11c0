"""The cartridge's size and speed, and its rule for late fruit."""

from mspacbot.core.edition import Edition, Sizes
from mspacbot.editions.atari.lattice import GRID
from mspacbot.editions.atari.palette import PALETTE, Colour
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS

LEVEL_CHANGE_TICKS = 17


def next_late_fruit(fruit: int, clock: int) -> int:
    """From level 8, the next fruit follows from this level's and the clock at its last pill."""
    clock_at_change = clock + 8 * LEVEL_CHANGE_TICKS
    return min(fruit ^ (clock_at_change >> 4 & 7), len(FRUITS) - 1)


ATARI = Edition(
    name="atari",
    width=160,
    height=210,
    frames_per_second=60.0,
    palette=PALETTE,
    named_colours=Colour,
    frames_per_link=12.0,  # 12 pixels down at 1 a frame; 8 across at 0.75, or 0.6 when eating.
    fruit_points=FRUIT_POINTS,
    grid=GRID,
    has_diagonals=True,
    has_menus=False,
    sizes=Sizes(sprite=(11, 14), pill=(4, 2), power_pill=(6, 9), cell=(8, 12), pixel=(1.6, 1)),
)
