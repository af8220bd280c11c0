"""Behaviours: what a state makes dear or cheap."""

from collections.abc import Callable
from typing import NamedTuple

from mspacbot.agents.classic.survey import Survey
from mspacbot.core.arrays import Floats
from mspacbot.search.weights import add_ghost_weights, weigh_empty_nodes, weigh_power_pills


class Behaviour(NamedTuple):
    name: str
    weigh: Callable[[Survey, Floats], None]
    """Changes `weights[step, node]`, the cost of being there then, and leaves none below 0."""


def avoid_ghosts(survey: Survey, weights: Floats) -> None:
    params, (depth, distance, _) = survey.params, survey.spread
    margin, weight = float(params.ghost_margin), float(params.ghost_weight)
    for arrival, harmless_until in survey.threats:
        add_ghost_weights(weights, depth, distance, arrival, harmless_until, margin, weight)


def avoid_power_pills(survey: Survey, weights: Floats) -> None:
    params, (depth, _, parent) = survey.params, survey.spread
    dear, cheap = float(params.power_pill_weight), float(params.pill_weight)
    weigh_power_pills(weights, depth, parent, survey.pills, survey.power_pills, dear, cheap)


def favor_pills(survey: Survey, weights: Floats) -> None:
    dear, cheap = float(survey.params.empty_weight), float(survey.params.pill_weight)
    weigh_empty_nodes(weights, survey.spread.depth, survey.pills, survey.power_pills, dear, cheap)


AVOID_GHOSTS = Behaviour("Avoid Ghosts", avoid_ghosts)
AVOID_POWER_PILLS = Behaviour("Avoid Power Pills", avoid_power_pills)
FAVOR_PILLS = Behaviour("Favor Pills Over Empty", favor_pills)
