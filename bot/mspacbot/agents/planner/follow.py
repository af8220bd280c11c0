"""Carry a plan out: where to plan from, whether the plan still holds, and what to press."""

import numpy as np

from mspacbot.agents.planner.leads import has_escape, is_deadly
from mspacbot.agents.planner.maze_tables import ROUTE_LEGS, MazeTables
from mspacbot.agents.planner.value import lure_share
from mspacbot.core.arrays import Floats, Ints
from mspacbot.core.compiled import inner_kernel, int64, kernel
from mspacbot.editions.forward import (
    advance,
    gap_to_ghost,
    ghost_count,
    intent,
    is_eyes,
    is_penned,
    run_keys,
    slack_pixels,
    unpredictability,
)
from mspacbot.editions.worlds import (
    NO_DIRECTION,
    PLAYING,
    STICK_TOWARD,
    TICK_FRAMES,
    World,
    Worlds,
)

DANGER_FRAMES = 30
LURE_FRAMES = 80.0
FAR_PIXELS = 32
"""A ghost this far from her may drift twice as much as one beside her."""
DRIFT_PIXELS, CHECKED_STEPS = 2, 12
"""A plan holds if its next `CHECKED_STEPS`, run again, stay within `DRIFT_PIXELS` of it."""
NEAR_FRUIT_PIXELS, FRUIT_SLACK_PIXELS = 24, 6
"""A fruit within `NEAR_FRUIT_PIXELS` of her ends a plan if it strays over `FRUIT_SLACK_PIXELS`. It
bobs and takes turns that are not foreseen, which can wait while it is further off."""
SETTLE_FRAMES = 3
"""A turn's key is held this long after the turn, in case the turn comes late."""


@kernel
def move_to_landing(
    roots: Worlds, exits: Ints, coming: Ints, fruit_share: float
) -> tuple[int, bool]:
    """Run the frames before a new key lands. Returns the pills left, and whether there is fruit."""
    root = roots[0]
    root.fruit_points = np.rint(root.fruit_points * fruit_share)
    root.fruit_x = root.fruit_x if fruit_share else 0
    run_keys(root, exits, coming)
    if root.pills_left:
        root.outcome = PLAYING  # If she seems lost already, play on: the model may be wrong.
    return int(root.pills_left), bool(root.fruit_x)


