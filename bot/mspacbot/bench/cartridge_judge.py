"""Finding the cause of a death on the Atari, from the cartridge's memory."""

from collections import deque

from mspacbot.bench.deaths import BLAME_STEPS, Death
from mspacbot.bench.last_chance import LastChance, Moment
from mspacbot.bench.memory import Memory
from mspacbot.core.arrays import Ints, Point
from mspacbot.core.compiled import copy_records
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.devices.console import Console
from mspacbot.editions.atari.forward_model import Belief
from mspacbot.editions.atari.lattice import WIDTH, exits_of, to_screen
from mspacbot.editions.atari.model import advance, gap_to_ghost
from mspacbot.editions.atari.world import GHOST_NAMES, ghost_state
from mspacbot.editions.worlds import GHOSTS, STICK_TOWARD, World

PLAYER_PIXELS = 2
GHOST_PIXELS = 3
"""A sprite counts as read right if it is within this many pixels of its true place."""
FORESIGHT_STEPS = 16


class CartridgeJudge:
    """It judges by her last chance to escape. `docs/planner.md` defines the causes.

    `delay` is the most frames by which the protocol holds a move back.
    """

    def __init__(self, console: Console, delay: int = 0) -> None:
        self._console, self._delay = console, delay
        self._moments: deque[Moment] = deque(maxlen=BLAME_STEPS)
        self._last, self._last_frame = Memory.of(console), console.frames

    def observe(self, step: Step) -> Death | None:
        now, frame = Memory.of(self._console), self._console.frames
        # A picture shows the memory of the frame before. If that frame was dropped, the present
        # memory has to do, though it is up to 2 pixels ahead.
        shown = self._last if frame == self._last_frame + 1 else now
        if now.phase is Phase.PLAY and shown.phase is Phase.PLAY:
            self._moments.append(Moment(step, frame, now.world, shown.world))
        has_died = now.phase is Phase.DYING and self._last.phase is not Phase.DYING
        self._last, self._last_frame = now, frame
        if not has_died:
            return None
        moments, self._moments = list(self._moments), deque(maxlen=BLAME_STEPS)
        return Death(step.state.frame, *self._cause(moments, now))

    def _cause(self, moments: list[Moment], now: Memory) -> tuple[str, str]:
        killer = min(range(GHOSTS), key=lambda ghost: gap_to_ghost(now.world, ghost))
        name = GHOST_NAMES[killer]
        maze = next(filter(None, (each.step.state.maze for each in reversed(moments))), None)
        if maze is None:
            return "misread", "the maze was not read"
        exits = exits_of(maze)
        chance = LastChance(moments, self._console.frames, advance, exits)
        if not chance.exists:
            return "trapped", chance.trapped_by(name)
        if chance.was_move_right:
            return "lag" if self._delay else "sticky action", chance.landed_late()
        deciding = chance.since(self._delay)[0]
        if not _is_read_right(deciding, killer):
            return "misread", f"she or {name} was misread {chance.when}"
        if _took_unforeseen_way(deciding, killer, exits):
            return "model error", f"{name} was misjudged {chance.when}"
        return "trapped", chance.trapped_by(name)


def _is_read_right(moment: Moment, killer: int) -> bool:
    state, true = moment.step.state, moment.shown
    ghost = next((ghost for ghost in state.ghosts if ghost.name is GHOST_NAMES[killer]), None)
    return (
        state.player is not None
        and ghost is not None
        and pixels_off(to_screen(true.x, true.y), state.player.x, state.player.y) <= PLAYER_PIXELS
        and pixels_off(_place_of(killer, true), ghost.x, ghost.y) <= GHOST_PIXELS
        and ghost.state is ghost_state(true, killer)
    )


def _took_unforeseen_way(moment: Moment, killer: int, exits: Ints) -> bool:
    """Whether belief and truth, given the same moves, soon have that ghost in different places."""
    if not isinstance(belief := moment.step.state.inferred, Belief):
        return False
    believed, true = copy_records(belief.worlds)[0], moment.shown.copy()
    for _ in range(FORESIGHT_STEPS):
        for world in (believed, true):
            advance(world, exits, STICK_TOWARD[moment.shown.heading])
    return pixels_off(_place_of(killer, believed), *_place_of(killer, true)) > GHOST_PIXELS


def _place_of(ghost: int, world: World) -> Point:
    return to_screen(int(world.ghost_x[ghost]), int(world.ghost_y[ghost]))


def pixels_off(place: Point, x: float, y: float) -> float:
    across = abs(place.x - x)
    return max(min(across, WIDTH - across), abs(place.y - y))
