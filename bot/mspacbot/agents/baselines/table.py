"""A pattern as it is written: `Loop: up 4, right 6, wait`."""

import re
from typing import NamedTuple

from mspacbot.agents.params import one_of
from mspacbot.core.joystick import Joystick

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
        """What is left, the move in progress being cut down to its remaining steps."""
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
