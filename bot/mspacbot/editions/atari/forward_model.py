"""The Atari's forward model, as the planner uses it. `editions/forward.py` explains each kernel."""

from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import copy_records, first, inline_kernel, inner_kernel, int64
from mspacbot.core.joystick import DIRECTIONS
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, Ghost
from mspacbot.editions import forward
from mspacbot.editions.atari import lattice
from mspacbot.editions.atari import world as modes
from mspacbot.editions.atari.edition import next_late_fruit
from mspacbot.editions.atari.ghosts import exits_at, within_rows, wrapped
from mspacbot.editions.atari.model import POWER_PILL_X, POWER_PILL_Y, advance, gap_to_ghost
from mspacbot.editions.atari.world import GHOST_NAMES, LEAVING_PEN, new_worlds
from mspacbot.editions.forward import ForwardModel
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS, FRUITS_A_LEVEL
from mspacbot.editions.worlds import DX, DY, GHOSTS, LEFT, NO_DIRECTION, TICK_FRAMES, World, Worlds

GHOST_SLOWNESS = (1.33, 1.23, 1.14, 1.09)
"""Each ghost's least time for a distance over hers, worked out from the steps in `ghosts.py`."""
BOB_PIXELS = 4


class AtariForwardModel(ForwardModel):
    def pill_bits(self, maze: Maze) -> tuple[Ints, Ints, Ints]:
        return *lattice.cells_of(maze), lattice.power_pill_bits(maze)

    def nearest_nodes(self, maze: Maze) -> Ints:
        grid = np.full((lattice.ROWS, lattice.COLUMNS), maze.door or 0, dtype=np.int16)
        grid[lattice.cells_of(maze)] = np.arange(len(maze))
        width, height = self.places
        columns, rows = lattice.NEAREST_COLUMN[:width], lattice.NEAREST_ROW[:height]
        return np.ascontiguousarray(grid[np.ix_(rows, columns)].T)

    def door_of(self, maze: Maze) -> tuple[int, int, int]:
        return lattice.DOOR_X, lattice.DOOR_Y, LEFT

    def best_world(self, state: GameState) -> Worlds:
        belief = cast(Belief, state.inferred)
        worlds = copy_records(belief.worlds)
        x, y, heading, points = 0, 0, NO_DIRECTION, 0
        if state.fruit is not None:
            x, y = lattice.from_screen(state.fruit.x, state.fruit.y)
            heading, points = belief.fruit_heading, FRUIT_POINTS[state.fruit.kind]
        _put_fruit(worlds, x, y, heading, points)
        return worlds

    def ghosts_of(self, world: World) -> tuple[Ghost, ...]:
        fields = (world[name].tolist() for name in ("ghost_x", "ghost_y", "ghost_heading", "mode"))
        return tuple(
            Ghost(
                GHOST_NAMES[ghost],
                *lattice.to_screen(x, y),
                modes.ghost_state(world, ghost),
                None if modes.is_penned(mode) else DIRECTIONS[heading],
            )
            for ghost, (x, y, heading, mode) in enumerate(zip(*fields, strict=True))
            if ghost < GHOSTS - world["absent_ghosts"]
        )

    def full_fright_frames(self, worlds: Worlds) -> int:
        return int(first(worlds, "full_fright_ticks")) * TICK_FRAMES

    def fruit_lost_by_ending(self, state: GameState) -> tuple[float, Floats | float]:
        belief = cast(Belief, state.inferred)
        is_due = state.fruit is None and belief.fruits_come == FRUITS_A_LEVEL - 1
        is_late = state.level is None or state.level >= len(FRUITS)
        return (
            FRUIT_POINTS[FRUITS[belief.level_fruit]] if is_due else 0.0,
            _next_fruit_shortfall(belief.level_fruit) if is_late else 0.0,
        )


MODEL = AtariForwardModel(
    new_worlds=new_worlds,
    ghost_names=GHOST_NAMES,
    to_screen=lattice.to_screen,
    from_screen=lattice.from_screen,
    exits_of=lattice.exits_of,
    places=(lattice.LAST_X + 1, lattice.ROW_Y[-1] + 1),
    frames_a_pixel=(1.0, 4 / 3, 1.0, 4 / 3),
    link_frames=12,
    corner_pixels=0,
    turn_frames=2,  # She moves on every second frame.
    most_stall_pixels=0,
    pause_stops_clock=False,
    fruit_frames=1200,
    fright_runs_out=False,
)


