"""Following the fruit, which bounces as it goes, or lies still."""

import math
from dataclasses import dataclass

from mspacbot.core.arrays import Ints
from mspacbot.core.state import Fruit
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.editions.arcade.tiles import TILES, WAYS
from mspacbot.editions.arcade.world import from_screen, to_screen
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import DOWN, LEFT, NO_DIRECTION, RIGHT, UP, World

LANDING_PIXELS = 2
"""The fruit has landed when this near a tile's middle. In between, its bounce hides its way."""
HIDDEN_FRAMES = 40
"""A ghost may cover the fruit for this long."""
LYING_FRAMES = 12
"""A fruit that has not moved for this long lies still, as Pac-Man's does."""
MEAL_PIXELS, POINTS_FRAMES = 2 * TILE, 150
"""An eaten fruit's points show within `MEAL_PIXELS` of it for under `POINTS_FRAMES`. The remake
shows them for 120."""


@dataclass
class FruitTrack:
    fruit: Fruit | None = None
    unseen_frames: int = 0
    landing: tuple[int, int] | None = None
    meal: tuple[float, float] | None = None
    """Where she has lately eaten a fruit. Its points show there, and can pass for another."""
    meal_frames: int = 0
    still_frames: int = 0

    def follow(
        self, seen: Fruit | None, world: World, exits: Ints, frames: int, level: int | None
    ) -> None:
        """Keep the world's fruit where the picture has it."""
        self._watch_meals(world, frames)
        if seen and not (self.meal and math.dist(self.meal, (seen.x, seen.y)) <= MEAL_PIXELS):
            is_still = seen == self.fruit and not world["pause_frames"]
            self.still_frames = is_still * (self.still_frames + frames)
            self.fruit, self.unseen_frames = seen, 0
            self._land(seen, world, exits)
            # Another program's art may mislead, so the level tells the kind where it can.
            kind = FRUITS[level - 1] if level and level <= len(FRUITS) else seen.kind
            world["fruit_points"] = FRUIT_POINTS[kind]
            if self.still_frames > LYING_FRAMES and self.landing:
                (world["fruit_x"], world["fruit_y"]) = self.landing
                world["fruit_heading"] = NO_DIRECTION
        elif self.fruit:
            self.unseen_frames += frames
            if self.unseen_frames > HIDDEN_FRAMES or not world["fruit_x"]:
                self.fruit = self.landing = None
                world["fruit_x"] = 0

    def _watch_meals(self, world: World, frames: int) -> None:
        self.meal_frames += frames
        if self.fruit and not world["fruit_x"]:
            place = self.fruit.x, self.fruit.y
            if math.dist(place, to_screen(world["x"], world["y"])) <= MEAL_PIXELS:
                self.meal, self.meal_frames = place, 0
        if self.meal_frames > POINTS_FRAMES:
            self.meal, self.meal_frames = None, 0

    def _land(self, seen: Fruit, world: World, exits: Ints) -> None:
        x, y = from_screen(seen.x, seen.y)
        middle = x // TILE * TILE + MIDDLE_X, y // TILE * TILE + MIDDLE_Y
        has_landed = abs(x - middle[0]) + abs(y - middle[1]) <= LANDING_PIXELS
        is_news = (has_landed and middle != self.landing) or not world["fruit_x"]
        if not is_news or not exits[TILES, y // TILE, x // TILE] & WAYS:
            return
        if self.landing is None:
            world["fruit_heading"], world["fruit_laps"] = (
                RIGHT if x < world["width"] / 2 else LEFT,
                0,
            )
        elif middle != self.landing:
            right, down = middle[0] - self.landing[0], middle[1] - self.landing[1]
            level, upright = RIGHT if right > 0 else LEFT, DOWN if down > 0 else UP
            world["fruit_heading"] = level if abs(right) > abs(down) else upright
        world["fruit_x"], world["fruit_y"] = self.landing = middle
