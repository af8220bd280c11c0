"""How a speed becomes whole pixels on each frame. A speed is in pixels per `SPEED_FRAMES`."""

import numpy as np

SPEED_FRAMES = 64
TOP_SPEED = 2 * SPEED_FRAMES
BEAT_FRAMES = 16

TRACED = {
    8: "0101010101010101",
    9: "0110101011010101",
    10: "0110110101101101",
    11: "0110110110110111",
    12: "0111011101110111",
    15: "0111111111111111",
    16: "1111111111111111",
    17: "1111111121111111",
    18: "1111211111112111",
    19: "1111211112111121",
    20: "1121112111211121",
    21: "1121121121121121",
    32: "2222222222222222",
}
"""By speed in pixels a beat: the pixels moved on each frame. From `tools/fit_strides.py`."""
BEATS = SPEED_FRAMES // BEAT_FRAMES

STRIDES = np.diff(np.outer(range(TOP_SPEED + 1), range(SPEED_FRAMES + 1)) // SPEED_FRAMES)
"""The pixels moved, by speed and frame. A speed that no trace shows is spread evenly."""
STRIDES = STRIDES.astype(np.int8)
for _pixels, _digits in TRACED.items():
    STRIDES[BEATS * _pixels] = list(map(int, _digits * BEATS))