class Belief(NamedTuple):
    """The tracker's `GameState.inferred`."""

    worlds: Worlds
    """Only the most likely world, at the moment that the picture shows: one frame before now."""
    coming: Ints
    """The joystick on each later frame, as far as the moves already made decide it."""
    fruit_heading: int
    fruits_come: int
    """How many of this level's two fruits have appeared."""
    level_fruit: int
    """This level's fruit, as an index of `FRUITS`."""
    model: ForwardModel = MODEL


@lru_cache
def _next_fruit_shortfall(fruit: int) -> Floats:
    """For each tick of the last pill, the points by which the next fruits fall short of bananas."""
    kinds = [FRUITS[next_late_fruit(fruit, clock)] for clock in range(0, 256, TICK_FRAMES)]
    points = np.array([FRUIT_POINTS[kind] for kind in kinds], dtype=np.float64)
    points = np.minimum(points, np.roll(points, 1))  # The last pill may come a tick early.
    return FRUITS_A_LEVEL * (max(FRUIT_POINTS.values()) - points)


@inner_kernel
def _put_fruit(worlds: Worlds, x: int, y: int, heading: int, points: int) -> None:
    world, row_y = worlds[0], lattice.ROW_Y[lattice.NEAREST_ROW[y]]
    is_bobbing = heading & 1 and abs(y - row_y) <= BOB_PIXELS
    world.fruit_x, world.fruit_y = x, row_y if is_bobbing else y
    world.fruit_heading, world.fruit_points = heading, points


@inner_kernel
def run_keys(world: World, exits: Ints, sticks: Ints) -> None:
    for stick in sticks:
        advance(world, exits, stick)


@inline_kernel
def ways_ahead(world: World, exits: Ints) -> int:
    if world.pause_ticks > 1:
        return int(1 << world.heading)
    ways = 1 << world.heading | 1 << (world.heading ^ 2)
    x, y = int64(world.x), int64(world.y)
    for _ in range(6 if world.heading & 1 else 8):
        here = exits_at(exits, x, y)
        ways |= here
        if here and not here >> world.heading & 1:
            break
        x, y = wrapped(x + DX[world.heading]), within_rows(y + DY[world.heading])
    return int(ways)


@inline_kernel
def ghost_count(world: World) -> int:
    return GHOSTS


@inline_kernel
def is_eyes(world: World, ghost: int) -> bool:
    return modes.is_eyes(world.mode[ghost])


@inline_kernel
def is_penned(world: World, ghost: int) -> bool:
    """To a planner, an absent ghost is one that never leaves the pen."""
    return modes.is_penned(world.mode[ghost]) or modes.is_absent(world, ghost)


@inline_kernel
def is_leaving_pen(world: World, ghost: int) -> bool:
    return world.mode[ghost] == LEAVING_PEN and not modes.is_absent(world, ghost)


@inline_kernel
def intent(world: World, ghost: int) -> int:
    return int(world.mode[ghost] + 32 * world.pause_ticks)


@inline_kernel
def fright_frames(world: World) -> int:
    return int(world.fright_ticks * TICK_FRAMES)


@inline_kernel
def guesses(world: World) -> int:
    return 0


@inline_kernel
def ghost_slowness(world: World, ghost: int) -> float:
    return GHOST_SLOWNESS[ghost]


@inline_kernel
def turn_back_percent(world: World, ghost: int) -> int:
    return 0


@inline_kernel
def unpredictability(world: World, ghost: int) -> float:
    return 0.0


@inline_kernel
def frames_to_door(world: World, ghost: int) -> int:
    return int(world.ghost_y[ghost] - lattice.DOOR_Y)


@inline_kernel
def slack_pixels(world: World) -> int:
    return 0


@inline_kernel
def power_pill_place(world: World, index: int) -> tuple[int, int]:
    return POWER_PILL_X[index], POWER_PILL_Y[index]


@inner_kernel
def draw_sample(world: World, number: int) -> None:
    """Do nothing, since nothing in the cartridge is random."""


MODEL.register(
    {
        forward.advance: advance,
        forward.run_keys: run_keys,
        forward.ways_ahead: ways_ahead,
        forward.ghost_count: ghost_count,
        forward.gap_to_ghost: gap_to_ghost,
        forward.is_eyes: is_eyes,
        forward.is_penned: is_penned,
        forward.is_leaving_pen: is_leaving_pen,
        forward.intent: intent,
        forward.fright_frames: fright_frames,
        forward.guesses: guesses,
        forward.ghost_slowness: ghost_slowness,
        forward.turn_back_percent: turn_back_percent,
        forward.unpredictability: unpredictability,
        forward.frames_to_door: frames_to_door,
        forward.slack_pixels: slack_pixels,
        forward.power_pill_place: power_pill_place,
        forward.draw_sample: draw_sample,
    }
)
