"""Speeds, from the pixels that sprites cover.

The ghosts are the clock: all else is timed against them, so a busy computer skews no speed.
"""

from mspacbot.core.arrays import Ints
from mspacbot.core.compiled import inner_kernel
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.rules import HURRY_SPEED, Rules
from mspacbot.editions.arcade.strides import SPEED_FRAMES
from mspacbot.editions.arcade.tiles import IN_TUNNEL, past_middle, tile_at
from mspacbot.editions.arcade.world import HER_INDEX, OUTSIDE, RED
from mspacbot.editions.worlds import DX, DY, WAY_OF_STICK, World
from mspacbot.vision.arcade.track.measure.tallies import (
    MOST_FRAMES,
    UNKNOWN,
    Measures,
    add,
    count,
)
from mspacbot.vision.arcade.track.timing import History

KNOWN_RATE = 60.0
LONGEST_TICK_SECONDS = 0.12
"""A standstill longer than this is a pause, and not the gap between two ticks."""
MEMORY = 360.0
"""The speed tallies remember this many pixels or frames, which is about six seconds."""
TURNS_REMEMBERED, PASSAGES_REMEMBERED = 8.0, 4.0
FEEDING_FRAMES = 10
"""She counts as feeding for this many frames after each pill."""
EARLY_KEY_FRAMES = 5
CUT_PIXELS = 3
"""How far she has gone the new way when a cut corner is nearly over."""
MOST_HIDDEN_FRAMES, MOST_HIDDEN_PIXELS = 150, 85
HUNTING, EDIBLE, SLOWED = range(3)
NO_STEP = 1 << 10


@inner_kernel
def time_picture(
    measures: Measures,
    known: Rules,
    history: History,
    before: World,
    after: World,
    exits: Ints,
    seen: int,
) -> float:
    """Tally each pace. Returns the frames that the sprites have moved for, or 0 after a pause."""
    seconds, both = measures.still_seconds, seen & measures.seen
    if seconds > LONGEST_TICK_SECONDS:
        return 0.0
    pixels = speeds = 0
    for ghost in range(after.ghosts):
        step = _ghost_step(before, after, exits, ghost, both)
        if step != NO_STEP and _pace(after, exits, ghost) == HUNTING:
            pixels, speeds = pixels + step, speeds + _known_speed(known, after, ghost, HUNTING)
    frames = pixels * SPEED_FRAMES / speeds if speeds else seconds * after.rules.frames_per_second
    if speeds:
        add(measures.frames, frames, seconds * KNOWN_RATE, MEMORY)
        add(measures.ticks, 1.0, seconds * KNOWN_RATE, MEMORY)
    for ghost in range(after.ghosts):
        step, pace = _ghost_step(before, after, exits, ghost, both), _pace(after, exits, ghost)
        if step == NO_STEP:
            continue
        expected = frames * _known_speed(known, after, ghost, pace) / SPEED_FRAMES
        if pace == HUNTING:
            add(measures.ghosts[ghost], float(step), expected, MEMORY)
        else:
            add(
                measures.edible if pace == EDIBLE else measures.tunnel,
                float(step),
                expected,
                MEMORY,
            )
    if both >> HER_INDEX & 1 and not _may_turn_back(history, after.heading):
        _time_her(measures, known, before, after, exits, frames)
    return float(frames)


@inner_kernel
def _may_turn_back(history: History, heading: int) -> bool:
    """Whether a recent key turns her back. Its timing is unsure, and errors make her seem slow."""
    for age in range(history.lag + EARLY_KEY_FRAMES):
        if WAY_OF_STICK[history.sticks[age], heading] == heading ^ 2:
            return True
    return False


@inner_kernel
def _pace(world: World, exits: Ints, ghost: int) -> int:
    if world.mode[ghost] != OUTSIDE:
        return UNKNOWN
    if tile_at(exits, world.ghost_x[ghost], world.ghost_y[ghost]) & IN_TUNNEL:
        return UNKNOWN if world.edible[ghost] else SLOWED
    return EDIBLE if world.edible[ghost] else HUNTING


@inner_kernel
def _known_speed(known: Rules, world: World, ghost: int, pace: int) -> int:
    if pace == SLOWED and known.tunnel_speed:
        return int(known.tunnel_speed)
    hurry = HURRY_SPEED * world.red_hurry if ghost == RED else 0
    return int(known.edible_speed if pace == EDIBLE else known.ghost_speed[ghost] + hurry)


@inner_kernel
def _ghost_step(before: World, after: World, exits: Ints, ghost: int, seen: int) -> int:
    pace = _pace(after, exits, ghost)
    if not seen >> ghost & 1 or pace == UNKNOWN or pace != _pace(before, exits, ghost):
        return NO_STEP
    right = after.ghost_x[ghost] - before.ghost_x[ghost]
    down = after.ghost_y[ghost] - before.ghost_y[ghost]
    return pixels_along(right, down, before.ghost_heading[ghost], after.ghost_heading[ghost])


