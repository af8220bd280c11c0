"""The cartridge's size, speed and scoring."""

from mspacbot.core.edition import Edition
from mspacbot.editions.atari.palette import PALETTE

PILL_POINTS = 10
POWER_PILL_POINTS = 50
FIRST_GHOST_POINTS = 200
FRUIT_POINTS = {
    "cherry": 100,
    "strawberry": 200,
    "orange": 500,
    "pretzel": 700,
    "apple": 1000,
    "pear": 2000,
    "banana": 5000,
}
FRUITS = tuple(FRUIT_POINTS)

ATARI = Edition(
    name="atari",
    width=160,
    height=210,
    frames_per_second=60.0,
    palette=PALETTE,
    frames_per_link=12.0,  # 12 pixels down at 1 a frame; 8 across at 0.75, or 0.6 when eating.
    fruit_points=FRUIT_POINTS,
)
