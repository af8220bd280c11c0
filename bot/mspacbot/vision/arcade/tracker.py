"""From a stream of pictures of the arcade game to what the bot believes about it."""

from dataclasses import asdict, replace

import numpy as np

from mspacbot.core.arrays import Bools, Picture, Plain
from mspacbot.core.compiled import copy_records, records
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count, Seconds, checked, fill_records, records_to_text
from mspacbot.core.state import Change, GameState, Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.forward_model import Belief
from mspacbot.editions.arcade.lattice import TILE, loop_cells_of
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, layout_cells
from mspacbot.editions.arcade.levels import (
    FIRST_CHASE_FRAMES,
    LAST_LEVEL,
    PILLS_TO_LEAVE,
    SCATTER_FRAMES,
)
from mspacbot.editions.arcade.palette import BRIGHTNESS
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import (
    POWER_PILLS,
    fill_world,
    lay_pills,
    new_worlds,
    place_at_start,
    set_level,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision import doubts
from mspacbot.vision.arcade import belief
from mspacbot.vision.arcade.fruit_track import FruitTrack
from mspacbot.vision.arcade.matching import Sprites, sprites_of
from mspacbot.vision.arcade.pill_tracker import check_pills
from mspacbot.vision.arcade.progress import Progress
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.reading import Banner, Reading
from mspacbot.vision.arcade.report import NEVER_SEEN, ghosts_of, player_of
from mspacbot.vision.arcade.timing import HISTORY, MOST_ELAPSED_FRAMES, note_stick
from mspacbot.vision.scorekeeper import Scorekeeper, Shown

UNKNOWN_LEVEL = 13
"""Taken for a game joined late: it has the speeds of levels 5 to 20, and the shortest fright."""
UNEXPLAINED_PIXELS = 60
"""Lit, in the middles of corridors. A whole sprite lights about 64."""
NEW_MAZE_PICTURES = 20
"""An unknown maze replaces a known one only when read this often in a row."""


class Tracker:
    def __init__(self) -> None:
        self._worlds, self._histories = new_worlds(2), records(HISTORY)
        self._world, self._history = self._worlds[0], self._histories[0]
        self._maze: Maze | None = None
        self._progress = Progress()
        self._keeper = Scorekeeper()
        self._fruit = FruitTrack()
        self._pictures = self._strange_pictures = 0
        self._has_seen_her = False
        self._time: float | None = None

    def update(self, frame: Frame, held: Joystick) -> GameState:
        """`held` is what the joystick was sent since the previous picture."""
        reading, is_still = read_picture(frame.picture), self._maze is None
        state = self.follow(reading, frame.time, held)
        if is_still and reading and state.phase is not Phase.GAME_OVER:
            return replace(state, doubts=state.doubts + _doubts_of_a_still(frame.picture, reading))
        return state

    def follow(self, reading: Reading | None, time: float, held: Joystick) -> GameState:
        """The same for a picture that is read already. `None` is one with no maze."""
        rate = float(self._world.rules.frames_per_second)
        frames = 1.0 if self._time is None else (time - self._time) * rate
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
            if self._keeper.level is None:  # A first picture's sprites are judged by its level.
                self._keeper.level = _level_shown(reading)
        sprites, played = sprites_of(reading), 0
        by_clock = min(max(frames, 0.0), float(MOST_ELAPSED_FRAMES))
        is_lost = reading.maze is not self._maze or not -0.5 < frames <= MOST_ELAPSED_FRAMES
        if reading.banner is Banner.READY:
            self._get_ready(reading, sprites)
            note_stick(self._history, held.value, round(by_clock))
        else:
            if is_lost:
                self._join(reading)
                by_clock = 0.0
            played = self._play_on(reading, sprites, by_clock, held)
        if is_lost:  # Nothing was expected.
            self._history["surprise"] = 0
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
            self._worlds, exits, self._history, sprites, held.value, by_clock, shows_points
        )
        self._fruit.follow(reading.fruit, self._world, exits, played)
        if not self._progress.is_blind:
            still_frames = max(by_clock, 1.0) if self._history["is_still"] else 0.0
            self._progress.watch_play(reading, self._world, still_frames)
        return played

    def _get_ready(self, reading: Reading, sprites: Sprites) -> None:
        world, progress, is_new_maze = self._world, self._progress, reading.maze is not self._maze
        if is_new_maze or progress.phase not in (Phase.READY, Phase.DYING):
            self._lay_pills(reading)
        if is_new_maze or progress.phase is not Phase.READY:
            self._forget_sprites()
        progress.phase, progress.still_frames = Phase.READY, 0.0
        set_level(world, self._level_to_model)
        # The power pills of a fresh maze may be dark, and so seem eaten.
        place_at_start(world, bool(world["pills_eaten"] > POWER_PILLS))
        belief.mend(world, world, exits_of(reading.maze), self._history, sprites, 1)

    def _join(self, reading: Reading) -> None:
        """Part-way through a life the timers are unknown, but most of one is chase."""
        world = self._world
        self._lay_pills(reading)
        self._forget_sprites()
        place_at_start(world, False)
        set_level(world, level := self._level_to_model)
        world["mode_frames"] = SCATTER_FRAMES[level] + FIRST_CHASE_FRAMES + 1
        waits = PILLS_TO_LEAVE[level]
        world["pills_waited"] = np.clip(world["pills_eaten"] - (waits.cumsum() - waits), 0, waits)

    @property
    def _level_to_model(self) -> int:
        return min(max(self._keeper.level or UNKNOWN_LEVEL, 1), LAST_LEVEL)

    def _lay_pills(self, reading: Reading) -> None:
        self._maze = maze = reading.maze
        left = int((reading.pills | reading.power_pills).sum())
        eaten = 0 if maze.number is None else _pills_in(maze.number) - left
        lay_pills(self._world, maze, reading.pills, reading.power_pills, eaten)

    def _forget_sprites(self) -> None:
        self._fruit, self._has_seen_her = FruitTrack(), False
        self._history["unseen_frames"] = NEVER_SEEN
        self._history["named"] = self._history["dark_frames"] = self._history["beat_costs"] = 0

    def _pills(self, reading: Reading, elapsed: int) -> tuple[Bools, Bools]:
        pills, power_pills = reading.pills.copy(), reading.power_pills.copy()
        cells, is_blind = loop_cells_of(reading.maze), self._progress.is_blind
        check_pills(self._world, self._history, cells, pills, power_pills, elapsed, is_blind)
        return pills, power_pills

    def _state(
        self, reading: Reading, sprites: Sprites, time: float, held: Joystick, elapsed: int
    ) -> GameState:
        world, history, progress = self._world, self._history, self._progress
        pills, power_pills = self._pills(reading, elapsed)
        self._has_seen_her |= reading.player is not None
        is_running = progress.phase in (Phase.PLAY, Phase.PAUSE)
        lag = int(history["lag"])
        left = None if progress.is_blind else int(np.count_nonzero(pills | power_pills))
        level, maze = _level_shown(reading), reading.maze.number
        standing = self._keeper.read(Shown(time, progress.phase, reading.score, level, maze, left))
        set_level(world, self._level_to_model)
        found = {
            doubts.NO_MAZE: progress.is_blind,
            doubts.SURPRISE: history["surprise"] and not progress.is_blind,
            doubts.BREAK: standing.change is Change.UNSURE,
        }
        self._pictures += 1
        return GameState(
            frame=self._pictures - 1,
            edition=ARCADE.name,
            phase=progress.phase,
            time=time,
            maze=reading.maze,
            level=standing.level,
            score=standing.score,
            change=standing.change,
            lives=progress.lives,
            player=player_of(world) if self._has_seen_her else None,
            ghosts=ghosts_of(world, history, sprites, carry_unseen=is_running),
            fruit=self._fruit.fruit,
            pills=pills,
            power_pills=power_pills,
            fright_frames=int(world["fright_frames"]),
            elapsed_frames=elapsed,
            lag_frames=lag,
            held=held,
            doubts=tuple(doubt for doubt, applies in found.items() if applies),
            inferred=Belief(copy_records(self._worlds[:1]), history["sticks"][:lag][::-1].copy()),
        )

    def _without_maze(self, time: float, held: Joystick) -> GameState:
        progress = self._progress
        is_known = progress.phase in (Phase.LEVEL_CLEAR, Phase.GAME_OVER)
        self._maze, self._pictures = None, self._pictures + 1
        phase = progress.phase if is_known else None
        standing = self._keeper.read(Shown(time, phase))._asdict()
        return GameState(self._pictures - 1, ARCADE.name, phase, time, held=held, **standing)

    def save(self) -> Plain:
        return {
            "world": records_to_text(self._worlds[:1]),
            "trail": records_to_text(self._histories),
            "maze": self._maze and self._maze.to_plain(),
            "progress": asdict(self._progress),
            "scorekeeper": asdict(self._keeper),
            "fruit": asdict(self._fruit),
            "counts": [self._pictures, self._strange_pictures, self._has_seen_her],
            "time": self._time,
        }

    def restore(self, saved: Plain) -> None:
        fill_world(self._worlds[:1], saved["world"])
        fill_records(self._histories, saved["trail"])
        self._maze = None if saved["maze"] is None else ARCADE.grid.maze(saved["maze"])
        progress = dict(saved["progress"])
        level, _ = progress.pop("level", None), progress.pop("score", None)  # As 0.2.0 kept them.
        self._keeper = checked(Scorekeeper, saved.get("scorekeeper", {"level": level}))
        self._progress = checked(Progress, progress)
        self._fruit = checked(FruitTrack, saved["fruit"])
        counts = checked(tuple[Count, Count, bool], saved["counts"])
        self._pictures, self._strange_pictures, self._has_seen_her = counts
        self._time = checked(Seconds | None, saved["time"])


