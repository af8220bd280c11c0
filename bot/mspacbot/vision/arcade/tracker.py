"""From a stream of pictures of the arcade game to what the bot believes about it."""

from dataclasses import asdict
from functools import lru_cache

import numpy as np

from mspacbot.core.arrays import Bools, Ints, Plain
from mspacbot.core.compiled import copy_records, fill_records, records, records_to_text
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, GameState, Phase
from mspacbot.editions.arcade.lattice import TUNNEL_COLUMNS, cells_of
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, layout_cells
from mspacbot.editions.arcade.levels import FIRST_CHASE_FRAMES, PILLS_TO_LEAVE, SCATTER_FRAMES
from mspacbot.editions.arcade.rules import ARCADE
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import (
    POWER_PILLS,
    Belief,
    lay_pills,
    new_worlds,
    place_at_start,
)
from mspacbot.vision.arcade import belief
from mspacbot.vision.arcade.fruit_track import FruitTrack
from mspacbot.vision.arcade.larder import check_pills
from mspacbot.vision.arcade.progress import Progress
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.reading import Banner, Reading
from mspacbot.vision.arcade.report import NEVER_SEEN, ghosts_of, player_of
from mspacbot.vision.arcade.sighting import Sprites, sprites_of
from mspacbot.vision.arcade.timing import MOST_ELAPSED_FRAMES, TRAIL, note_stick

REFILL_PILLS = 40
"""More than sprites can hide."""
NEW_MAZE_PICTURES = 20
"""An unknown maze replaces a known one only when read this often in a row."""


