"""What may differ from one arcade program to the next. Every world carries its rules.

A frame is the time in which ghosts make a stride of their known speed. So a program that runs
faster or slower as a whole differs only in `frames_per_second`.
"""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.compiled import records
from mspacbot.core.records import FLAG, Limits, below, stored_record_type
from mspacbot.editions.arcade import levels
from mspacbot.editions.arcade.lattice import FIRST_X
from mspacbot.editions.arcade.strides import BEATS, SPEED_FRAMES, TOP_SPEED

MOST_GHOSTS = 8
BY_GHOST = (MOST_GHOSTS,)
HABITS = 11
"""The number of habits in `habits.py`. The first is the machine's own rule."""
MOST_SLACK = 2

PEN_SPEED, EYES_SPEED = SPEED_FRAMES // 2, TOP_SPEED
HURRY_SPEED = BEATS
"""What each of red's two speed-ups adds."""

MOST_TUNNEL_CUT = -FIRST_X

PERCENT = Limits(0, 100)
SPEED = Limits(1, TOP_SPEED - 2 * HURRY_SPEED)
RULES = stored_record_type(
    [
        ("frames_per_second", np.float32, Limits(10, 120)),
        ("her_speed", np.int16, (2,), SPEED),  # Outside a fright, and in one.
        ("ghost_speed", np.int16, BY_GHOST, SPEED),
        ("edible_speed", np.int16, SPEED),
        ("tunnel_speed", np.int16, Limits(0, SPEED.most)),  # 0 if tunnels slow no ghost.
        ("fright_frames", np.int16, Limits(0, 3600)),
        ("warning_frames", np.int16, Limits(0, 3600)),  # From the first flash to fright's end.
        # Pixels that are left out at each end of the model's tunnels.
        ("tunnel_cut", np.int16, Limits(0, MOST_TUNNEL_CUT)),
        ("cuts_corners", np.int8, FLAG),  # If not, she turns and eats only on a tile's middle.
        ("chews", np.int8, FLAG),  # Whether a pill slows her.
        ("ghosts_leap", np.int8, FLAG),  # Whether ghosts leave the pen in no time.
        ("slack", np.int8, Limits(0, MOST_SLACK)),  # Pixels by which sprites stray from the model.
        ("habits", np.int8, (MOST_GHOSTS, HABITS), PERCENT),  # Each ghost's weight for each habit.
        ("habit", np.int8, BY_GHOST, below(HABITS)),  # Each ghost's likeliest habit.
        ("obedience", np.int8, BY_GHOST, PERCENT),  # The share of its choices that were foreseen.
        ("turns_back", np.int8, BY_GHOST, PERCENT),  # Its chance of reversing in a few seconds.
        # Whether a catch may reach further than known: with slack, until she is seen close to an
        # edible ghost.
        ("may_catch_afar", np.int8, FLAG),
    ]
)
Rules: TypeAlias = Any
"""One `RULES` record."""

KNOWN_RULES = records(RULES, levels.LAST_LEVEL + 1)
"""The remake's rules, by level."""
_speeds = BEATS * levels.SPEEDS
KNOWN_RULES["her_speed"], KNOWN_RULES["ghost_speed"] = _speeds[:, :2], _speeds[:, 4:]
KNOWN_RULES["edible_speed"], KNOWN_RULES["tunnel_speed"] = _speeds[:, 2], _speeds[:, 3]
KNOWN_RULES["fright_frames"] = levels.FRIGHT_FRAMES
KNOWN_RULES["frames_per_second"], KNOWN_RULES["warning_frames"] = 60, levels.FLASHING_FRAMES
KNOWN_RULES["cuts_corners"], KNOWN_RULES["chews"], KNOWN_RULES["obedience"] = True, True, 100
