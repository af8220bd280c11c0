"""The `pattern` agent."""

import re
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from mspacbot.agents.baselines.base import NOTHING, Baseline
from mspacbot.agents.params import Line, one_of, parse_lines, read_params_file
from mspacbot.agents.situation import Situation, WayParams
from mspacbot.core.agent import AgentParams
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase

MAX_STEPS = 1000
STICKS = {
    "up": Joystick.UP,
    "right": Joystick.RIGHT,
    "down": Joystick.DOWN,
    "left": Joystick.LEFT,
    "wait": Joystick.NOOP,
}
_MOVE = re.compile(r"([^\s,;]+)(?: ([-+.\d](?:[^\s,;]|,\d)*))?")


class Move(NamedTuple):
    word: str
    steps: int

    def __str__(self) -> str:
        return f"{self.word} {self.steps}"


class Moves(NamedTuple):
    name: str
    moves: tuple[Move, ...]

    @property
    def steps(self) -> int:
        return sum(move.steps for move in self.moves)

    def from_step(self, step: int) -> list[Move]:
        """The moves from `step` on. The first is cut down to its remaining steps."""
        left, end = [], 0
        for word, steps in self.moves:
            end += steps
            if end > step:
                left.append(Move(word, min(steps, end - step)))
        return left


def parse_pattern(line: str) -> Moves:
    name, _, text = line.rpartition(":")
    moves = tuple(_move(*each) for each in _MOVE.findall(text.lower()))
    if not moves:
        raise ValueError("a pattern must read like `Loop: up 4, right 6, wait`.")
    return Moves(name.strip() or "Pattern", moves)


def _move(word: str, steps: str) -> Move:
    one_of(word, STICKS, "move")
    if steps and not (steps.isdecimal() and 1 <= int(steps) <= MAX_STEPS):
        raise ValueError(f"`{word}` takes a whole number from 1 to {MAX_STEPS}, not `{steps}`.")
    return Move(word, int(steps or 1))


SHOWN_STEPS = 12
_SHIPPED = read_params_file(Path(__file__).with_name("patterns.toml")).values


class PatternParams(WayParams):
    order: Literal["random", "listed"] = Field(
        "random", description="How the next pattern is chosen. `listed` starts anew with each life."
    )
    step_links: float = Field(
        1, ge=0.1, le=8, description="A step lasts as long as she takes to walk this many links."
    )
    patterns: tuple[Line, ...] = Field(
        tuple(_SHIPPED["patterns"]),
        min_length=1,
        max_length=100,
        description=(
            f"Each is `NAME: MOVE STEPS, MOVE STEPS`. Moves: {', '.join(STICKS)}. "
            f"STEPS is from 1 to {MAX_STEPS}, and 1 if left out."
        ),
    )

    def table(self) -> list[Moves]:
        return parse_lines("patterns", self.patterns, parse_pattern)

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        self.table()
        return self


class Pattern(Baseline):
    """A baseline that follows a table of moves, blind to pills and ghosts."""

    name = "pattern"
    Params = PatternParams
    params: PatternParams

    def __init__(self, params: AgentParams | None = None) -> None:
        super().__init__(params)
        self._table = self.params.table()

    def choose(self, situation: Situation) -> Decision:
        self._advance(situation)
        pattern, step = self._table[self.memory.plan], self._step()
        left = pattern.from_step(step)
        stick = STICKS[left[0].word]
        path = situation.points(self._expected_nodes(situation, left))
        return Decision(
            stick,
            state=pattern.name,
            why=f"step {step + 1} of {pattern.steps} is {left[0].word}",
            behaviours=tuple(map(str, left[:SHOWN_STEPS])),
            target=path[-1],
            path=path,
            values=dict.fromkeys(stick.directions, 1.0),
        )

    def _advance(self, situation: Situation) -> None:
        """The table's clock runs only while she can move, and starts anew at each "ready"."""
        memory, phase = self.memory, situation.state.phase
        if memory.plan == NOTHING or (phase is Phase.READY and memory.has_moved):
            memory.has_moved = False
            self._begin_after(NOTHING)
        elif phase is Phase.PLAY:
            memory.has_moved = True
            memory.age += situation.links_played
        if self._step() >= self._table[memory.plan].steps:
            self._begin_after(memory.plan)

    def _begin_after(self, last: int) -> None:
        memory, count = self.memory, len(self._table)
        is_random = self.params.order == "random"
        memory.begin(
            memory.pick(dict.fromkeys(range(count), 1)) if is_random else (last + 1) % count
        )

    def _step(self) -> int:
        return int(round(self.memory.age / self.params.step_links, 6))

    def _expected_nodes(self, situation: Situation, moves: list[Move]) -> list[int]:
        place, nodes = situation.place, []
        for word in islice(chain.from_iterable(repeat(*move) for move in moves), SHOWN_STEPS):
            place = situation.corridors.walk(place, STICKS[word].directions, self.params.step_links)
            nodes.append(place.node)
        return nodes
