"""Turn the best world into the plain terms of a `GameState`."""

from functools import lru_cache
from typing import Any

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Plain, Records
from mspacbot.core.compiled import inner_kernel, int64, kernel
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Ghost, Player
from mspacbot.editions.atari.lattice import cells_of, exits_of, power_pill_bits, to_screen
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.world import (
    GHOST_NAMES,
    GHOST_STATES,
    is_absent,
    is_penned,
    state_number,
)
from mspacbot.editions.worlds import GHOSTS, STICK_TOWARD, TICK_FRAMES, World, Worlds
from mspacbot.vision.atari.track.evidence import is_missing
from mspacbot.vision.atari.track.notes import Notes

PLAYER_HIDDEN_FRAMES = 16
"""With no keys to follow her by, she is doubted once hidden this long: she passes a node or two."""
GHOST_HIDDEN_FRAMES = 40
"""A ghost hidden for longer may be doubted. Tuned from 24 to 40: a lower value catches more lost
ghosts, but doubts more right ones."""
_to_screen = inner_kernel(to_screen)
_DIRECTIONS = (*Direction, None)
_NO_HEADING = len(Direction)
_Tables = tuple[Ints, Ints, Ints, Ints]


def report(worlds: Worlds, all_notes: Records, maze: Maze, gain: int, is_moving: bool) -> Plain:
    """Fields of a state. `gain` is the score's rise on the picture's frame, or -1 if unknown."""
    pills = np.empty((2, len(maze)), np.bool_)
    _find_pills(worlds, all_notes, _tables_of(maze), gain, pills)
    fright_frames, her, *all_ghosts = _sprites(worlds, all_notes)
    ghosts = []
    for ghost, is_known, is_named, x, y, state, heading, unseen in all_ghosts:
        if is_known:
            name = GHOST_NAMES[ghost] if is_named else None
            direction = _DIRECTIONS[heading] if is_moving else None
            ghosts.append(Ghost(name, x, y, GHOST_STATES[state], direction, unseen))
    is_known, x, y, heading = her
    return {
        "player": Player(x, y, _DIRECTIONS[heading]) if is_known else None,
        "ghosts": tuple(ghosts),
        "pills": pills[0],
        "power_pills": pills[1],
        "fright_frames": fright_frames,
    }


@lru_cache(maxsize=16)
def _tables_of(maze: Maze) -> _Tables:
    return exits_of(maze), *cells_of(maze), power_pill_bits(maze)


@kernel
def is_any_hidden(worlds: Worlds, all_notes: Records, sightings: Records) -> bool:
    """Whether she, or a ghost in the maze, is long out of sight and may not be where it is put."""
    best, notes = worlds[0], all_notes[0]
    is_hidden = notes.player_x != 0 and notes.player_unseen > PLAYER_HIDDEN_FRAMES
    for stick in notes.history:
        is_hidden &= stick == 0  # The model follows her by her keys, unless this is a video.
    for ghost in range(GHOSTS - best.absent_ghosts):
        is_out = notes.last_x[ghost] != 0 and not is_penned(best.mode[ghost])
        if is_out and notes.unseen[ghost] > GHOST_HIDDEN_FRAMES:
            is_hidden |= notes.is_unsure[ghost] or is_missing(best, ghost, notes, sightings[0])
    return bool(is_hidden)


@inner_kernel
def _sprites(worlds: Worlds, all_notes: Records) -> tuple[Any, ...]:
    """The fright's frames, her and the ghosts at once, since a call costs more than the work."""
    best, notes = worlds[0], all_notes[0]
    x, y = _to_screen(best.x, best.y)
    return (
        best.fright_ticks * TICK_FRAMES,
        (notes.player_x != 0, x, y, best.heading),
        _ghost(best, notes, 3),
        _ghost(best, notes, 2),
        _ghost(best, notes, 1),
        _ghost(best, notes, 0),
    )


@inner_kernel
def _ghost(best: World, notes: Notes, ghost: int) -> tuple[Any, ...]:
    is_known = notes.last_x[ghost] != 0 and best.ghost_x[ghost] != 0 and not is_absent(best, ghost)
    x, y = _to_screen(best.ghost_x[ghost], best.ghost_y[ghost])
    heading = _NO_HEADING if is_penned(best.mode[ghost]) else best.ghost_heading[ghost]
    state = state_number(best, ghost)
    return ghost, is_known, notes.is_named[ghost] != 0, x, y, state, heading, notes.unseen[ghost]


@kernel
def _find_pills(
    worlds: Worlds, all_notes: Records, tables: _Tables, gain: int, pills: Bools
) -> None:
    """Fill two rows of `pills`, the second with the power pills.

    Sprites are drawn a frame late but the score is not, so it tells of a pill just eaten.
    """
    exits, rows, columns, power_bits = tables
    scratch, notes = worlds[:1].copy(), all_notes[0]
    now = scratch[0]
    expected = int64(notes.history[notes.lag])
    for stick in (expected, *STICK_TOWARD):
        advance(now, exits, stick)
        if gain < 0 or now.points - worlds[0].points == gain:
            break
        scratch[0] = worlds[0]
    for node in range(len(rows)):
        pills[0, node] = now.pills[rows[node]] >> columns[node] & 1
        pills[1, node] = now.power_pills & power_bits[node]
