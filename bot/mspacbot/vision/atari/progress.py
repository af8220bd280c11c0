"""Follow a game as a whole: its phase, and what its panel last showed."""

from dataclasses import dataclass

from mspacbot.core.state import Phase
from mspacbot.vision.atari.panel import Panel

REFILL_PILLS = 20
DEMO_PILLS = 4
"""This many pills eaten for no score give away the cartridge's demo."""


@dataclass
class Progress:
    phase: Phase | None = None
    score: int | None = None
    lives: int | None = None
    fruit: int | None = None
    pills_left: int = 0
    pills_at_last_score: int = 0
    is_last_life: bool = False
    is_over: bool = False

    def is_refilled(self, panel: Panel, pills_left: int) -> bool:
        """Full of pills again. That shows even when the level's end itself was not seen."""
        return bool(self.score and panel.score and pills_left > self.pills_left + REFILL_PILLS)

    def read(self, panel: Panel, pills_left: int) -> None:
        self.pills_left = pills_left
        if panel.score != self.score or pills_left > self.pills_at_last_score:
            self.pills_at_last_score = pills_left
        if panel.lives or (panel.score or 0) > (self.score or 0) > 0:
            self.is_over = False  # The title and the demo have no spare lives and earn no score.
        elif panel.score is None:
            self.is_over |= self.score is None  # After power-on a notice stands in its place.
        elif self.pills_at_last_score - pills_left >= DEMO_PILLS:
            self.is_over = True
        self.lives = panel.lives
        self.score = self.score if panel.score is None else panel.score
        self.fruit = self.fruit if panel.fruit is None else panel.fruit

    def level_shown(self, maze: int | None) -> int | None:
        """Mazes 1 and 2 name their level by its fruit. The others come back with any fruit."""
        if maze in (1, 2) and self.fruit is not None and self.fruit // 2 + 1 == maze:
            return self.fruit + 1
        return None

    def enter(self, phase: Phase | None) -> None:
        # A spare life leaves the panel before her death is over.
        if phase is not Phase.DYING or self.phase is None or self.lives:
            self.is_last_life = self.lives == 0
        self.phase = phase

    def is_late(self, level: int | None) -> bool:
        """From level 8, or if the level is in doubt: short fright is the safe guess."""
        return level is None or level - 1 != self.fruit
