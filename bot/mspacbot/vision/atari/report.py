"""Turn the best world into the plain terms of a `GameState`."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Records
from mspacbot.core.compiled import inner_kernel, int64, kernel
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Ghost, Player
from mspacbot.editions.atari.lattice import (
    cells_of,
    exits_of,
    power_pill_bits,
    to_screen,
)
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.world import (
    GHOST_NAMES,
    GHOST_STATES,
    is_absent,
    is_penned,
    state_number,
)
from mspacbot.editions.worlds import GHOSTS, STICK_TOWARD, TICK_FRAMES, Worlds
from mspacbot.vision.atari.evidence import is_missing

HIDDEN_FRAMES = 16
"""In this time a ghost passes a node or two."""
_DIRECTIONS = (*Direction, None)
_NO_HEADING = len(Direction)


class Report(NamedTuple):
    player: Player | None
    ghosts: tuple[Ghost, ...]
    pills: Bools
    power_pills: Bools
    fright_frames: int


def report(worlds: Worlds, all_notes: Records, maze: Maze, gain: int, is_moving: bool) -> Report:
    """`gain` is what the score rose by on the picture's own frame, or -1 if that is unknown."""
    pills, power_pills = _pills_now(
        worlds, all_notes, exits_of(maze), *cells_of(maze), power_pill_bits(maze), gain
    )
    her, *ghosts = _sprites(worlds, all_notes).tolist()
    x, y, heading, was_seen, fright_ticks, _ = her
    return Report(
        Player(*to_screen(x, y), _DIRECTIONS[heading]) if was_seen else None,
        tuple(
            Ghost(
                name if is_named else None,
                *to_screen(x, y),
                GHOST_STATES[state],
                _DIRECTIONS[heading] if is_moving else None,
                unseen,
            )
            for name, (x, y, heading, state, unseen, is_named) in zip(
                GHOST_NAMES, ghosts, strict=True
            )
            if x
        )[::-1],
        pills,
        power_pills,
        fright_ticks * TICK_FRAMES,
    )


@kernel
def is_any_hidden(worlds: Worlds, all_notes: Records, sightings: Records) -> bool:
    """Whether she, or a ghost in the maze, has been out of sight for long enough to be lost."""
    best, notes = worlds[0], all_notes[0]
    is_hidden = notes.player_x != 0 and notes.player_unseen > HIDDEN_FRAMES
    for ghost in range(GHOSTS - best.absent_ghosts):
        is_out = notes.last_x[ghost] != 0 and not is_penned(best.mode[ghost])
        is_hidden |= is_out and notes.unseen[ghost] > HIDDEN_FRAMES
        is_hidden |= is_missing(best, ghost, notes, sightings[0])
    return bool(is_hidden)


@kernel
def _sprites(worlds: Worlds, all_notes: Records) -> Ints:
    """A row for her, then one for each ghost: reading records field by field is slow in Python."""
    best, notes = worlds[0], all_notes[0]
    rows = np.zeros((1 + GHOSTS, 6), dtype=np.int64)
    _fill(rows[0], best.x, best.y, best.heading, notes.player_x, best.fright_ticks, 0)
    for ghost in range(GHOSTS):
        state = state_number(best, ghost)
        heading = _NO_HEADING if is_penned(best.mode[ghost]) else best.ghost_heading[ghost]
        if notes.last_x[ghost] and not is_absent(best, ghost):
            x, y = best.ghost_x[ghost], best.ghost_y[ghost]
            _fill(rows[1 + ghost], x, y, heading, state, notes.unseen[ghost], notes.is_named[ghost])
    return rows


@inner_kernel
def _fill(row: Ints, *values: int) -> None:
    row[0], row[1], row[2], row[3], row[4], row[5] = values


@kernel
def _pills_now(
    worlds: Worlds,
    all_notes: Records,
    exits: Ints,
    rows: Ints,
    columns: Ints,
    power_bits: Ints,
    gain: int,
) -> tuple[Bools, Bools]:
    """Sprites are drawn a frame late but the score is not, so it tells of a pill just eaten."""
    scratch, notes = worlds[:1].copy(), all_notes[0]
    now = scratch[0]
    expected = int64(notes.history[notes.lag])
    for stick in (expected, *STICK_TOWARD):
        advance(now, exits, stick)
        if gain < 0 or now.points - worlds[0].points == gain:
            break
        scratch[0] = worlds[0]
    pills = np.zeros(len(rows), dtype=np.bool_)
    power_pills = np.zeros(len(rows), dtype=np.bool_)
    for node in range(len(rows)):
        pills[node] = now.pills[rows[node]] >> columns[node] & 1
        power_pills[node] = now.power_pills & power_bits[node]
    return pills, power_pills
