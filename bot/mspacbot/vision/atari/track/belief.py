"""Keep a set of worlds that explain the pictures: a particle filter over the forward model.

A picture shows where things are, but not the ghosts' modes nor most of the clock. Each world is one
guess at those. Worlds that predict a picture worse than others are replaced by copies of the best;
when even the best is wrong, all are repaired, with fresh guesses where they failed.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Ints, Records
from mspacbot.core.bits import count_bits
from mspacbot.core.chance import draw
from mspacbot.core.compiled import inner_kernel, kernel
from mspacbot.core.maze import Maze
from mspacbot.editions.atari import model
from mspacbot.editions.atari.lattice import NEAREST_COLUMN, NEAREST_ROW, ROWS, exits_of, tracks_of
from mspacbot.editions.atari.layouts import layout_cells
from mspacbot.editions.atari.shapes import BLINK_BIT
from mspacbot.editions.atari.world import CORNERS, is_eyes, place_at_start
from mspacbot.editions.worlds import (
    CAUGHT,
    CLEARED,
    GHOSTS,
    PLAYING,
    TICK_FRAMES,
    WAITING,
    World,
    Worlds,
)
from mspacbot.vision.atari.read.sighting import UNKNOWN, Sighting, keep_ghost
from mspacbot.vision.atari.track import pooling, repair, timing
from mspacbot.vision.atari.track.evidence import (
    clock_fits,
    disagreement,
    ghost_distance,
    identify,
    is_halted,
    is_missing,
    pixels_apart,
    player_miss,
)
from mspacbot.vision.atari.track.notes import HISTORY_FRAMES, Notes
from mspacbot.vision.atari.track.resampling import keep_the_best
from mspacbot.vision.lag import remember_stick

WORLDS = 32
"""There is a world for each pair of the clock's 8 hidden values and red's 4 first corners."""
LONGEST_STILL_FRAMES = 8
"""In play some ghost moves within this time."""
LONGEST_DARK_FRAMES = 12
"""A power pill that is dark for longer than this has been eaten. A blink lasts 8 frames."""
STRAY_PIXELS = 3
"""A sprite that is further than this from a place is not just a frame or two early or late."""


class Floorplan(NamedTuple):
    exits: Ints
    tracks: Ints
    all_pills: int
    """The pills that a level begins with. Some of the ghosts' choices depend on the count eaten."""


@lru_cache(maxsize=16)
def floorplan_of(maze: Maze) -> Floorplan:
    pills = np.isin(layout_cells(maze.number), (".", "o")).sum() if maze.number else len(maze)
    return Floorplan(exits_of(maze), tracks_of(maze), int(pills))


@kernel
def start_life(worlds: Worlds, all_notes: Records, is_at_start: bool, has_just_begun: bool) -> None:
    """Forget the sprites. Unless they are known to be at the start, none has been seen.

    Red's first corner is set by the clock as the life begins, which is known if that was watched.
    """
    notes = all_notes[0]
    for index in range(len(worlds)):
        corner = (worlds[index].clock + 1) >> 4 if has_just_begun else index
        place_at_start(worlds[index], corner % CORNERS)
        worlds[index].outcome = WAITING if is_at_start else PLAYING
    for ghost in range(GHOSTS):
        notes.last_x[ghost] = worlds[0].ghost_x[ghost] if is_at_start else 0
        notes.last_y[ghost] = worlds[0].ghost_y[ghost]
        notes.is_named[ghost], notes.unseen[ghost] = is_at_start, 0
    notes.player_x, notes.player_y = worlds[0].x if is_at_start else 0, worlds[0].y
    notes.still_frames = notes.halted_frames = notes.ghosts_unseen = notes.player_unseen = 0


