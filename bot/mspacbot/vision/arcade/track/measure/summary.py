"""Converts between the tallies and `MeasuredRules`, which users read and profiles keep."""

from functools import lru_cache
from typing import Any

import numpy as np

from mspacbot.core.arrays import Ints, Records
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.core.rules import MeasuredRules
from mspacbot.editions.arcade.levels import LAST_LEVEL
from mspacbot.editions.arcade.rules import KNOWN_RULES, RULES
from mspacbot.editions.arcade.strides import SPEED_FRAMES
from mspacbot.editions.worlds import GHOSTS, Worlds
from mspacbot.vision.arcade.track.measure.estimate import (
    MISSES_FOR_SLACK,
    OBEDIENCE_PRIOR,
    REVERSAL_PRIOR_FRAMES,
    TURN_FRAMES,
)
from mspacbot.vision.arcade.track.measure.speeds import KNOWN_RATE
from mspacbot.vision.arcade.track.measure.tallies import MOST_FRAMES, UNKNOWN, Measures
from mspacbot.vision.arcade.track.timing import History

LEAST_FRAMES = 20
"""The frames of motion that must be seen before anything counts as measured."""
LEAST_CUTS = 3
"""Cutting corners is reported only after more cuts than this, since fewer may be misreadings."""
FULL_RATE_SHARE = 0.85
"""Above this share of ticks the rate counts as full: frames drop, and on some no sprite moves."""
START_WEIGHT = 200.0
"""A profile counts as this many pixels or frames of evidence, which play soon outweighs."""


def summarise(worlds: Worlds, histories: Records, tallies: Records) -> MeasuredRules | None:
    facts = _facts(worlds, histories, tallies)
    return _summary(worlds["rules"][:1].tobytes(), *facts) if facts[0] else None


@inner_kernel
def _facts(worlds: Worlds, histories: Records, tallies: Records) -> tuple[int, ...]:
    world, history, measures = worlds[0], histories[0], tallies[0]
    ticks, expected = measures.ticks[0], max(measures.ticks[1], 1.0)
    rate = KNOWN_RATE if ticks > FULL_RATE_SHARE * expected else KNOWN_RATE * ticks / expected
    return (
        max(round(rate), 1) if expected >= LEAST_FRAMES else 0,
        max(int64(world.level), 1),
        int64(history.lag),
        int64(measures.edible[1] > 0),
        int64(measures.corners_cut[0] > LEAST_CUTS or not world.rules.cuts_corners),
        int64(measures.fright_frames != UNKNOWN),
        int64(world.ghosts),
    )


@lru_cache(maxsize=1)
def _summary(
    data: bytes,
    ticks: int,
    level: int,
    lag: int,
    saw_edible: int,
    saw_turns: int,
    saw_fright: int,
    ghosts: int,
) -> MeasuredRules:
    rules: Any = np.frombuffer(data, RULES)[0]
    rate = float(rules.frames_per_second)

    def a_second(speed: Ints) -> int:
        return max(round(float(np.median(speed)) * rate / SPEED_FRAMES), 1)

    return MeasuredRules(
        level=level,
        ticks_per_second=ticks,
        her_speed=a_second(rules.her_speed[0]),
        ghost_speed=a_second(rules.ghost_speed[:ghosts]),
        edible_speed=a_second(rules.edible_speed) if saw_edible else None,
        cuts_corners=bool(rules.cuts_corners) if saw_turns else None,
        fright_seconds=min(round(int(rules.fright_frames) / rate, 1), 60) if saw_fright else None,
        lag_frames=lag,
        is_exact=not rules.slack,
        obedience=rules.obedience[: max(ghosts, GHOSTS)].tolist(),
        turns_back=rules.turns_back[: max(ghosts, GHOSTS)].tolist(),
    )


def start_from(start: MeasuredRules, history: History, measures: Measures) -> None:
    """Fill fresh tallies with evidence that gives these rules."""
    measures["level"] = level = min(start.level, LAST_LEVEL)
    known = KNOWN_RULES[level]
    rate = start.ghost_speed * SPEED_FRAMES / int(known.ghost_speed[0])

    def tally(seen: float, expected: float) -> tuple[float, float]:
        return START_WEIGHT * seen / expected, START_WEIGHT

    measures["frames"] = tally(rate, KNOWN_RATE)
    measures["ticks"] = tally(start.ticks_per_second, KNOWN_RATE)
    measures["her_running"] = tally(start.her_speed * SPEED_FRAMES / rate, known.her_speed[0])
    if start.edible_speed:
        measures["edible"] = tally(start.edible_speed * SPEED_FRAMES / rate, known.edible_speed)
    if start.cuts_corners is not None:
        measures["corners_cut"] = 6 * start.cuts_corners, 6
    if start.fright_seconds is not None:
        measures["fright_frames"] = min(round(start.fright_seconds * rate), MOST_FRAMES)
    measures["ghost_misses"] = tally(0 if start.is_exact else 2 * max(MISSES_FOR_SLACK), 1)
    shares = np.array(start.obedience)[:, None] / 100
    measures["choices"][: len(shares)] = np.hstack([shares, np.ones_like(shares)]) * OBEDIENCE_PRIOR
    measures["reversals"][: len(start.turns_back), 0] = (
        np.array(start.turns_back) / 100 * REVERSAL_PRIOR_FRAMES / TURN_FRAMES
    )
    history["lag"] = start.lag_frames
