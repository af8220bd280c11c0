"""One pass through the loop: a picture, what was read in it, and the move."""

from dataclasses import dataclass

from mspacbot.core.arrays import Picture
from mspacbot.core.decision import Decision
from mspacbot.core.state import GameState


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """`frame`, `state.time` and `state.held` are all the input: the rest follows from them."""

    frame: Picture
    state: GameState
    decision: Decision
    by_person: bool = False
    """If true, `state.held` is a person's move, and the decision was only advice."""