@kernel
def follow(
    worlds: Worlds,
    all_notes: Records,
    sightings: Records,
    floorplan: Floorplan,
    stick: int,
    frames_by_time: float,
    has_begun: bool,
) -> int:
    """Advance the worlds to a new picture. Returns how many frames that took."""
    notes, seen, best = all_notes[0], sightings[0], worlds[0]
    exits, tracks, all_pills = floorplan
    scratch, sticks = worlds[:1].copy(), np.zeros(HISTORY_FRAMES, dtype=np.int64)
    trial = timing.Trial(best, scratch, notes, seen, exits, sticks)
    costs = np.zeros(len(worlds), dtype=np.int64)
    _drop_impossible(seen, tracks, GHOSTS - best.absent_ghosts)
    if best.outcome == CAUGHT:  # Her mouth stands still, and would hold the clock back.
        seen.mouth = UNKNOWN
    if seen.is_pooled:
        pooling.drop_doubtful(trial, round(timing.frames_due(notes, frames_by_time)))
    elapsed = timing.count_frames(trial, frames_by_time)
    if seen.is_pooled:
        pooling.drop_doubtful_clock(notes, seen, best.clock + elapsed)
    timing.notice_speed_up(notes, seen, elapsed)
    remember_stick(notes.history, stick, elapsed)
    frames = _begin_play(worlds, elapsed) if has_begun and best.outcome == WAITING else elapsed
    _resume_if_moving(worlds, notes, seen, elapsed)
    timing.measure_lag(trial, frames)
    timing.explain_her_path(trial, frames)
    for index in range(len(worlds)):
        for frame in range(frames):
            model.advance(worlds[index], exits, sticks[frame])
        costs[index] = disagreement(worlds[index], notes, seen)
        for ghost in range(GHOSTS if elapsed > 1 else 0):
            costs[index] += is_missing(worlds[index], ghost, notes, seen)
    keep_the_best(worlds, notes, costs)
    is_wrong = disagreement(best, notes, seen) > 0
    _note_doubts(worlds, notes, seen)
    for index in range(len(worlds)):
        _place_player(worlds[index], seen, tracks)
        if is_wrong:
            _repair(worlds[index], index, notes, seen, tracks)
    identify(best, notes, seen)
    _note_sprites(notes, seen, elapsed)
    _update_pills(worlds, notes, seen, elapsed, all_pills)
    _halt_if_still(worlds, notes, seen, elapsed)
    return elapsed


@inner_kernel
def _drop_impossible(seen: Sighting, tracks: Ints, ghosts: int) -> None:
    """Drop sprites inside walls: they are misread, and would lead the model out of the maze."""
    if seen.x:
        seen.x, seen.y = _onto_track(tracks, seen.x, seen.y)
    if not tracks[seen.x, seen.y]:
        seen.x, seen.mouth = 0, UNKNOWN
    kept = 0
    for entry in range(seen.ghosts):
        x, y = _onto_track(tracks, seen.ghost_x[entry], seen.ghost_y[entry])
        is_in_game = kept < ghosts and seen.ghost_identity[entry] < ghosts
        if is_in_game and (tracks[x, y] or repair.inside_pen(x, y)):
            seen.ghost_x[entry], seen.ghost_y[entry] = x, y
            kept = keep_ghost(seen, entry, kept)
    seen.ghosts = kept


@inner_kernel
def _onto_track(tracks: Ints, x: int, y: int) -> tuple[int, int]:
    """Snap a place to its corridor, since a blurred picture can put a sprite a pixel beside it."""
    if not repair.inside_pen(x, y):
        for dx, dy in ((0, 0), (0, -1), (0, 1), (-1, 0), (1, 0)):
            if tracks[x + dx, y + dy]:
                return x + dx, y + dy
    return x, y


@inner_kernel
def _begin_play(worlds: Worlds, elapsed: int) -> int:
    """Play begins on a tick. Wind the worlds to just before it; return the frames since."""
    frames = (worlds[0].clock + elapsed) % TICK_FRAMES + 1
    for index in range(len(worlds)):
        worlds[index].clock = (worlds[index].clock + elapsed - frames) & 255
        worlds[index].outcome = PLAYING
    return int(frames)


