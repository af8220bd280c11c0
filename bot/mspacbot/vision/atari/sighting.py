"""What one picture shows of the maze's contents, in the cartridge's coordinates."""

from typing import Annotated, Any, Protocol

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import fields_of, record_type
from mspacbot.editions.atari.lattice import ROWS
from mspacbot.editions.worlds import GHOSTS

UNKNOWN = -1
NORMAL, BLUE, WHITE, EYES_ONLY = range(4)


class Sighting(Protocol):
    pills: Annotated[Ints, np.int32, (ROWS,)]  # A bit for each column: seen there.
    no_pills: Annotated[Ints, np.int32, (ROWS,)]  # Seen missing. A hidden place is in neither.
    power_pills: Annotated[int, np.int16]
    no_power_pills: Annotated[int, np.int16]
    x: Annotated[int, np.int16]  # 0 if she is not drawn.
    y: Annotated[int, np.int16]
    heading: Annotated[int, np.int16]
    mouth: Annotated[int, np.int16]
    mirrored: Annotated[int, np.int16]
    ghosts: Annotated[int, np.int16]  # How many entries of the next four are filled.
    ghost_x: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_y: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_look: Annotated[Ints, np.int16, (GHOSTS,)]
    ghost_identity: Annotated[Ints, np.int16, (GHOSTS,)]  # Unknown if edible: those look alike.
    fruit_x: Annotated[int, np.int16]  # 0 if none is drawn.
    fruit_y: Annotated[int, np.int16]
    fruit_kind: Annotated[int, np.int16]

    def __getitem__(self, field: str) -> Any:
        """In Python this is many times as fast as an attribute."""


SIGHTING = record_type(fields_of(Sighting))