@inner_kernel
def pixels_along(right: int, down: int, was: int, heading: int) -> int:
    """The pixels moved along the heading, or `NO_STEP`. They are signed, so misreadings cancel."""
    if heading == was ^ 2 or abs(right) + abs(down) > 3 * LONGEST_TICK_SECONDS * KNOWN_RATE:
        return NO_STEP
    return int(right * (DX[was] | DX[heading]) + down * (DY[was] | DY[heading]))


@inner_kernel
def _time_her(
    measures: Measures, known: Rules, before: World, after: World, exits: Ints, frames: float
) -> None:
    # The model may eat a pill again and again while the picture still shows it.
    is_new_tile = before.x ^ after.x | before.y ^ after.y >= TILE
    pills = (
        max(before.pills_left - after.pills_left, 0)
        if is_new_tile or not after.rules.cuts_corners
        else 0
    )
    hungry_frames = min(measures.frames_since_pill + round(frames), MOST_FRAMES)
    measures.frames_since_pill = 0 if pills else max(hungry_frames, 0)
    step = pixels_along(after.x - before.x, after.y - before.y, before.heading, after.heading)
    is_clear = tile_at(exits, after.x, after.y) >> after.heading & 1
    if step == NO_STEP or after.heading != before.heading or not is_clear:
        return
    speed = known.her_speed[1 if after.fright_frames else 0] / SPEED_FRAMES
    if after.fright_frames:
        running_frames = frames - pills * after.rules.chews
        add(measures.her_in_fright, float(step), running_frames * speed, MEMORY)
    elif measures.frames_since_pill < FEEDING_FRAMES:
        add(measures.her_feeding, float(step), frames * speed, MEMORY)
        add(measures.her_chewing, pills * speed, frames * speed, MEMORY)
    else:
        add(measures.her_running, float(step), frames * speed, MEMORY)


@inner_kernel
def watch_corner(
    measures: Measures, history: History, before: World, after: World, facing: int
) -> None:
    """A turn whose key came in good time shows whether she cuts corners."""
    if (after.heading ^ before.heading) & 1 == 0:
        return
    is_early = True
    for age in range(min(history.lag, EARLY_KEY_FRAMES) + EARLY_KEY_FRAMES):
        is_early &= WAY_OF_STICK[history.sticks[age], before.heading] == after.heading
    # A smaller cut than this may be a misreading.
    is_cut = past_middle(after.x, after.y, before.heading) < -1 - min(after.rules.slack, 1)
    if is_cut and facing != after.heading:  # It may be only the model that has turned her.
        return
    # A picture that comes too late to show a cut is no reason to doubt the known rules.
    is_late = abs(past_middle(after.x, after.y, after.heading)) >= CUT_PIXELS
    if is_cut or (is_early and (after.rules.slack or not is_late)):
        count(measures.corners_cut, is_cut, TURNS_REMEMBERED)


@inner_kernel
def watch_tunnels(measures: Measures, world: World, exits: Ints, seen: int, frames: float) -> None:
    """The time that a sprite takes from one side to the other gives the length that is hidden."""
    rules = world.rules
    for mover in range(HER_INDEX + 1):
        hidden_frames = min(measures.hidden_frames[mover] + frames, MOST_FRAMES)
        measures.hidden_frames[mover] = 0.0 if seen >> mover & 1 else hidden_frames
        if not seen >> mover & 1:
            continue
        if mover == HER_INDEX:
            x, y, pace, speed = world.x, world.y, int(world.fright_frames > 0), rules.her_speed[0]
        else:
            x, y, pace = world.ghost_x[mover], world.ghost_y[mover], _pace(world, exits, mover)
            speed = rules.tunnel_speed or rules.ghost_speed[mover]
        across, down = abs(x - measures.last_x[mover]), abs(y - measures.last_y[mover])
        gap = world.width - across if across >= down else world.height - down
        is_by_tunnel = gap < min(max(across, down), MOST_HIDDEN_PIXELS)
        is_plain = pace == measures.last_pace[mover] == (0 if mover == HER_INDEX else SLOWED)
        if is_plain and is_by_tunnel and hidden_frames < MOST_HIDDEN_FRAMES:
            cut = (gap - hidden_frames * speed / SPEED_FRAMES) / 2
            add(measures.tunnel_cut, max(cut, 0.0), 1.0, PASSAGES_REMEMBERED)
        measures.last_x[mover], measures.last_y[mover], measures.last_pace[mover] = x, y, pace