@kernel
def foresee(roots: Worlds, plan: Ints, exits: Ints, course: Worlds) -> None:
    """Fill `course` with the world on each frame of the plan, the root first."""
    course[0] = roots[0]
    for frame in range(1, len(course)):
        course[frame] = course[frame - 1]
        step = min((roots[0].clock % TICK_FRAMES + frame - 1) // TICK_FRAMES, len(plan) - 1)
        if plan[step] != NO_DIRECTION:
            advance(course[frame], exits, STICK_TOWARD[plan[step]])


@kernel
def frames_gone(roots: Worlds, course: Worlds, by_clock: int) -> int:
    """The frames that she has gone along `course`: `by_clock`, or one off if that fits better."""
    root, best = roots[0], by_clock
    if by_clock + 1 < len(course) and _her_drift(root, course[by_clock]) > 1:
        for frames in (max(by_clock - 1, 0), by_clock + 1):
            if _her_drift(root, course[frames]) < _her_drift(root, course[best]):
                best = frames
    return best


@kernel
def holds(roots: Worlds, course: Worlds, ways: Ints, exits: Ints) -> bool:
    """Whether the game is on the plan's course, or so near that it leads to much the same."""
    root, expected, slack = roots[0], course[0], slack_pixels(roots[0])
    fruit_gap = abs(root.fruit_x - root.x) + abs(root.fruit_y - root.y)
    fruit_drift = abs(root.fruit_x - expected.fruit_x) + abs(root.fruit_y - expected.fruit_y)
    if root.fruit_x and fruit_gap <= NEAR_FRUIT_PIXELS and fruit_drift > FRUIT_SLACK_PIXELS:
        return False
    if ghost_count(root) != ghost_count(expected):
        return False
    same = _is_near(root, expected, slack, 2 * slack)
    same &= slack > 0 or (root.clock == expected.clock and root.heading == expected.heading)
    for ghost in range(ghost_count(root)):
        same &= intent(root, ghost) == intent(expected, ghost)
    if same:
        return True
    trial = course[: CHECKED_STEPS * TICK_FRAMES].copy()
    foresee(roots, ways, exits, trial)
    for frame in range(len(trial)):
        if not _is_near(trial[frame], course[frame], DRIFT_PIXELS, DRIFT_PIXELS):
            return False
    end, planned = trial[len(trial) - 1], course[len(trial) - 1]
    is_as_rich = end.power_pills == planned.power_pills and end.chain >= planned.chain
    return bool(is_as_rich and end.outcome == planned.outcome)


@kernel
def retraces(roots: Worlds, course: Worlds, ways: Ints, exits: Ints) -> bool:
    """Whether `ways`, pressed from `roots`, leave her about where and as `course` does."""
    trial = course.copy()
    foresee(roots, ways, exits, trial)
    end, planned = trial[len(trial) - 1], course[len(trial) - 1]
    return bool(end.heading == planned.heading and _her_drift(end, planned) <= 2 * DRIFT_PIXELS)


@inner_kernel
def _is_near(world: World, expected: World, her_pixels: int, ghost_pixels: int) -> bool:
    is_near = _her_drift(world, expected) <= her_pixels
    for ghost in range(ghost_count(world)):
        drift = abs(world.ghost_x[ghost] - expected.ghost_x[ghost])
        drift += abs(world.ghost_y[ghost] - expected.ghost_y[ghost])
        is_near &= drift <= ghost_pixels * (1 + gap_to_ghost(world, ghost) / FAR_PIXELS)
    return bool(is_near)


@inner_kernel
def _her_drift(world: World, expected: World) -> int:
    return int(abs(world.x - expected.x) + abs(world.y - expected.y))


@kernel
def doubts(worlds: Worlds) -> tuple[int, float, int]:
    """The slack in pixels, the ghosts' mean unpredictability, and how many ghosts there are."""
    world, total = worlds[0], 0.0
    for ghost in range(ghost_count(world)):
        total += unpredictability(world, ghost)
    return slack_pixels(world), total / ghost_count(world), ghost_count(world)


@kernel
def way_to_press(
    course: Worlds, now: int, exits: Ints, turn_frames: int, lead_frames: int, settled: bool
) -> int:
    """Her next turn if it is due, or if pressing it early changes nothing; else her heading.

    An early key must be harmless a frame before `now` too, since it may land sooner than usual.
    With slack a plan is new every few frames, and the key must not come up each time.
    """
    heading = course[now].heading
    may_lead = settled and (now > 0 or slack_pixels(course[now]) > 0)
    for frame in range(now + 1, min(now + max(lead_frames, turn_frames) + 1, len(course))):
        turn = course[frame].heading
        if turn != heading:
            is_due, lead = frame - now <= turn_frames, course[max(now - 1, 0) : frame + 1]
            is_early = may_lead and _is_harmless(lead.copy(), exits, turn)
            return int(turn if is_due or is_early else heading)
    return int(heading)


@inner_kernel
def _is_harmless(course: Worlds, exits: Ints, way: int) -> bool:
    trial = course[0]
    for frame in range(1, len(course)):
        advance(trial, exits, STICK_TOWARD[way])
        if trial.x != course[frame].x or trial.y != course[frame].y:
            return False
    return True


@kernel
def escape_and_lure(course: Worlds, tables: MazeTables) -> tuple[bool, float]:
    """Whether an escape is proved on each of the next few steps, and how well the lure is set."""
    is_proved, leads = True, np.empty((2, ROUTE_LEGS), dtype=np.float32)
    for frame in range(0, min(4 * TICK_FRAMES, len(course)), TICK_FRAMES):
        is_proved &= has_escape(course[frame], tables, leads)
    end = course[len(course) - 1]
    here = int64(tables.node_at[end.x, end.y])
    return is_proved, lure_share(end, tables, here, LURE_FRAMES, LURE_FRAMES)


@kernel
def first_ghost_eaten(course: Worlds) -> int:
    """The frame of `course` on which she first eats a ghost, or 0 if she eats none."""
    for frame in range(1, len(course)):
        for ghost in range(ghost_count(course[0])):
            if course[frame - 1].edible[ghost] and is_eyes(course[frame], ghost):
                return frame
    return 0


@kernel
def danger_map(course: Worlds, tables: MazeTables) -> Floats:
    """For each world and node: 1,000 under a deadly ghost, falling to 0 half a second from it."""
    nearness = np.zeros((len(course), len(tables.node_row)), dtype=np.int16)
    for step in range(len(course)):
        world = course[step]
        for ghost in range(ghost_count(world)):
            if is_deadly(world, ghost, 0.0) and not is_penned(world, ghost):
                frames = tables.frames_between[
                    tables.node_at[world.ghost_x[ghost], world.ghost_y[ghost]]
                ]
                for node in range(len(frames)):
                    nearness[step, node] = max(nearness[step, node], DANGER_FRAMES - frames[node])
    return nearness * np.float32(1000 / DANGER_FRAMES)
