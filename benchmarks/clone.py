"""A Ms. Pac-Man program with rules of its own. It shares only mazes with the bot's model.

Places are fractions of the picture's pixels, and times are seconds.
"""

import random
from dataclasses import dataclass

from benchmarks.clone_rules import CloneRules
from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Phase, Player
from mspacbot.editions.arcade import layouts
from mspacbot.editions.arcade.lattice import on_nodes
from mspacbot.editions.scoring import FRUIT_POINTS, FRUITS
from mspacbot.vision.arcade.reading import Banner, Reading

UP, RIGHT, DOWN, LEFT = Direction
WIDTH, LAST_COLUMN = 224, 29
START, DOOR, PEN_Y = (111, 212), (111, 116), 140
SEATS_X = (111, 111, 95, 127)
CORNERS = ((25, 0), (2, 0), (27, 34), (0, 34))
MODE_CHANGES = (7, 27, 34, 54, 59, 79, 84)
"""Seconds into a life. Ghosts of the arcade's habit scatter and chase by turns."""
WAITS = {Phase.READY: 2.0, Phase.DYING: 4.0, Phase.LEVEL_CLEAR: 4.0}
REVERSAL_SECONDS, FRUIT_SECONDS, BLINK_SECONDS = 4.0, 14.0, 0.2
EYES_SPEED, PEN_SPEED, FRUIT_SPEED = 110.0, 30.0, 30.0


