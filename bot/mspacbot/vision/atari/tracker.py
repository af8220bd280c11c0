"""From a stream of pictures to what the bot believes about the game."""

from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

import numpy as np

from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.compiled import copy_records, records
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count, Seconds, checked, fill_records, records_to_text
from mspacbot.core.state import Change, GameState, Phase
from mspacbot.editions.atari import lattice, world
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.forward_model import Belief
from mspacbot.editions.atari.layouts import MAZE_BOTTOM, MAZE_TOP, layout_cells
from mspacbot.editions.atari.model import PAUSE_TICKS
from mspacbot.editions.atari.palette import Ink
from mspacbot.editions.atari.shapes import SPRITE_HEIGHT, SPRITE_WIDTH
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.editions.worlds import CAUGHT, CLEARED, PLAYING, WAITING
from mspacbot.vision import doubts
from mspacbot.vision.atari import belief
from mspacbot.vision.atari.fruit import FruitTrack
from mspacbot.vision.atari.progress import Progress
from mspacbot.vision.atari.reader import Reading, read_picture
from mspacbot.vision.atari.repair import SHOWN_CLOCK_PERIOD
from mspacbot.vision.atari.report import report
from mspacbot.vision.atari.sighting import SIGHTING, Sighting
from mspacbot.vision.atari.trail import MOST_ELAPSED_FRAMES, TRAIL
from mspacbot.vision.scorekeeper import Scorekeeper, Shown, Standing

COAST_FRAMES = 60
"""For this long without a readable picture, the last belief is carried forward."""
NEW_MAZE_PICTURES = 20
"""An unknown maze replaces a known one only when read this often in a row."""
GHOSTLESS_FRAMES = 12
"""The ghosts vanish as she dies. In play, one is drawn sooner than this."""
UNEXPLAINED_PIXELS = 80
"""More than a ghost has. One that is half under another is often left out."""
_PHASE_OF_OUTCOME = {
    PLAYING: Phase.PLAY,
    CAUGHT: Phase.DYING,
    CLEARED: Phase.LEVEL_CLEAR,
    WAITING: Phase.READY,
}