def _level_shown(reading: Reading) -> int | None:
    """From the seventh, the fruits below the maze no longer tell which."""
    return reading.level_fruits if 0 < (reading.level_fruits or 0) < len(FRUITS) else None


def _doubts_of_a_still(picture: Picture, reading: Reading) -> tuple[str, ...]:
    """With no picture before it, nothing was expected: it is judged by itself."""
    centres = reading.maze.centres
    sprites = (reading.player, reading.fruit, reading.ghost_points, *reading.ghosts)
    is_bare = ~(reading.pills | reading.power_pills)
    for sprite in filter(None, sprites):
        is_bare &= abs(centres - (sprite.x, sprite.y)).max(axis=1) > 2 * TILE
    half, is_lit = TILE // 2, BRIGHTNESS[picture] > 0.4
    tiles = (
        is_lit[y - half : y + half, x - half : x + half] for x, y in centres[is_bare].astype(int)
    )
    found = {
        doubts.NO_PLAYER: reading.ghosts and not (reading.player or reading.ghost_points),
        doubts.NO_SCORE: reading.score is None,
        doubts.UNEXPLAINED: not reading.banner and sum(map(np.sum, tiles)) > UNEXPLAINED_PIXELS,
    }
    return tuple(doubt for doubt, applies in found.items() if applies)


def _pills_in(number: int) -> int:
    return int(np.isin(layout_cells(number), (PILL, POWER_PILL)).sum())
