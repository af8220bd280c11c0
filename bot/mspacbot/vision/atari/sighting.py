"""What one picture shows of the maze's contents, in the cartridge's coordinates."""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.compiled import record_type
from mspacbot.editions.atari.lattice import ROWS
from mspacbot.editions.worlds import GHOSTS

UNKNOWN = -1
NORMAL, BLUE, WHITE, EYES_ONLY = range(4)

SIGHTING = record_type(
    [
        ("pills", np.int32, (ROWS,)),  # A bit for each column: seen there.
        ("no_pills", np.int32, (ROWS,)),  # Seen to be missing. A hidden place is in neither.
        ("power_pills", np.int16),
        ("no_power_pills", np.int16),
        ("x", np.int16),  # 0 if she is not drawn.
        ("y", np.int16),
        ("heading", np.int16),
        ("mouth", np.int16),
        ("mirrored", np.int16),
        ("ghosts", np.int16),  # How many entries of the next four are filled.
        ("ghost_x", np.int16, (GHOSTS,)),
        ("ghost_y", np.int16, (GHOSTS,)),
        ("ghost_look", np.int16, (GHOSTS,)),
        ("ghost_identity", np.int16, (GHOSTS,)),  # Unknown for edible ghosts, which look alike.
        ("fruit_x", np.int16),  # 0 if none is drawn.
        ("fruit_y", np.int16),
        ("fruit_kind", np.int16),
    ]
)

Sighting: TypeAlias = Any
"""One `SIGHTING` record."""
