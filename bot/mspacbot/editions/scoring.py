"""What things are worth, on the cartridge and on the machine."""

PILL_POINTS = 10
POWER_PILL_POINTS = 50
FIRST_GHOST_POINTS = 200
MOST_DOUBLINGS = 3
"""Each ghost of a chain is worth twice the last, up to the fourth."""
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
FRUITS_A_LEVEL = 2
SPARE_LIFE_SCORE = 10_000
ROLLOVER = 1_000_000
"""The counter has six digits, and then begins again from 0."""
