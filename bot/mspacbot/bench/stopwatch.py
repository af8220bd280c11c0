"""Timing an agent alone."""

import sys
import time
from collections import Counter

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.decision import Decision
from mspacbot.core.state import GameState

_clock = time.perf_counter_ns if sys.platform == "win32" else time.thread_time_ns
"""Windows counts a thread's time in steps of 16 ms."""


class Stopwatch(Agent):
    """Plays as `agent` does. It counts the thread's CPU time, which other programs do not use."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.params)
        self._agent = agent
        vars(self)["name"] = agent.name  # For messages. A plain assignment is a class's alone.
        self.microseconds: Counter[int] = Counter()
        """Times are rounded to three digits, so that this stays small however long the game."""

    def decide(self, state: GameState) -> Decision:
        start = _clock()
        decision = self._agent.decide(state)
        taken = (_clock() - start + 500) // 1000
        self.microseconds[round(taken, 3 - len(str(taken)))] += 1
        return decision

    def reset(self, seed: int) -> None:
        self._agent.reset(seed)
        self.microseconds.clear()

    def save(self) -> Plain:
        return self._agent.save()

    def restore(self, saved: Plain) -> None:
        self._agent.restore(saved)
