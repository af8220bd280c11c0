"""Follow the fruit, which bobs as it drifts and takes turns with her to be drawn."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mspacbot.core.joystick import Direction
from mspacbot.core.state import Fruit
from mspacbot.editions.atari.lattice import WIDTH, to_screen
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import NO_DIRECTION

SHARED_LINES = 26
"""Within this many lines of her, the fruit may be drawn only on odd frames."""
BOB_PIXELS = 5


@dataclass
class FruitTrack:
    """The fruit, in the cartridge's coordinates. `x` is 0 while there is none."""

    x: Annotated[int, Field(ge=0, le=255)] = 0
    y: Annotated[int, Field(ge=-64, le=255)] = 0
    kind: Annotated[int, Field(ge=0, lt=len(FRUITS))] = 0
    heading: Annotated[int, Field(ge=NO_DIRECTION, lt=len(Direction))] = NO_DIRECTION
    anchor_x: int = 0
    anchor_y: int = 0
    misses: int = 0
    came: int = 0
    """How many fruits have appeared in this level."""

    def see(self, x: int, y: int, kind: int) -> None:
        if not self.x:
            self.anchor_x, self.anchor_y, self.heading = x, y, NO_DIRECTION
            self.came += 1
        self.x, self.y, self.kind, self.misses = x, y, kind, 0
        dx, dy = (x - self.anchor_x + WIDTH // 2) % WIDTH - WIDTH // 2, y - self.anchor_y
        if abs(dx) > 1:
            self.heading = int(Direction.RIGHT if dx > 0 else Direction.LEFT)
        elif abs(dy) > BOB_PIXELS:
            self.heading = int(Direction.DOWN if dy > 0 else Direction.UP)
        else:
            return
        self.anchor_x, self.anchor_y = x, y

    def miss(self, player_y: int, has_odd_frame: bool) -> None:
        if has_odd_frame or abs(self.y - player_y) > SHARED_LINES:
            self.misses += 1
        if self.misses > 2:
            self.x = 0

    @property
    def fruit(self) -> Fruit | None:
        return Fruit(FRUITS[self.kind], *to_screen(self.x, self.y)) if self.x else None
