"""From the tallies to rules. Each keeps its known value until that is plainly wrong."""

from mspacbot.core.arrays import Records
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.habits import KNOWN
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.rules import (
    HABITS,
    MOST_GHOSTS,
    MOST_SLACK,
    MOST_TUNNEL_CUT,
    SPEED,
    Rules,
)
from mspacbot.editions.worlds import Worlds
from mspacbot.vision.arcade.track.measure.speeds import KNOWN_RATE
from mspacbot.vision.arcade.track.measure.tallies import (
    BY_LEVEL,
    MOST_FRAMES,
    UNKNOWN,
    Measures,
    Tally,
    share,
)
from mspacbot.vision.arcade.track.timing import charge_distance

NOISE_PIXELS, NOISE_SHARE = 5.0, 0.025
"""A tally within `NOISE_PIXELS` plus `NOISE_SHARE` of its expected value is taken to agree with it.
Rounding to pixels and uneven strides put it out by less."""
MISSES_FOR_SLACK = 0.05, 0.2
"""The first and second pixel of slack are given above these shares of near misses."""
LEAST_KNOWN_OBEDIENCE = 80
OTHER_PACE_SHARE = 0.06
"""Her speed differs from the known one beyond this share. The remake's measures up to 0.05 low."""
UNKNOWN_WARNING_FRAMES = 50
UNKNOWN_OBEDIENCE = 0.6
OBEDIENCE_PRIOR, REVERSAL_PRIOR_FRAMES = 8.0, 600
"""The priors weigh as much as this many choices (obedience) and frames (reversals)."""
CLOSE_SHARE, CLOSE_PICTURES = 0.1, 2
"""Misreadings may put her close to an edible ghost in `CLOSE_SHARE` of the pictures, plus
`CLOSE_PICTURES`."""
ENOUGH_PIXELS = 60.0
"""A speed must be seen over this many pixels before it is compared with another."""
USUAL_LAG_FRAMES = 3
NO_CUTS, CUTS = 0.14, 0.22
"""She is taken to cut corners above the share `CUTS` of her turns, until it falls to `NO_CUTS`.
Both are low because most cuts pass unseen between two pictures of a slow program."""
SLOWED_SHARE, FASTER_SHARE = 0.85, 1.35
"""A speed outside these shares of the known one differs. A wobbling sprite seems a fifth faster."""
FRIGHT_FADE = 0.9
KEPT_ACROSS_LEVELS = 0.25
TURN_FRAMES = 240
"""`turns_back` is a ghost's chance of reversing within this many frames."""
TOP_SPEED = int(SPEED.most)


@inner_kernel
def estimate(worlds: Worlds, histories: Records, tallies: Records, known_rules: Records) -> None:
    rules, history, measures = worlds[0].rules, histories[0], tallies[0]
    known = known_rules[measures.level]
    rate = KNOWN_RATE * _ratio(measures.frames[0], measures.frames[1])
    rules.frames_per_second = min(max(round(rate), 10), 120)
    cuts_corners = share(measures.corners_cut, 1.0, 0.5) > (NO_CUTS if rules.cuts_corners else CUTS)
    rules.cuts_corners = cuts_corners
    slack = _slack(rules, measures)
    if slack and not rules.slack:  # What the model got wrong was blamed on lag.
        for lag in range(len(history.lag_costs)):
            history.lag_costs[lag] = 0.0
        charge_distance(history, min(history.lag, USUAL_LAG_FRAMES), USUAL_LAG_FRAMES)
    rules.slack = slack
    cut = TILE * round(share(measures.tunnel_cut, 0.0, 0.2) / TILE)
    rules.tunnel_cut, rules.ghosts_leap = min(max(cut, 0), MOST_TUNNEL_CUT), measures.ghosts_leap
    close, near = measures.approaches[0], measures.approaches[1]
    rules.may_catch_afar = slack > 0 and close < CLOSE_SHARE * near + CLOSE_PICTURES
    _estimate_speeds(rules, measures, known)
    _estimate_fright(rules, measures, known)
    for ghost in range(MOST_GHOSTS):
        _estimate_habit(rules, measures, ghost)


@inner_kernel
def _slack(rules: Rules, measures: Measures) -> int:
    # Ghosts that all move in step can pass for exact, so what is measured later counts too.
    is_strange = not SLOWED_SHARE < _ratio(measures.edible[0], measures.edible[1]) < FASTER_SHARE
    if is_strange or not rules.cuts_corners:
        return MOST_SLACK
    # At the known pace her misses count half: they may come of keys that land late.
    weight = 1.0 if abs(_her_ratio(measures, True) - 1) > OTHER_PACE_SHARE else 0.5
    misses, slack = weight * share(measures.her_misses, 0.0, 100.0), 0
    misses = max(misses, share(measures.ghost_misses, 0.0, 40.0))
    for pixels in range(MOST_SLACK):  # Slack, once given, stays down to half the threshold.
        slack += misses > MISSES_FOR_SLACK[pixels] / (2 if rules.slack > pixels else 1)
    return slack


@inner_kernel
def _ratio(seen: float, expected: float) -> float:
    is_noise = abs(seen - expected) <= NOISE_PIXELS + NOISE_SHARE * expected
    return 1.0 if is_noise or expected < NOISE_PIXELS else seen / expected


@inner_kernel
def _speed(known: int, ratio: float) -> int:
    return min(max(round(known * ratio), 1), TOP_SPEED)


