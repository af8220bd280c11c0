"""What the baselines share: seeded random choices, and a memory of them."""

import random
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TypeVar

from mspacbot.agents.situation import WayAgent
from mspacbot.core.arrays import Plain
from mspacbot.core.records import checked

Choice = TypeVar("Choice")
NOTHING = -1


@dataclass
class BaselineMemory:
    seed: int
    rolls: int = 0
    plan: int = NOTHING
    """The state that `chase` is in, or the index of the pattern that `pattern` follows."""
    age: float = 0.0
    """How long she has followed `plan`, in links."""
    cue: int = NOTHING
    """The state that her surroundings called for when `plan` was chosen, before any lapse."""
    has_moved: bool = False
    """Whether she has moved since this life or level began."""
    direction: int = NOTHING
    """The direction of the random walk."""
    direction_age: float = 0.0

    def pick(self, odds: Mapping[Choice, float]) -> Choice:
        """Each choice is seeded anew, so `seed` and `rolls` are the generator's whole state."""
        self.rolls += 1
        generator = random.Random(self.seed << 32 | self.rolls)
        return generator.choices(list(odds), list(odds.values()))[0]

    def begin(self, plan: int) -> None:
        self.plan, self.age = plan, 0.0


class Baseline(WayAgent):
    def reset(self, seed: int) -> None:
        super().reset(seed)
        self.memory = BaselineMemory(seed)

    def save(self) -> Plain:
        return super().save() | {"memory": asdict(self.memory)}

    def restore(self, saved: Plain) -> None:
        super().restore(saved)
        self.memory = checked(BaselineMemory, saved["memory"])
