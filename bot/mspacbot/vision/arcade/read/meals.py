"""Only she eats pills, whoever holds the keys."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Bools, Picture, Point
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, TILE, tile_centre
from mspacbot.vision.arcade.read.cast import Sighting
from mspacbot.vision.arcade.read.fright import FRIGHTENED
from mspacbot.vision.arcade.read.guess import Role

_REACH_PIXELS, _MEMORY, _MISSED_MEAL, _MOST_AT_ONCE = 2.5 * TILE, 0.9, 0.4, 3
_NO_MEAL, _REFILL_PILLS = 0, 15
"""The number of no character of the cast. Fewer new pills are parts of sprites."""


@dataclass
class Meals:
    """Every field is plain data, so `asdict` saves it. Tiles are counted in reading order."""

    pills: Annotated[str, Field(pattern="^[0-9a-f]{1,1024}$")] = "0"
    """In hexadecimal, a bit for each tile that may still have one."""
    hidden: list[tuple[Count, list[Count]]] = field(default_factory=list)
    """Each of those that is out of sight, with the characters that were near as it went, the
    nearest first. A ghost on her heels may be all that is near when the bare floor shows."""

    def watch(
        self, pills: Bools, picture: Picture, floor: int, now: list[Sighting]
    ) -> Sighting | None:
        """Returns the one who has just eaten."""
        seen = int.from_bytes(np.packbits(pills, bitorder="little").tobytes(), "little")
        left = int(self.pills, 16) % (1 << len(pills))
        left = seen if not left or (seen & ~left).bit_count() > _REFILL_PILLS else left
        movers = [each for each in now if each.who.role is not Role.POWER_PILL]
        eaters, known, meals = list(filter(_may_eat, movers)), dict(self.hidden), []
        self.hidden = []
        for tile in _bits_of(left & ~seen):
            row, column = divmod(tile, picture.shape[1] // TILE)
            x, y = place = tile_centre(ROWS_ABOVE + row, column)
            near = known[tile] if tile in known else _near(movers, place)
            if picture.item(int(y), int(x)) == picture.item(int(y) - 1, int(x) + 1) == floor:
                left ^= 1 << tile
                meals += [(near, place)] * (near != [_NO_MEAL])
            else:
                self.hidden.append((tile, near))
        self.pills, her = f"{left:x}", None
        for near, place in meals if len(meals) <= _MOST_AT_ONCE else ():
            for who in dict.fromkeys(each.who for each in eaters):
                number = who.record.number
                gain = float(number == near[0]) if number in near else -_MISSED_MEAL
                who.record.meals = _MEMORY * who.record.meals + gain
            alike = [each for each in eaters if [each.who.record.number] == near[:1]]
            her = min(alike, key=lambda each: each.pixels_to(*place), default=her)
        return her


def _bits_of(number: int) -> Iterator[int]:
    while number:
        yield (bit := number.bit_length() - 1)
        number ^= 1 << bit


def _near(movers: list[Sighting], place: Point) -> list[int]:
    near = [each for each in movers if each.pixels_to(*place) <= _REACH_PIXELS]
    near.sort(key=lambda each: each.pixels_to(*place))
    return [each.who.record.number for each in near] if all(map(_may_eat, near)) else [_NO_MEAL]


def _may_eat(sighting: Sighting) -> bool:
    """A hollow sprite may hide a pill behind the floor's colour."""
    who = sighting.who
    return who.role not in FRIGHTENED or who.record.leanings[who.role] <= 0