@inner_kernel
def _resume_if_moving(worlds: Worlds, notes: Notes, seen: Sighting, elapsed: int) -> None:
    """End a halt of the model if a sprite that was drawn during it has moved since."""
    if not is_halted(worlds[0]):
        return
    ticks_due = (worlds[0].clock % TICK_FRAMES + elapsed) // TICK_FRAMES
    if worlds[0].outcome == PLAYING and worlds[0].pause_ticks <= ticks_due:
        return
    # A pooled picture may still show the frame before the halt.
    halted = notes.halted_frames - 2 * seen.is_pooled
    moved = seen.x != 0 and notes.player_unseen < halted
    moved &= pixels_apart(seen.x, seen.y, notes.player_x, notes.player_y) > seen.is_pooled
    for entry in range(seen.ghosts):
        ghost = seen.ghost_identity[entry]
        if ghost != UNKNOWN and notes.unseen[ghost] < halted and not seen.ghost_slack[entry]:
            x, y = notes.last_x[ghost], notes.last_y[ghost]
            moved |= pixels_apart(seen.ghost_x[entry], seen.ghost_y[entry], x, y) > 0
    if moved:
        notes.still_frames = 0
        for index in range(len(worlds)):
            if seen.is_pooled:
                pooling.undo_eating_ghost(worlds[index])
            worlds[index].outcome, worlds[index].pause_ticks = PLAYING, 0


@inner_kernel
def _place_player(world: World, seen: Sighting, tracks: Ints) -> None:
    if player_miss(world, seen) == 0 and (seen.x == 0 or seen.is_pooled):
        return
    world.x, world.y = seen.x, seen.y
    if seen.heading != UNKNOWN:
        world.heading = seen.heading
    if not repair.is_along_track(tracks[seen.x, seen.y], world.heading):
        world.heading ^= 1  # A quarter turn: she was misread, or is spinning as she dies.


@inner_kernel
def _repair(world: World, index: int, notes: Notes, seen: Sighting, tracks: Ints) -> None:
    clock_was_right = clock_fits(world.clock, seen)
    repair.fit_clock(world, seen)
    identify(world, notes, seen)
    strays = 0
    for entry in range(seen.ghosts):
        ghost = seen.ghost_match[entry]
        strays += (
            repair.fit_ghost(world, ghost, notes, seen, entry, tracks) and notes.last_x[ghost] != 0
        )
    if seen.ghosts and world.outcome == CAUGHT and _gap_to_danger(world) > 2 * model.CATCH_PIXELS:
        world.outcome = PLAYING  # A near miss.
    if index == 0:
        for ghost in range(GHOSTS if strays else 0):
            notes.is_unsure[ghost] = True
    elif clock_was_right and world.outcome == PLAYING and draw(notes, 4) == 0:
        # A wrong turn hints at the clock's next bit; a pixel's error, at its lowest ones.
        shift = repair.SHOWN_CLOCK_PERIOD * (draw(notes, 3) - 1) if strays else draw(notes, 7) - 3
        if clock_fits((world.clock + shift) & 255, seen):
            world.clock = (world.clock + shift) & 255


@inner_kernel
def _note_doubts(worlds: Worlds, notes: Notes, seen: Sighting) -> None:
    """Note surprises and unsure ghosts. A ghost that was hidden is no surprise in any place."""
    best = worlds[0]
    notes.surprises = player_miss(best, seen) > STRAY_PIXELS and notes.player_x != 0
    for entry in range(seen.ghosts):
        ghost = seen.ghost_match[entry]
        was_drawn = notes.last_x[ghost] != 0 and notes.unseen[ghost] == 0
        notes.surprises += was_drawn and ghost_distance(best, ghost, seen, entry) > STRAY_PIXELS
    for ghost in range(GHOSTS):
        x, y = best.ghost_x[ghost], best.ghost_y[ghost]
        for index in range(len(worlds)):
            apart = pixels_apart(x, y, worlds[index].ghost_x[ghost], worlds[index].ghost_y[ghost])
            notes.is_unsure[ghost] |= apart > STRAY_PIXELS


