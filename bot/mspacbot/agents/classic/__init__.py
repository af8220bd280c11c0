"""The priority state machine and space-time search of Jason Tate (2009)."""

from mspacbot.agents.classic.agent import Classic
from mspacbot.agents.classic.behaviours import (
    AVOID_GHOSTS,
    AVOID_POWER_PILLS,
    FAVOR_PILLS,
    Behaviour,
)
from mspacbot.agents.classic.params import ClassicParams
from mspacbot.agents.classic.strategy import State
from mspacbot.agents.classic.survey import Survey

__all__ = [
    "AVOID_GHOSTS",
    "AVOID_POWER_PILLS",
    "FAVOR_PILLS",
    "Behaviour",
    "Classic",
    "ClassicParams",
    "State",
    "Survey",
]
