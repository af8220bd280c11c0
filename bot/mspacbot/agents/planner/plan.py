"""A plan, and the search that makes one. A search can be spread over several frames."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from mspacbot.agents.planner import follow
from mspacbot.agents.planner.beam import grow, new_beam, read_best, set_root
from mspacbot.agents.planner.maze_tables import MazeTables
from mspacbot.agents.planner.value import Prices
from mspacbot.core.arrays import Floats, Ints, Plain
from mspacbot.core.compiled import first
from mspacbot.core.joystick import Direction
from mspacbot.core.records import Count, LayoutError, checked, fill_records, records_to_text
from mspacbot.editions.forward import MODELS, ForwardModel
from mspacbot.editions.worlds import CAUGHT, TICK_FRAMES, Worlds

MOST_STEPS = 128
_Ways = Annotated[list[Direction], Field(min_length=1, max_length=MOST_STEPS)]
_Nodes = list[Annotated[int, Field(ge=0, lt=2**15)]]


@dataclass
class Plan:
    model: ForwardModel
    roots: Worlds
    """An array of one world, in which the plan begins."""
    ways: Ints
    """The stick for each step."""
    values: Floats
    """The value of each direction at each step."""
    tour: Ints
    age: int = 0
    """Frames since it began."""
    _course: Worlds = None

    def __post_init__(self) -> None:
        self._first_frame = int(first(self.roots, "clock")) % TICK_FRAMES
        """Frames of the current tick already gone. The first step is that much shorter."""

    @property
    def steps_done(self) -> int:
        return (self._first_frame + self.age) // TICK_FRAMES

    @property
    def clock(self) -> int:
        """The game's clock at this point of the plan."""
        return (int(first(self.roots, "clock")) + self.age) % 256

    def frames_until(self, clock: int) -> int:
        """The frames until the plan reaches `clock`, or 0 if it has reached or passed it."""
        return max((clock - self.clock + 128) % 256 - 128, 0)

    def course(self, tables: MazeTables, step: int | None = None) -> Worlds:
        """The world on each frame from now on, or from the start of a step."""
        if self._course is None:
            self._course = self.model.new_worlds(len(self.ways) * TICK_FRAMES)
            follow.foresee(self.roots, self.ways, tables.exits, self._course)
        if step is None:
            return self._course[self.age :]
        return self._course[max(step * TICK_FRAMES - self._first_frame, 0) :]

    def holds(self, roots: Worlds, tables: MazeTables) -> bool:
        return follow.holds(roots, self.course(tables), self.ways[self.steps_done :], tables.exits)

    def retraces(self, roots: Worlds, tables: MazeTables, steps: int) -> bool:
        """Whether the keys of its next steps, pressed from `roots`, still keep to its course."""
        course = self.course(tables)[: steps * TICK_FRAMES - self.clock % TICK_FRAMES + 1]
        return follow.retraces(roots, course, self.ways[self.steps_done :], tables.exits)

    def save(self) -> Plain:
        values = self.values.ravel().tolist()
        return {
            "root": records_to_text(self.roots),
            "plan": self.ways.tolist(),
            "values": [value if np.isfinite(value) else None for value in values],
            "tour": self.tour.tolist(),
        }

    @staticmethod
    def restored(saved: Plain, age: object) -> "Plan":
        ways = np.array(checked(_Ways, saved["plan"]), dtype=np.int64)
        values = np.array([-np.inf if value is None else value for value in saved["values"]])
        values = values.reshape(len(ways), len(Direction))
        tour = np.array(checked(_Nodes, saved["tour"]), dtype=np.int16)
        for model in MODELS:  # A snapshot names no edition, but only one model's worlds fit it.
            with suppress(LayoutError):
                fill_records(roots := model.new_worlds(1), saved["root"])
                return Plan(model, roots, ways, values, tour, checked(Count, age))
        raise LayoutError


class Search:
    """A beam search that fills in `plan`. Until it ends, `plan.ways` are the old plan's."""

    def __init__(
        self, plan: Plan, width: int, settled_steps: int, tables: MazeTables, prices: Prices
    ) -> None:
        self.plan, self._step = plan, 0
        self._settled_steps, self._tables, self._prices = settled_steps, tables, prices
        self._beam = new_beam(plan.roots, len(plan.tour), width, len(plan.ways), prices.samples)
        set_root(self._beam, plan.roots, plan.tour, tables, prices)

    @property
    def is_fatal(self) -> bool:
        """Whether she is caught even in the best future."""
        best = self._beam.worlds[self._step & 1, self._beam.kept[0] :]
        return bool(first(best, "outcome") == CAUGHT)

    def run(self, share: float = 1.0) -> None:
        """Search until this share of the steps is done. Splitting it up changes no result."""
        plan, tables = self.plan, self._tables
        steps = self._step, min(int(share * len(plan.ways)), len(plan.ways))
        if steps[0] >= steps[1]:
            return
        grow(self._beam, plan.roots, steps, plan.ways, self._settled_steps, tables, self._prices)
        self._step = steps[1]
        if self._step == len(plan.ways):
            read_best(self._beam, plan.ways, plan.values, plan.tour, tables)
