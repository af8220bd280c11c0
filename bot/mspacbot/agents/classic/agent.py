"""The `classic` agent: choose a state, weigh the nodes, search."""

from collections import deque
from typing import ClassVar

import numpy as np

from mspacbot.agents.classic.params import ClassicParams
from mspacbot.agents.classic.strategy import STATES, State, choose_state
from mspacbot.agents.classic.survey import Survey
from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Floats, Plain
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState
from mspacbot.search.corridors import Exit
from mspacbot.search.spacetime import SpaceTime
from mspacbot.search.weights import add_way_out

MAX_LEAD_FRAMES = 24
EARLY_TURN_LINKS = 0.6
"""A turn is pressed this long before its junction: early, yet clear of the junction behind."""


class Classic(Agent):
    """Tate's 2009 player: a priority state machine over space-time A* and Dijkstra."""

    name = "classic"
    Params = ClassicParams
    params: ClassicParams
    states: ClassVar[tuple[State, ...]] = STATES
    """In order of priority. A subclass may list others."""

    def __init__(self, params: AgentParams | None = None) -> None:
        super().__init__(params)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._active: str | None = None
        self._held = deque([Joystick.NOOP] * MAX_LEAD_FRAMES, MAX_LEAD_FRAMES)

    def save(self) -> Plain:
        return {"active": self._active, "held": [stick.value for stick in self._held]}

    def restore(self, saved: Plain) -> None:
        self._active = saved["active"]
        self._held.extend(map(Joystick, saved["held"]))

    def decide(self, state: GameState) -> Decision:
        maze = state.maze
        if maze is None or state.player is None:
            return Decision(Joystick.NOOP)
        survey = Survey(state, maze, state.player, self._on_the_way(state), self.params)
        chosen, why = choose_state(self.states, survey, self._active)
        self._active = chosen.name
        goal = None if chosen.goal is None else range(len(maze))[chosen.goal(survey)]
        graph = SpaceTime(maze, self._weigh(survey, chosen, goal))
        routes = {
            first: graph.dijkstra(first.node) if goal is None else graph.astar(first.node, goal)
            for first in survey.exits
        }
        if not routes:
            return Decision(Joystick.NOOP, notes=("She seems to be walled in.",))
        costs = {first: routes[first][0] + _first_cost(survey, graph, first) for first in routes}
        best = min(costs, key=costs.__getitem__)
        path = routes[best][1].tolist()
        return Decision(
            _steer(survey, best, path),
            state=chosen.name,
            why=why,
            behaviours=tuple(behaviour.name for behaviour in chosen.behaviours),
            target=None if goal is None else maze.points[goal],
            path=tuple(maze.points[node] for node in path),
            values={first.way: -cost for first, cost in costs.items() if cost < float("inf")},
            weights=graph.weights,
            ghost_paths=survey.ghost_paths(),
        )

    def _on_the_way(self, state: GameState) -> list[Joystick]:
        """The sticks that were sent, but whose effect no picture shows yet."""
        self._held.extend([state.held] * min(state.elapsed_frames, MAX_LEAD_FRAMES))
        frames = min(self.params.lead_frames + state.lag_frames, MAX_LEAD_FRAMES)
        return list(self._held)[MAX_LEAD_FRAMES - frames :]

    def _weigh(self, survey: Survey, state: State, goal: int | None) -> Floats:
        params, maze = self.params, survey.maze
        weights = np.full((params.depth + 1, len(maze)), params.pill_weight, dtype=np.float32)
        for behaviour in reversed(state.behaviours):
            behaviour.weigh(survey, weights)
        # A power pill is its own way out.
        if params.way_out and goal is not None and not survey.state.power_pills[goal]:
            add_way_out(weights, maze.neighbours, survey.spread.depth, goal, float(params.way_out))
        return weights


def _first_cost(survey: Survey, graph: SpaceTime, first: Exit) -> float:
    is_reversal = first.way == survey.place.heading ^ 2
    return float(graph.weights[0, first.node]) + is_reversal * survey.params.reversal_weight


def _steer(survey: Survey, first: Exit, path: list[int]) -> Joystick:
    """Toward the first node; but a turn there is pressed early, since a closed way does no harm."""
    if len(path) > 1 and first.way == survey.place.heading and first.distance <= EARLY_TURN_LINKS:
        turn = survey.corridors.neighbours[first.node].index(path[1])
        if turn != first.way ^ 2:
            return Joystick.toward(turn)
    return Joystick.toward(first.way)