@dataclass
class Mover:
    x: float
    y: float
    way: Direction = LEFT
    next_way: Direction | None = None
    """Chosen on entering a tile, for its middle."""
    place: str = "maze"
    """Or "eyes", "entering", "pen" or "leaving"."""
    is_edible: bool = False
    wait: float = 0.0

    @property
    def tile(self):
        return min(int((self.x + 0.5) // 8), LAST_COLUMN), int((self.y + 0.5) // 8)

    @property
    def to_middle(self):
        """Along its way; less than 0 once it has passed."""
        column, row = self.tile
        return (column * 8 + 3 - self.x) * self.way.dx + (row * 8 + 4 - self.y) * self.way.dy

    @property
    def shown(self):
        return Point(float(round(self.x)), float(round(self.y)))

    def slide(self, x, y, pixels):
        """Toward a place. Returns whether it is there."""
        self.x += max(-pixels, min(pixels, x - self.x))
        self.y += max(-pixels, min(pixels, y - self.y))
        return abs(self.x - x) + abs(self.y - y) < 1e-6


class Clone:
    """It is advanced 60 times a second, as a screen is redrawn, and ticks at its own rate."""

    def __init__(self, rules: CloneRules, seed: int, level: int = 1):
        self.rules, self.dice = rules, random.Random(f"game {seed}")
        self.level, self.lives, self.score, self.frames, self.ticks = level, 2, 0, 0, 0
        self.killer = None
        self._begin_level()

    @property
    def is_over(self):
        return self.phase is Phase.GAME_OVER

    def advance(self, stick):
        self.frames += 1
        if self.frames * self.rules.ticks_per_second // 60 > self.ticks:
            self.ticks += 1
            self._tick(next(iter(stick.directions), None), 1 / self.rules.ticks_per_second)

    def _begin_level(self):
        number = layouts.maze_of_level(self.level)
        self.maze, self.cells = layouts.known_maze(number), layouts.layout_cells(number).copy()
        self.nodes = {Mover(*point).tile: node for node, point in enumerate(self.maze.points)}
        self.eaten = 0
        self._count_pills()
        self._begin_life()

    def _count_pills(self):
        kinds = layouts.PILL, layouts.POWER_PILL
        self.pills = [on_nodes(self.maze, self.cells == kind) for kind in kinds]

    def _begin_life(self):
        self.her, self.fruit, self.ghosts = Mover(*START), None, [Mover(*DOOR)]
        for index in (1, 2, 3):
            wait = index * self.rules.pen_seconds
            self.ghosts.append(Mover(SEATS_X[index], PEN_Y, UP, place="pen", wait=wait))
        self.mode_seconds = self.fright = self.pause = 0.0
        self._enter(Phase.READY)

    def _enter(self, phase):
        self.phase, self.phase_seconds = phase, 0.0

    def _tick(self, wanted, seconds):
        self.phase_seconds += seconds
        if self.phase is not Phase.PLAY:
            if self.phase_seconds >= WAITS.get(self.phase, float("inf")):
                self._end_wait()
        elif self.pause > 0:
            self.pause -= seconds
        else:
            self._run_timers(seconds)
            self._move_her(wanted, seconds)
            self._meet()
            for index in range(4):
                self._move_ghost(index, seconds)
            self._meet()
            self._move_fruit(seconds)

    def _end_wait(self):
        if self.phase is Phase.READY:
            self._enter(Phase.PLAY)
        elif self.phase is Phase.LEVEL_CLEAR:
            self.level += 1
            self._begin_level()
        elif self.lives:
            self.lives -= 1
            self._begin_life()
        else:
            self._enter(Phase.GAME_OVER)

    def _run_timers(self, seconds):
        if self.fright > 0:
            self.fright -= seconds
            for ghost in self.ghosts:
                ghost.is_edible &= self.fright > 0
            return
        has_changed = any(0 < at - self.mode_seconds <= seconds for at in MODE_CHANGES)
        self.mode_seconds += seconds
        for ghost, habit in zip(self.ghosts, self.rules.habits, strict=True):
            is_fickle = habit == "reversing" and self.dice.random() < seconds / REVERSAL_SECONDS
            if is_fickle or (has_changed and habit == "arcade"):
                self._turn_back(ghost)

    def _turn_back(self, ghost):
        if ghost.place == "maze" and abs(ghost.to_middle) > 1e-6:
            ghost.way, ghost.next_way = ghost.way.opposite, None

    def _ways(self, mover):
        beside = self.maze.neighbours[self.nodes[mover.tile]].tolist()
        return {way: beside[way] for way in (UP, LEFT, DOWN, RIGHT) if beside[way] >= 0}

    def _go(self, mover, pixels, way_at_middle):
        """Along the corridors. `way_at_middle` gives `None` to stop there."""
        while pixels > 1e-6:
            ahead = mover.to_middle
            if abs(ahead) < 1e-6:
                if (way := way_at_middle()) is None:
                    return
                mover.way, mover.next_way = way, None
            step = min(pixels, ahead if ahead >= 1e-6 else 8 + ahead)
            hidden = self.rules.hidden_tunnel_pixels
            edge = hidden / 2 + 0.499
            mover.x = (mover.x + step * mover.way.dx + edge) % (WIDTH + hidden) - edge
            mover.y += step * mover.way.dy
            pixels -= step

    def _move_her(self, wanted, seconds):
        her, rules = self.her, self.rules
        chewed = min(her.wait, seconds)
        her.wait -= chewed
        pixels = rules.speeds(self.level)[0] * (seconds - chewed)
        turns_back = wanted is her.way.opposite and abs(her.to_middle) > 1e-6
        if turns_back or (rules.cuts_corners and wanted in self._ways(her)):
            her.way = wanted
        column, row = her.tile
        her.slide(*((her.x, row * 8 + 4) if her.way.dx else (column * 8 + 3, her.y)), pixels)

        def way_at_middle():
            self._eat()
            return next((way for way in (wanted, her.way) if way in self._ways(her)), None)

        self._go(her, pixels, way_at_middle)
        if not rules.eats_at_middle:
            self._eat()

    def _eat(self):
        column, row = self.her.tile
        kind = self.cells[row, column] if 0 <= column < WIDTH // 8 else None
        if kind not in (layouts.PILL, layouts.POWER_PILL):
            return
        self.cells[row, column], self.eaten = "+", self.eaten + 1
        self._count_pills()
        self._earn(10 if kind == layouts.PILL else 50)
        self.her.wait = self.rules.chews / 60
        if kind == layouts.POWER_PILL:
            self.fright, self.chain = self.rules.fright_seconds(self.level), 0
            for ghost in self.ghosts:
                self._turn_back(ghost)
                ghost.is_edible = ghost.place not in ("eyes", "entering")
        if self.eaten in (64, 176) and not self.fruit:
            row = self.dice.choice([row for column, row in self.nodes if column == -1])
            x, way = self.dice.choice(((1, RIGHT), (WIDTH - 2, LEFT)))
            self.fruit = Mover(x, row * 8 + 4, way, wait=FRUIT_SECONDS)
            is_late = self.level > len(FRUITS)
            self.fruit_kind = self.dice.choice(FRUITS) if is_late else FRUITS[self.level - 1]
        if not any(pills.any() for pills in self.pills):
            self._enter(Phase.LEVEL_CLEAR)

    def _earn(self, points):
        self.lives += self.score < 10_000 <= self.score + points
        self.score += points

    def _move_fruit(self, seconds):
        if fruit := self.fruit:
            self._go(fruit, FRUIT_SPEED * seconds, lambda: self.dice.choice([*self._onward(fruit)]))
            fruit.wait -= seconds
            is_eaten = abs(fruit.x - self.her.x) + abs(fruit.y - self.her.y) <= 5
            self._earn(FRUIT_POINTS[self.fruit_kind] * is_eaten)
            self.fruit = None if is_eaten or fruit.wait < 0 else fruit

    def _meet(self):
        her, reach = self.her, self.rules.catch_pixels
        for index, ghost in enumerate(self.ghosts):
            apart = abs(ghost.x - her.x) + abs(ghost.y - her.y)
            meets = ghost.tile == her.tile if reach is None else apart <= reach
            if not meets or ghost.place != "maze" or self.phase is not Phase.PLAY or self.pause > 0:
                continue
            if not ghost.is_edible:
                self.killer = index
                self._enter(Phase.DYING)
                continue
            self._earn(200 << min(self.chain, 3))
            self.chain, self.pause, self.prey = self.chain + 1, self.rules.pause_seconds, ghost
            ghost.is_edible, ghost.place, ghost.wait = False, "eyes", self.rules.pen_seconds / 2
            if self.rules.ghosts_leap:
                ghost.x, ghost.y, ghost.way, ghost.place = SEATS_X[index], PEN_Y, UP, "pen"

    def _move_ghost(self, index, seconds):
        ghost, rules = self.ghosts[index], self.rules
        if ghost.place not in ("maze", "eyes"):
            self._move_in_pen(index, seconds)
            return
        is_in_tunnel = not 8 <= ghost.x < WIDTH - 8 and (-1, ghost.tile[1]) in self.nodes
        share = min(
            rules.edible_share if ghost.is_edible else 1, rules.tunnel_share if is_in_tunnel else 1
        )
        speed = EYES_SPEED if ghost.place == "eyes" else rules.speeds(self.level)[1] * share

        def next_way():
            return self._choose(index) if ghost.next_way is None else ghost.next_way

        self._go(ghost, speed * seconds, next_way)
        if ghost.to_middle > 0:
            ghost.next_way = next_way()
        if ghost.place == "eyes" and abs(ghost.x - DOOR[0]) + abs(ghost.y - DOOR[1]) <= 3:
            ghost.x, ghost.way, ghost.next_way, ghost.place = DOOR[0], DOWN, None, "entering"

    def _move_in_pen(self, index, seconds):
        ghost = self.ghosts[index]
        if ghost.place == "entering":
            x = SEATS_X[index] if ghost.y == PEN_Y else ghost.x
            if ghost.slide(x, PEN_Y, EYES_SPEED * seconds) and x == SEATS_X[index]:
                ghost.way, ghost.place = UP, "pen"
        elif ghost.place == "pen":
            ghost.wait -= seconds
            ghost.place = "pen" if ghost.wait > 0 else "leaving"
        elif self.rules.ghosts_leap or (
            ghost.slide(DOOR[0], DOOR[1] if ghost.x == DOOR[0] else PEN_Y, PEN_SPEED * seconds)
            and ghost.y < PEN_Y
        ):
            ghost.x, ghost.y, ghost.next_way, ghost.place = *DOOR, None, "maze"
            ghost.way = self.dice.choice((LEFT, RIGHT))

    def _onward(self, mover):
        return {way: node for way, node in self._ways(mover).items() if way != mover.way.opposite}

    def _choose(self, index):
        ghost, habit, steps = self.ghosts[index], self.rules.habits[index], self.maze.steps_between
        ways, hers = self._onward(ghost), self.nodes[self.her.tile]
        if ghost.place == "eyes":
            return min(ways, key=lambda way: steps[ways[way], self.maze.door])
        if ghost.is_edible and self.rules.edible_ghosts_flee:
            return max(ways, key=lambda way: steps[ways[way], hers])
        is_idle = habit == "random" or (habit == "reversing" and self.dice.random() < 0.5)
        if ghost.is_edible or is_idle:
            return self.dice.choice([*ways])
        if habit != "arcade":
            return min(ways, key=lambda way: (steps[ways[way], hers], self.dice.random()))
        (x, y), (column, row) = self._target(index), ghost.tile
        return min(ways, key=lambda way: (column + way.dx - x) ** 2 + (row + way.dy - y) ** 2)

    def _target(self, index):
        (x, y), way = self.her.tile, self.her.way
        (red_x, red_y), (own_x, own_y) = self.ghosts[0].tile, self.ghosts[index].tile
        is_shy = index == 3 and (x - own_x) ** 2 + (y - own_y) ** 2 < 64
        if is_shy or sum(at <= self.mode_seconds for at in MODE_CHANGES) % 2 == 0:
            return CORNERS[index]
        if index == 2:
            return 2 * (x + 2 * way.dx) - red_x, 2 * (y + 2 * way.dy) - red_y
        return (x + 4 * way.dx, y + 4 * way.dy) if index == 1 else (x, y)

    def reading(self):
        """What a picture of it shows."""
        her, fruit, is_paused = self.her, self.fruit, self.pause > 0
        is_empty = self.phase not in (Phase.READY, Phase.PLAY) and self.phase_seconds > 1
        ghosts = [
            self._look(name, ghost)
            for name, ghost in zip(GhostName, self.ghosts, strict=True)
            if _is_in_view(ghost) and not is_empty and not (is_paused and ghost is self.prey)
        ]
        shows_fruit = fruit and _is_in_view(fruit) and not is_empty
        return Reading(
            self.maze,
            *self.pills,
            player=Player(*her.shown, her.way) if _is_in_view(her) and not is_paused else None,
            ghosts=tuple(sorted(ghosts, key=lambda ghost: (ghost.y, ghost.x))),
            fruit=Fruit(self.fruit_kind, *fruit.shown) if shows_fruit else None,
            score=self.score,
            lives=self.lives,
            level_fruits=min(self.level, len(FRUITS)),
            banner={Phase.READY: Banner.READY, Phase.GAME_OVER: Banner.GAME_OVER}.get(self.phase),
            ghost_points=her.shown if is_paused else None,
        )

    def _look(self, name, ghost):
        if ghost.is_edible:
            warned = self.rules.warning_seconds - self.fright
            is_white = warned > 0 and int(warned / BLINK_SECONDS) % 2 == 0
            return Ghost(None, *ghost.shown, GhostState.FLASHING if is_white else GhostState.EDIBLE)
        leads = self.rules.eyes_lead and ghost.next_way is not None
        gaze = ghost.next_way if leads else ghost.way
        if ghost.place in ("eyes", "entering"):
            return Ghost(None, *ghost.shown, GhostState.EYES, gaze)
        return Ghost(name, *ghost.shown, GhostState.NORMAL, gaze)


def _is_in_view(mover):
    return 0 <= round(mover.x) < WIDTH
