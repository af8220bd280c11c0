"""Why she died in a simulated arcade game."""

from collections import deque

from mspacbot.bench.deaths import BLAME_STEPS, Death
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.editions.arcade.forward_model import Belief
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.ghosts import turns_at_random
from mspacbot.editions.arcade.world import GHOST_NAMES, pixels_to_ghost
from mspacbot.editions.worlds import GHOSTS, World

MISREAD_PIXELS = 3


class SimulationJudge:
    """The first cause that applies, in this order, is the one given.

    chance: the ghost that caught her had lately been turning at random.
    misread: the tracker had that ghost in the wrong place.
    trapped: neither. The agent saw the danger too late.
    """

    def __init__(self, game: SimulatedGame) -> None:
        self._game = game
        self._moments: deque[tuple[Step, World]] = deque(maxlen=BLAME_STEPS)

    def observe(self, step: Step) -> Death | None:
        game = self._game
        if game.phase is Phase.PLAY:
            self._moments.append((step, game.world.copy()))
        if game.phase is not Phase.DYING or not self._moments:
            return None
        moments, self._moments = self._moments, deque(maxlen=BLAME_STEPS)
        her = game.world.x, game.world.y
        killer = min(range(GHOSTS), key=lambda ghost: pixels_to_ghost(game.world, ghost, *her))
        name = GHOST_NAMES[killer]
        if any(turns_at_random(world, killer) for _, world in moments):
            return Death(game.frames, "chance", f"{name} had been turning at random")
        if not all(_is_read_right(*moment, killer) for moment in moments):
            return Death(game.frames, "misread", f"{name} was believed to be elsewhere")
        return Death(game.frames, "trapped", f"{name} caught her with nothing unforeseen")


def _is_read_right(step: Step, true: World, ghost: int) -> bool:
    if not isinstance(step.state.inferred, Belief):
        return False
    believed = step.state.inferred.worlds[0]
    place = true.ghost_x[ghost], true.ghost_y[ghost]
    return pixels_to_ghost(believed, ghost, *place) <= MISREAD_PIXELS
