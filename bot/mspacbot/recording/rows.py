"""What was read and decided in a step, as a flat row of JSON fields."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from pydantic_core import to_json

from mspacbot.core.arrays import Bools, Picture, Plain, Point
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, GameState, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.core.step import Step

READING_FIELDS = (
    *("time", "held", "phase", "maze", "level", "score", "lives", "player", "ghosts", "fruit"),
    *("pills", "power_pills", "fright_frames", "elapsed_frames", "lag_frames", "doubts"),
)
DECISION_FIELDS = (
    *("move", "state", "why", "behaviours", "target", "path", "values", "ghost_paths", "notes"),
)


def row_of(step: Step) -> Plain:
    """Every recorded field, in forms that compare with `==` and never change afterwards."""
    state, decision = step.state, step.decision
    row = {name: getattr(state, name) for name in READING_FIELDS}
    row |= {name: getattr(decision, name) for name in DECISION_FIELDS}
    row["held"], row["move"] = state.held.name, decision.move.name
    row["ghosts"] = tuple(ghost[:-1] if ghost.gaze is None else ghost for ghost in state.ghosts)
    row["pills"], row["power_pills"] = _to_hex(state.pills), _to_hex(state.power_pills)
    row["values"] = {Direction(way).label: value for way, value in decision.values.items()}
    row["ghost_paths"] = dict(decision.ghost_paths)
    return row


def changed_fields(row: Plain, previous: Plain) -> Plain:
    return {
        name: value
        for name, value in row.items()
        if name not in previous or (value is not previous[name] and value != previous[name])
    }


def dump(value: Any) -> bytes:
    """Strict JSON, which a browser can read: an infinite number becomes a string."""
    return to_json(value, inf_nan_mode="strings", fallback=_plain)


def decode_steps(
    rows: Iterable[Plain], pictures: Iterable[Picture], first: int, edition: str
) -> Iterator[Step]:
    fields: Plain = {}
    for frame, (row, picture) in enumerate(zip(rows, pictures, strict=True), first):
        for name, value in row.items():
            fields[name] = value if value is None or name not in _PARSE else _PARSE[name](value)
        reading = {name: fields[name] for name in READING_FIELDS}
        nodes = len(fields["maze"] or ())
        for name in ("pills", "power_pills"):
            reading[name] = from_hex(fields[name], nodes)
        decision = Decision(**{name: fields[name] for name in DECISION_FIELDS})
        yield Step(picture, GameState(frame, edition, **reading), decision)


def from_hex(digits: str, count: int) -> Bools:
    return np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8), count=count).view(np.bool_)


def _to_hex(flags: Bools) -> str:
    return np.packbits(flags).tobytes().hex()


def _plain(value: Any) -> Any:
    return value.to_plain() if isinstance(value, Maze) else value.tolist()


def _direction(number: int | None) -> Direction | None:
    return None if number is None else Direction(number)


def _points(pairs: list[list[float]]) -> tuple[Point, ...]:
    return tuple(map(Point._make, pairs))


def _ghosts(rows: list[list[Any]]) -> tuple[Ghost, ...]:
    return tuple(
        Ghost(
            name and GhostName(name),
            x,
            y,
            GhostState(state),
            _direction(way),
            unseen,
            *map(Direction, gaze),
        )
        for name, x, y, state, way, unseen, *gaze in rows
    )


_PARSE: dict[str, Callable[[Any], Any]] = {
    "held": Joystick.__getitem__,
    "phase": Phase,
    "maze": Maze.from_plain,
    "player": lambda player: Player(player[0], player[1], _direction(player[2])),
    "ghosts": _ghosts,
    "fruit": Fruit._make,
    "doubts": tuple,
    "move": Joystick.__getitem__,
    "behaviours": tuple,
    "target": Point._make,
    "path": _points,
    "values": lambda values: {Direction[way.upper()]: float(v) for way, v in values.items()},
    "ghost_paths": lambda paths: {name: _points(path) for name, path in paths.items()},
    "notes": tuple,
}
