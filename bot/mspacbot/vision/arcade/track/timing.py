"""How many frames lay between two pictures, where the game's beat stands, and how late keys land.

A picture's time is only near the truth. The sprites' strides, which repeat every 16 frames, tell
the rest.
"""

from typing import Any, TypeAlias

import numpy as np

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.core.records import COUNT, FLAG, Limits, below, stored_record_type
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.rules import BY_GHOST, MOST_GHOSTS
from mspacbot.editions.arcade.strides import BEAT_FRAMES
from mspacbot.editions.arcade.world import BY_POWER_PILL
from mspacbot.editions.worlds import (
    GHOSTS,
    PLAYING,
    STICK_TOWARD,
    STICKS,
    World,
    Worlds,
)
from mspacbot.vision.arcade.track.matching import Sprites, ghosts_miss, her_miss
from mspacbot.vision.lag import LAG_ERROR, LAG_MEMORY, charge_lags
from mspacbot.vision.tracker import MOST_ELAPSED_FRAMES

MOST_LAG_FRAMES = 15
SPARE_FRAMES = 3
"""Up to this many more frames may have passed than the pictures' times say."""
HISTORY_FRAMES = MOST_ELAPSED_FRAMES + SPARE_FRAMES + MOST_LAG_FRAMES + 1

# These costs are in pixels of error in the sprites' places.
FRAME_COST = 0.8
"""The cost of each frame by which the count differs from the pictures' times."""
STANDSTILL_COST = 2.0
"""Counting 0 frames never costs more than this, since the game may be frozen."""
BEAT_SLIP_COST = 8.0

HISTORY = stored_record_type(
    [
        # Row 0 has the cost of the beat being 0 to 15 frames ahead of the clock. Row 1 is scratch.
        ("beat_costs", np.float64, (2, BEAT_FRAMES), COUNT),
        ("lag_costs", np.float64, (MOST_LAG_FRAMES + 1,), COUNT),
        ("unseen_frames", np.int32, BY_GHOST, COUNT),
        ("dark_frames", np.int32, BY_POWER_PILL, COUNT),
        ("sticks", np.int8, (HISTORY_FRAMES,), STICKS),  # What was held, the latest frame first.
        ("lag", np.int8, Limits(0, MOST_LAG_FRAMES)),
        # A bit for each ghost that is surely not mistaken for another.
        ("named", np.int8, below(1 << GHOSTS)),
        ("is_still", np.int8, FLAG),  # No sprite has moved since the last picture.
        ("surprise", np.int8, FLAG),  # A sprite was far from where it was expected.
        ("exposed_frames", np.int32, (MOST_GHOSTS,), COUNT),  # Unseen, with nothing to hide it.
    ]
)
History: TypeAlias = Any
"""What the tracker remembers besides the world."""


@inner_kernel
def count_frames(
    worlds: Worlds, exits: Ints, history: History, sprites: Sprites, stick: int, by_clock: float
) -> int:
    """Return the frames played, by a Viterbi step over the beat. It also corrects the clock of
    `worlds[0]`, and uses `worlds[1]` as scratch."""
    costs, next_costs, trial = history.beat_costs[0], history.beat_costs[1], worlds[1]
    least, best_slip, best_frames = np.inf, 0, 0
    for slip in range(BEAT_FRAMES):
        next_costs[slip] = np.inf
    for slip in range(BEAT_FRAMES):
        worlds[1] = worlds[0]
        trial.clock += slip
        for frames in range(int(by_clock) + SPARE_FRAMES + 1):
            untimely = FRAME_COST * abs(frames - by_clock)
            cost = costs[slip] + (untimely if frames else min(untimely, STANDSTILL_COST))
            cost += ghosts_miss(trial, sprites) + her_miss(trial, sprites) / 2
            beat = (slip + frames) % BEAT_FRAMES
            next_costs[beat] = min(next_costs[beat], cost)
            if cost < least:
                least, best_slip, best_frames = cost, slip, frames
            advance(
                trial,
                exits,
                history.sticks[history.lag - 1 - frames] if frames < history.lag else stick,
            )
    for slip in range(BEAT_FRAMES):
        cost = next_costs[(slip + best_slip + best_frames) % BEAT_FRAMES]
        costs[slip] = min(cost - least, BEAT_SLIP_COST)
    nearest_slip = (best_slip + BEAT_FRAMES // 2) % BEAT_FRAMES - BEAT_FRAMES // 2
    worlds[0].clock = (worlds[0].clock + nearest_slip) & 255
    return best_frames


@inner_kernel
def run_at_lag(worlds: Worlds, exits: Ints, history: History, frames: int, lag: int) -> None:
    """Run `worlds[0]` for `frames` with keys that land `lag` frames late, into `worlds[1]`."""
    worlds[1] = worlds[0]
    for age in range(frames - 1, -1, -1):
        advance(worlds[1], exits, history.sticks[age + lag])


@inner_kernel
def measure_lag(
    worlds: Worlds, exits: Ints, history: History, sprites: Sprites, frames: int
) -> int:
    """Penalise each lag that misplaces her. Returns the fitting lag nearest to the usual one."""
    if worlds[0].rules.slack or worlds[0].outcome != PLAYING:
        return int(history.lag)
    fitting = 0
    for lag in range(MOST_LAG_FRAMES + 1):
        run_at_lag(worlds, exits, history, frames, lag)
        fitting |= int(her_miss(worlds[1], sprites) == 0) << lag
    if not fitting:
        return int(history.lag)
    usual, this_time = int(history.lag), 1000
    for lag in range(MOST_LAG_FRAMES + 1):
        if fitting >> lag & 1 and abs(lag - usual) < abs(this_time - usual):
            this_time = lag
    history.lag = charge_lags(history.lag_costs, fitting, usual)
    return this_time


@inner_kernel
def time_reversal(history: History, before: World, after: World, frames: int) -> None:
    """Measure the lag from a reversal. With slack, no other turn shows when its key landed."""
    if not after.rules.slack or after.heading != before.heading ^ 2:
        return
    held = 0
    while held < HISTORY_FRAMES and history.sticks[held] == STICK_TOWARD[after.heading]:
        held += 1
    if 0 < held <= MOST_LAG_FRAMES:
        charge_distance(history, max(held - frames, 0), held - 1)


@inner_kernel
def charge_distance(history: History, least: int, most: int) -> None:
    """Penalise each lag by its distance from that range. The best lag is then the median, which a
    slow program's ticks disturb less than they do the mode."""
    costs = history.lag_costs
    for lag in range(len(costs)):
        costs[lag] += LAG_ERROR * max(least - lag, lag - most, 0) - costs[lag] / LAG_MEMORY
    for lag in range(len(costs)):
        history.lag = lag if costs[lag] < costs[history.lag] else history.lag
