"""What was read and decided in a step, as a flat row of JSON fields."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from mspacbot.core.arrays import Bools, Picture, Plain, Point
from mspacbot.core.decision import Decision
from mspacbot.core.edition import Edition
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import (
    Count,
    Seconds,
    checked,
    require,
)
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import Fruit, GameState, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.core.step import Step

READING_FIELDS = (
    *("time", "held", "phase", "maze", "level", "score", "lives", "player", "ghosts", "fruit"),
    *("pills", "power_pills", "fright_frames", "elapsed_frames", "lag_frames", "doubts"),
    "rules",
)
DECISION_FIELDS = (
    *("move", "state", "why", "behaviours", "target", "path", "values", "ghost_paths", "notes"),
)

_Pixels: TypeAlias = Annotated[float, Field(strict=True, ge=-64, le=640)]
_Side: TypeAlias = Annotated[int, Field(strict=True, ge=1, le=640)]
_Frames: TypeAlias = Annotated[int, Field(strict=True, ge=0, le=10_000)]
_Way: TypeAlias = Literal[0, 1, 2, 3]
_Flags: TypeAlias = Annotated[str, Field(pattern="^([0-9a-fA-F]{2})*$")]
_Name: TypeAlias = GhostName | None


class _MazeNumber(TypedDict):
    number: int | None


class _Reading(TypedDict, total=False):
    """Of a row, the fields that are computed with. The agent's are only ever shown."""

    by_person: bool
    size: tuple[_Side, _Side]
    time: Seconds
    held: Annotated[str, Field(pattern="^(NOOP|UP|DOWN|(UP|DOWN)?(LEFT|RIGHT))$")]
    phase: Phase | None
    level: Count | None
    score: Count | None
    lives: Count | None
    player: tuple[_Pixels, _Pixels, _Way | None] | None
    ghosts: list[
        tuple[_Name, _Pixels, _Pixels, GhostState, _Way | None, Count]
        | tuple[_Name, _Pixels, _Pixels, GhostState, _Way | None, Count, _Way]
    ]
    fruit: tuple[str, _Pixels, _Pixels] | None
    pills: _Flags
    power_pills: _Flags
    fright_frames: Annotated[int, Field(strict=True, ge=-10_000, le=10_000)]
    elapsed_frames: _Frames
    lag_frames: _Frames
    doubts: list[str]
    rules: MeasuredRules | None


class _Outline(_Reading, total=False):
    """Of a row, what a timeline is made from."""

    maze: _MazeNumber | None
    state: str | None


_OUTLINES = TypeAdapter(list[_Outline], config=ConfigDict(defer_build=True))


def row_of(step: Step) -> Plain:
    """Every recorded field, in forms that compare with `==` and never change afterwards."""
    state, decision = step.state, step.decision
    row = {name: getattr(state, name) for name in READING_FIELDS}
    row |= {name: getattr(decision, name) for name in DECISION_FIELDS}
    row["held"], row["move"] = state.held.name, decision.move.name
    row["by_person"], row["size"] = step.by_person, step.frame.shape[::-1]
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


def load_rows(data: bytes, count: int, edition: Edition) -> list[Plain]:
    """The rows as they are stored, once they are seen to hold only what a reader can have read."""
    rows: list[Plain] = from_json(data)
    checked(list[_Reading], rows)
    require(len(rows) == count, "the number of rows")
    require(rows[0].keys() >= {*READING_FIELDS, *DECISION_FIELDS} - {"rules"}, "the first row")
    for row in rows:
        if row.get("maze") is not None:
            edition.grid.maze(row["maze"])
    return rows


def load_outlines(data: bytes, count: int) -> list[Any]:
    """Twice as quick as `load_rows`, since no object is made of a path or a maze."""
    rows = _OUTLINES.validate_json(data)
    require(len(rows) == count, "the number of rows")
    require(rows[0].keys() >= {*READING_FIELDS, "state"} - {"rules"}, "the first row")
    return rows


def picture_sizes(rows: Iterable[Plain], edition: Edition) -> Iterator[tuple[int, int]]:
    size = edition.width, edition.height  # Format 1 has no other.
    for row in rows:
        yield (size := row.get("size", size))


def decode_steps(
    rows: Iterable[Plain], pictures: Iterable[Picture], first: int, edition: Edition
) -> Iterator[Step]:
    fields: Plain = {"rules": None}  # 0.2.0 measured none.
    for frame, (row, picture) in enumerate(zip(rows, pictures, strict=True), first):
        for name, value in row.items():
            is_absent = value is None and name in _OPTIONAL
            fields[name] = value if is_absent or name not in _PARSE else _PARSE[name](value)
        reading = {name: fields[name] for name in READING_FIELDS}
        nodes = len(fields["maze"] or ())
        for name in ("pills", "power_pills"):
            reading[name] = from_hex(fields[name], nodes)
        decision = Decision(**{name: fields[name] for name in DECISION_FIELDS})
        state = GameState(frame, edition.name, **reading, draw=edition.drawing(picture))
        yield Step(picture, state, decision, bool(fields.get("by_person")))


def from_hex(digits: str, count: int) -> Bools:
    return np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8), count=count).view(np.bool_)


def _to_hex(flags: Bools) -> str:
    return np.packbits(flags).tobytes().hex()


def _plain(value: Any) -> Any:
    return value.to_plain() if isinstance(value, Maze) else value.tolist()


def _direction(number: int | None) -> Direction | None:
    return None if number is None else Direction(number)


def _point(pair: list[float | str]) -> Point:
    """An agent may give any number, and one that is not finite is stored as a word."""
    return Point(*map(float, pair))


def _points(pairs: list[list[float | str]]) -> tuple[Point, ...]:
    return tuple(map(_point, pairs))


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


_OPTIONAL = ("rules", "phase", "maze", "player", "fruit", "target", "behaviours", "path", "notes")
_PARSE: dict[str, Callable[[Any], Any]] = {
    "held": Joystick.__getitem__,
    "phase": Phase,
    "maze": Maze.from_plain,
    "player": lambda player: Player(player[0], player[1], _direction(player[2])),
    "ghosts": _ghosts,
    "fruit": Fruit._make,
    "doubts": tuple,
    "rules": MeasuredRules.model_validate,
    "move": Joystick.__getitem__,
    "behaviours": tuple,
    "target": _point,
    "path": _points,
    "values": lambda values: {Direction[way.upper()]: float(v) for way, v in values.items()},
    "ghost_paths": lambda paths: {name: _points(path) for name, path in paths.items()},
    "notes": tuple,
}