class Tracker:
    def __init__(self) -> None:
        self._worlds, self._trails = new_worlds(2), records(TRAIL)
        self._world, self._trail = self._worlds[0], self._trails[0]
        self._maze: Maze | None = None
        self._progress = Progress()
        self._fruit = FruitTrack()
        self._pictures = self._strange_pictures = 0
        self._has_seen_her = False
        self._time: float | None = None

    def update(self, frame: Frame, held: Joystick) -> GameState:
        """`held` is what the joystick was sent since the previous picture."""
        return self.follow(read_picture(frame.picture), frame.time, held)

    def follow(self, reading: Reading | None, time: float, held: Joystick) -> GameState:
        """The same for a picture that is read already. `None` is one with no maze."""
        frames = 1.0 if self._time is None else (time - self._time) * ARCADE.frames_per_second
        self._time = time
        reading, progress = self._trusted(reading), self._progress
        if reading is None:
            progress.go_blind(frames)
            if self._maze is None or not progress.is_coasting:
                return self._without_maze(time, held)
            nothing = np.zeros(len(self._maze), dtype=np.bool_)
            reading = Reading(self._maze, nothing, nothing)
        else:
            progress.read_panel(reading)
        sprites, played = sprites_of(reading), 0
        by_clock = min(max(frames, 0.0), float(MOST_ELAPSED_FRAMES))
        if reading.banner is Banner.READY:
            self._get_ready(reading, sprites)
            note_stick(self._trail, held.value, round(by_clock))
        else:
            if reading.maze is not self._maze or not -0.5 < frames <= MOST_ELAPSED_FRAMES:
                self._join(reading)
                by_clock = 0.0
            played = self._play_on(reading, sprites, by_clock, held)
        return self._state(reading, sprites, time, held, played or max(round(by_clock), 1))

    def _trusted(self, reading: Reading | None) -> Reading | None:
        is_strange = reading is not None and self._maze not in (None, reading.maze)
        self._strange_pictures = self._strange_pictures + 1 if is_strange else 0
        if reading is None or not is_strange or reading.maze.number:
            return reading
        return reading if self._strange_pictures >= NEW_MAZE_PICTURES else None

    def _play_on(self, reading: Reading, sprites: Sprites, by_clock: float, held: Joystick) -> int:
        """Returns how many frames the game has run."""
        exits, shows_points = exits_of(reading.maze), reading.ghost_points is not None
        played = belief.follow(
            self._worlds, exits, self._trail, sprites, held.value, by_clock, shows_points
        )
        self._fruit.follow(reading.fruit, self._world, exits, played)
        if not self._progress.is_blind:
            still_frames = max(by_clock, 1.0) if self._trail["is_still"] else 0.0
            self._progress.watch_play(reading, self._world, still_frames)
        return played

    def _get_ready(self, reading: Reading, sprites: Sprites) -> None:
        world, progress, is_new_maze = self._world, self._progress, reading.maze is not self._maze
        if is_new_maze or progress.phase not in (Phase.READY, Phase.DYING):
            self._lay_pills(reading)
        if is_new_maze or progress.phase is not Phase.READY:
            self._forget_sprites()
        progress.phase, progress.still_frames = Phase.READY, 0.0
        world["level"] = progress.level_to_model
        # The power pills of a fresh maze may be dark, and so seem eaten.
        place_at_start(world, bool(world["pills_eaten"] > POWER_PILLS))
        belief.mend(world, world, exits_of(reading.maze), self._trail, sprites, 1)

    def _join(self, reading: Reading) -> None:
        """Part-way through a life the timers are unknown, but most of one is chase."""
        world = self._world
        self._lay_pills(reading)
        self._forget_sprites()
        place_at_start(world, False)
        world["level"] = level = self._progress.level_to_model
        world["mode_frames"] = SCATTER_FRAMES[level] + FIRST_CHASE_FRAMES + 1
        waits = PILLS_TO_LEAVE[level]
        world["pills_waited"] = np.clip(world["pills_eaten"] - (waits.cumsum() - waits), 0, waits)

    def _lay_pills(self, reading: Reading) -> None:
        self._maze = maze = reading.maze
        left = int((reading.pills | reading.power_pills).sum())
        has_ended = self._progress.phase is Phase.LEVEL_CLEAR and reading.banner is Banner.READY
        is_refilled = self._world["level"] and left > self._world["pills_left"] + REFILL_PILLS
        if has_ended or is_refilled:  # The end may have passed while the window was covered.
            self._progress.count_level(reading)
        eaten = 0 if maze.number is None else _pills_in(maze.number) - left
        lay_pills(self._world, maze, reading.pills, reading.power_pills, eaten)

    def _forget_sprites(self) -> None:
        self._fruit, self._has_seen_her = FruitTrack(), False
        self._trail["unseen_frames"] = NEVER_SEEN
        self._trail["named"] = self._trail["dark_frames"] = self._trail["beat_costs"] = 0

    def _pills(self, reading: Reading, elapsed: int) -> tuple[Bools, Bools]:
        pills, power_pills = reading.pills.copy(), reading.power_pills.copy()
        cells, is_blind = _cells(reading.maze), self._progress.is_blind
        check_pills(self._world, self._trail, cells, pills, power_pills, elapsed, is_blind)
        return pills, power_pills

    def _state(
        self, reading: Reading, sprites: Sprites, time: float, held: Joystick, elapsed: int
    ) -> GameState:
        world, trail, progress = self._world, self._trail, self._progress
        pills, power_pills = self._pills(reading, elapsed)
        self._has_seen_her |= reading.player is not None
        is_running = progress.phase in (Phase.PLAY, Phase.PAUSE)
        lag = int(trail["lag"])
        doubts = ("a sprite is not where it was expected",) if trail["surprise"] else ()
        self._pictures += 1
        return GameState(
            frame=self._pictures - 1,
            edition=ARCADE.name,
            phase=progress.phase,
            time=time,
            maze=reading.maze,
            level=progress.level,
            score=progress.score,
            lives=progress.lives,
            player=player_of(world) if self._has_seen_her else None,
            ghosts=ghosts_of(world, trail, sprites, carry_unseen=is_running),
            fruit=self._fruit.fruit,
            pills=pills,
            power_pills=power_pills,
            fright_frames=int(world["fright_frames"]),
            elapsed_frames=elapsed,
            lag_frames=lag,
            held=held,
            doubts=("no maze in the picture: going by the last one read",)
            if progress.is_blind
            else doubts,
            inferred=Belief(copy_records(self._worlds[:1]), trail["sticks"][:lag][::-1].copy()),
        )

    def _without_maze(self, time: float, held: Joystick) -> GameState:
        progress = self._progress
        is_known = progress.phase in (Phase.LEVEL_CLEAR, Phase.GAME_OVER)
        self._maze, self._pictures = None, self._pictures + 1
        phase, score = (progress.phase, progress.score) if is_known else (None, None)
        return GameState(self._pictures - 1, ARCADE.name, phase, time, score=score, held=held)

    def save(self) -> Plain:
        return {
            "world": records_to_text(self._worlds[:1]),
            "trail": records_to_text(self._trails),
            "maze": self._maze and self._maze.to_plain(),
            "progress": asdict(self._progress),
            "fruit": asdict(self._fruit),
            "counts": [self._pictures, self._strange_pictures, self._has_seen_her],
            "time": self._time,
        }

    def restore(self, saved: Plain) -> None:
        fill_records(self._worlds[:1], saved["world"])
        fill_records(self._trails, saved["trail"])
        self._maze = saved["maze"] and Maze.from_plain(saved["maze"])
        self._progress = Progress(**saved["progress"])
        self._progress.phase = self._progress.phase and Phase(self._progress.phase)
        fruit, unseen_frames, landing = saved["fruit"].values()
        self._fruit = FruitTrack(fruit and Fruit(*fruit), unseen_frames, landing and tuple(landing))
        self._pictures, self._strange_pictures, self._has_seen_her = saved["counts"]
        self._time = saved["time"]


@lru_cache(maxsize=16)
def _cells(maze: Maze) -> Ints:
    rows, columns = cells_of(maze)
    return np.column_stack([rows, columns + TUNNEL_COLUMNS])


def _pills_in(number: int) -> int:
    return int(np.isin(layout_cells(number), (PILL, POWER_PILL)).sum())