@inner_kernel
def _scaled(known: int, tally: Tally) -> int:
    return _speed(known, _ratio(tally[0], tally[1]))


@inner_kernel
def _estimate_speeds(rules: Rules, measures: Measures, known: Rules) -> None:
    usual = known.ghost_speed[0]
    in_tunnel = _scaled(known.tunnel_speed or usual, measures.tunnel)
    is_slowed = in_tunnel < SLOWED_SHARE * usual
    is_slowed &= measures.tunnel[1] > TILE or not rules.slack
    rules.tunnel_speed = in_tunnel if is_slowed else 0
    for ghost in range(MOST_GHOSTS):
        measured = _scaled(usual, measures.ghosts[ghost])
        rules.ghost_speed[ghost] = measured if rules.slack else usual
    if rules.slack:
        rules.edible_speed = _scaled(known.edible_speed, measures.edible)
        _estimate_her_speed(rules, measures, known)
    else:
        rules.edible_speed = known.edible_speed
        rules.her_speed[0], rules.her_speed[1] = known.her_speed[0], known.her_speed[1]
        rules.chews = True


@inner_kernel
def _estimate_her_speed(rules: Rules, measures: Measures, known: Rules) -> None:
    feeding, running, chewed = measures.her_feeding, measures.her_running, measures.her_chewing[0]
    is_compared = min(feeding[1], running[1]) > ENOUGH_PIXELS
    if is_compared:
        rules.chews = feeding[1] - feeding[0] * running[1] / max(running[0], 1.0) > chewed / 2
    ratio = _her_ratio(measures, is_compared and rules.chews > 0)  # If unsure, assume the slower.
    rules.her_speed[0] = rules.her_speed[1] = _speed(known.her_speed[0], ratio)
    if measures.her_in_fright[1] > ENOUGH_PIXELS:
        rules.her_speed[1] = _scaled(known.her_speed[1], measures.her_in_fright)


@inner_kernel
def _her_ratio(measures: Measures, chews: bool) -> float:
    feeding, running, chewed = measures.her_feeding, measures.her_running, measures.her_chewing[0]
    seen, expected = feeding[0] + running[0], feeding[1] - chews * chewed + running[1]
    prior = max(ENOUGH_PIXELS - expected, 0.0)  # A few steps of a slow program say little.
    return _ratio(seen + prior, expected + prior)


@inner_kernel
def _estimate_fright(rules: Rules, measures: Measures, known: Rules) -> None:
    is_known = _is_about(measures.fright_frames, known.fright_frames)
    rules.fright_frames = known.fright_frames if is_known else measures.fright_frames
    if measures.warning_frames == UNKNOWN and rules.slack:
        rules.warning_frames = UNKNOWN_WARNING_FRAMES
    else:
        is_known = _is_about(measures.warning_frames, known.warning_frames)
        rules.warning_frames = known.warning_frames if is_known else measures.warning_frames


@inner_kernel
def _is_about(frames: int, known: int) -> bool:
    return frames == UNKNOWN or abs(frames - known) <= 8 + NOISE_SHARE * known


@inner_kernel
def _estimate_habit(rules: Rules, measures: Measures, ghost: int) -> None:
    """Set a ghost's habits. With no slack it keeps the known one unless that is plainly wrong."""
    weights, likeliest = measures.habits[ghost], KNOWN
    for habit in range(HABITS):
        likeliest = habit if weights[habit] > weights[likeliest] else likeliest
    has_held = rules.habit[ghost] == KNOWN and rules.obedience[ghost] >= LEAST_KNOWN_OBEDIENCE
    is_known = not rules.slack and (has_held or likeliest == KNOWN)
    rules.habit[ghost] = KNOWN if is_known else likeliest
    for habit in range(HABITS):
        rules.habits[ghost, habit] = 0 if is_known else min(100 * weights[habit], 100)
    prior = 1 - (1 - UNKNOWN_OBEDIENCE) * rules.slack / MOST_SLACK
    rules.obedience[ghost] = _percent(share(measures.choices[ghost], prior, OBEDIENCE_PRIOR))
    reversals = measures.reversals[ghost]
    # Under the known rules, a timer that is a few frames out makes one or two look unforeseen.
    unforeseen = reversals[0] - (MOST_SLACK - rules.slack)
    rules.turns_back[ghost] = _percent(
        unforeseen * TURN_FRAMES / (abs(reversals[1]) + REVERSAL_PRIOR_FRAMES)
    )


@inner_kernel
def _percent(share: float) -> int:
    """A share as a percentage, in steps of 5 so that it seldom changes."""
    return min(max(5 * round(20 * share), 0), 100)


def begin_level(measures: Measures, level: int, was: Rules, known: Rules) -> None:
    """Speeds are taken to change as the known ones do, until this level shows otherwise."""
    for name in BY_LEVEL:
        measures[name] *= KEPT_ACROSS_LEVELS
    frames = int(measures.fright_frames)
    if level < measures.level or not frames or _is_about(frames, int(was.fright_frames)):
        measures.fright_frames = UNKNOWN
    else:
        fade = min(FRIGHT_FADE, known.fright_frames / max(was.fright_frames, 1))
        measures.fright_frames = min(round(frames * fade), MOST_FRAMES)
    measures.level, measures.fright_age = level, UNKNOWN
