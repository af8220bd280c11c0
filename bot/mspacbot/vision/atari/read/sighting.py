"""What one picture shows of the maze's contents, in the cartridge's coordinates."""

from typing import Annotated, Any, Protocol

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import fields_of, inner_kernel, record_type
from mspacbot.editions.atari.lattice import ROWS
from mspacbot.editions.worlds import GHOSTS

UNKNOWN = -1
NORMAL, BLUE, WHITE, EYES_ONLY = range(4)
COVERED_PIXEL = (-1, -2)
"""This pixel of a picture is 1 if something that lay over the maze was left out."""
POOLED_PIXEL = (-1, -1)
"""In a pooled picture this pixel holds the flags below. Odd palette indices show as black."""
POOLED = 1
ON_EVEN_FRAME, ON_ODD_FRAME = 2, 4
"""The later frame's parity, if it shows. She moves on even frames, and the ghosts on odd ones."""
GHOSTS_LEFT_OUT = 8
"""Some ghosts were too mixed to be told apart."""


class Sighting(Protocol):
    """`x`, `y`, `heading` and `mouth` are hers. Each `ghost_` array has an entry per sprite."""

    pills: Annotated[Ints, np.int32, (ROWS,)]  # A bit for each column: seen there.
    no_pills: Annotated[Ints, np.int32, (ROWS,)]  # Seen missing. A hidden place is in neither.
    power_pills: Annotated[int, np.int16]
    no_power_pills: Annotated[int, np.int16]
    x: Annotated[int, np.int16]  # 0 if she is not drawn.
    y: Annotated[int, np.int16]
    heading: Annotated[int, np.int16]
    mouth: Annotated[int, np.int16]
    mirrored: Annotated[int, np.int16]
    ghosts: Annotated[int, np.int16]  # How many entries of the next six are filled.
    ghost_x: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_y: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_state: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_identity: Annotated[Ints, np.int16, (GHOSTS,)]  # Unknown if edible: those look alike.
    ghost_slack: Annotated[Ints, np.int16, (GHOSTS,)]  # Pixels by which it may be misplaced.
    ghost_match: Annotated[Ints, np.int64, (GHOSTS,)]  # Which ghost `identify` takes each for.
    fruit_x: Annotated[int, np.int16]  # 0 if none is drawn.
    fruit_y: Annotated[int, np.int16]
    fruit_kind: Annotated[int, np.int16]
    is_pooled: Annotated[int, np.int16]
    parity: Annotated[int, np.int16]  # `ON_EVEN_FRAME`, `ON_ODD_FRAME` or 0.
    has_more_ghosts: Annotated[int, np.int16]

    def __getitem__(self, field: str) -> Any:
        """In Python this is many times as fast as an attribute."""


SIGHTING = record_type(fields_of(Sighting))


@inner_kernel
def keep_ghost(seen: Sighting, entry: int, kept: int) -> int:
    """To filter the ghosts in place: copy `entry` to index `kept`, and return the new count."""
    seen.ghost_x[kept], seen.ghost_y[kept] = seen.ghost_x[entry], seen.ghost_y[entry]
    for field in (seen.ghost_state, seen.ghost_identity, seen.ghost_slack):
        field[kept] = field[entry]
    return kept + 1
