"""The arcade's answers to a planner's questions. `editions/forward.py` explains the kernels."""

from typing import NamedTuple, cast

import numpy as np

from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import copy_records, first, inline_kernel, inner_kernel, int64
from mspacbot.core.joystick import DIRECTIONS
from mspacbot.core.maze import Maze
from mspacbot.core.state import GameState, Ghost
from mspacbot.editions import forward
from mspacbot.editions.arcade import world as modes
from mspacbot.editions.arcade.ghosts import BAD_LUCK, hunting_speed, put_off_reversal
from mspacbot.editions.arcade.lattice import FIRST_Y, MOST_COLUMNS, MOST_ROWS, TILE, loop_cells_of
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.rules import MOST_SLACK
from mspacbot.editions.arcade.tiles import TILES, WAYS, exits_of, tile_ahead, tile_at
from mspacbot.editions.arcade.world import (
    ABSENT,
    GHOST_NAMES_OR_NONE,
    IN_PEN,
    LEAVING_PEN,
    PLACES,
    board_fields,
    from_screen,
    loops_of,
    new_worlds,
    pen_place,
    pill_bits_of,
    place_on,
    spans_to_ghost,
    to_screen,
)
from mspacbot.editions.forward import ForwardModel
from mspacbot.editions.scoring import FIRST_GHOST_POINTS
from mspacbot.editions.worlds import PLAYING, STICK_TOWARD, World, Worlds

CATCH_PIXELS = 2
"""A catch by sharing a tile reaches about this many pixels further than the Atari's catch."""
TIMER_SLIP_FRAMES = 4
MOST_SCALED_POINTS = 1000
PREDICTABLE, UNPREDICTABLE = 85, 60
"""The percent of its choices foreseen at which a ghost's unpredictability is 0, and at which it is
1. Blind guesses get about 45."""
OFTEN_BACK = 35
"""From this `turns_back` a ghost is fully unpredictable. Changes of mode alone stay below it."""

# These three apply once for each pixel of slack:
SLACK_DOUBT = 0.2
"""A ghost's choice can hang on a pixel of her place, so it is at least this unpredictable."""
EARLY_RECOVERY_FRAMES = 6
BOX_PIXELS = 3
"""Until the reach of a catch has been seen, it is taken to be this many pixels longer."""


class ArcadeForwardModel(ForwardModel):
    def pill_bits(self, maze: Maze) -> tuple[Ints, Ints, Ints]:
        return *pill_bits_of(maze), np.zeros(len(maze), dtype=np.int8)

    def nearest_nodes(self, maze: Maze) -> Ints:
        grid = np.full((MOST_COLUMNS, MOST_ROWS), maze.door or 0, dtype=np.int16)
        grid.T[loop_cells_of(maze)] = np.arange(len(maze))
        return grid.repeat(TILE, axis=0).repeat(TILE, axis=1)

    def door_of(self, maze: Maze) -> tuple[int, int, int]:
        board = board_fields(maze)
        return board["door_x"], board["door_y"], board["door_heading"]

    def pixel_on(self, maze: Maze, x: float, y: float, cut: int) -> tuple[tuple[int, int], bool]:
        place, (width, height) = place_on(maze, x, y), loops_of(maze)
        return place, cut <= place[0] < width - cut and cut <= place[1] - FIRST_Y < height - cut

    def believed_world(self, state: GameState) -> Worlds:
        return copy_records(cast(Belief, state.inferred).worlds)

    def best_world(self, state: GameState) -> Worlds:
        worlds = self.believed_world(state)
        _assume_the_worst(worlds)
        return worlds

    def tunnel_cut(self, state: GameState) -> int:
        return int(cast(Belief, state.inferred).worlds["rules"]["tunnel_cut"][0])

    def ghosts_of(self, world: World) -> tuple[Ghost, ...]:
        fright = int(world["fright_frames"])
        fields = ("ghost_x", "ghost_y", "ghost_heading", "mode", "edible")
        rows = zip(GHOST_NAMES_OR_NONE, *(world[field].tolist() for field in fields), strict=True)
        return tuple(
            Ghost(name, *to_screen(x, y), modes.state_of(mode, edible, fright), DIRECTIONS[heading])
            for name, x, y, heading, mode, edible in rows
            if mode != ABSENT
        )

    def full_fright_frames(self, worlds: Worlds) -> int:
        return int(first(worlds["rules"], "fright_frames"))

    def fruit_lost_by_ending(self, state: GameState) -> tuple[float, Floats | float]:
        """None is lost: the second fruit comes with dozens of pills left; late fruit is random."""
        return 0.0, 0.0


MODEL = ArcadeForwardModel(
    new_worlds=new_worlds,
    ghost_names=GHOST_NAMES_OR_NONE,
    to_screen=to_screen,
    from_screen=from_screen,
    exits_of=exits_of,
    places=PLACES,
    frames_a_pixel=(0.8, 0.8, 0.8, 0.8),  # From level 5.
    link_frames=6,
    corner_pixels=TILE // 2,
    turn_frames=1,
    most_stall_pixels=6,
    pause_stops_clock=True,
    fruit_frames=600,
    fright_runs_out=True,
)


class Belief(NamedTuple):
    """The tracker's `GameState.inferred`."""

    worlds: Worlds
    """An array of one world, as the picture shows it. Its random seed is not the game's."""
    coming: Ints
    model: ForwardModel = MODEL


