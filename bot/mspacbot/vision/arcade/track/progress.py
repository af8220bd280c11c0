"""How the game stands: its phase and lives.

Lettering helps where there is some. But a program need have no ready screen, no death scene and no
"game over", so each phase is also known by what happens.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from mspacbot.core.arrays import Point
from mspacbot.core.compiled import first, inner_kernel
from mspacbot.core.maze import Maze
from mspacbot.core.state import GhostState, Phase
from mspacbot.editions.arcade.lattice import START_X, START_Y, TILE, TUNNEL_TILES, above_middle
from mspacbot.editions.arcade.world import ABSENT, OUTSIDE, pixels_to_ghost
from mspacbot.editions.scoring import FRUITS
from mspacbot.editions.worlds import Worlds
from mspacbot.vision.arcade.reading import Banner, Reading
from mspacbot.vision.scorekeeper import HIDDEN_PILLS

STILL_FRAMES = 6
"""In play, some ghost always moves within this many frames."""
TOUCH_PIXELS, CATCH_PIXELS = 16, 9
"""A ghost within `TOUCH_PIXELS` may have caught her. Within `CATCH_PIXELS` it surely has, if all
stands still."""
LAST_DEATH_SECONDS, BLANK_SECONDS = 8.0, 3.0
"""`LAST_DEATH_SECONDS` outlasts a death scene, which took up to 6 on a busy computer.
`BLANK_SECONDS` outlasts a blank screen between lives."""
MEAL_SECONDS = 1.2
"""The longest pause for an eaten ghost. The machine pauses for 1 second."""

_FAR_PIXELS = 3 * TILE
_RUNNING = Phase.PLAY, Phase.PAUSE

_Place = tuple[float, float]


@dataclass
class Progress:
    phase: Phase | None = None
    lives: int | None = None
    still_frames: float = 0.0
    is_caught: bool = False
    score: int | None = None
    has_just_eaten: bool = False
    """Whether the score shows that she has eaten a ghost, and nothing has moved since."""
    plays_in_white: bool = False
    """Whether the walls are white in play. In most programs they are white only as they flash."""
    her: _Place | None = None
    """Where she was last seen."""
    has_ghost_abroad: bool = False
    line_up: list[_Place] = field(default_factory=list)
    """The sprites outside the pen, from when they were put at their start until one moves."""
    has_shown_game_over: bool = False
    """Whether the words "game over" have shown since anything last moved."""
    start: _Place | None = None
    """Where she begins on this maze, once that has been seen."""
    has_lost_life: bool = False
    """Whether this picture shows fewer lives than the last."""
    fruits: int | None = None
    """The number of fruits shown below the maze."""
    counts_meals: bool = False
    """Whether those are the fruits that she has eaten, and so do not tell the level."""

    def watch_lives(self, reading: Reading) -> None:
        self.has_lost_life = False
        if reading.lives is not None or self.lives == 1:  # The last life may show no icon.
            before, self.lives = self.lives, reading.lives or 0
            self.has_lost_life = self.lives < (before or 0)
            if before and not self.lives:  # That life is yet to be played.
                self.still_frames = min(self.still_frames, STILL_FRAMES)

    def level_shown(self, reading: Reading, has_fruit: bool) -> int | None:
        """The level that the picture shows. The fruits below the maze tell it only up to level 6.
        `has_fruit` is whether a fruit is in the maze, or has just been eaten."""
        before, self.fruits = self.fruits, reading.level_fruits
        has_risen = before is not None and self.fruits == before + 1
        self.counts_meals |= has_risen and has_fruit and self.phase is Phase.PLAY
        is_told = 0 < (self.fruits or 0) < len(FRUITS) and not self.counts_meals
        return self.fruits if is_told else reading.level

    def phase_at_start(self, reading: Reading, worlds: Worlds, is_new_maze: bool) -> Phase | None:
        """The phase if the sprites stand at their start, else `None`. If they were put there in
        mid-play, the first such picture stands for a death or a level's end that was not shown."""
        if is_new_maze:
            self.start = None
        was_put_back = self._was_put_back(reading, worlds)
        if reading.player and (was_put_back or reading.banner is Banner.READY):
            self.start = self.her
        if reading.banner is Banner.READY:
            self.line_up, self.plays_in_white = [], reading.has_white_walls
            return Phase.READY
        if not was_put_back or reading.banner:
            if self.line_up and self.line_up != _line_up(reading):
                self.line_up = []
            return Phase.READY if self.line_up else None
        self.line_up = _line_up(reading)
        left = first(worlds, "pills_left")  # At first only a few of the new pills may be drawn.
        is_refilled = is_new_maze or reading.pills.sum() > left + min(HIDDEN_PILLS, left + 1)
        if is_refilled and self.phase in (*_RUNNING, Phase.DYING):
            return Phase.LEVEL_CLEAR
        return Phase.DYING if self.phase in _RUNNING else Phase.READY

    def watch_play(self, reading: Reading, worlds: Worlds, still_frames: float) -> None:
        """Update the phase. `still_frames` is 0 if a sprite has moved since the last picture."""
        danger = _pixels_to_danger(worlds)
        # Where ghosts are few, all may be in tunnels. Otherwise they vanish only when play ends.
        has_ghosts = bool(reading.ghosts) or (self.phase in _RUNNING and danger > TOUCH_PIXELS)
        has_moved, danger = not still_frames and has_ghosts, danger if has_ghosts else 0
        self.still_frames = 0.0 if has_moved else self.still_frames + max(still_frames, 1.0)
        self.plays_in_white = (
            reading.has_white_walls if has_moved and reading.ghosts else self.plays_in_white
        )
        is_meal = self._watch_meals(reading.score, has_moved, worlds)
        self.is_caught = danger <= CATCH_PIXELS
        is_last_life = self.is_caught and not self.lives and self.phase is not Phase.LEVEL_CLEAR
        is_long_still = self.still_frames > LAST_DEATH_SECONDS * frames_per_second(worlds)
        has_pills = first(worlds, "pills_left") or reading.pills.any() or reading.power_pills.any()
        is_flashing = reading.has_white_walls and not self.plays_in_white
        stays_clear = self.phase is Phase.LEVEL_CLEAR and not has_moved
        self.has_shown_game_over &= not has_moved
        self.has_shown_game_over |= reading.banner is Banner.GAME_OVER
        if reading.banner is Banner.GAME_OVER or (is_last_life and is_long_still):
            self.phase = Phase.GAME_OVER
        elif is_flashing or not has_pills or stays_clear:
            self.phase = Phase.LEVEL_CLEAR
        elif first(worlds, "pause_frames"):
            self.phase, self.still_frames = Phase.PAUSE, 0.0
        elif self.phase is Phase.GAME_OVER and not has_moved:
            pass  # Its words may blink.
        elif self.still_frames > STILL_FRAMES and danger <= TOUCH_PIXELS:
            self.phase = Phase.PAUSE if is_meal else Phase.DYING
        elif self.phase is not Phase.DYING or has_moved:
            self.phase = Phase.PLAY if reading.ghosts or self.phase else None

    def phase_without_maze(self, seconds: float, pills_left: int) -> Phase | None:
        """The phase with no maze shown: level clear, game over, or `None` for a menu."""
        if self.phase in _RUNNING and not pills_left:  # The maze went with its last pill.
            self.phase = Phase.LEVEL_CLEAR
        is_dying, is_long = self.phase is Phase.DYING, seconds > BLANK_SECONDS
        was_caught = is_dying or (self.is_caught and self.phase in _RUNNING)
        is_over = (is_dying and self.lives == 0) or (was_caught and is_long and not self.lives)
        if self.phase is None or is_over:
            self.phase = Phase.GAME_OVER
        return self.phase if self.phase in (Phase.LEVEL_CLEAR, Phase.GAME_OVER) else None

    def _watch_meals(self, score: int | None, has_moved: bool, worlds: Worlds) -> bool:
        """Whether the game may be standing still because she has eaten a ghost."""
        gain = 0 if score is None or self.score is None else score - self.score
        is_meal = gain >= first(worlds, "ghost_points")
        self.has_just_eaten = is_meal or (self.has_just_eaten and not has_moved)
        self.score = score
        is_brief = self.still_frames <= MEAL_SECONDS * frames_per_second(worlds)
        return self.has_just_eaten and bool(is_brief)

    def _was_put_back(self, reading: Reading, worlds: Worlds) -> bool:
        """Whether the sprites were reset. All may be at their starts in play, so one must leap."""
        maze, ghosts, before = reading.maze, reading.ghosts, self.her
        her = reading.player and (reading.player.x, reading.player.y)
        self.her = her or before
        she_leapt = her is not None and before is not None and _is_leap(maze, before, her)
        were_abroad = self.has_ghost_abroad
        outside = [_pixels_from_home(maze, ghost.x, ghost.y) for ghost in ghosts]
        self.has_ghost_abroad = max(outside) > _FAR_PIXELS if ghosts else were_abroad
        if self.has_lost_life and self.phase in _RUNNING and (she_leapt or self.is_caught):
            return True  # Some programs go on at once, with the ghosts where they were.
        if not (her and ghosts) or any(outside):
            return False
        they_leapt = were_abroad and len(ghosts) >= np.count_nonzero(worlds["mode"][0] != ABSENT)
        start = (START_X, START_Y) if maze.number else self.start
        is_at_start = _apart(her, start) <= 2 * TILE if start else she_leapt
        are_normal = all(ghost.state is GhostState.NORMAL for ghost in ghosts)
        return (she_leapt or bool(they_leapt)) and are_normal and is_at_start