@inner_kernel
def _note_sprites(notes: Notes, seen: Sighting, elapsed: int) -> None:
    notes.still_frames += elapsed
    notes.ghosts_unseen = 0 if seen.ghosts + seen.has_more_ghosts else notes.ghosts_unseen + elapsed
    notes.player_unseen = 0 if seen.x else notes.player_unseen + elapsed
    if seen.x and (seen.x != notes.player_x or seen.y != notes.player_y):
        notes.player_x, notes.player_y, notes.still_frames = seen.x, seen.y, 0
    for ghost in range(GHOSTS):
        notes.unseen[ghost] += elapsed
    for entry in range(seen.ghosts):
        ghost, x, y = seen.ghost_match[entry], seen.ghost_x[entry], seen.ghost_y[entry]
        if x != notes.last_x[ghost] or y != notes.last_y[ghost]:
            notes.last_x[ghost], notes.last_y[ghost], notes.still_frames = x, y, 0
        notes.unseen[ghost] = notes.is_unsure[ghost] = 0
        notes.is_named[ghost] |= seen.ghost_identity[entry] != UNKNOWN


@inner_kernel
def _update_pills(worlds: Worlds, notes: Notes, seen: Sighting, elapsed: int, total: int) -> None:
    """Set the pills from the picture where they are in view, and from the model where hidden."""
    best = worlds[0]
    power_pills = best.power_pills | seen.power_pills
    for index in range(4):  # Odd ones are on the right.
        if seen.power_pills >> index & 1:
            notes.dark_frames[index] = 0
        elif seen.no_power_pills >> index & 1:
            # Count only frames when it should be lit: every picture may catch a blink's dark half.
            is_due = bool((best.clock + 1) & BLINK_BIT) != bool(index & 1)
            notes.dark_frames[index] += min(elapsed, 4) * 3 if is_due else 0
        if notes.dark_frames[index] > LONGEST_DARK_FRAMES:
            power_pills &= ~(1 << index)
    left = count_bits(power_pills)
    # Pills are drawn a frame ahead of sprites, so leave the one that she is reaching to the model.
    for dx, dy in ((-4, 0), (4, 0), (0, -2), (0, 6)):
        seen.no_pills[NEAREST_ROW[best.y + dy]] &= ~(1 << NEAREST_COLUMN[best.x + dx])
    for row in range(ROWS):
        best.pills[row] = (best.pills[row] | seen.pills[row]) & ~seen.no_pills[row]
        left += count_bits(best.pills[row])
    for index in range(len(worlds)):
        world = worlds[index]
        for row in range(ROWS):
            world.pills[row] = best.pills[row]
        world.power_pills, world.pills_left, world.pills_eaten = power_pills, left, total - left
        if left and world.outcome == CLEARED:
            world.outcome = PLAYING


@inner_kernel
def _halt_if_still(worlds: Worlds, notes: Notes, seen: Sighting, elapsed: int) -> None:
    """Notice a halt that the model missed."""
    best = worlds[0]
    # A pooled picture shows a pause's end late, and may have left out the ghosts that move.
    if seen.is_pooled and (best.pause_ticks > 1 or (seen.has_more_ghosts and not seen.ghosts)):
        notes.still_frames = 0
    is_still = notes.still_frames > LONGEST_STILL_FRAMES + 4 * seen.is_pooled
    if best.outcome == PLAYING and is_still and not is_halted(best):
        is_caught = _gap_to_danger(best) <= model.CATCH_PIXELS + 1
        is_overdue = notes.still_frames > (model.PAUSE_TICKS + 1) * TICK_FRAMES
        for index in range(len(worlds)):
            worlds[index].pause_ticks = 1
            if is_overdue and is_caught:
                worlds[index].outcome = CAUGHT
            elif best.pills_left == 0:
                worlds[index].outcome = CLEARED
    notes.halted_frames = notes.halted_frames + elapsed if is_halted(best) else 0


@inner_kernel
def _gap_to_danger(world: World) -> int:
    gap = model.OUT_OF_REACH
    for ghost in range(GHOSTS):
        if not world.edible[ghost] and not is_eyes(world.mode[ghost]):
            gap = min(gap, model.gap_to_ghost(world, ghost))
    return gap
