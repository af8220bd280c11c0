"""Where she will be when the next move lands, and the ways that are open to her there.

Lengths and times are in links, as in `search.corridors`.
"""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Sequence
from typing import ClassVar

from pydantic import Field

from mspacbot.core.agent import Agent, AgentParams
from mspacbot.core.arrays import Plain, Point
from mspacbot.core.decision import Decision
from mspacbot.core.joystick import DIRECTIONS, Joystick
from mspacbot.core.maze import NO_NODE, Maze
from mspacbot.core.state import GameState, Player
from mspacbot.editions.registry import EDITIONS
from mspacbot.search.corridors import Way, corridors_of

MAX_LEAD_FRAMES = 24
EARLY_TURN_LINKS = 0.6
"""A turn is pressed this far before its junction: early, yet clear of the junction behind."""


class Situation:
    def __init__(
        self, state: GameState, maze: Maze, player: Player, pending_moves: Sequence[Joystick]
    ) -> None:
        """`pending_moves` holds a stick for each frame that will pass before a new one can act."""
        self.state, self.maze, self.corridors = state, maze, corridors_of(maze)
        self.links_per_frame = 1 / EDITIONS[state.edition].frames_per_link
        self.lead = len(pending_moves) * self.links_per_frame
        """How far ahead of the picture this situation lies, in links."""
        self.fright_left = state.fright_frames * self.links_per_frame - self.lead
        self.pills, self.power_pills = state.pills.copy(), state.power_pills
        self.place = self.corridors.locate(*player)
        for stick in pending_moves:
            self._walk(stick)
        self.pivot = self._point()
        """The point where her ways part: her own place, or the node that she is about to reach."""
        self.ways = self._ways()
        """A way for each direction that is worth pressing. Straight on comes first."""

    @property
    def links_played(self) -> float:
        """The time since the previous picture, in links."""
        return self.state.elapsed_frames * self.links_per_frame

    def offset_to(self, x: float, y: float) -> Point:
        """The vector from the pivot to a place, in pixels, through a tunnel if that is shorter."""
        return self.maze.offset(self.pivot, x, y)

    def points(self, nodes: Iterable[int]) -> tuple[Point, ...]:
        return tuple(self.maze.points[node] for node in nodes)

    def first_nodes(self, way: Way) -> list[int]:
        """A way's nodes, up to the first one to which no other way leads."""
        if way.onward != 1 << way.direction:
            return [way.node]
        return [way.node, self.corridors.neighbours[way.node][way.direction]]

    def _walk(self, stick: Joystick) -> None:
        before = self.place
        self.place = self.corridors.walk(before, stick.directions, self.links_per_frame)
        if self.place.node != before.node and self.place.along <= self.links_per_frame:
            self.pills[self.place.node] = False

    def _point(self) -> Point:
        node, heading, along = self.place
        x, y = self.maze.points[node]
        if along == 0:
            return Point(x, y)
        length = self.corridors.lengths[node][heading]
        if length - along <= EARLY_TURN_LINKS:
            return self.maze.points[self.corridors.neighbours[node][heading]]
        pixels = along / length * float(self.maze.link_pixels[node, heading])
        return Point(x + pixels * heading.dx, y + pixels * heading.dy)

    def _ways(self) -> list[Way]:
        """Her ways. A near node's turns are included, since pressing into a wall does no harm."""
        exits = self.corridors.exits(self.place)
        if self.place.along == 0 or exits[0].distance > EARLY_TURN_LINKS:
            return exits
        (heading, node, distance, _), back = exits
        turns = [
            Way(direction, node, distance, 1 << direction)
            for direction in (DIRECTIONS[heading ^ turn] for turn in (0, 1, 3))
            if self.corridors.neighbours[node][direction] != NO_NODE
        ]
        return [*(turns or [Way(heading, node, distance, 0)]), back]


class WayParams(AgentParams):
    lead_frames: int = Field(
        1, ge=0, le=8, description="She is taken to be this many frames ahead, besides any lag."
    )


class WayAgent(Agent):
    """An agent that chooses among the ways open to her, with the lag already allowed for."""

    Params: ClassVar[type[AgentParams]] = WayParams

    def __init__(self, params: AgentParams | None = None) -> None:
        super().__init__(params)
        self.reset(0)

    @abstractmethod
    def choose(self, situation: Situation) -> Decision:
        """Called only when at least one way is open."""

    def decide(self, state: GameState) -> Decision:
        if state.maze is None or state.player is None:
            return Decision(Joystick.NOOP)
        self._held.extend([state.held] * min(state.elapsed_frames, MAX_LEAD_FRAMES))
        frames = min(self.params.lead_frames + state.lag_frames, MAX_LEAD_FRAMES)
        pending_moves = list(self._held)[MAX_LEAD_FRAMES - frames :]
        situation = Situation(state, state.maze, state.player, pending_moves)
        if not situation.ways:
            return Decision(Joystick.NOOP, notes=("She seems to be walled in.",))
        return self.choose(situation)

    def reset(self, seed: int) -> None:
        self._held = deque([Joystick.NOOP] * MAX_LEAD_FRAMES, MAX_LEAD_FRAMES)

    def save(self) -> Plain:
        return {"held": [stick.value for stick in self._held]}

    def restore(self, saved: Plain) -> None:
        self._held.extend(map(Joystick, saved["held"]))
