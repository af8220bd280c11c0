"""The `classic` agent: choose a state, weigh the nodes, search."""

from typing import ClassVar

import numpy as np

from mspacbot.agents.classic.params import ClassicParams
from mspacbot.agents.classic.strategy import STATES, State, choose_state
from mspacbot.agents.classic.survey import Survey
from mspacbot.agents.situation import EARLY_TURN_LINKS, Situation, WayAgent
from mspacbot.core.arrays import Floats, Plain
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Joystick
from mspacbot.search.corridors import Way
from mspacbot.search.spacetime import SpaceTime


class Classic(WayAgent):
    """Tate's 2009 player: a priority state machine over space-time A* and Dijkstra."""

    name = "classic"
    Params = ClassicParams
    params: ClassicParams
    states: ClassVar[tuple[State, ...]] = STATES
    """The states in order of priority. A subclass may list others."""

    def reset(self, seed: int) -> None:
        super().reset(seed)
        self._active: str | None = None

    def save(self) -> Plain:
        return {"active": self._active} | super().save()

    def restore(self, saved: Plain) -> None:
        super().restore(saved)
        self._active = saved["active"]

    def choose(self, situation: Situation) -> Decision:
        survey, maze = Survey(situation, self.params), situation.maze
        chosen, why = choose_state(self.states, survey, self._active)
        self._active = chosen.name
        weights, shares = _weigh(survey, chosen)
        graph = SpaceTime(maze, weights)
        # Indexing a range raises if the goal is not in the maze. A kernel would not check.
        goal = None if chosen.goal is None else range(len(maze))[chosen.goal(survey)]
        routes = {
            first: graph.dijkstra(first.node) if goal is None else graph.astar(first.node, goal)
            for first in survey.exits
        }
        costs = {first: _cost(survey, graph, first, routes[first][0]) for first in routes}
        best = min(costs, key=costs.__getitem__)
        path = routes[best][1].tolist()
        return Decision(
            _steer(survey, best, path),
            state=chosen.name,
            why=why,
            behaviours=tuple(behaviour.name for behaviour in chosen.behaviours),
            target=None if goal is None else maze.points[goal],
            path=situation.points(path),
            values={first.direction: -cost for first, cost in costs.items() if cost < float("inf")},
            weights=graph.weights,
            weight_shares=shares,
            ghost_paths=survey.ghost_paths(),
        )


def _weigh(survey: Survey, state: State) -> tuple[Floats, dict[str, Floats]]:
    """The cost of each node at each step, and by how much each behaviour changed it."""
    shape = survey.params.depth + 1, len(survey.maze)
    weights = np.full(shape, survey.params.pill_weight, dtype=np.float32)
    shares: dict[str, Floats] = {}
    for behaviour in reversed(state.behaviours):
        before = weights.copy()
        behaviour.weigh(survey, weights)
        # Subtract only where a weight changed, since infinity minus infinity is NaN.
        change = np.subtract(weights, before, out=np.zeros_like(weights), where=weights != before)
        shares[behaviour.name] = change + shares.get(behaviour.name, 0)
    return weights, shares


def _cost(survey: Survey, graph: SpaceTime, first: Way, onward: float) -> float:
    """A route's cost. Turning back multiplies it, since she wavers most where costs are high."""
    cost = onward + float(graph.weights[0, first.node])
    turns_back = first.direction == survey.place.heading ^ 2
    return cost * (1 + survey.params.resolve) if turns_back else cost


def _steer(survey: Survey, first: Way, path: list[int]) -> Joystick:
    """Steer to the first node, but press its turn early: pressing into a wall does no harm."""
    goes_on = first.direction == survey.place.heading
    if len(path) > 1 and goes_on and first.distance <= EARLY_TURN_LINKS:
        turn = survey.corridors.neighbours[first.node].index(path[1])
        if turn != first.direction ^ 2:
            return Joystick.toward(turn)
    return Joystick.toward(first.direction)