@inner_kernel
def _assume_the_worst(worlds: Worlds) -> None:
    """Replace random turns with bad luck, or a search would pick the luck that suits it."""
    world = worlds[0]
    world.chance = BAD_LUCK
    # A planner's prices assume the machine's points for a ghost, so scale the others to match.
    scale = FIRST_GHOST_POINTS / max(world.ghost_points, 1)
    world.pill_points = min(round(world.pill_points * scale), MOST_SCALED_POINTS)
    world.power_pill_points = min(round(world.power_pill_points * scale), MOST_SCALED_POINTS)
    world.ghost_points = FIRST_GHOST_POINTS
    world.rules.fright_frames = max(
        world.rules.fright_frames - EARLY_RECOVERY_FRAMES * world.rules.slack, 0
    )
    _shorten_fright(world, EARLY_RECOVERY_FRAMES * world.rules.slack)


@inline_kernel
def _shorten_fright(world: World, frames: int) -> None:
    world.fright_frames = max(world.fright_frames - frames, min(world.fright_frames, 1))


@inner_kernel
def advance_past_pause(world: World, exits: Ints, stick: int) -> None:
    """Advance one frame, skipping any pause: it lasts a second, in which nothing can be decided.

    Each call must move the clock by one, even from within a pause, or plans get out of step.
    """
    clock = world.clock
    while (world.clock == clock or world.pause_frames) and world.outcome == PLAYING:
        advance(world, exits, stick)


@inner_kernel
def run_keys(world: World, exits: Ints, sticks: Ints) -> None:
    """Run a frame for each stick, then skip any pause left: the next key is down by its end."""
    for stick in sticks:
        advance(world, exits, stick)
    while world.pause_frames and world.outcome == PLAYING:
        advance(world, exits, STICK_TOWARD[world.heading])


@inline_kernel
def ways_ahead(world: World, exits: Ints) -> int:
    x, y, heading = int64(world.x), int64(world.y), world.heading
    ways = tile_at(exits, x, y) & WAYS
    if ways >> heading & 1:
        column, row = tile_ahead(world, x, y, heading, True)
        ways |= exits[TILES, row, column] & WAYS
    return int(ways | 1 << heading)


@inline_kernel
def ghost_count(world: World) -> int:
    return int64(world.ghosts)


@inline_kernel
def gap_to_ghost(world: World, ghost: int) -> int:
    """With slack a ghost round a corner counts as nearer: some programs catch when boxes touch."""
    across, down = spans_to_ghost(world, ghost, world.x, world.y)
    slack = world.rules.slack
    reach = CATCH_PIXELS + BOX_PIXELS * slack * world.rules.may_catch_afar
    return int(across + down - min(across, down) * slack // MOST_SLACK - reach)


@inline_kernel
def is_eyes(world: World, ghost: int) -> bool:
    return modes.is_eyes(world.mode[ghost])


@inline_kernel
def is_penned(world: World, ghost: int) -> bool:
    return modes.is_penned(world.mode[ghost])


@inline_kernel
def is_leaving_pen(world: World, ghost: int) -> bool:
    """With slack any waiting ghost counts, since another program may release it at any time."""
    mode = world.mode[ghost]
    return bool(mode == LEAVING_PEN or (mode == IN_PEN and world.rules.slack))


@inline_kernel
def intent(world: World, ghost: int) -> int:
    if world.rules.slack:
        return int(world.edible[ghost])
    return int(world.mode[ghost] * 4 + world.gaze[ghost])


@inline_kernel
def fright_frames(world: World) -> int:
    return int(world.fright_frames)


@inline_kernel
def guesses(world: World) -> int:
    return int(BAD_LUCK - world.chance)


@inline_kernel
def ghost_slowness(world: World, ghost: int) -> float:
    return float(world.rules.her_speed[0] / hunting_speed(world, ghost))


@inline_kernel
def turn_back_percent(world: World, ghost: int) -> int:
    return int64(world.rules.turns_back[ghost])


@inline_kernel
def unpredictability(world: World, ghost: int) -> float:
    share = (PREDICTABLE - world.rules.obedience[ghost]) / (PREDICTABLE - UNPREDICTABLE)
    share = max(share, world.rules.turns_back[ghost] >= OFTEN_BACK, SLACK_DOUBT * world.rules.slack)
    return float(min(share, 1.0))


@inline_kernel
def frames_to_door(world: World, ghost: int) -> int:
    _, depth = pen_place(world, world.ghost_x[ghost], world.ghost_y[ghost])
    return 0 if world.rules.ghosts_leap else depth


@inline_kernel
def slack_pixels(world: World) -> int:
    return int64(world.rules.slack)


@inline_kernel
def power_pill_place(world: World, index: int) -> tuple[int, int]:
    return int64(world.power_x[index]), int64(world.power_y[index])


@inner_kernel
def draw_sample(world: World, number: int) -> None:
    """Seed the random turns, delay her by a frame, and put the believed timers a little out."""
    world.chance = world.clock + (number << 16)
    world.chewing += 1
    put_off_reversal(world, TIMER_SLIP_FRAMES)
    _shorten_fright(world, TIMER_SLIP_FRAMES)


MODEL.register(
    {
        forward.advance: advance_past_pause,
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
