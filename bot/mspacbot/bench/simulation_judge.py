"""Why she died in a simulated arcade game."""

from collections import deque
from itertools import pairwise

from mspacbot.bench.deaths import BLAME_STEPS, Death
from mspacbot.bench.last_chance import LastChance, Moment
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.editions.arcade.forward_model import Belief
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.editions.arcade.ghosts import turns_at_random
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import GHOST_NAMES, pixels_to_ghost
from mspacbot.editions.worlds import GHOSTS

MISREAD_PIXELS = 3


class SimulationJudge:
    """It looks at her last chance to escape. `docs/arcade.md` defines the causes.

    `delay` is the most frames by which the protocol holds a move back.
    """

    def __init__(self, game: SimulatedGame, delay: int = 0, is_sticky: bool = False) -> None:
        self._game, self._delay, self._is_sticky = game, delay, is_sticky
        self._moments: deque[Moment] = deque(maxlen=BLAME_STEPS)

    def observe(self, step: Step) -> Death | None:
        game = self._game
        if game.phase is Phase.PLAY:
            world = game.world.copy()
            self._moments.append(Moment(step, game.frames, world, world))
        if game.phase is not Phase.DYING or not self._moments:
            return None
        moments, self._moments = list(self._moments), deque(maxlen=BLAME_STEPS)
        return Death(step.state.frame, *self._cause(moments))

    def _cause(self, moments: list[Moment]) -> tuple[str, str]:
        game, world = self._game, self._game.world
        killer = min(range(GHOSTS), key=lambda each: pixels_to_ghost(world, each, world.x, world.y))
        name = GHOST_NAMES[killer]
        chance = LastChance(moments, game.frames, advance, exits_of(game.maze))
        if not chance.exists:
            return "trapped", chance.trapped_by(name)
        if chance.was_move_right and (self._delay or self._is_sticky):
            return "lag" if self._delay else "sticky action", chance.landed_late()
        if chance.was_move_right:
            move = f"the move chosen {chance.when}"
            return "chance", f"{move}, was right until a ghost turned at random"
        since = chance.since(self._delay)
        if not _is_read_right(since[0], killer):
            return "misread", f"{name} was believed to be elsewhere {chance.when}"
        if any(_has_turned_at_random(*pair, killer) for pair in pairwise(since)):
            return "chance", f"{name} turned at random after the move chosen {chance.when}"
        return "trapped", chance.trapped_by(name)


def _is_read_right(moment: Moment, ghost: int) -> bool:
    if not isinstance(belief := moment.step.state.inferred, Belief):
        return False
    place = moment.shown.ghost_x[ghost], moment.shown.ghost_y[ghost]
    return pixels_to_ghost(belief.worlds[0], ghost, *place) <= MISREAD_PIXELS


def _has_turned_at_random(before: Moment, after: Moment, ghost: int) -> bool:
    has_turned = before.world.ghost_heading[ghost] != after.world.ghost_heading[ghost]
    return bool(has_turned) and turns_at_random(before.world, ghost)
