"""What a baseline remembers: its dice, and the plan that it has drawn."""

import random
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TypeVar

from mspacbot.agents.bearings import WayAgent
from mspacbot.core.arrays import Plain

Choice = TypeVar("Choice")


@dataclass
class Memory:
    seed: int
    rolls: int = 0
    plan: int = -1
    """What was last drawn, which each agent numbers in its own way; -1 before the first draw."""
    age: float = 0.0
    """For how long, in links, she has followed it."""

    def pick(self, odds: Mapping[Choice, float]) -> Choice:
        """Each roll is seeded anew, so that two numbers are all the state of the dice."""
        self.rolls += 1
        dice = random.Random(self.seed << 32 | self.rolls)
        return dice.choices(list(odds), list(odds.values()))[0]

    def begin(self, plan: int) -> None:
        self.plan, self.age = plan, 0.0


class Baseline(WayAgent):
    def reset(self, seed: int) -> None:
        super().reset(seed)
        self.memory = Memory(seed)

    def save(self) -> Plain:
        return super().save() | {"memory": asdict(self.memory)}

    def restore(self, saved: Plain) -> None:
        super().restore(saved)
        self.memory = Memory(**saved["memory"])
