"""Put a plan into words and lines for the viewer."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mspacbot.agents.planner.follow import danger_map, escape_and_lure, first_ghost_eaten
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.plan import Plan
from mspacbot.core.arrays import Ints, Point
from mspacbot.core.joystick import Direction
from mspacbot.editions.forward import ForwardModel
from mspacbot.editions.worlds import CAUGHT, CLEARED, Worlds

SHOWN_FRAMES = 256
POINT_FRAMES = 4
GHOST_PATH_FRAMES = 96
LURE_SHARE = 0.3
DOOMED = "No Way Out"


def explain(plan: Plan, tables: MazeTables) -> dict[str, Any]:
    """The fields of a `Decision` other than its move, as of the start of the current step."""
    step, model = plan.steps_done, plan.model
    course, values = plan.course(tables, step)[:SHOWN_FRAMES], plan.values[step]
    is_proved, lure_share = escape_and_lure(course, tables)
    state, why, frame = _purpose(course, lure_share)
    escape = "Escape Proved" if is_proved else "Escape Estimated"
    ghosts = course[: GHOST_PATH_FRAMES + 1 : POINT_FRAMES]
    ghost_x, ghost_y = ghosts["ghost_x"].T, ghosts["ghost_y"].T
    return {
        "state": state,
        "why": why,
        "behaviours": ("Play For Time" if state == DOOMED else escape,),
        "target": model.to_screen(int(course["x"][frame]), int(course["y"][frame])),
        "path": _line(model, course["x"][::POINT_FRAMES], course["y"][::POINT_FRAMES]),
        "weights": danger_map(ghosts, tables),
        "values": {
            way: round(value)
            for way, value in zip(Direction, values.tolist(), strict=True)
            if np.isfinite(value)
        },
        "ghost_paths": {
            name.value if name else f"ghost {index + 1}": _line(
                model, ghost_x[index], ghost_y[index]
            )
            for index, name in enumerate(model.ghost_names)
            if ghost_x[index, 0] or ghost_y[index, 0]  # An absent one is at (0, 0).
        },
    }


def _purpose(course: Worlds, lure_share: float) -> tuple[str, str, int]:
    """What the plan is for, why, and the frame on which that happens."""
    start, end = course[0], course[-1]
    if end.outcome == CAUGHT:
        return DOOMED, "every future found ends with her caught", _change(course["outcome"])
    if start.fruit_x and not end.fruit_x:
        return "Take Fruit", "the fruit is within reach", _change(course["fruit_x"] > 0)
    if start.edible.any() and (frame := first_ghost_eaten(course)):
        return "Chase Ghosts", "the best future eats a ghost", frame
    if end.power_pills != start.power_pills:
        why = f"the plan that takes it earns {end.points - start.points} points"
        return "Eat Power Pill", why, _change(course["power_pills"])
    if end.outcome == CLEARED:
        return "Finish Level", "the last pills are within reach", _change(course["outcome"])
    if lure_share > LURE_SHARE:
        return "Lure Ghosts", "ghosts are gathering near a power pill", -1
    if end.pills_left < start.pills_left:
        return "Eat Pills", f"the best future eats {start.pills_left - end.pills_left}", -1
    return "Travel", "nothing can be eaten safely within the search", -1


def _change(series: Any) -> int:
    return int(np.argmax(series != series[0]))


def _line(model: ForwardModel, x: Ints, y: Ints) -> tuple[Point, ...]:
    return tuple(map(_cached(model.to_screen), x.tolist(), y.tolist()))


@cache
def _cached(to_screen: Callable[[float, float], Point]) -> Callable[[float, float], Point]:
    return cache(to_screen)
