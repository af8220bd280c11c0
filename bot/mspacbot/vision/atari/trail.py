"""What the tracker remembers between pictures, besides its worlds."""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.records import ANY, COUNT, FLAG, Limits, stored_record_type
from mspacbot.editions.worlds import GHOSTS, STICKS
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

MOST_LAG_FRAMES = 12
HISTORY_FRAMES = MOST_LAG_FRAMES + MOST_ELAPSED_FRAMES + 4

TRAIL = stored_record_type(
    [
        ("chance", np.int64, ANY),
        # How badly each lag explains her moves.
        ("lag_errors", np.int32, (MOST_LAG_FRAMES + 1,), ANY),
        ("unseen", np.int32, (GHOSTS,), COUNT),  # Frames since each ghost was drawn.
        ("player_unseen", np.int32, COUNT),
        ("ghosts_unseen", np.int32, COUNT),  # Frames since any was.
        ("still_frames", np.int32, COUNT),  # Since anything was seen to move.
        ("halted_frames", np.int32, COUNT),  # For which the model has had the game standing still.
        ("dark_frames", np.int32, (4,), COUNT),  # For which each power pill's place has been empty.
        ("last_x", np.int16, (GHOSTS,), ANY),  # Where each ghost was last drawn; 0 if it never was.
        ("last_y", np.int16, (GHOSTS,), ANY),
        ("player_x", np.int16, ANY),
        ("player_y", np.int16, ANY),
        # The joystick on each frame, newest first.
        ("history", np.int8, (HISTORY_FRAMES,), STICKS),
        # Its colour has been seen, so it is not just any ghost.
        ("is_named", np.int8, (GHOSTS,), FLAG),
        ("lag", np.int8, Limits(0, MOST_LAG_FRAMES)),
        # Sprites in this picture that no world expected where they are.
        ("surprises", np.int8, ANY),
    ]
)

Trail: TypeAlias = Any
"""One `TRAIL` record."""
