"""Follow a game as a whole: its phase, and what its panel last showed."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mspacbot.core.state import Phase
from mspacbot.editions.scoring import FRUITS, PILL_POINTS
from mspacbot.editions.worlds import GHOSTS
from mspacbot.vision.atari.read.panel import Panel
from mspacbot.vision.scorekeeper import FEWEST_PILLS

REFILL_PILLS = 20
DEMO_PILLS = 4
"""If this many pills are eaten for no score, the game is the cartridge's demo."""
BANANA = len(FRUITS) - 1
Fruit = Annotated[int, Field(ge=0, le=BANANA)]


@dataclass
class Progress:
    phase: Phase | None = None
    score: int | None = None
    lives: int | None = None
    fruit: Fruit | None = None
    """This level's fruit, as the panel shows it, or else as it was seen in the maze."""
    late_fruit: Fruit | None = None
    """The last played level's fruit, if the next level's follows from it and the clock."""
    pills_left: int = 0
    pills_at_last_score: int = 0
    is_last_life: bool = False
    is_over: bool = False

    def is_refilled(self, panel: Panel, pills_left: int) -> bool:
        """Whether the maze is full again. That shows even if the level's end was not seen."""
        is_in_game = panel.lives is None or bool(self.score and panel.score)
        return is_in_game and pills_left > self.pills_left + REFILL_PILLS

    def read(self, panel: Panel, pills_left: int) -> None:
        is_past = self.phase is Phase.LEVEL_CLEAR or pills_left > self.pills_left + REFILL_PILLS
        if panel.ghosts != GHOSTS and is_past:
            self.fruit = None
        self.pills_left = pills_left
        if panel.score != self.score or pills_left > self.pills_at_last_score:
            self.pills_at_last_score = pills_left
        if panel.lives != 0 or (panel.score or 0) > (self.score or 0) > 0:
            self.is_over = False  # The title and the demo have no spare lives and earn no score.
        elif panel.score is None:
            self.is_over |= self.score is None  # After power-on a notice stands in its place.
        elif self.pills_at_last_score - pills_left >= DEMO_PILLS:
            self.is_over = True
        self.lives = panel.lives
        self.score = self.score if panel.score is None else panel.score
        self.fruit = self.fruit if panel.fruit is None else panel.fruit

    def level_shown(self, maze: int | None, counted: int | None) -> int | None:
        """The level, if the screen shows it. Only in mazes 1 and 2 does the fruit tell it."""
        if maze in (1, 2) and self.fruit is not None and self.fruit // 2 + 1 == maze:
            return self.fruit + 1
        is_early = self.score is not None and self.score < FEWEST_PILLS * PILL_POINTS
        return 1 if maze == 1 and is_early and counted is None else None

    def enter(self, phase: Phase | None) -> None:
        # A spare life leaves the panel before her death is over.
        if phase is not Phase.DYING or self.phase is None or self.lives != 0:
            self.is_last_life = self.lives == 0
        self.phase = phase

    def fruit_of(self, level: int | None, maze: int | None) -> int:
        """This level's fruit. If none was seen, guess it from the level, or else from the maze."""
        if self.fruit is not None:
            return self.fruit
        return min(level - 1, BANANA) if level else {1: 0, 2: 2}.get(maze or 0, BANANA)

    def is_late(self, level: int | None) -> bool:
        """True from level 8, and if the level is in doubt, since short fright is the safe guess."""
        return level is None or level - 1 != self.fruit_of(level, None)
