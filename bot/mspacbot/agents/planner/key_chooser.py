"""Steadies the keys that a plan asks for, in programs that the model fits only with slack."""

from dataclasses import dataclass

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.core.records import Count
from mspacbot.core.state import GameState, Phase, Player

LEAST_KEY_FRAMES = 5
"""Each key stays down this long. If the lag is longer than measured, two keys that are on their way
can each call for the other again, and she would shake on the spot."""
REVERSAL_FRAMES = 15
"""A slow program sees only the key that is down at its next tick. So a key that turns her back
stays down until she is seen to answer it, or for this long."""
SNAGGED_FRAMES, DETOUR_FRAMES = 8, 6
"""She counts as stuck after `SNAGGED_FRAMES`, since chewing a power pill takes only 3. She then
tries another way for `DETOUR_FRAMES`. The keys' lag is added to both."""
_JITTER_PIXELS = 1


@dataclass
class KeyChooser:
    """Every field is plain data, so `asdict` saves it."""

    held: Count = 0
    held_frames: Count = 0
    place: tuple[int, int] = (0, 0)
    way_gone: Direction | None = None
    """The direction in which she was last seen to move, as she came to `place`."""
    pushing_frames: Count = 0
    """The frames that she has stood at `place` while a key for an open way was held."""
    detour: Direction | None = None
    detours: Count = 0
    """The number of detours tried at `place`."""

    def key_for(self, state: GameState, wanted: Joystick) -> Joystick:
        is_same, self.held = state.held.value == self.held, state.held.value
        self.held_frames = is_same * self.held_frames + state.elapsed_frames
        if state.player and state.maze and state.phase is Phase.PLAY:
            self._watch(state, state.player, state.maze)
        if self.detour is not None:
            return Joystick.toward(self.detour)
        least_frames = REVERSAL_FRAMES if self._is_reversing(state, wanted) else LEAST_KEY_FRAMES
        is_too_soon = self.held_frames < least_frames and state.held is not Joystick.NOOP
        return state.held if is_too_soon else wanted

    def _is_reversing(self, state: GameState, wanted: Joystick) -> bool:
        """Whether a key that turns her back is still unanswered, and the plan still wants it."""
        way = self.way_gone
        is_held = way is not None and way.opposite in state.held.directions
        return is_held and way not in wanted.directions

    def _watch(self, state: GameState, her: Player, maze: Maze) -> None:
        """Start or end a detour. Some programs let her turn a little beside a corridor's middle,
        where a corner then stops her. She gets free by going another way for a moment."""
        x, y = int(her.x), int(her.y)
        across, along = x - self.place[0], y - self.place[1]
        if max(abs(across), abs(along)) > _JITTER_PIXELS:
            self.way_gone = max(Direction, key=lambda it: across * it.dx + along * it.dy)
            self.place, self.pushing_frames, self.detour, self.detours = (x, y), 0, None, 0
        node = maze.nearest_node(x, y)
        ways = [way for way in Direction if maze.neighbours[node, way] != NO_NODE]
        way = next((each for each in state.held.directions if each in ways), None)
        if way is None and self.detour is None:
            return
        self.pushing_frames = min(self.pushing_frames + state.elapsed_frames, self.held_frames)
        patience = SNAGGED_FRAMES if self.detour is None else DETOUR_FRAMES
        if self.pushing_frames <= patience + state.lag_frames:
            return
        others = [each for each in ways if way is not None and each is not way]
        right, down = maze.centres[node] - (x, y)
        others.sort(key=lambda it: (it.opposite is way, -right * it.dx - down * it.dy))
        is_due = self.detour is None and bool(others)
        self.detour = others[self.detours % len(others)] if is_due else None
        self.pushing_frames, self.detours = 0, self.detours + is_due
