"""What was read and decided in a step, as a flat row of JSON fields."""

from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import to_json
from typing_extensions import TypedDict

from mspacbot.core.arrays import Bools, Picture, Plain, Point
from mspacbot.core.decision import Decision
from mspacbot.core.edition import Edition
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count, Seconds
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
_Flags: TypeAlias = Annotated[str, Field(pattern="^([0-9a-fA-F]{2})*$")]
_Name: TypeAlias = GhostName | None


class _MazeNumber(TypedDict):
    number: int | None


class _Reading(TypedDict, total=False):
    """The reader's fields of a row. Kernels compute with them, so each has its limits."""

    by_person: bool
    size: tuple[_Side, _Side]
    time: Seconds
    held: Annotated[str, Field(pattern="^(NOOP|UP|DOWN|(UP|DOWN)?(LEFT|RIGHT))$")]
    phase: Phase | None
    level: Count | None
    score: Count | None
    lives: Count | None
    player: tuple[_Pixels, _Pixels, Direction | None] | None
    ghosts: list[
        tuple[_Name, _Pixels, _Pixels, GhostState, Direction | None, Count]
        | tuple[_Name, _Pixels, _Pixels, GhostState, Direction | None, Count, Direction]
    ]
    fruit: tuple[str, _Pixels, _Pixels] | None
    pills: _Flags
    power_pills: _Flags
    fright_frames: Annotated[int, Field(strict=True, ge=-10_000, le=10_000)]
    elapsed_frames: _Frames
    lag_frames: _Frames
    doubts: tuple[str, ...]
    rules: MeasuredRules | None
    state: str | None


class _Outline(_Reading, total=False):
    """The fields that a timeline needs. They load twice as fast as a whole row."""

    maze: _MazeNumber | None


class _Row(_Reading, total=False):
    """An agent may give any number as a place. One that is not finite is stored as a word."""

    maze: Plain | None
    move: str
    why: str | None
    behaviours: tuple[str, ...] | None
    target: Point | None
    path: tuple[Point, ...] | None
    values: dict[str, float]
    ghost_paths: dict[str, tuple[Point, ...]]
    notes: tuple[str, ...] | None


_OUTLINES = TypeAdapter(list[_Outline], config=ConfigDict(defer_build=True))
_ROWS = TypeAdapter(list[_Row], config=ConfigDict(defer_build=True))
_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "held": Joystick.__getitem__,
    "move": Joystick.__getitem__,
    "player": Player._make,
    "fruit": Fruit._make,
    "ghosts": lambda ghosts: tuple(starmap(Ghost, ghosts)),
    "values": lambda values: {Direction[way.upper()]: value for way, value in values.items()},
}
"""From a loaded field to its type in a `Step`, where pydantic does not give that already."""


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


def load_rows(data: bytes, as_outlines: bool = False) -> list[Any]:
    """Raises ValueError if a row holds what no reader gives."""
    return (_OUTLINES if as_outlines else _ROWS).validate_json(data)


def picture_sizes(rows: Iterable[Plain], edition: Edition) -> Iterator[tuple[int, int]]:
    size = edition.width, edition.height  # Rows of format 1 give no size.
    for row in rows:
        yield (size := row.get("size", size))


def decode_steps(
    rows: Iterable[Plain], pictures: Iterable[Picture], first: int, edition: Edition
) -> Iterator[Step]:
    fields: Plain = {"rules": None}  # Recordings of 0.2.0 lack this field.
    for frame, (row, picture) in enumerate(zip(rows, pictures, strict=True), first):
        for name, value in row.items():
            convert = edition.grid.maze if name == "maze" else _CONVERSIONS.get(name)
            fields[name] = convert(value) if convert and value is not None else value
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
