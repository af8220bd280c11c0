"""What the bot believes about the game at one moment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from mspacbot.core.arrays import Bools, Plain, Rgb
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.rules import MeasuredRules


class Phase(StrEnum):
    READY = "ready"
    PLAY = "play"
    PAUSE = "pause"
    """The game holds still for a moment because she has eaten a ghost or a fruit."""
    DYING = "dying"
    LEVEL_CLEAR = "level_clear"
    GAME_OVER = "game_over"
    """No game is running: the last one has ended, or the cartridge shows its title or its demo."""


class Change(StrEnum):
    """A break in the run of play."""

    NEW_GAME = "new_game"
    """Another game has begun, whether or not the last one reached its end."""
    JUMP = "jump"
    """The game is at a moment that play did not lead to: a state was loaded, or it was rewound."""
    END = "end"
    """The game is surely over."""
    UNSURE = "unsure"
    """A misread, or the first sign of a new game or a jump. Count no result from this state."""


class GhostName(StrEnum):
    RED = "red"
    PINK = "pink"
    CYAN = "cyan"
    ORANGE = "orange"


class GhostState(StrEnum):
    NORMAL = "normal"
    EDIBLE = "edible"
    FLASHING = "flashing"
    EYES = "eyes"


class Player(NamedTuple):
    x: float
    y: float
    direction: Direction | None = None


class Ghost(NamedTuple):
    name: GhostName | None
    x: float
    y: float
    state: GhostState = GhostState.NORMAL
    direction: Direction | None = None
    unseen_frames: int = 0
    """0 if this frame shows the ghost. Otherwise its place is predicted from its last sighting."""
    gaze: Direction | None = None
    """Where its eyes point, in an edition where they show its next turn."""

    @property
    def is_edible(self) -> bool:
        return self.state in (GhostState.EDIBLE, GhostState.FLASHING)


class Fruit(NamedTuple):
    kind: str
    x: float
    y: float


class Inferred(Protocol):
    """What an edition's tracker has worked out that no picture shows, such as timers."""


def _no_nodes() -> Bools:
    return np.zeros(0, dtype=np.bool_)


@dataclass(frozen=True, slots=True, eq=False)
class GameState:
    """Places are centres in the edition's own pixels. What is unknown is `None`."""

    frame: int
    """Counts the pictures read since the bot was reset, from 0."""
    edition: str
    phase: Phase | None = None
    time: float = 0.0
    """Seconds, on the clock of whoever supplied the picture."""
    maze: Maze | None = None
    level: int | None = None
    score: int | None = None
    """The game's total, even past a million. It and `level` persist through menus and game over."""
    lives: int | None = None
    """The spare lives shown."""
    player: Player | None = None
    ghosts: tuple[Ghost, ...] = ()
    fruit: Fruit | None = None
    pills: Bools = field(default_factory=_no_nodes)
    """For each node of the maze, whether a pill lies on it."""
    power_pills: Bools = field(default_factory=_no_nodes)
    fright_frames: int = 0
    """How many more frames the ghosts stay edible."""
    elapsed_frames: int = 1
    """Game frames since the previous picture: more than 1 where frames were dropped, and 0
    between two ticks of a slow program."""
    lag_frames: int = 0
    """The measured delay of a move, in frames. 0 means that it acts on the very next frame."""
    rules: MeasuredRules | None = None
    """The arcade program's measured rules, once its sprites have been seen to move."""
    held: Joystick = Joystick.NOOP
    """The joystick position that was really held since the previous picture."""
    doubts: tuple[str, ...] = ()
    """Why this reading, or the game's result so far, may be wrong, in words."""
    change: Change | None = None
    """Set on the picture that confirms a change. Only `UNSURE` may last longer. Not recorded."""
    inferred: Inferred | None = None
    """The tracker's belief. It is not recorded, since reading the pictures again restores it."""
    draw: Callable[[], Rgb] | None = field(default=None, repr=False)
    """The function that makes `image` on demand, since few agents ask for it."""

    @property
    def image(self) -> Rgb | None:
        """The picture that this was read from, in RGB at the edition's size. A new array."""
        return None if self.draw is None else self.draw()

    def __eq__(self, other: object) -> bool:
        """States are compared by content, as Gymnasium's checker needs for two equal runs."""
        return isinstance(other, GameState) and self._content() == other._content()

    def __hash__(self) -> int:
        return hash((self.frame, self.time))

    def _content(self) -> tuple[object, ...]:
        timers = self.time, self.fright_frames, self.elapsed_frames, self.lag_frames
        return self.to_dict(), timers, self.ghosts, self.held

    def to_dict(self) -> Plain:
        """The state as `mspacbot read` prints it."""
        player, fruit = self.player, self.fruit
        rise = 0 if self.maze is None else self.maze.power_pill_rise
        return {
            "frame": self.frame,
            "edition": self.edition,
            "phase": self.phase and self.phase.value,
            "maze": None if self.maze is None else self.maze.number,
            "level": self.level,
            "score": self.score,
            "lives": self.lives,
            "player": player
            and {"x": player.x, "y": player.y, "direction": _label(player.direction)},
            "ghosts": [
                {
                    "name": ghost.name and ghost.name.value,
                    "x": ghost.x,
                    "y": ghost.y,
                    "state": ghost.state.value,
                    "direction": _label(ghost.direction),
                    "gaze": _label(ghost.gaze),
                }
                for ghost in self.ghosts
            ],
            "fruit": fruit and fruit._asdict(),
            "pills": self._places(self.pills, 0),
            "power_pills": self._places(self.power_pills, rise),
            "doubts": list(self.doubts),
        }

    def _places(self, nodes: Bools, rise: float) -> list[list[float]] | None:
        return None if self.maze is None else (self.maze.centres[nodes] - (0, rise)).tolist()


def _label(direction: Direction | None) -> str | None:
    return None if direction is None else direction.label
