"""Telling who she is by who eats the pills, which works whoever holds the keys."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Bools, Picture, Point
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import ROWS_ABOVE, TILE, tile_centre
from mspacbot.vision.arcade.read.cast import Sighting
from mspacbot.vision.arcade.read.guess import Role

_REACH_PIXELS, _OVER_PIXELS = 2.5 * TILE, TILE / 2
_MEMORY, _MISSED_MEAL, _MOST_AT_ONCE = 0.9, 0.4, 3
_NO_MEAL, _REFILL_PILLS = 0, 15
"""No character has the number `_NO_MEAL`. Up to `_REFILL_PILLS` new pills are bits of sprites."""


@dataclass
class Meals:
    """Every field is plain data, so `asdict` saves it. Tiles are counted in reading order."""

    pills: Annotated[str, Field(pattern="^[0-9a-f]{1,1024}$")] = "0"
    """A bit for each tile that may still have a pill, in hexadecimal."""
    hidden: list[tuple[Count, list[Count]]] = field(default_factory=list)
    """Each tile whose pill is out of sight, with the characters that were near as it vanished,
    nearest first. By the time the bare floor shows, only a ghost on her heels may be near."""

    def watch(
        self, pills: Bools, picture: Picture, floor: int, now: list[Sighting]
    ) -> Sighting | None:
        """Credit vanished pills to the characters near them. Return whoever has just eaten."""
        seen = int.from_bytes(np.packbits(pills, bitorder="little").tobytes(), "little")
        left = int(self.pills, 16) % (1 << len(pills))
        left = seen if not left or (seen & ~left).bit_count() > _REFILL_PILLS else left
        movers = [each for each in now if each.who.role is not Role.POWER_PILL]
        eaters = [each for each in movers if not each.who.is_proven_edible]
        known, meals, self.hidden = dict(self.hidden), [], []
        for tile in [*_bits_of(left & ~seen), *(it for it in known if (left & seen) >> it & 1)]:
            row, column = divmod(tile, picture.shape[1] // TILE)
            x, y = place = tile_centre(ROWS_ABOVE + row, column)
            near = _near(movers, place, known.get(tile))
            if seen >> tile & 1:  # Where two ghosts meet there may seem to be a pill for a moment.
                is_covered = any(each.pixels_to(*place) <= TILE for each in movers)
                self.hidden += [(tile, near)] * is_covered
            elif picture.item(int(y), int(x)) == picture.item(int(y) - 1, int(x) + 1) == floor:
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


def _near(movers: list[Sighting], place: Point, before: list[int] | None) -> list[int]:
    """Who may have eaten the pill. Nobody, if an edible ghost may hide it or another crosses it."""
    near = [each for each in movers if each.pixels_to(*place) <= _REACH_PIXELS]
    near.sort(key=lambda each: each.pixels_to(*place))
    if before is None:
        is_plain = not any(each.who.is_proven_edible for each in near)
        return [each.who.record.number for each in near] if is_plain else [_NO_MEAL]
    over = {each.who.record.number for each in near if each.pixels_to(*place) <= _OVER_PIXELS}
    return before if over <= set(before[:1]) else [_NO_MEAL]
