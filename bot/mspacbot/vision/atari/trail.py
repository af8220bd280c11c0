"""What the tracker remembers between pictures, besides its worlds."""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.compiled import record_type
from mspacbot.editions.worlds import GHOSTS

MOST_LAG_FRAMES = 12
MOST_ELAPSED_FRAMES = 40
"""After a longer gap the tracker starts afresh."""
HISTORY_FRAMES = MOST_LAG_FRAMES + MOST_ELAPSED_FRAMES + 4

TRAIL = record_type(
    [
        ("chance", np.int64),
        ("lag_errors", np.int32, (MOST_LAG_FRAMES + 1,)),  # How badly each lag explains her moves.
        ("unseen", np.int32, (GHOSTS,)),  # Frames since each ghost was drawn.
        ("player_unseen", np.int32),
        ("ghosts_unseen", np.int32),  # Frames since any was.
        ("still_frames", np.int32),  # Since anything was seen to move.
        ("halted_frames", np.int32),  # For which the model has had the game standing still.
        ("dark_frames", np.int32, (4,)),  # For which each power pill's place has been empty.
        ("last_x", np.int16, (GHOSTS,)),  # Where each ghost was last drawn; 0 if it never was.
        ("last_y", np.int16, (GHOSTS,)),
        ("player_x", np.int16),
        ("player_y", np.int16),
        ("history", np.int8, (HISTORY_FRAMES,)),  # The joystick on each frame, newest first.
        ("is_named", np.int8, (GHOSTS,)),  # Its colour has been seen, so it is not just any ghost.
        ("lag", np.int8),
        ("surprises", np.int8),  # Sprites in this picture that no world expected where they are.
    ]
)

Trail: TypeAlias = Any
"""One `TRAIL` record."""