def frames_per_second(worlds: Worlds) -> float:
    return float(first(worlds["rules"], "frames_per_second"))


def _line_up(reading: Reading) -> list[_Place]:
    """The places of the sprites outside the pen. Those inside may bob before play begins."""
    sprites = filter(None, (reading.player, *reading.ghosts))
    return sorted((each.x, each.y) for each in sprites if not reading.maze.in_pen(each.x, each.y))


def _pixels_from_home(maze: Maze, x: float, y: float) -> float:
    """Home is the pen and the corridor outside its door. With no pen it may be anywhere."""
    if maze.pen is None:
        return 0.0
    (left, top, width, height), door = maze.pen, maze.doorway or above_middle(maze.pen)
    from_pen = max(left - TILE - x, x - left - width - TILE, 0) + max(top - y, y - top - height, 0)
    across, down = max(abs(x - door.x) - width / 2 - TILE, 0), max(abs(y - door.y) - 1.5 * TILE, 0)
    return min(from_pen, across + down)


def _is_leap(maze: Maze, before: _Place, after: _Place) -> bool:
    """Whether a sprite has jumped between two pictures. Passing through a tunnel is no jump."""
    apart, round_about = _apart(before, after), sum(map(abs, maze.offset(Point(*before), *after)))
    is_by_tunnel = round_about < apart and round_about <= _FAR_PIXELS + 2 * TUNNEL_TILES * TILE
    return apart > _FAR_PIXELS and not is_by_tunnel


def _apart(one: _Place, other: _Place) -> float:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


@inner_kernel
def _pixels_to_danger(worlds: Worlds) -> float:
    world, least = worlds[0], math.inf
    for ghost in range(world.ghosts):
        if world.mode[ghost] == OUTSIDE and not world.edible[ghost]:
            least = min(least, pixels_to_ghost(world, ghost, world.x, world.y))
    return least