class Tracker:
    def __init__(self) -> None:
        self._worlds = world.new_worlds(belief.WORLDS)
        self._worlds["clock"] = np.arange(belief.WORLDS) // world.CORNERS * SHOWN_CLOCK_PERIOD
        self._trails = records(TRAIL)
        self._maze: Maze | None = None
        self._progress = Progress()
        self._keeper = Scorekeeper()
        self._fruit = FruitTrack()
        self._pictures = 0
        self._time: float | None = None
        self._blind_frames = 0
        self._strange_pictures = 0

    def update(self, frame: Frame, held: Joystick) -> GameState:
        """`held` is what the joystick was sent since the previous picture."""
        frames = 1.0 if self._time is None else (frame.time - self._time) * ATARI.frames_per_second
        reading = self._trusted(read_picture(frame.picture))
        if reading is None:
            state = self._without_picture(frame, held, frames)
        else:
            state = self._with_picture(frame, held, frames, reading)
        self._pictures += 1
        self._time = frame.time
        return state

    def _trusted(self, reading: Reading | None) -> Reading | None:
        if reading is None or self._maze is None or reading.maze is self._maze:
            self._strange_pictures = 0
            return reading
        self._strange_pictures += 1
        is_sure = reading.maze.number or self._strange_pictures >= NEW_MAZE_PICTURES
        return reading if is_sure else None

    def _without_picture(self, frame: Frame, held: Joystick, frames: float) -> GameState:
        self._blind_frames += max(round(frames), 1)
        progress = self._progress
        is_title = _is_title(frame.picture)
        if is_title and (self._maze is None or progress.phase is Phase.DYING):
            progress.is_over = True
        if self._maze is None or progress.is_over or self._blind_frames > COAST_FRAMES:
            self._maze = None
            phase = Phase.GAME_OVER if progress.is_over or is_title else None
            standing = self._keeper.read(Shown(frame.time, phase))
            return GameState(
                self._pictures, ATARI.name, phase, frame.time, held=held, **standing._asdict()
            )
        nothing = records(SIGHTING)
        nothing["mouth"] = nothing["mirrored"] = -1
        elapsed = self._follow(self._maze, nothing, held, frames, has_begun=False)
        self._trails["still_frames"] = self._trails["ghosts_unseen"] = 0
        standing = self._keeper.read(Shown(frame.time, progress.phase))
        state = self._state(frame, held, elapsed, self._maze, -1, standing)
        return replace(state, doubts=(doubts.NO_MAZE,))

    def _with_picture(
        self, frame: Frame, held: Joystick, frames: float, read: Reading
    ) -> GameState:
        progress, seen = self._progress, read.sightings[0]
        self._blind_frames = 0
        is_at_start = _is_at_start(seen)
        is_lost = read.maze is not self._maze or not -0.5 < frames <= MOST_ELAPSED_FRAMES
        if is_lost or (is_at_start and progress.phase is not Phase.READY):
            self._begin(read, is_at_start)
        has_begun = not is_at_start and _has_left_start(seen)
        elapsed = self._follow(read.maze, read.sightings, held, frames, has_begun)
        gain = (read.panel.score or 0) - (progress.score or 0)
        pills_left, fruit_before = int(self._worlds[0]["pills_left"]), progress.fruit
        if progress.is_refilled(read.panel, pills_left):
            self._begin_level(read.panel.fruit)
        progress.read(read.panel, pills_left)
        self._follow_fruit(seen, gain)
        self._follow_phase(read, is_first=is_lost)
        phase, maze = Phase.GAME_OVER if progress.is_over else progress.phase, read.maze.number
        level_before, level = self._keeper.level, progress.level_shown(maze)
        shown = Shown(frame.time, phase, read.panel.score, level, maze, pills_left)
        standing = self._keeper.read(shown)
        has_changed = (fruit_before, level_before) != (progress.fruit, self._keeper.level)
        if progress.phase is Phase.READY or has_changed:
            self._set_level(read.maze)
        state = self._state(frame, held, elapsed, read.maze, gain if elapsed == 1 else -1, standing)
        if is_lost and phase is not Phase.GAME_OVER:
            return replace(state, doubts=_doubts_of_a_still(frame.picture, read, state))
        return state

    def _begin(self, read: Reading, is_at_start: bool) -> None:
        """A new life, a new maze, or a game joined part-way."""
        if read.maze is not self._maze:
            self._worlds["pills"] = self._worlds["power_pills"] = 0
        self._fruit = FruitTrack(came=self._fruit.came if read.panel.score else 0)
        self._maze = read.maze
        has_just_begun = self._progress.phase in (Phase.DYING, Phase.LEVEL_CLEAR)
        belief.start_life(self._worlds, self._trails, is_at_start, has_just_begun)
        if self._progress.lives is None:  # The first picture's sprites are judged by its level.
            self._progress.fruit, self._progress.lives = read.panel.fruit, read.panel.lives
            self._keeper.level = self._progress.level_shown(read.maze.number)
        self._set_level(read.maze)

    def _set_level(self, maze: Maze) -> None:
        fruit, lives = self._progress.fruit or 0, self._progress.lives or 0
        is_late = self._progress.is_late(self._keeper.level)
        world.set_level(self._worlds, maze.number or 1, fruit, lives, is_late)

    def _begin_level(self, fruit: int | None) -> None:
        """A late level's fruit is the last one's mixed with the clock, so it tells the clock."""
        self._fruit = FruitTrack()
        before = self._progress
        if None in (fruit, before.fruit) or before.phase is not Phase.LEVEL_CLEAR:
            return
        if before.is_late(self._keeper.level) or before.fruit == len(FRUITS) - 1:
            hidden_bits = ((fruit or 0) ^ (before.fruit or 0)) << 4 & 0x60
            now = (self._worlds["clock"] + 1) & ~0x60 | hidden_bits
            self._worlds["clock"] = (now - 1) & 255

    def _follow(
        self, maze: Maze, sightings: Any, held: Joystick, frames: float, has_begun: bool
    ) -> int:
        return belief.follow(
            self._worlds,
            self._trails,
            sightings,
            lattice.exits_of(maze),
            lattice.tracks_of(maze),
            held.value,
            min(max(frames, 0.0), float(MOST_ELAPSED_FRAMES)),
            has_begun,
            _pills_in(maze),
        )

    def _follow_fruit(self, seen: Sighting, gain: int) -> None:
        """The worlds hold no fruit, as its path is not modelled. The score shows it eaten."""
        fruit = self._fruit
        if seen["fruit_x"]:
            fruit.see(int(seen["fruit_x"]), int(seen["fruit_y"]), int(seen["fruit_kind"]))
        if not fruit.x:
            return
        best = self._worlds[0]
        is_near = max(abs(fruit.x - best["x"]), abs(fruit.y - best["y"])) <= 8
        if is_near and not best["pause_ticks"] and gain >= FRUIT_POINTS[FRUITS[fruit.kind]]:
            self._worlds["pause_ticks"] = PAUSE_TICKS
            fruit.x = 0
        elif not seen["fruit_x"]:
            fruit.miss(int(best["y"]), int(best["clock"]))

    def _follow_phase(self, read: Reading, is_first: bool) -> None:
        best, trail, seen = self._worlds[0], self._trails[0], read.sightings[0]
        progress = self._progress
        if read.wall is Ink.WHITE:
            self._worlds["outcome"] = CLEARED
        elif trail["ghosts_unseen"] > GHOSTLESS_FRAMES and seen["x"] and best["pause_ticks"] <= 1:
            self._worlds["outcome"] = CAUGHT
            self._trails["last_x"] = 0
            progress.is_over |= progress.is_last_life
        phase: Phase | None = _PHASE_OF_OUTCOME[int(best["outcome"])]
        if progress.phase is Phase.LEVEL_CLEAR and (is_first or trail["still_frames"]):
            phase = Phase.READY if phase is Phase.READY else Phase.LEVEL_CLEAR
        elif phase is Phase.PLAY and not (seen["ghosts"] or trail["last_x"].any()):
            phase = None  # No ghost so far: she may be dying, or hiding the only one drawn.
        progress.enter(Phase.PAUSE if phase is Phase.PLAY and best["pause_ticks"] else phase)

    def _state(
        self, frame: Frame, held: Joystick, elapsed: int, maze: Maze, gain: int, standing: Standing
    ) -> GameState:
        progress, trail = self._progress, self._trails[0]
        is_moving = self._pictures > 0 and progress.phase is not Phase.READY
        seen = report(self._worlds, self._trails, maze, gain, is_moving)
        lag = int(trail["lag"])
        fruit = self._fruit
        return GameState(
            frame=self._pictures,
            edition=ATARI.name,
            phase=Phase.GAME_OVER if progress.is_over else progress.phase,
            time=frame.time,
            maze=maze,
            level=standing.level,
            score=standing.score,
            change=standing.change,
            lives=progress.lives,
            player=seen.player,
            ghosts=seen.ghosts,
            fruit=fruit.fruit,
            pills=seen.pills,
            power_pills=seen.power_pills,
            fright_frames=seen.fright_frames,
            elapsed_frames=elapsed,
            lag_frames=lag,
            held=held,
            doubts=(doubts.SURPRISE,) * bool(trail["surprises"])
            + (doubts.BREAK,) * (standing.change is Change.UNSURE),
            inferred=Belief(
                copy_records(self._worlds),
                trail["history"][lag::-1].copy(),
                fruit.heading,
                fruit.came,
                progress.fruit or 0,
            ),
        )

    def save(self) -> Plain:
        return {
            "worlds": records_to_text(self._worlds),
            "trail": records_to_text(self._trails),
            "maze": self._maze and self._maze.to_plain(),
            "progress": asdict(self._progress),
            "scorekeeper": asdict(self._keeper),
            "fruit": asdict(self._fruit),
            "counts": [self._pictures, self._blind_frames, self._strange_pictures],
            "time": self._time,
        }

    def restore(self, saved: Plain) -> None:
        fill_records(self._worlds, saved["worlds"])
        fill_records(self._trails, saved["trail"])
        self._maze = None if saved["maze"] is None else ATARI.grid.maze(saved["maze"])
        progress = dict(saved["progress"])
        level = progress.pop("level", None)  # Where 0.2.0 kept it.
        self._keeper = checked(Scorekeeper, saved.get("scorekeeper", {"level": level}))
        self._progress = checked(Progress, progress)
        self._fruit = checked(FruitTrack, saved["fruit"])
        counts = checked(list[Count], saved["counts"])
        self._pictures, self._blind_frames, self._strange_pictures = counts
        self._time = checked(Seconds | None, saved["time"])


