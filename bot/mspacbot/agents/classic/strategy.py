"""The priority state machine. `STATES` is the whole strategy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mspacbot.agents.classic.behaviours import (
    AVOID_GHOSTS,
    AVOID_POWER_PILLS,
    FAVOR_PILLS,
    Behaviour,
)
from mspacbot.agents.classic.survey import Survey
from mspacbot.core.arrays import Ints
from mspacbot.core.text import counted

WAITING_LINKS = 2
"""She waits this far from a power pill. Any nearer, she would eat it while pacing to and fro."""


class State(NamedTuple):
    name: str
    condition: Callable[[Survey, float], str | None]
    """Gives the reason to be in this state, or None. The float widens its limits, in links."""
    behaviours: tuple[Behaviour, ...]
    """The behaviours by priority. They are applied from last to first, so the first overrides."""
    goal: Callable[[Survey], int] | None = None
    """The node for A* to reach. Without one, Dijkstra finds the best direction."""


def edible_ghost_is_near(survey: Survey, slack: float) -> str | None:
    distance = survey.edible_ghost.distance
    if distance > min(survey.params.near_edible_ghost, survey.fright_left) + slack:
        return None
    return f"an edible ghost is {counted(distance, 'link')} away"


def power_pill_and_ghosts_are_near(survey: Survey, slack: float) -> str | None:
    params, distance = survey.params, survey.power_pill.distance
    ghosts = sum(seen.distance <= params.near_ghost + slack for _, seen in survey.hunters)
    if distance > params.near_power_pill + slack or ghosts < params.ghosts_for_power_pill:
        return None
    return f"a power pill is {counted(distance, 'link')} away with {counted(ghosts, 'ghost')} near"


def ghosts_are_still_coming(survey: Survey, slack: float) -> str | None:
    """Whether to wait beside a power pill that she would otherwise eat now."""
    if not survey.params.ambush_links or not survey.state.power_pills.any():
        return None
    if survey.state.pills.any() and not power_pill_and_ghosts_are_near(survey, slack):
        return None
    from_pill = _links_from_the_power_pill(survey)
    gaps = (min(seen.distance, from_pill[seen.node]) for _, seen in survey.hunters)
    if any(gap <= survey.params.ambush_links for gap in gaps):
        return None
    return "no ghost is close yet to her or to the power pill"


def beside_the_power_pill(survey: Survey) -> int:
    return survey.nearest(_links_from_the_power_pill(survey) == WAITING_LINKS).node


def _links_from_the_power_pill(survey: Survey) -> Ints:
    links: Ints = survey.maze.steps_between[survey.nearest(survey.state.power_pills).node]
    return links


def fruit_is_worth_the_walk(survey: Survey, slack: float) -> str | None:
    distance, points = survey.fruit.distance, survey.fruit_points
    if distance >= survey.params.fruit_links * points / 1000 + slack:
        return None
    return f"fruit worth {points:,} is {counted(distance, 'link')} away"


def pills_are_out_of_range(survey: Survey, slack: float) -> str | None:
    if not survey.params.depth - slack < survey.pill.distance < float("inf"):
        return None
    return f"the nearest pill is {counted(survey.pill.distance, 'link')} away"


def always(survey: Survey, slack: float) -> str:
    return "no other state applies"


STATES = (
    State(
        "Chase Ghost",
        edible_ghost_is_near,
        (AVOID_GHOSTS, AVOID_POWER_PILLS),
        goal=lambda survey: survey.edible_ghost.node,
    ),
    State(
        "Ambush",
        ghosts_are_still_coming,
        (AVOID_GHOSTS, AVOID_POWER_PILLS),
        goal=beside_the_power_pill,
    ),
    State(
        "Eat Power Pill",
        power_pill_and_ghosts_are_near,
        (AVOID_GHOSTS,),
        goal=lambda survey: survey.power_pill.node,
    ),
    State(
        "Chase Fruit",
        fruit_is_worth_the_walk,
        (AVOID_GHOSTS, AVOID_POWER_PILLS, FAVOR_PILLS),
        goal=lambda survey: survey.fruit.node,
    ),
    State(
        "Go To Nearest Pill",
        pills_are_out_of_range,
        (AVOID_GHOSTS, AVOID_POWER_PILLS, FAVOR_PILLS),
        goal=lambda survey: survey.pill.node,
    ),
    State(
        "Eat Pills",
        always,
        (AVOID_GHOSTS, AVOID_POWER_PILLS, FAVOR_PILLS),
        goal=None,
    ),
)
"""The states in order of priority."""


def choose_state(states: Sequence[State], survey: Survey, active: str | None) -> tuple[State, str]:
    """The first state whose condition holds, and why.

    A higher state pre-empts the active one at once. The active one's condition is eased, so that
    a distance that wavers about its limit does not flip between two states.
    """
    for state in states:
        if why := state.condition(survey, survey.params.slack if state.name == active else 0):
            return state, why
    raise ValueError("No state applies. End `states` with one that always does, as Classic's is.")
