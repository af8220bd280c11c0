"""The priority state machine. `STATES` is the whole strategy."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from mspacbot.agents.classic.survey import Survey

GHOSTS_FOR_A_POWER_PILL = 3  # The paper's.


class Behaviour(StrEnum):
    AVOID_GHOSTS = "Avoid Ghosts"
    AVOID_POWER_PILLS = "Avoid Power Pills"
    FAVOR_PILLS = "Favor Pills Over Empty"


class State(NamedTuple):
    name: str
    condition: Callable[[Survey, float], str | None]
    """Why to be in this state, if it is eased by so many links; or None."""
    behaviours: tuple[Behaviour, ...]
    goal: Callable[[Survey], int] | None
    """The node for A* to reach. Without one, Dijkstra finds the best direction."""


def edible_ghost_is_near(survey: Survey, slack: float) -> str | None:
    distance = survey.edible_ghost.distance
    if distance > min(survey.params.near_edible_ghost, survey.fright_left) + slack:
        return None
    return f"an edible ghost is {distance:.0f} links away"


def power_pill_and_ghosts_are_near(survey: Survey, slack: float) -> str | None:
    distance = survey.power_pill.distance
    ghosts = sum(seen.distance <= survey.params.near_ghost + slack for _, seen in survey.hunters)
    if distance > survey.params.near_power_pill + slack or ghosts < GHOSTS_FOR_A_POWER_PILL:
        return None
    return f"a power pill is {distance:.0f} links away and {ghosts} ghosts are near"


def pills_are_out_of_range(survey: Survey, slack: float) -> str | None:
    if not survey.params.depth - slack < survey.pill.distance < float("inf"):
        return None
    return f"the nearest pill is {survey.pill.distance:.0f} links away"


def always(survey: Survey, slack: float) -> str:
    return "no other state applies"


STATES = (
    State(
        "Chase Ghost",
        edible_ghost_is_near,
        (Behaviour.AVOID_GHOSTS, Behaviour.AVOID_POWER_PILLS),
        goal=lambda survey: survey.edible_ghost.node,
    ),
    State(
        "Eat Power Pill",
        power_pill_and_ghosts_are_near,
        (Behaviour.AVOID_GHOSTS,),
        goal=lambda survey: survey.power_pill.node,
    ),
    State(
        "Go To Nearest Pill",
        pills_are_out_of_range,
        (Behaviour.AVOID_GHOSTS, Behaviour.AVOID_POWER_PILLS, Behaviour.FAVOR_PILLS),
        goal=lambda survey: survey.pill.node,
    ),
    State(
        "Eat Pills",
        always,
        (Behaviour.AVOID_GHOSTS, Behaviour.AVOID_POWER_PILLS, Behaviour.FAVOR_PILLS),
        goal=None,
    ),
)
"""In order of priority."""


def choose_state(survey: Survey, active: str | None) -> tuple[State, str]:
    """The first state whose condition holds, and why.

    A higher state pre-empts the active one at once. The active one's condition is eased, so that
    a distance that wavers about its limit does not flip between two states.
    """
    return next(
        (state, why)
        for state in STATES
        if (why := state.condition(survey, survey.params.slack if state.name == active else 0))
    )
