"""The pills: specks on the tiles' middles. Anything larger, a power pill too, is a sprite."""

import numpy as np

from mspacbot.core.arrays import Bools, Picture
from mspacbot.core.compiled import inline_kernel, inner_kernel
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import AS_SCENERY, GAPS
from mspacbot.vision.arcade.read.blobs import shares_of

_MOST_MASS, _LEAST_MASS = 2.3, 0.25
"""Limits on a pill's mass, as multiples of the usual. Mass is total contrast with the floor."""
_STRAY_PIXELS = 1


class Pills:
    """Finds pills like those `drawn` on one image's floor. `floor` marks the corridors' tiles."""

    def __init__(self, drawn: Picture, floor: Bools, floor_colour: int) -> None:
        self._may_have = np.ones_like(floor)
        self._contrasts = GAPS[floor_colour] * (np.arange(len(GAPS)) > 0)
        tiles = drawn.reshape(len(floor), TILE, -1, TILE).swapaxes(1, 2)[floor]
        is_speck = np.count_nonzero(tiles, axis=(1, 2)) == np.count_nonzero(
            tiles[:, 1:-1, 1:-1], axis=(1, 2)
        )
        tiles = tiles[is_speck & tiles[:, 3:5, 3:5].any(axis=(1, 2))]
        pixels = self._contrasts[tiles[:, 1:-1, 1:-1]].sum(axis=(1, 2))
        self._mass = float(np.median(pixels)) if len(tiles) else 4.0 * 255
        light = np.bincount(tiles.ravel(), self._contrasts[tiles].ravel() ** 2.0, minlength=1)
        self._is_tint = shares_of(int(light.argmax()), floor_colour) > 0

    def take(self, drawn: Picture, board: Picture) -> Bools:
        """Move the pills' pixels from `drawn` to `board`. Return the tiles that have a pill."""
        seen = np.zeros_like(self._may_have)
        tables = self._contrasts, self._is_tint, AS_SCENERY
        _take(drawn, board, self._may_have, seen, *tables, self._mass)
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
    usual_mass: float,
) -> None:
    for row in range(len(seen)):
        for column in range(seen.shape[1]):
            y, x = row * TILE, column * TILE
            if (
                not drawn[y + 3, x + 3]
                | drawn[y + 4, x + 4]
                | drawn[y + 3, x + 4]
                | drawn[y + 4, x + 3]
            ):
                may_have[row, column] = False
                continue
            tile, shown = drawn[y : y + TILE, x : x + TILE], board[y : y + TILE, x : x + TILE]
            for rim in (1, 0):  # Most pills are small, and so stand clear of sprites for longer.
                mass, is_alone = _mass_within(tile, rim, contrasts, is_tint)
                # Beside a sprite, a pill is known by its colour and by having been there before.
                is_known = may_have[row, column] or (is_alone and not rim)
                if is_known and _LEAST_MASS * usual_mass < mass < _MOST_MASS * usual_mass:
                    seen[row, column] = may_have[row, column] = True
                    for down in range(rim, TILE - rim):
                        for across in range(rim, TILE - rim):
                            colour = tile[down, across]
                            is_inside = (
                                rim < min(down, across) and max(down, across) < TILE - 1 - rim
                            )
                            if colour and (is_tint[colour] or (is_alone and is_inside)):
                                shown[down, across], tile[down, across] = as_scenery[colour], 0
                    break


@inline_kernel
def _mass_within(tile: Picture, rim: int, contrasts: Picture, is_tint: Bools) -> tuple[int, bool]:
    """The mass of what may be a pill, inside the square outline that lies `rim` pixels from the
    tile's edge, and whether that outline is clear."""
    last = TILE - 1 - rim
    mass = tinted_mass = round_it = tinted_round_it = 0
    for down in range(rim, last + 1):
        for across in range(rim, last + 1):
            colour = tile[down, across]
            if rim < down < last and rim < across < last:
                mass += contrasts[colour]
                tinted_mass += contrasts[colour] * is_tint[colour]
            elif colour:
                round_it += 1
                tinted_round_it += is_tint[colour]
    if round_it <= _STRAY_PIXELS:
        return mass, True
    is_touched = tinted_round_it <= _STRAY_PIXELS and round_it < 3 * (last - rim)
    return tinted_mass * is_touched, False
