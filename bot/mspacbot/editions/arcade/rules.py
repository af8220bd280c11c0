"""What may differ from one arcade program to the next. Every world carries its rules."""

import numpy as np

from mspacbot.core.compiled import records
from mspacbot.core.records import FLAG, Limits, stored_record_type
from mspacbot.editions.arcade import levels
from mspacbot.editions.arcade.strides import BEATS, SPEED_FRAMES, TOP_SPEED
from mspacbot.editions.worlds import GHOSTS

PEN_SPEED, EYES_SPEED = SPEED_FRAMES // 2, TOP_SPEED
HURRY_SPEED = BEATS
"""What each of red's two speed-ups adds."""

SPEED = Limits(1, TOP_SPEED - 2 * HURRY_SPEED)
RULES = stored_record_type(
    [
        ("frames_per_second", np.float32, Limits(10, 120)),
        ("her_speed", np.int16, (2,), SPEED),  # As a rule, and in a fright.
        ("ghost_speed", np.int16, (GHOSTS,), SPEED),
        ("edible_speed", np.int16, SPEED),
        ("tunnel_speed", np.int16, Limits(0, SPEED.most)),  # 0 if tunnels slow no ghost.
        ("fright_frames", np.int16, Limits(0, 3600)),
        ("cuts_corners", np.int8, FLAG),
        ("turns_back", np.int8, (GHOSTS,), FLAG),  # It may do so at any time.
    ]
)

KNOWN_RULES = records(RULES, levels.LAST_LEVEL + 1)
"""The remake's, by level."""
_speeds = BEATS * levels.SPEEDS
KNOWN_RULES["her_speed"], KNOWN_RULES["ghost_speed"] = _speeds[:, :2], _speeds[:, 4:]
KNOWN_RULES["edible_speed"], KNOWN_RULES["tunnel_speed"] = _speeds[:, 2], _speeds[:, 3]
KNOWN_RULES["fright_frames"] = levels.FRIGHT_FRAMES
KNOWN_RULES["frames_per_second"], KNOWN_RULES["cuts_corners"] = 60, True
