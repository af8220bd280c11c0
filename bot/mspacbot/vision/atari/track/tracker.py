"""From a stream of pictures to what the bot believes about the game."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mspacbot.core.arrays import Picture, Plain, Records
from mspacbot.core.compiled import copy_records, first, records
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import checked, fill_records, records_to_text
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.atari import lattice, world
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.forward_model import Belief
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP
from mspacbot.editions.atari.model import PAUSE_TICKS
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import SPRITE_HEIGHT, SPRITE_WIDTH
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import CAUGHT, CLEARED, GHOSTS, PLAYING, WAITING
from mspacbot.vision.atari.read.reader import Reading, read_picture
from mspacbot.vision.atari.read.sighting import COVERED_PIXEL, SIGHTING, UNKNOWN
from mspacbot.vision.atari.track import belief
from mspacbot.vision.atari.track.evidence import signs_of_start
from mspacbot.vision.atari.track.fruit import FruitTrack
from mspacbot.vision.atari.track.notes import MOST_BLAME, NOTES
from mspacbot.vision.atari.track.progress import BANANA, Progress
from mspacbot.vision.atari.track.repair import SHOWN_CLOCK_PERIOD
from mspacbot.vision.atari.track.report import is_any_hidden, report
from mspacbot.vision.scorekeeper import Shown
from mspacbot.vision.tracker import (
    HIDDEN,
    MOST_ELAPSED_FRAMES,
    NO_PLAYER,
    NO_SCORE,
    SURPRISE,
    UNEXPLAINED,
    BaseTracker,
)

COAST_FRAMES = 60
"""For this long without a readable picture, the last belief is carried forward."""
GHOSTLESS_FRAMES = 12
"""The ghosts vanish as she dies. In play, one is drawn sooner than this."""
UNEXPLAINED_PIXELS = 80
"""A still with more unexplained pixels is doubted. A half-hidden ghost, often missed, has fewer."""
_PHASE_OF_OUTCOME = {
    PLAYING: Phase.PLAY,
    CAUGHT: Phase.DYING,
    CLEARED: Phase.LEVEL_CLEAR,
    WAITING: Phase.READY,
}


class Tracker(BaseTracker):
    edition = ATARI

    def __init__(self) -> None:
        super().__init__()
        self._worlds = world.new_worlds(belief.WORLDS)
        self._worlds["clock"] = np.arange(belief.WORLDS) // world.CORNERS * SHOWN_CLOCK_PERIOD
        self._notes = records(NOTES)
        self._progress = Progress()
        self._fruit = FruitTrack()

    def update(self, frame: Frame, held: Joystick) -> GameState:
        reading = read_picture(frame.picture)
        frames, is_believed = self._take(frame.time, reading.maze if reading else None)
        if reading and is_believed:
            return self._with_picture(frame, held, frames, reading)
        return self._without_picture(frame, held, frames)

    def _without_picture(self, frame: Frame, held: Joystick, frames: float) -> GameState:
        progress = self._progress
        is_title = _is_title(frame.picture)
        if is_title and (self._maze is None or progress.phase is Phase.DYING):
            progress.is_over = True
        if self._maze is None or progress.is_over or self._blind_frames > COAST_FRAMES:
            self._maze = None
            phase = Phase.GAME_OVER if progress.is_over or is_title else None
            return self._state(Shown(frame.time, phase), held)
        nothing = records(SIGHTING)
        nothing["mouth"] = nothing["mirrored"] = UNKNOWN
        elapsed = self._follow(self._maze, nothing, held, frames, has_begun=False)
        self._notes["still_frames"] = self._notes["ghosts_unseen"] = 0
        fields = self._report(self._maze, elapsed, gain=-1)
        return self._state(Shown(frame.time, progress.phase), held, **fields)

    def _with_picture(
        self, frame: Frame, held: Joystick, frames: float, read: Reading
    ) -> GameState:
        progress, seen, was_absent = self._progress, read.sightings, self._absent_ghosts
        absent = GHOSTS - read.panel.ghosts if read.panel.ghosts else was_absent
        is_lost = self._is_lost(read.maze, frames) or absent != was_absent
        if is_lost:
            self._worlds["absent_ghosts"] = absent
        is_at_start, has_begun = signs_of_start(seen, absent)
        if absent and not is_lost:  # With no red at the door, play can look like a start.
            is_at_start &= progress.phase not in (Phase.PLAY, Phase.PAUSE) or read.panel.score == 0
        if is_at_start and progress.phase is Phase.LEVEL_CLEAR:
            self._tell_clock_by_fruit(read.panel.fruit, round(frames))
        if is_lost or (is_at_start and progress.phase is not Phase.READY):
            self._begin(read, is_at_start)
        elapsed = self._follow(read.maze, seen, held, frames, has_begun)
        gain = (read.panel.score or 0) - (progress.score or 0)
        pills_left, fruit_before = first(self._worlds, "pills_left"), progress.fruit
        if progress.is_refilled(read.panel, pills_left):
            self._fruit = FruitTrack()
        progress.read(read.panel, pills_left)
        self._follow_fruit(seen, gain)
        # The first picture of a new maze still has the last one's sprites.
        is_current = progress.phase is not Phase.LEVEL_CLEAR
        if read.panel.ghosts != GHOSTS and is_current and first(seen, "fruit_x"):
            progress.fruit = self._fruit.kind
        self._follow_phase(read, is_first=is_lost)
        if progress.phase is Phase.PLAY:
            is_late = progress.is_late(self._keeper.level) or progress.fruit == BANANA
            progress.late_fruit = progress.fruit if is_late else None
        if progress.phase is Phase.READY or fruit_before != progress.fruit:
            self._set_level(read.maze)
        phase, maze = Phase.GAME_OVER if progress.is_over else progress.phase, read.maze.number
        level_before, level = self._keeper.level, progress.level_shown(maze, self._keeper.level)
        shown = Shown(frame.time, phase, read.panel.score, level, maze, pills_left)
        is_in_play = phase is Phase.PLAY
        doubts = {
            SURPRISE: first(self._notes, "surprises"),
            HIDDEN: is_in_play and is_any_hidden(self._worlds, self._notes, seen),
        }
        if is_lost and not progress.is_over:
            doubts = _doubts_of_a_still(frame.picture, read)
        if frame.picture.item(COVERED_PIXEL):
            doubts[UNEXPLAINED] = True
        gain = -1 if first(seen, "is_pooled") else gain  # Its score may be a frame late.
        state = self._state(shown, held, doubts, **self._report(read.maze, elapsed, gain))
        if self._keeper.level != level_before:
            self._set_level(read.maze)
        return state

    @property
    def _absent_ghosts(self) -> int:
        return int(first(self._worlds, "absent_ghosts"))

    def _begin(self, read: Reading, is_at_start: bool) -> None:
        """Reset the sprites for a new life, a new maze, or a game joined part-way."""
        if read.maze is not self._maze:
            self._worlds["pills"] = self._worlds["power_pills"] = 0
        self._fruit = FruitTrack(came=self._fruit.came if read.panel.score else 0)
        self._maze = read.maze
        has_just_begun = self._progress.phase in (Phase.DYING, Phase.LEVEL_CLEAR)
        belief.start_life(self._worlds, self._notes, is_at_start, has_just_begun)
        progress, panel = self._progress, read.panel
        if progress.lives is None and panel.lives is not None:
            # The first picture's sprites are judged by its level.
            progress.fruit, progress.lives = panel.fruit, panel.lives
            self._keeper.level = self._keeper.level or progress.level_shown(read.maze.number, None)
        self._set_level(read.maze)

    def _set_level(self, maze: Maze) -> None:
        progress, level = self._progress, self._keeper.level
        fruit, is_late = progress.fruit_of(level, maze.number), progress.is_late(level)
        world.set_level(self._worlds, maze.number or 1, fruit, progress.lives or 0, is_late)

    def _tell_clock_by_fruit(self, fruit: int | None, frames: int) -> None:
        """Correct the clock by a late level's fruit, which follows from the clock's bits 4 to 6."""
        before = self._progress.late_fruit
        if fruit is not None and before is not None:
            now = first(self._worlds, "clock") + frames
            shift = ((fruit ^ before) << 4 & 0x60) - (now & 0x60)
            self._worlds["clock"] = (self._worlds["clock"] + shift) & 255
            # Of the quarters, only the first and the third now have bit 6 right.
            blame = self._notes["clock_blame"][0]
            blame[1:] = MOST_BLAME, 0 if shift else blame[2], MOST_BLAME

    def _follow(
        self, maze: Maze, sightings: Any, held: Joystick, frames: float, has_begun: bool
    ) -> int:
        floorplan, frames = belief.floorplan_of(maze), min(max(frames, 0.0), MOST_ELAPSED_FRAMES)
        return belief.follow(
            self._worlds, self._notes, sightings, floorplan, held.value, float(frames), has_begun
        )

    def _follow_fruit(self, seen: Records, gain: int) -> None:
        """Track the fruit apart from the worlds, which lack its path. The score shows it eaten."""
        fruit, worlds = self._fruit, self._worlds
        if seen_x := first(seen, "fruit_x"):
            fruit.see(seen_x, first(seen, "fruit_y"), first(seen, "fruit_kind"))
        if not fruit.x:
            return
        x, y = first(worlds, "x"), first(worlds, "y")
        is_eaten = gain >= FRUIT_POINTS[FRUITS[fruit.kind]] and not first(worlds, "pause_ticks")
        if is_eaten and max(abs(fruit.x - x), abs(fruit.y - y)) <= 8:
            worlds["pause_ticks"] = PAUSE_TICKS
            fruit.x = 0
        elif not seen_x:
            fruit.miss(y, bool(first(worlds, "clock") % 2 or first(seen, "is_pooled")))

    def _follow_phase(self, read: Reading, is_first: bool) -> None:
        worlds, notes, seen, progress = self._worlds, self._notes, read.sightings, self._progress
        is_ghostless = first(notes, "ghosts_unseen") > GHOSTLESS_FRAMES
        if read.wall == Colour.WHITE:
            worlds["outcome"] = CLEARED
        elif is_ghostless and first(seen, "x") and self._may_be_dying():
            worlds["outcome"] = CAUGHT
            notes["last_x"] = self._fruit.x = 0
            progress.is_over |= progress.is_last_life
        phase: Phase | None = _PHASE_OF_OUTCOME[first(worlds, "outcome")]
        if progress.phase is Phase.LEVEL_CLEAR and (is_first or first(notes, "still_frames")):
            phase = Phase.READY if phase is Phase.READY else Phase.LEVEL_CLEAR
        elif phase is Phase.PLAY and not (first(seen, "ghosts") or notes["last_x"].any()):
            phase = None  # No ghost so far: she may be dying, or hiding the only one drawn.
        is_paused = phase is Phase.PLAY and first(worlds, "pause_ticks")
        progress.enter(Phase.PAUSE if is_paused else phase)

    def _may_be_dying(self) -> bool:
        """Whether no ghost in sight means death. In a pause, or as eyes, all may be under her."""
        best = self._worlds[0]
        modes = best["mode"][: GHOSTS - self._absent_ghosts]
        return bool(best["pause_ticks"] <= 1 and (modes != world.EYES).any())

    def _report(self, maze: Maze, elapsed: int, gain: int) -> dict[str, Any]:
        """The belief, as fields of a `GameState`."""
        progress, notes, fruit = self._progress, self._notes, self._fruit
        is_moving = self._pictures > 0 and progress.phase is not Phase.READY
        seen = report(self._worlds, notes, maze, gain if elapsed == 1 else -1, is_moving)
        kind = progress.fruit_of(self._keeper.level, maze.number)
        lag = first(notes, "lag")
        worlds, coming = copy_records(self._worlds[:1]), notes["history"][0, lag::-1].copy()
        return seen | {
            "lives": progress.lives,
            "fruit": fruit.fruit,
            "elapsed_frames": elapsed,
            "lag_frames": lag,
            "inferred": Belief(worlds, coming, fruit.heading, fruit.came, kind),
        }

    def save(self) -> Plain:
        return super().save() | {
            "worlds": records_to_text(self._worlds),
            "trail": records_to_text(self._notes),
            "progress": asdict(self._progress),
            "fruit": asdict(self._fruit),
        }

    def restore(self, saved: Plain) -> None:
        super().restore(saved)
        fill_records(self._worlds, saved["worlds"])
        fill_records(self._notes, saved["trail"])
        self._progress = checked(Progress, saved["progress"])
        self._fruit = checked(FruitTrack, saved["fruit"])


def _doubts_of_a_still(picture: Picture, read: Reading) -> dict[str, Any]:
    seen = read.sightings[0]
    is_left = ~np.isin(picture, (Colour.FLOOR, Colour.BLACK, read.wall))
    ghosts = zip(seen["ghost_x"][: seen["ghosts"]], seen["ghost_y"], strict=False)
    for x, y in ((seen["x"], seen["y"]), (seen["fruit_x"], seen["fruit_y"]), *ghosts):
        columns = (x - lattice.FIRST_X + np.arange(SPRITE_WIDTH)) % lattice.WIDTH
        is_left[y + 1 : y + 1 + SPRITE_HEIGHT, columns] &= x == 0
    return {
        # She and the fruit take turns to be drawn.
        NO_PLAYER: seen["ghosts"] and not (seen["x"] or seen["fruit_x"]),
        NO_SCORE: read.panel.score is None,
        UNEXPLAINED: is_left[MAZE_TOP:MAZE_BOTTOM].sum() > UNEXPLAINED_PIXELS,
    }


def _is_title(picture: Picture) -> bool:
    """The title screen is lettering and a few sprites on black."""
    return bool(0.002 < np.count_nonzero(picture) / picture.size < 0.2)
