"""A step as a person needs it: which way, why, and how near she is to being caught."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mspacbot.core.decision import Decision
from mspacbot.core.edition import Edition
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.editions.forecast import Forecast
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Onlooker, Pipeline, sample_frames
from mspacbot.replay.route import in_words, route_of

HORIZON_SECONDS = 2.0
"""How far ahead danger is shown. Over a longer time, a still player would always be caught."""
URGENT_SECONDS = 1.0


class Advice(NamedTuple):
    now: tuple[Direction, ...]
    """The keys to hold."""
    then: Direction | None
    """The next turn of the agent's path."""
    reason: str
    caught_in: float | None
    """Seconds until she is caught if the keys stay as they are. `None` beyond the horizon."""

    @staticmethod
    def of(step: Step) -> "Advice":
        decision = step.decision
        reason = ": ".join(str(part) for part in (decision.state, decision.why) if part)
        now = decision.move.directions
        return Advice(now, next_turn(decision), printable(reason), caught_in(step.state))

    @property
    def way(self) -> str:
        """The advice in words, such as "left, then up". Empty if there is no move."""
        if len(self.now) == 1 and self.then is not None:
            return in_words((*self.now, self.then))
        return " and ".join(way.label for way in self.now)

    @property
    def danger(self) -> str:
        return "safe" if self.caught_in is None else f"caught in {self.caught_in:.1f} s"


def warm_up_advice(edition: Edition) -> None:
    """Compile or load the kernels that advice needs, before a game runs."""
    pipeline = Pipeline(Onlooker())
    for frame in sample_frames(edition):
        caught_in(replace(pipeline.step(frame, Joystick.NOOP).state, phase=Phase.PLAY))


def next_turn(decision: Decision) -> Direction | None:
    """The turn after the move. Keys are pressed early, so the move may be the path's second way."""
    if decision.then is not None:
        return decision.then
    turns = pairwise(route_of(decision.path or ())[:3])
    return next((then for way, then in turns if way in decision.move.directions), None)


def caught_in(state: GameState) -> float | None:
    if state.phase is not Phase.PLAY or None in (state.inferred, state.maze, state.player):
        return None
    rate = EDITIONS[state.edition].frames_per_second
    future = Forecast(state).after(state.held, round(HORIZON_SECONDS * rate))
    return future.frames / rate if future.is_caught else None
