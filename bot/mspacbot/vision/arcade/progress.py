"""How the game stands: its phase and lives."""

from dataclasses import dataclass

from mspacbot.core.state import Phase
from mspacbot.editions.arcade.world import OUTSIDE, pixels_to_ghost
from mspacbot.editions.worlds import GHOSTS, World
from mspacbot.vision.arcade.reading import Banner, Reading

STILL_FRAMES = 6
"""In play, some ghost moves sooner than this."""
TOUCH_PIXELS = 16


@dataclass
class Progress:
    phase: Phase | None = None
    lives: int | None = None
    still_frames: float = 0.0

    def watch_play(self, reading: Reading, world: World, still_frames: float) -> None:
        """`still_frames` is 0 if a sprite has moved since the last picture."""
        has_moved = not still_frames and bool(reading.ghosts)
        self.still_frames = 0.0 if has_moved else self.still_frames + max(still_frames, 1.0)
        is_frozen = self.still_frames > STILL_FRAMES
        has_pills = world["pills_left"] or reading.pills.any() or reading.power_pills.any()
        stays_clear = self.phase is Phase.LEVEL_CLEAR and not has_moved
        if reading.banner is Banner.GAME_OVER:
            self.phase = Phase.GAME_OVER
        elif reading.has_white_walls or not has_pills or stays_clear:
            self.phase = Phase.LEVEL_CLEAR
        elif world["pause_frames"]:
            self.phase, self.still_frames = Phase.PAUSE, 0.0
        elif is_frozen and (not reading.ghosts or _is_touched(world)):
            self.phase = Phase.DYING
        elif self.phase not in (Phase.DYING, Phase.GAME_OVER) or has_moved:
            self.phase = Phase.PLAY if reading.ghosts or self.phase else None


def _is_touched(world: World) -> bool:
    """Whether a deadly ghost is near enough to have caught her."""
    return any(
        pixels_to_ghost(world, ghost, world.x, world.y) <= TOUCH_PIXELS
        for ghost in range(GHOSTS)
        if world.mode[ghost] == OUTSIDE and not world.edible[ghost]
    )
