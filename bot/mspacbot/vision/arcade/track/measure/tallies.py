"""What has been measured so far. Most of it is tallies: an amount seen, and that expected."""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.compiled import inner_kernel, records
from mspacbot.core.records import COUNT, FLAG, Limits, below, stored_record_type
from mspacbot.editions.arcade.lattice import MOST_COLUMNS, MOST_ROWS
from mspacbot.editions.arcade.levels import LAST_LEVEL
from mspacbot.editions.arcade.rules import BY_GHOST, HABITS, MOST_GHOSTS
from mspacbot.editions.arcade.strides import BEAT_FRAMES
from mspacbot.editions.arcade.world import HER_INDEX, MOST_POWER_PILLS, X_LIMITS, Y_LIMITS
from mspacbot.editions.worlds import HEADINGS

UNKNOWN = -1
MOST_FRAMES = 3600
MOST_OWED_FRAMES = 4
FIRST_WEIGHTS = (0.6, *[0.4 / (HABITS - 1)] * (HABITS - 1))
"""The weights of a ghost's habits before it is seen to choose. The known habit comes first."""

_SUM, _FRAMES = Limits(-1e6, 1e6), Limits(UNKNOWN, MOST_FRAMES)
_BY_MOVER, _PAIRS = (MOST_GHOSTS + 1,), (MOST_GHOSTS, 2)
_BY_HABIT = MOST_GHOSTS, HABITS
MEASURES = stored_record_type(
    [
        # Each pair is the amount seen, and the amount that this level's known rules give:
        ("frames", np.float64, (2,), _SUM),
        ("ticks", np.float64, (2,), _SUM),
        ("her_feeding", np.float64, (2,), _SUM),  # This and the next six are in pixels.
        ("her_chewing", np.float64, (2,), _SUM),  # What chewing costs by the known rules.
        ("her_running", np.float64, (2,), _SUM),
        ("her_in_fright", np.float64, (2,), _SUM),
        ("edible", np.float64, (2,), _SUM),
        ("tunnel", np.float64, (2,), _SUM),
        ("ghosts", np.float64, _PAIRS, _SUM),
        # Each pair is a total, and the number of occasions:
        ("ghost_misses", np.float64, (2,), _SUM),
        ("her_misses", np.float64, (2,), _SUM),
        ("corners_cut", np.float64, (2,), _SUM),
        ("approaches", np.float64, (2,), _SUM),  # Close approaches to edible ghosts.
        ("tunnel_cut", np.float64, (2,), _SUM),
        ("choices", np.float64, _PAIRS, _SUM),  # Choices that the model foresaw.
        ("reversals", np.float64, _PAIRS, _SUM),  # Unforeseen reversals, and frames watched.
        ("habits", np.float64, _BY_HABIT, Limits(0, 1)),  # Each habit's weight now.
        ("usual", np.float64, _BY_HABIT, Limits(0, 1)),  # Its mean over many choices.
        ("phase_misses", np.float64, (HER_INDEX + 1, BEAT_FRAMES), COUNT),
        ("still_seconds", np.float64, COUNT),
        # Frames that have passed by the pictures' times, but that the model has not yet played.
        ("owed_frames", np.float64, Limits(-MOST_OWED_FRAMES, MOST_OWED_FRAMES)),
        ("hidden_frames", np.float64, _BY_MOVER, _SUM),
        ("last_x", np.int16, _BY_MOVER, X_LIMITS),
        # The tile of the next junction that each ghost comes to.
        ("junction", np.int16, BY_GHOST, Limits(UNKNOWN, MOST_ROWS * MOST_COLUMNS)),
        ("frames_since_pill", np.int16, _FRAMES),
        ("fright_age", np.int16, _FRAMES),
        ("age_at_warning", np.int16, _FRAMES),
        ("fright_frames", np.int16, _FRAMES),
        ("warning_frames", np.int16, _FRAMES),
        ("has_seen_blue", np.int8, FLAG),
        ("power_pills", np.int32, below(1 << MOST_POWER_PILLS)),
        ("last_pace", np.int8, _BY_MOVER, Limits(UNKNOWN, 3)),
        ("way_in", np.int8, BY_GHOST, HEADINGS),
        ("has_entered", np.int8, BY_GHOST, FLAG),  # Whether it is in the tile of `junction`.
        ("foreseen", np.int8, _BY_HABIT, below(16)),  # Each habit's ways at `junction`, as bits.
        # A bit for each mover in the last picture.
        ("seen", np.int16, below(2 << MOST_GHOSTS)),
        ("ghosts_leap", np.int8, FLAG),
        ("level", np.int8, Limits(0, LAST_LEVEL)),
        ("last_y", np.int16, (MOST_GHOSTS + 1,), Y_LIMITS),
    ]
)
BY_LEVEL = (
    *("frames", "ghosts", "edible", "tunnel"),
    *("her_feeding", "her_chewing", "her_running", "her_in_fright"),
)
Measures: TypeAlias = Any
"""One `MEASURES` record."""
Tally: TypeAlias = Any


def new_measures() -> Any:
    measures = records(MEASURES)
    for name in ("junction", "fright_age", "fright_frames", "warning_frames", "last_pace"):
        measures[name] = UNKNOWN
    measures["habits"] = measures["usual"] = FIRST_WEIGHTS
    return measures


@inner_kernel
def add(tally: Tally, seen: float, expected: float, memory: float) -> None:
    """Older entries fade, so that the expected amount levels off at `memory`."""
    kept = max(0.0, 1 - abs(expected) / memory)
    tally[0], tally[1] = tally[0] * kept + seen, tally[1] * kept + expected


@inner_kernel
def count(tally: Tally, has_happened: bool, memory: float) -> None:
    add(tally, 1.0 * has_happened, 1.0, memory)


@inner_kernel
def share(tally: Tally, prior: float, prior_weight: float) -> float:
    return float((tally[0] + prior * prior_weight) / (max(tally[1], 0.0) + prior_weight))
