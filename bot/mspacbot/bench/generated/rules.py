"""The rules and scoring of a generated game. Lengths are in tiles, and times in seconds."""

import math

from mspacbot.bench.generated.dice import Dice

FULL_SPEED = 75 / 8
"""The speed, in tiles a second, of which the machine's speeds are shares."""
HACKED_SPEED = 15.0
"""Her speed in cabinets with the speed-up hack: 2 of the machine's pixels a frame."""
FRIGHT_SECONDS = (6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1)
FRUIT_POINTS = (100, 200, 500, 700, 1000, 2000, 5000)
HABITS = ("arcade", "random", "hunting", "reversing")
"""A reversing ghost hunts at half of its junctions, and turns back every few seconds."""


class Rules:
    def __init__(self, seed: int, ghosts: int) -> None:
        dice = Dice(f"rules {seed}")
        self.ticks_per_second = dice.choice((25, 30, 40, 50, 60))
        self.her_factor, self.speeds_rise = dice.uniform(0.8, 1.2), dice.toss(0.7)
        self.ghost_factor = dice.uniform(0.8, min(1.2, 1.1 * self.her_factor))
        """Both factors scale the machine's speeds. `ghost_factor` is at most 1.1 × `her_factor`."""
        self.edible_share, self.tunnel_share = dice.uniform(0.5, 0.7), dice.choice((0.55, 1.0))
        self.hidden_tiles = dice.choice((0, 1, 2))
        """How far a tunnel runs on beyond each edge."""
        self.cuts_corners, self.chews = dice.toss(0.3), dice.toss()
        self.eats_at_middle = not self.cuts_corners and dice.toss()
        self.catch_tiles = dice.choice((None, None, 0.5, 0.75, 1.0))
        """The distance at which she and a ghost meet. If None, they meet on sharing a tile."""
        self.fright_factor, self.fright_fades = dice.uniform(0.6, 1.4), dice.toss(0.3)
        self.warning_seconds, self.pause_seconds = dice.uniform(1, 2.3), dice.choice((0, 0.5, 1))
        habits = dice.choices(HABITS, k=ghosts)
        self.habits = habits if dice.toss(0.6) else habits[:1] * ghosts
        self.edible_ghosts_flee, self.eyes_lead = dice.toss(0.3), dice.toss()
        self.pen_seconds = dice.uniform(0.8, 5.0)
        """The time between two ghosts' leaving the pen."""
        self.ghosts_leap = dice.toss(0.3)
        """Whether a ghost jumps into the pen when eaten, and out of it when due."""

        self.spare_lives = dice.choice((0, 2, 2, 2, 2, 3, 4))
        self.pill_points = pill = dice.choice((10, 10, 10, 10, 1, 5, 20, 25))
        self.power_pill_points = pill * dice.choice((5, 5, 2, 10))
        self.extra_life_score = dice.choice((1000 * pill, 1000 * pill, 500 * pill, math.inf))
        first, growth = pill * dice.choice((20, 20, 10, 5)), dice.choice((2, 2, 1))
        self.ghost_points: list[int] = [first * growth**eaten for eaten in range(4)]
        """The points for each ghost eaten on one power pill. The last is repeated."""
        self.fruit_points = [each * pill // 10 for each in FRUIT_POINTS] if dice.toss(0.7) else []

        self.stride_tiles = dice.choice((0, 0, 1 / 8))
        """The unit in which each sprite moves: a whole pixel as on the machine, or 0 to glide."""
        self.has_speed_up_hack = dice.toss(0.1)

    def speeds(self, level: int) -> tuple[float, float]:
        """Her speed and a ghost's, in tiles a second."""
        step = 0 if level == 1 or not self.speeds_rise else 1 if level < 5 else 2
        share = 0.8 + 0.1 * step
        hers = HACKED_SPEED if self.has_speed_up_hack else FULL_SPEED * share * self.her_factor
        return hers, FULL_SPEED * (share - 0.05) * self.ghost_factor

    def fright_seconds(self, level: int) -> float:
        usual = 6 * 0.9 ** (level - 1) if self.fright_fades else FRIGHT_SECONDS[min(level, 16) - 1]
        return usual * self.fright_factor
