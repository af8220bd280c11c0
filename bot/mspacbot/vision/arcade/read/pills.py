"""The pills: specks on the tiles' middles. Anything larger, a power pill too, is a sprite."""

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import AS_SCENERY, GAPS
from mspacbot.vision.arcade.read.tints import shares_of

_MOST_MASS, _LEAST_MASS = 2.3, 0.25
"""Times a usual pill's. Mass is the sum of its pixels' contrast with the floor."""
_STRAY_PIXELS = 1


class Pills:
    """`drawn` is what lies on the floor of an image in which the tiles of `known` have a pill."""

    def __init__(self, drawn: Picture, known: Bools, floor_colour: int) -> None:
        self._may_have = np.ones_like(known)
        self._contrasts = GAPS[floor_colour] * (np.arange(len(GAPS)) > 0)
        tiles = drawn.reshape(len(known), TILE, -1, TILE).swapaxes(1, 2)[known]
        inner, outer = (np.count_nonzero(tiles[:, at:-at, at:-at], axis=(1, 2)) for at in (2, 1))
        self._rim = int(not len(tiles) or np.mean(outer - inner > _STRAY_PIXELS) < 0.2)
        """The line of a tile, from each side, that is clear of its pill."""
        pixels = self._contrasts[tiles[:, 1:-1, 1:-1]].sum(axis=(1, 2))
        self._mass = float(np.median(pixels)) if len(tiles) else 4.0 * 255
        light = np.bincount(tiles.ravel(), self._contrasts[tiles].ravel() ** 2.0, minlength=1)
        self._is_tint = shares_of(int(light.argmax()), floor_colour) > 0
        self._is_tint |= self._contrasts < _LEAST_MASS * self._contrasts[light.argmax()]

    def take(self, drawn: Picture, board: Picture) -> Bools:
        """Move their pixels from `drawn` to a picture's `board`. Returns the tiles that show one."""
        seen = np.zeros_like(self._may_have)
        tables = self._contrasts, self._is_tint, AS_SCENERY
        _take(drawn, board, self._may_have, seen, *tables, self._rim, self._mass)
        return seen


@inner_kernel
def _take(
    drawn: Picture,
    board: Picture,
    may_have: Bools,
    seen: Bools,
    contrasts: Picture,
    is_tint: Bools,
    as_scenery: Picture,
    rim: int,
    usual_mass: float,
) -> None:
    first, last = rim, TILE - 1 - rim
    for row in range(len(seen)):
        for column in range(seen.shape[1]):
            y, x = row * TILE, column * TILE
            if not (drawn[y + 3, x + 3] | drawn[y + 4, x + 4] | drawn[y + 3, x + 4] | drawn[y + 4, x + 3]):
                may_have[row, column] = False
                continue
            mass = tinted_mass = round_it = tinted_round_it = 0
            for down in range(first, last + 1):
                for across in range(first, last + 1):
                    if colour := drawn[y + down, x + across]:
                        if first < down < last and first < across < last:
                            mass += contrasts[colour]
                            tinted_mass += contrasts[colour] * is_tint[colour]
                        else:
                            round_it += 1
                            tinted_round_it += is_tint[colour]
            is_alone = round_it <= _STRAY_PIXELS
            # Beside a sprite it is known by its colour, and by having been there before.
            is_touched = may_have[row, column] and tinted_round_it <= _STRAY_PIXELS
            is_touched &= round_it < 3 * (last - first)
            mass = mass if is_alone else tinted_mass * is_touched
            if _LEAST_MASS * usual_mass < mass < _MOST_MASS * usual_mass:
                seen[row, column] = may_have[row, column] = True
                for down in range(y + first + 1, y + last):
                    for across in range(x + first + 1, x + last):
                        if (colour := drawn[down, across]) and (is_alone or is_tint[colour]):
                            board[down, across], drawn[down, across] = as_scenery[colour], 0
