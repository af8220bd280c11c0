"""The `fuzzy` agent: rate each open way by the rules, and take the best."""

import numpy as np

from mspacbot.agents.fuzzy.inference import Inference, Rule
from mspacbot.agents.fuzzy.inputs import GOALS, Inputs, Route
from mspacbot.agents.fuzzy.params import FuzzyParams
from mspacbot.agents.reachability import Reachability, SteadyAgent
from mspacbot.agents.situation import Situation
from mspacbot.core.agent import AgentParams
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import Direction, Joystick

SHOWN_ACTIVATION = 0.1


class Fuzzy(SteadyAgent):
    """Takagi-Sugeno rules that steer by distance and angle to near waypoints."""

    name = "fuzzy"
    Params = FuzzyParams
    params: FuzzyParams

    def __init__(self, params: AgentParams | None = None) -> None:
        super().__init__(params)
        self._system = self.params.system()

    def choose(self, situation: Situation) -> Decision:
        reachability, ways = Reachability(situation, self.params), situation.ways
        inputs = Inputs(
            situation, reachability, self.params.waypoint_links, self.params.turn_back_links
        )
        cases = [inputs.of(way) for way in ways]
        inference = self._system.infer(cases)
        outputs = inference.outputs.tolist()
        ranking = sorted(range(len(ways)), key=lambda row: -outputs[row])
        way = ways[ranking[0]]
        rule, row = self._deciding_rule(inference, ranking)
        route = _route_followed(rule, inputs, way.direction)
        path = situation.points(route.nodes or situation.first_nodes(way))
        return Decision(
            Joystick.toward(way.direction),
            state=rule.name if inference.activations.any() else "No Rule Fires",
            why=_why(rule, ways[row].direction, cases[row]),
            behaviours=self._firing(inference),
            target=path[-1] if route.waypoint is None else situation.maze.points[route.waypoint],
            path=path,
            values={each.direction: output for each, output in zip(ways, outputs, strict=True)},
            weights=reachability.danger(),
        )

    def _deciding_rule(self, inference: Inference, ranking: list[int]) -> tuple[Rule, int]:
        """The rule that adds most to the best way's lead, and the way on which it fires most."""
        rows = ranking[:2]
        lead = inference.shares[rows[0]] - inference.shares[rows[1:]].sum(axis=0)
        column = int(np.where(inference.activations[rows].any(axis=0), lead, -np.inf).argmax())
        return self._system.rules[column], rows[inference.activations[rows, column].argmax()]

    def _firing(self, inference: Inference) -> tuple[str, ...]:
        strongest = zip(self._system.rules, inference.activations.max(axis=0).tolist(), strict=True)
        return tuple({rule.name: None for rule, most in strongest if most >= SHOWN_ACTIVATION})


def _route_followed(rule: Rule, inputs: Inputs, direction: Direction) -> Route:
    """The first route that leads in `direction`. The goals that the rule names are tried first."""
    named = [condition.set.input.partition("_")[0] for condition in rule.conditions]
    routes = (inputs.routes[goal] for goal in (*named, *GOALS) if goal in GOALS)
    return next((route for route in routes if route.angle(direction) < 90), Route())


def _why(rule: Rule, direction: Direction, inputs: dict[str, float]) -> str:
    degrees = (f"{condition} ({condition.degree(inputs):.1f})" for condition in rule.conditions)
    return f"going {direction.label}, {' and '.join(degrees)}"
