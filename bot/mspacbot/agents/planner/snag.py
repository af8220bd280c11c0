"""Some programs let her turn a little beside a corridor's middle, where a corner then stops her."""

from mspacbot.agents.planner.terms import Counts
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import NO_NODE
from mspacbot.core.state import GameState, Phase

_SNAGGED_FRAMES = 8
"""Beyond the keys' lag. Chewing a power pill takes 3."""
_JITTER_PIXELS = 1


def way_off_a_snag(state: GameState, move: Joystick, counts: Counts) -> Direction | None:
    """Toward the middle, if she has stood still while `move` was held and its way is open."""
    her, maze = state.player, state.maze
    if her is None or maze is None:
        return None
    x, y = int(her.x), int(her.y)
    has_moved = max(abs(x - counts.x), abs(y - counts.y)) > _JITTER_PIXELS
    if has_moved or state.held is not move or state.phase is not Phase.PLAY:
        counts.x, counts.y, counts.pushing_frames = x, y, 0
        return None
    counts.pushing_frames += state.elapsed_frames
    if counts.pushing_frames <= _SNAGGED_FRAMES + state.lag_frames:
        return None
    node, way = maze.nearest_node(x, y), move.directions[0]
    right, down = maze.centres[node] - (x, y)
    aside = down if way.dx else right
    if maze.neighbours[node, way] == NO_NODE or abs(aside) <= _JITTER_PIXELS:
        return None
    if way.dx:
        return Direction.DOWN if aside > 0 else Direction.UP
    return Direction.RIGHT if aside > 0 else Direction.LEFT
