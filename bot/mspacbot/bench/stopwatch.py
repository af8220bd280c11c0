"""Timing an agent alone."""

from collections import Counter
from time import thread_time_ns

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.decision import Decision
from mspacbot.core.state import GameState


class Stopwatch(Agent):
    """Plays as `agent` does. It counts the thread's CPU time, which other programs do not use."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.params)
        self._agent = agent
        vars(self)["name"] = agent.name  # For messages. A plain assignment is a class's alone.
        self.microseconds: Counter[int] = Counter()
        """Times are rounded to three digits, so that this stays small however long the game."""

    def decide(self, state: GameState) -> Decision:
        start = thread_time_ns()
        decision = self._agent.decide(state)
        taken = (thread_time_ns() - start + 500) // 1000
        self.microseconds[round(taken, 3 - len(str(taken)))] += 1
        return decision

    def reset(self, seed: int) -> None:
        self._agent.reset(seed)
        self.microseconds.clear()

    def save(self) -> Plain:
        return self._agent.save()

    def restore(self, saved: Plain) -> None:
        self._agent.restore(saved)
