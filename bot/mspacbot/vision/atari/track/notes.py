"""What the tracker remembers between pictures, besides its worlds."""

from typing import Annotated, Protocol

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import fields_of
from mspacbot.core.records import ANY, COUNT, FLAG, Limits, stored_record_type
from mspacbot.editions.worlds import GHOSTS, STICKS
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

QUARTERS, MOST_BLAME = 4, 6
MOST_LAG_FRAMES = 12
HISTORY_FRAMES = MOST_LAG_FRAMES + MOST_ELAPSED_FRAMES + 4


class Notes(Protocol):
    chance: Annotated[int, np.int64, ANY]
    # How badly each lag explains her moves.
    lag_errors: Annotated[Ints, np.int32, (MOST_LAG_FRAMES + 1,), ANY]
    unseen: Annotated[Ints, np.int32, (GHOSTS,), COUNT]  # Frames since each ghost was drawn.
    player_unseen: Annotated[int, np.int32, COUNT]
    ghosts_unseen: Annotated[int, np.int32, COUNT]  # Frames since any ghost was drawn.
    still_frames: Annotated[int, np.int32, COUNT]  # Frames since anything moved.
    halted_frames: Annotated[int, np.int32, COUNT]  # Frames since the model halted.
    dark_frames: Annotated[Ints, np.int32, (4,), COUNT]  # Frames since each power pill was lit.
    last_x: Annotated[Ints, np.int16, (GHOSTS,), ANY]  # Where last drawn; 0 if it never was.
    last_y: Annotated[Ints, np.int16, (GHOSTS,), ANY]
    player_x: Annotated[int, np.int16, ANY]
    player_y: Annotated[int, np.int16, ANY]
    # The joystick on each frame, newest first.
    history: Annotated[Ints, np.int8, (HISTORY_FRAMES,), STICKS]
    # Whether each ghost's own colour has been seen, which tells its name.
    is_named: Annotated[Ints, np.int8, (GHOSTS,), FLAG]
    lag: Annotated[int, np.int8, Limits(0, MOST_LAG_FRAMES)]
    # How many sprites were in the last picture, and are now far from where the model had them.
    surprises: Annotated[int, np.int8, ANY]
    # How far the capture times are ahead of the frames counted.
    frames_owed: Annotated[float, np.float32, Limits(-1, 1)]
    # How much faster the game runs than the pictures' times say: 0 if not at all, 1 if twice.
    # Snapshots depend on the field's name.
    speed_up: Annotated[float, np.float32, Limits(0, MOST_ELAPSED_FRAMES)]
    speeds: Annotated[float, np.float32, COUNT]  # The sum of the ghosts' latest speeds.
    speeds_taken: Annotated[int, np.int8, COUNT]
    clock_misfits: Annotated[int, np.int32, COUNT]  # A tally of pictures that belie the clock.
    # For each quarter of the worlds, how often its clock has been worse than another's.
    clock_blame: Annotated[Ints, np.int8, (QUARTERS,), Limits(0, MOST_BLAME)]
    # Since the ghost was last drawn, the model has erred, or the worlds have disagreed about it.
    is_unsure: Annotated[Ints, np.int8, (GHOSTS,), FLAG]


NOTES = stored_record_type(fields_of(Notes))