def _doubts_of_a_still(picture: Picture, read: Reading, state: GameState) -> tuple[str, ...]:
    """With no picture before it, nothing was expected: it is judged by itself."""
    seen = read.sightings[0]
    is_left = ~np.isin(picture, (Ink.FLOOR, Ink.BLACK, read.wall))
    ghosts = zip(seen["ghost_x"][: seen["ghosts"]], seen["ghost_y"], strict=False)
    for x, y in ((seen["x"], seen["y"]), (seen["fruit_x"], seen["fruit_y"]), *ghosts):
        columns = (x - lattice.FIRST_X + np.arange(SPRITE_WIDTH)) % lattice.WIDTH
        is_left[y + 1 : y + 1 + SPRITE_HEIGHT, columns] &= x == 0
    found = {
        # She and the fruit take turns to be drawn.
        doubts.NO_PLAYER: seen["ghosts"] and not (seen["x"] or seen["fruit_x"]),
        doubts.NO_SCORE: read.panel.score is None,
        doubts.UNEXPLAINED: is_left[MAZE_TOP:MAZE_BOTTOM].sum() > UNEXPLAINED_PIXELS,
        doubts.BREAK: state.change is Change.UNSURE,
    }
    return tuple(doubt for doubt, applies in found.items() if applies)


def _is_title(picture: Picture) -> bool:
    """The title screen is lettering and a few sprites on black."""
    return bool(0.002 < np.count_nonzero(picture) / picture.size < 0.2)


def _is_at_start(seen: Sighting) -> bool:
    if seen["x"] != lattice.START_X or seen["y"] != lattice.START_Y:
        return False
    return bool(seen["ghosts"] == 2 and not _has_left_start(seen))


def _has_left_start(seen: Sighting) -> bool:
    if seen["x"] and (seen["x"], seen["y"]) != (lattice.START_X, lattice.START_Y):
        return True
    return any(
        x != lattice.DOOR_X or y not in (lattice.DOOR_Y, lattice.PEN_BOTTOM)
        for x, y in zip(seen["ghost_x"][: seen["ghosts"]], seen["ghost_y"], strict=False)
    )


@lru_cache(maxsize=16)
def _pills_in(maze: Maze) -> int:
    """How many a level begins with, since some of the ghosts' choices depend on the count eaten."""
    if maze.number is None:
        return len(maze)
    return int(np.isin(layout_cells(maze.number), (".", "o")).sum())
