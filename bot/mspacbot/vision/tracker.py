"""What every edition's tracker does alike. Matching pictures to the model is each one's own."""

from abc import ABC, abstractmethod
from dataclasses import asdict
from typing import Any, ClassVar

from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.edition import Edition
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count, Seconds, checked
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import Change, GameState, Phase
from mspacbot.vision.scorekeeper import Scorekeeper, Shown

MOST_ELAPSED_FRAMES = 40
"""After a longer gap the tracker starts afresh."""

NO_MAZE = "no maze in the picture: going by the last one read"
SURPRISE = "a sprite is not where it was expected"
BREAK = "play cannot have led to this score: a misread, a restart or a loaded state"
NO_PLAYER = "she is not to be seen, though the game seems to be running"
HIDDEN = "a sprite has not been drawn for a while, and may have gone another way"
NO_SCORE = "the score cannot be read"
UNEXPLAINED = "the maze holds something that was not recognised"
UNSURE = "a sprite's looks do not plainly tell what it is, or whether it can be eaten"


class BaseTracker(ABC):
    """From a stream of pictures to what the bot believes about the game."""

    edition: ClassVar[Edition]
    new_maze_pictures: ClassVar[int] = 20
    """An unknown maze replaces a known one only when read this often in a row."""

    def __init__(self) -> None:
        self._maze: Maze | None = None
        self._keeper = Scorekeeper()
        self._time: float | None = None
        self._pictures = self._strange_pictures = 0
        self._blind_frames = 0
        """The frames since a picture last had a maze that was believed."""

    @abstractmethod
    def update(self, frame: Frame, held: Joystick) -> GameState:
        """`held` is what the joystick was sent since the previous picture."""

    def use_rules(self, rules: MeasuredRules) -> None:  # noqa: B027
        """Call this before the first picture, with what was measured of this program earlier."""

    def use_art(self, art: Plain) -> None:  # noqa: B027
        """A profile's sprites, for an edition whose pictures keep the program's own art."""

    def renewed(self, picture: Picture) -> Picture:
        """A picture that an earlier release stored, as this one would have made it."""
        return picture

    @property
    def _frames_per_second(self) -> float:
        return self.edition.frames_per_second

    def _take(self, time: float, maze: Maze | None) -> tuple[float, bool]:
        """Begin a picture. Returns the frames since the last, and whether its maze is believed."""
        frames = 1.0 if self._time is None else (time - self._time) * self._frames_per_second
        is_strange = maze is not None and self._maze not in (None, maze)
        self._strange_pictures = self._strange_pictures + 1 if is_strange else 0
        is_new = self._strange_pictures >= self.new_maze_pictures
        is_believed = maze is not None and (not is_strange or maze.number is not None or is_new)
        self._blind_frames = 0 if is_believed else self._blind_frames + max(round(frames), 1)
        self._time = time
        return frames, is_believed

    def _is_lost(self, maze: Maze, frames: float) -> bool:
        """Whether the picture cannot follow from the last. It is then judged alone, as a still."""
        return maze is not self._maze or not -0.5 < frames <= MOST_ELAPSED_FRAMES

    def _state(
        self, shown: Shown, held: Joystick, doubts: dict[str, Any] | None = None, **fields: Any
    ) -> GameState:
        """End a picture. `doubts` maps each doubt's text to whether it applies."""
        keeper = self._keeper
        score, level, change, of_result = keeper.read(shown)
        phase = Phase.GAME_OVER if keeper.is_wiped and keeper.has_ended else shown.phase
        reasons = tuple(filter(doubts.get, doubts)) if doubts else ()
        if self._blind_frames and self._maze is not None:
            reasons = (NO_MAZE,)
        elif change is Change.UNSURE:
            reasons += (BREAK,)
        self._pictures += 1
        return GameState(
            *(self._pictures - 1, self.edition.name, phase, shown.time, self._maze),
            level=level,
            score=score,
            change=change,
            held=held,
            doubts=reasons + of_result,
            **fields,
        )

    def save(self) -> Plain:
        return {
            "maze": self._maze and self._maze.to_plain(),
            "scorekeeper": asdict(self._keeper),
            "counts": [self._pictures, self._blind_frames, self._strange_pictures],
            "time": self._time,
        }

    def restore(self, saved: Plain) -> None:
        self._maze = None if saved["maze"] is None else self.edition.grid.maze(saved["maze"])
        self._keeper = checked(Scorekeeper, saved["scorekeeper"])
        counts = checked(list[Count], saved["counts"])
        self._pictures, self._blind_frames, self._strange_pictures = counts
        self._time = checked(Seconds | None, saved["time"])
