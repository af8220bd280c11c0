"""Turn the best world into the plain terms of a `GameState`."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Bools, Ints
from mspacbot.core.compiled import inner_kernel, int64, kernel
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Ghost, GhostState, Player
from mspacbot.editions.atari.lattice import (
    cells_of,
    exits_of,
    power_pill_bits,
    to_screen,
)
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.world import FLASH_TICKS, GHOST_NAMES, is_eyes, is_penned
from mspacbot.editions.worlds import GHOSTS, STICK_TOWARD, TICK_FRAMES, Worlds
from mspacbot.vision.atari.trail import Trail

_DIRECTIONS = (*Direction, None)
_STATES = (GhostState.NORMAL, GhostState.EDIBLE, GhostState.FLASHING, GhostState.EYES)
_NO_HEADING = len(Direction)


class Report(NamedTuple):
    player: Player | None
    ghosts: tuple[Ghost, ...]
    pills: Bools
    power_pills: Bools
    fright_frames: int


def report(worlds: Worlds, trails: Trail, maze: Maze, gain: int, is_moving: bool) -> Report:
    """`gain` is what the score rose by on the picture's own frame, or -1 if that is unknown."""
    pills, power_pills = _pills_now(
        worlds, trails, exits_of(maze), *cells_of(maze), power_pill_bits(maze), gain
    )
    her, *ghosts = _sprites(worlds, trails).tolist()
    x, y, heading, was_seen, fright_ticks, _ = her
    return Report(
        Player(*to_screen(x, y), _DIRECTIONS[heading]) if was_seen else None,
        tuple(
            Ghost(
                name if is_named else None,
                *to_screen(x, y),
                _STATES[state],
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
def _sprites(worlds: Worlds, trails: Trail) -> Ints:
    """A row for her, then one for each ghost: reading records field by field is slow in Python."""
    best, trail = worlds[0], trails[0]
    rows = np.zeros((1 + GHOSTS, 6), dtype=np.int64)
    _fill(rows[0], best.x, best.y, best.heading, trail.player_x, best.fright_ticks, 0)
    for ghost in range(GHOSTS):
        mode = best.mode[ghost]
        state = 3 * is_eyes(mode) + best.edible[ghost] * (1 + (best.fright_ticks <= FLASH_TICKS))
        heading = _NO_HEADING if is_penned(mode) else best.ghost_heading[ghost]
        if trail.last_x[ghost]:
            x, y = best.ghost_x[ghost], best.ghost_y[ghost]
            _fill(rows[1 + ghost], x, y, heading, state, trail.unseen[ghost], trail.is_named[ghost])
    return rows


@inner_kernel
def _fill(row: Ints, *values: int) -> None:
    row[0], row[1], row[2], row[3], row[4], row[5] = values


@kernel
def _pills_now(
    worlds: Worlds,
    trails: Trail,
    exits: Ints,
    rows: Ints,
    columns: Ints,
    power_bits: Ints,
    gain: int,
) -> tuple[Bools, Bools]:
    """Sprites are drawn a frame late but the score is not, so it tells of a pill just eaten."""
    scratch, trail = worlds[:1].copy(), trails[0]
    now = scratch[0]
    expected = int64(trail.history[trail.lag])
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
