"""Behaviours: the ways in which a state sets the cost of each node."""

from collections.abc import Callable
from typing import NamedTuple

from mspacbot.agents.classic.survey import Survey
from mspacbot.core.arrays import Floats
from mspacbot.search.weights import (
    add_ghost_weights,
    thin_at_junctions,
    weigh_empty_nodes,
    weigh_power_pills,
)


class Behaviour(NamedTuple):
    name: str
    weigh: Callable[[Survey, Floats], None]
    """Changes `weights[step, node]`, the cost of being there then, and leaves none below 0."""


def avoid_ghosts(survey: Survey, weights: Floats) -> None:
    params, (depth, distance, _) = survey.params, survey.spread
    weight, share = float(params.ghost_weight), float(params.junction_share)
    margin, by_time = float(params.ghost_margin), params.fade_by_time
    for arrival, parent, harmless_until in survey.threats:
        ghost = thin_at_junctions(weight, share, parent, survey.corridors.junctions)
        add_ghost_weights(weights, depth, distance, ghost, arrival, harmless_until, margin, by_time)


def avoid_power_pills(survey: Survey, weights: Floats) -> None:
    params, (depth, _, parent) = survey.params, survey.spread
    costly, cheap = float(params.power_pill_weight), float(params.pill_weight)
    weigh_power_pills(weights, depth, parent, survey.pills, survey.power_pills, costly, cheap)


def favor_pills(survey: Survey, weights: Floats) -> None:
    costly, cheap = float(survey.params.empty_weight), float(survey.params.pill_weight)
    weigh_empty_nodes(weights, survey.spread.depth, survey.pills, survey.power_pills, costly, cheap)


AVOID_GHOSTS = Behaviour("Avoid Ghosts", avoid_ghosts)
AVOID_POWER_PILLS = Behaviour("Avoid Power Pills", avoid_power_pills)
FAVOR_PILLS = Behaviour("Favor Pills Over Empty", favor_pills)
