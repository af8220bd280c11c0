"""From a stream of pictures of the arcade game to what the bot believes about it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mspacbot.core.arrays import Bools, Picture, Plain
from mspacbot.core.compiled import copy_records, first, records
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import checked, fill_records, records_to_text
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.forward_model import Belief
from mspacbot.editions.arcade.lattice import loop_cells_of
from mspacbot.editions.arcade.layouts import known_board
from mspacbot.editions.arcade.levels import (
    FIRST_CHASE_FRAMES,
    LAST_LEVEL,
    PILLS_TO_LEAVE,
    SCATTER_FRAMES,
)
from mspacbot.editions.arcade.rules import KNOWN_RULES
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import (
    lay_pills,
    new_worlds,
    place_at_start,
    set_ghosts,
)
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import GHOSTS
from mspacbot.vision.arcade.art import Art
from mspacbot.vision.arcade.reader import Reader
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.track import belief
from mspacbot.vision.arcade.track.fruit_track import FruitTrack
from mspacbot.vision.arcade.track.matching import Sprites, admit_ghosts, sprites_of
from mspacbot.vision.arcade.track.measure.estimate import begin_level, estimate
from mspacbot.vision.arcade.track.measure.points import Points
from mspacbot.vision.arcade.track.measure.summary import start_from, summarise
from mspacbot.vision.arcade.track.measure.tallies import new_measures
from mspacbot.vision.arcade.track.pill_tracker import check_pills
from mspacbot.vision.arcade.track.progress import Progress, frames_per_second
from mspacbot.vision.arcade.track.report import NEVER_SEEN, ghosts_of, player_of
from mspacbot.vision.arcade.track.timing import HISTORY
from mspacbot.vision.lag import remember_stick
from mspacbot.vision.scorekeeper import NO_GAME_OVER_SHOWN, Shown
from mspacbot.vision.tracker import (
    MOST_ELAPSED_FRAMES,
    NO_PLAYER,
    NO_SCORE,
    SURPRISE,
    UNEXPLAINED,
    UNSURE,
    BaseTracker,
)

LATE_LEVEL = 13
"""The level assumed if seven fruits show: the speeds of levels 5 to 20, and the shortest fright."""
MACHINES_POWER_PILLS = 4
COAST_FRAMES = 30
"""For this long without a maze in the picture, the last belief is carried forward."""


class Tracker(BaseTracker):
    edition, new_maze_pictures = ARCADE, 1

    def __init__(self) -> None:
        super().__init__()
        self._worlds, self._histories = new_worlds(2), records(HISTORY)
        self._world, self._history = self._worlds[0], self._histories[0]
        self._tallies = new_measures()
        self._measures = self._tallies[0]
        self._progress = Progress()
        self._fruit, self._points = FruitTrack(), Points()
        self._has_seen_her = False
        self.reader = Reader()

    def use_rules(self, rules: MeasuredRules) -> None:
        start_from(rules, self._history, self._measures)
        self._world["level"] = self._measures["level"]
        self._estimate()

    def use_art(self, art: Plain) -> None:
        self.reader = Reader(Art.from_plain(art))

    def renewed(self, picture: Picture) -> Picture:
        return self.reader.with_legend(picture)

    def update(self, frame: Frame, held: Joystick) -> GameState:
        return self.follow(self.reader.read(frame.picture, held), frame.time, held)

    def follow(self, reading: Reading | None, time: float, held: Joystick) -> GameState:
        """Like `update`, for a picture that is already read. `None` is a picture with no maze."""
        progress = self._progress
        is_running = progress.phase in (Phase.PLAY, Phase.PAUSE)
        frames, is_believed = self._take(time, reading.maze if reading else None)
        if reading and is_believed:
            progress.watch_lives(reading)
            if self._keeper.level is None:  # A first picture's sprites are judged by its level.
                self._keeper.level = progress.level_shown(reading, has_fruit=False)
                self._take_level(LATE_LEVEL if reading.level_fruits == len(FRUITS) else None)
        else:
            if self._maze is None or not is_running or self._blind_frames > COAST_FRAMES:
                return self._without_maze(time, held)
            nothing = np.zeros(len(self._maze), dtype=np.bool_)
            reading = Reading(self._maze, nothing, nothing)
        sprites, played = sprites_of(reading), 0
        by_clock = min(max(frames, 0.0), float(MOST_ELAPSED_FRAMES))
        is_lost = self._is_lost(reading.maze, frames)
        if phase := progress.phase_at_start(reading, self._worlds, reading.maze is not self._maze):
            self._get_ready(reading, sprites)
            remember_stick(self._history["sticks"], held.value, round(by_clock))
            progress.phase = phase
        else:
            if is_lost:
                self._join(reading)
                by_clock = 0.0
            played = self._play_on(reading, sprites, by_clock, held)
        doubts = {SURPRISE: first(self._histories, "surprise") and not is_lost}
        if is_lost and progress.phase is not Phase.GAME_OVER:
            doubts = _doubts_of_a_still(reading)
        doubts[UNEXPLAINED], doubts[UNSURE] = reading.has_strange_pixels, reading.has_unsure_sprites
        is_over = progress.phase is Phase.GAME_OVER
        doubts[NO_GAME_OVER_SHOWN] = (
            is_over and progress.is_caught and not progress.has_shown_game_over
        )
        fields = self._report(reading, sprites, played or self._idle_frames(by_clock))
        self._points.watch(reading.score, self._worlds, fields["elapsed_frames"])
        left = (
            int(np.count_nonzero(fields["pills"] | fields["power_pills"])) if is_believed else None
        )
        level = progress.level_shown(reading, bool(self._fruit.fruit or self._fruit.meal))
        maze = reading.maze.number
        shown = Shown(
            time, progress.phase, reading.score, level, maze, left, reading.has_strange_digits
        )
        state = self._state(shown, held, doubts, **fields)
        self._take_level()
        return state

    @property
    def _frames_per_second(self) -> float:
        return frames_per_second(self._worlds)

    def _idle_frames(self, by_clock: float) -> int:
        """The frames to report if the model ran none: 0 between two ticks of a slow program."""
        is_waiting = first(self._tallies, "owed_frames") and self._progress.phase is Phase.PLAY
        return 0 if is_waiting else max(round(by_clock), 1)

    def _play_on(self, reading: Reading, sprites: Sprites, by_clock: float, held: Joystick) -> int:
        """Returns how many frames the game has run."""
        exits, shows_points = exits_of(reading.maze), reading.ghost_points is not None
        played = belief.follow(
            *(self._worlds, exits, self._histories, self._tallies, KNOWN_RULES),
            *(sprites, held.value, by_clock, shows_points),
        )
        self._estimate()
        self._fruit.follow(reading.fruit, self._world, exits, played, self._keeper.level)
        if not self._blind_frames:
            still_frames = max(by_clock, 1.0) if first(self._histories, "is_still") else 0.0
            self._progress.watch_play(reading, self._worlds, still_frames)
        return played

    def _get_ready(self, reading: Reading, sprites: Sprites) -> None:
        world, progress, is_new_maze = self._world, self._progress, reading.maze is not self._maze
        if is_new_maze or progress.phase not in (Phase.READY, Phase.DYING):
            self._lay_pills(reading)
        if is_new_maze or progress.phase is not Phase.READY:
            self._forget_sprites()
        progress.phase, progress.still_frames = Phase.READY, 0.0
        self._take_level()
        # The power pills of a fresh maze may be dark, and so seem eaten.
        place_at_start(world, bool(world["pills_eaten"] > MACHINES_POWER_PILLS))
        exits = exits_of(reading.maze)
        admit_ghosts(world, exits, sprites)
        belief.mend(world, world, exits, self._history, sprites, 1)

    def _join(self, reading: Reading) -> None:
        """Start tracking in mid-life. The timers are unknown, so assume chase, as it mostly is."""
        world = self._world
        self._lay_pills(reading)
        self._forget_sprites()
        place_at_start(world, False)
        level = self._take_level()
        world["mode_frames"] = SCATTER_FRAMES[level] + FIRST_CHASE_FRAMES + 1
        waits = PILLS_TO_LEAVE[level]
        waited = world["pills_eaten"] - (waits.cumsum() - waits)
        world["pills_waited"][:GHOSTS] = np.clip(waited, 0, waits)

    def _take_level(self, guess: int | None = None) -> int:
        """Apply the level's rules and return it. An unknown level stays as it was, at first 1."""
        before = first(self._tallies, "level")
        level = min(max(self._keeper.level or guess or before, 1), LAST_LEVEL)
        if level != before:
            begin_level(self._measures, level, KNOWN_RULES[before], KNOWN_RULES[level])
            self._world["level"] = level
            self._estimate()
        return level

    def _estimate(self) -> None:
        estimate(self._worlds, self._histories, self._tallies, KNOWN_RULES)

    def _lay_pills(self, reading: Reading) -> None:
        self._maze = maze = reading.maze
        left = int((reading.pills | reading.power_pills).sum())
        eaten = 0 if maze.number is None else _pills_in(maze.number) - left
        lay_pills(self._world, maze, reading.pills, reading.power_pills, eaten)

    def _forget_sprites(self) -> None:
        self._fruit, self._has_seen_her = FruitTrack(), False
        set_ghosts(self._world, 0)
        self._history["unseen_frames"] = NEVER_SEEN
        self._history["named"] = self._history["dark_frames"] = self._history["beat_costs"] = 0

    def _pills(self, reading: Reading, elapsed: int) -> tuple[Bools, Bools]:
        pills, power_pills = reading.pills.copy(), reading.power_pills.copy()
        cells, is_blind = loop_cells_of(reading.maze), self._blind_frames > 0
        check_pills(self._worlds, self._histories, cells, pills, power_pills, elapsed, is_blind)
        return pills, power_pills

    def _report(self, reading: Reading, sprites: Sprites, elapsed: int) -> dict[str, Any]:
        """The belief, as fields of a `GameState`."""
        worlds, histories, progress = self._worlds, self._histories, self._progress
        pills, power_pills = self._pills(reading, elapsed)
        self._has_seen_her |= reading.player is not None
        is_running = progress.phase in (Phase.PLAY, Phase.PAUSE)
        lag = first(histories, "lag")
        return {
            "lives": progress.lives,
            "player": player_of(worlds) if self._has_seen_her else None,
            "ghosts": ghosts_of(worlds, histories, sprites, carry_unseen=is_running),
            "fruit": self._fruit.fruit,
            "pills": pills,
            "power_pills": power_pills,
            "fright_frames": first(worlds, "fright_frames"),
            "elapsed_frames": elapsed,
            "lag_frames": lag,
            "rules": summarise(worlds, histories, self._tallies),
            "inferred": Belief(copy_records(worlds[:1]), histories["sticks"][0, :lag][::-1].copy()),
        }

    def _without_maze(self, time: float, held: Joystick) -> GameState:
        self._maze = None
        seconds = self._blind_frames / self._frames_per_second
        phase = self._progress.phase_without_maze(seconds, first(self._worlds, "pills_left"))
        return self._state(Shown(time, phase), held)

    def save(self) -> Plain:
        return super().save() | {
            "world": records_to_text(self._worlds[:1]),
            "trail": records_to_text(self._histories),
            "measures": records_to_text(self._tallies),
            "progress": asdict(self._progress),
            "fruit": asdict(self._fruit),
            "points": asdict(self._points),
            "has_seen_her": self._has_seen_her,
            "reader": self.reader.save(),
        }

    def restore(self, saved: Plain) -> None:
        fill_records(self._worlds[:1], saved["world"])
        fill_records(self._histories, saved["trail"])
        fill_records(self._tallies, saved["measures"])
        super().restore(saved)
        self._progress = checked(Progress, saved["progress"])
        self._fruit = checked(FruitTrack, saved["fruit"])
        self._points = checked(Points, saved["points"])
        self._has_seen_her = checked(bool, saved["has_seen_her"])
        self.reader.restore(saved["reader"])


def _doubts_of_a_still(reading: Reading) -> dict[str, Any]:
    return {
        NO_PLAYER: reading.ghosts and not (reading.player or reading.ghost_points),
        NO_SCORE: reading.may_have_score,
    }


def _pills_in(number: int) -> int:
    board = known_board(number)
    return int((board.pills | board.power_pills).sum())
