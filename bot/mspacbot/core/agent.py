"""What a player of the game must provide."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from mspacbot.core.arrays import Plain
from mspacbot.core.decision import Decision
from mspacbot.core.state import GameState


class AgentParams(BaseModel):
    """Declare each parameter once, with its range: `depth: int = Field(8, ge=1, le=20)`."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Agent(ABC):
    """An agent does no I/O and reads no clock, so that a replay makes the same decisions."""

    name: ClassVar[str] = "custom"
    Params: ClassVar[type[AgentParams]] = AgentParams
    loaded_as: ClassVar[str | None] = None
    """Set by the registry on a user's agent: the `FILE.py:CLASS` or entry point that loads it."""

    def __init__(self, params: AgentParams | None = None) -> None:
        self.params: Any = self.Params() if params is None else params

    @abstractmethod
    def decide(self, state: GameState) -> Decision:
        """Called for every picture of a running game, so `maze` and `player` are known."""

    def reset(self, seed: int) -> None:  # noqa: B027
        """Called when a new game begins."""

    def save(self) -> Plain:
        """Return all that the agent remembers, so that a replay can begin mid-game."""
        return {}

    def restore(self, saved: Plain) -> None:  # noqa: B027
        """The reverse of `save`."""
