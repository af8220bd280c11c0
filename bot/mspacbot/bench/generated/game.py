"""A game on any board, by any rules. Places are in tiles, and times in seconds."""

from functools import partial
from typing import NamedTuple

from mspacbot.bench.generated.board import Board, draw_board
from mspacbot.bench.generated.corridors import DOWN, LEFT, RIGHT, TINY, UP, Corridors, Mover
from mspacbot.bench.generated.dice import Dice
from mspacbot.bench.generated.rules import Rules
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import GhostState, Phase

FRAMES_PER_SECOND = 60
WAITS = {Phase.READY: 2.0, Phase.DYING: 4.0, Phase.LEVEL_CLEAR: 4.0}
MODE_CHANGES = (7, 27, 34, 54, 59, 79, 84)
"""The seconds into a life at which "arcade" ghosts switch between scattering and chasing."""
REVERSAL_SECONDS, FRUIT_SECONDS, BLINK_SECONDS = 4.0, 14.0, 0.2
EYES_SPEED, PEN_SPEED, FRUIT_SPEED = 13.75, 3.75, 3.75
FRUIT_SHARES = 0.29, 0.79
"""Fruit comes when these shares of the pills are eaten."""


class Sprite(NamedTuple):
    kind: str
    """One of "player", "ghost" and "fruit"."""
    x: float
    y: float
    direction: Direction
    """Where she faces, or where a ghost's eyes point."""
    number: int = 0
    """Which ghost, or which kind of fruit."""
    state: GhostState = GhostState.NORMAL


class GeneratedGame:
    """A game is advanced 60 times a second, as a screen is redrawn, and ticks at its own rate."""

    def __init__(self, board: Board, rules: Rules, seed: int, level: int = 1) -> None:
        self.board, self.rules, self._dice = board, rules, Dice(f"game {seed}")
        self._corridors, self._has_pen = Corridors(board, rules.hidden_tiles), board.pen.any()
        self._height, self._width = board.floor.shape
        self.all_pills = int(board.pills.sum() + board.power_pills.sum())
        self.level, self.lives, self.score = level, rules.spare_lives, 0
        self.frames = self.ticks = self.ghosts_eaten = 0
        self._begin_level()

    @staticmethod
    def of(seed: int, level: int = 1) -> "GeneratedGame":
        board = draw_board(seed)
        return GeneratedGame(board, Rules(seed, len(board.seats)), seed, level)

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.GAME_OVER

    @property
    def prize(self) -> int:
        """The points for the ghost that she ate last."""
        return self.rules.ghost_points[: self.ghosts_eaten][-1]

    def advance(self, stick: Joystick) -> None:
        self.frames += 1
        if self.frames * self.rules.ticks_per_second // FRAMES_PER_SECOND > self.ticks:
            self.ticks += 1
            self._tick(next(iter(stick.directions), None), 1 / self.rules.ticks_per_second)

    def sprites(self) -> list[Sprite]:
        """The sprites that are drawn, the lowest first. In a tunnel one may be off the board."""
        her, fruit, is_paused = self.her, self.fruit, self.pause > 0
        sprites = [] if is_paused else [Sprite("player", her.x, her.y, her.way)]
        if self.phase not in (Phase.READY, Phase.PLAY) and self.phase_seconds > 1:
            return sprites
        if fruit:
            sprites.insert(0, Sprite("fruit", fruit.x, fruit.y, fruit.way, self.fruit_kind))
        for number, ghost in enumerate(self.ghosts):
            if not (is_paused and ghost is self._prey):
                leads = self.rules.eyes_lead and ghost.next_way is not None
                gaze = Direction(ghost.next_way or 0) if leads else ghost.way
                sprites.append(Sprite("ghost", ghost.x, ghost.y, gaze, number, self._state(ghost)))
        return sprites

    def is_in_view(self, sprite: Sprite | Mover) -> bool:
        """Whether its middle is on the board."""
        return -0.5 <= sprite.x < self._width - 0.5 and -0.5 <= sprite.y < self._height - 0.5

    def _state(self, ghost: Mover) -> GhostState:
        if ghost.is_edible:
            warned = self.rules.warning_seconds - self.fright
            is_white = warned > 0 and int(warned / BLINK_SECONDS) % 2 == 0
            return GhostState.FLASHING if is_white else GhostState.EDIBLE
        return GhostState.EYES if ghost.place in ("eyes", "entering") else GhostState.NORMAL

    def _begin_level(self) -> None:
        self.pills, self.power_pills = self.board.pills.copy(), self.board.power_pills.copy()
        self.eaten: list[tuple[int, int]] = []
        """The tiles of this level's pills and power pills, as she ate them."""
        self._begin_life()

    def _begin_life(self) -> None:
        board, corridors = self.board, self._corridors
        self.her, self.ghosts = Mover(*board.start), [Mover(*board.home)]
        for number, seat in enumerate(board.seats[1:], 1):
            place, wait = "pen" if self._has_pen else "maze", number * self.rules.pen_seconds
            self.ghosts.append(Mover(*seat, UP, place=place, wait=wait))
        if LEFT not in (ways := corridors.ways[self.her.tile]):
            self.her.way = next(iter(ways))
        self.fruit: Mover | None = None
        self._prey: Mover | None = None
        self.fright = self.pause = self._mode_seconds = 0.0
        self._enter(Phase.READY)

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_seconds = phase, 0.0

    def _tick(self, wanted: Direction | None, seconds: float) -> None:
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
            for number, ghost in enumerate(self.ghosts):
                move = self._move_ghost if ghost.place in ("maze", "eyes") else self._move_in_pen
                move(number, seconds)
            self._meet()
            self._move_fruit(seconds)

    def _end_wait(self) -> None:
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

    def _run_timers(self, seconds: float) -> None:
        if self.fright > 0:
            self.fright -= seconds
            for ghost in self.ghosts:
                ghost.is_edible &= self.fright > 0
            return
        has_changed = any(0 < at - self._mode_seconds <= seconds for at in MODE_CHANGES)
        self._mode_seconds += seconds
        for ghost, habit in zip(self.ghosts, self.rules.habits, strict=True):
            turns_by_chance = habit == "reversing" and self._dice.toss(seconds / REVERSAL_SECONDS)
            if turns_by_chance or (has_changed and habit == "arcade"):
                _turn_back(ghost)

    def _move_her(self, wanted: Direction | None, seconds: float) -> None:
        her, rules, ways = self.her, self.rules, self._corridors.ways
        chewed = min(her.wait, seconds)
        her.wait -= chewed
        tiles = her.stride(rules.speeds(self.level)[0] * (seconds - chewed), rules.stride_tiles)
        turns_back = wanted is her.way.opposite and abs(her.to_middle) > TINY
        if wanted is not None and (turns_back or (rules.cuts_corners and wanted in ways[her.tile])):
            her.way = wanted
        x, y = her.tile
        her.slide(her.x if her.way.dx else x, y if her.way.dx else her.y, tiles)

        def way_at_middle() -> Direction | None:
            self._eat()
            return next((way for way in (wanted, her.way) if way in ways[her.tile]), None)

        self._corridors.go(her, tiles, way_at_middle)
        if not rules.eats_at_middle:
            self._eat()

    def _eat(self) -> None:
        (x, y), rules = self.her.tile, self.rules
        if not self.is_in_view(self.her) or not (self.pills[y, x] or self.power_pills[y, x]):
            return
        self._earn(rules.pill_points if self.pills[y, x] else rules.power_pill_points)
        if self.power_pills[y, x]:
            self.fright, self.ghosts_eaten = rules.fright_seconds(self.level), 0
            for ghost in self.ghosts:
                _turn_back(ghost)
                ghost.is_edible = ghost.place not in ("eyes", "entering")
        self.pills[y, x] = self.power_pills[y, x] = False
        self.eaten.append((x, y))
        self.her.wait = rules.chews / FRAMES_PER_SECOND
        is_due = any(len(self.eaten) == int(share * self.all_pills) for share in FRUIT_SHARES)
        if is_due and rules.fruit_points and not self.fruit:
            self._bring_fruit()
        if len(self.eaten) == self.all_pills:
            self._enter(Phase.LEVEL_CLEAR)

    def _earn(self, points: int) -> None:
        self.lives += self.score < self.rules.extra_life_score <= self.score + points
        self.score += points

    def _bring_fruit(self) -> None:
        """It wanders in by a sideways tunnel. Where there is none, it lies where she began."""
        self.fruit, kinds = Mover(*self.board.start), len(self.rules.fruit_points)
        if rows := self.board.tunnel_rows:
            x, way = self._dice.choice(((-0.25, RIGHT), (self._width - 0.75, LEFT)))
            self.fruit = Mover(x, self._dice.choice(rows), way, place="wandering")
        self.fruit.wait = FRUIT_SECONDS
        self.fruit_kind = self._dice.randrange(kinds) if self.level > kinds else self.level - 1

    def _move_fruit(self, seconds: float) -> None:
        if fruit := self.fruit:
            tiles, onward = FRUIT_SPEED * seconds * (fruit.place != "maze"), self._corridors.onward
            self._corridors.go(fruit, tiles, lambda: self._dice.choice([*onward(fruit)]))
            fruit.wait -= seconds
            is_eaten = fruit.tiles_to(self.her.x, self.her.y) <= 0.625
            self._earn(self.rules.fruit_points[self.fruit_kind] * is_eaten)
            self.fruit = None if is_eaten or fruit.wait < 0 else fruit

    def _meet(self) -> None:
        her, rules, reach = self.her, self.rules, self.rules.catch_tiles
        for ghost, seat in zip(self.ghosts, self.board.seats, strict=True):
            apart = ghost.tiles_to(her.x, her.y)
            meets = apart < 2 and ghost.tile == her.tile if reach is None else apart <= reach
            if not meets or ghost.place != "maze" or self.phase is not Phase.PLAY or self.pause > 0:
                continue
            if not ghost.is_edible:
                self._enter(Phase.DYING)
                continue
            self.ghosts_eaten += 1
            self._earn(self.prize)
            self.pause, self._prey = rules.pause_seconds, ghost
            ghost.is_edible, ghost.place, ghost.wait = False, "eyes", rules.pen_seconds / 2
            if rules.ghosts_leap and self._has_pen:
                ghost.x, ghost.y, ghost.way, ghost.place = *seat, UP, "pen"

    def _move_ghost(self, number: int, seconds: float) -> None:
        ghost, rules, home = self.ghosts[number], self.rules, self.board.home
        is_inside = 0.5 <= ghost.x < self._width - 1.5 and 0.5 <= ghost.y < self._height - 1.5
        share = min(
            rules.edible_share if ghost.is_edible else 1, 1 if is_inside else rules.tunnel_share
        )
        speed = EYES_SPEED if ghost.place == "eyes" else rules.speeds(self.level)[1] * share
        tiles = ghost.stride(speed * seconds, rules.stride_tiles)
        self._corridors.go(ghost, tiles, partial(self._next_way, number))
        if ghost.to_middle > TINY:
            ghost.next_way = self._next_way(number)
        if ghost.place == "eyes" and ghost.tiles_to(*home) <= 0.375:
            ghost.x, ghost.y, ghost.way, ghost.next_way, ghost.place = *home, DOWN, None, "entering"

    def _move_in_pen(self, number: int, seconds: float) -> None:
        ghost, seat, home = self.ghosts[number], self.board.seats[number], self.board.home
        if not self._has_pen:  # Its eyes rest at home, and do not come to life on top of her.
            ghost.wait -= seconds
            if ghost.wait < 0 and ghost.tiles_to(self.her.x, self.her.y) > 3:
                ghost.place = "maze"
        elif ghost.place == "entering":
            x = seat.x if abs(ghost.y - seat.y) < TINY else ghost.x
            if ghost.slide(x, seat.y, EYES_SPEED * seconds) and x == seat.x:
                ghost.way, ghost.place = UP, "pen"
        elif ghost.place == "pen":
            ghost.wait -= seconds
            ghost.place = "pen" if ghost.wait > 0 else "leaving"
        else:
            y = home.y if abs(ghost.x - home.x) < TINY else seat.y
            is_out = ghost.slide(home.x, y, PEN_SPEED * seconds) and y == home.y
            if is_out or self.rules.ghosts_leap:
                ghost.x, ghost.y, ghost.next_way, ghost.place = *home, None, "maze"
                ghost.way = self._dice.choice((LEFT, RIGHT))

    def _next_way(self, number: int) -> Direction:
        ghost, habit, dice = self.ghosts[number], self.rules.habits[number], self._dice
        if ghost.next_way is not None:
            return ghost.next_way
        ways, steps_to = self._corridors.onward(ghost), self._corridors.steps_to
        if len(ways) == 1:
            return next(iter(ways))
        if ghost.place == "eyes":
            return min(ways, key=lambda way: steps_to(Mover(*self.board.home).tile)[ways[way]])
        if ghost.is_edible and self.rules.edible_ghosts_flee:
            return max(ways, key=lambda way: steps_to(self.her.tile)[ways[way]])
        if ghost.is_edible or habit == "random" or (habit == "reversing" and dice.toss()):
            return dice.choice([*ways])
        if habit != "arcade":
            return min(ways, key=lambda way: (steps_to(self.her.tile)[ways[way]], dice.random()))
        (x, y), (column, row) = self._target(number), ghost.tile
        return min(ways, key=lambda way: (column + way.dx - x) ** 2 + (row + way.dy - y) ** 2)

    def _target(self, number: int) -> tuple[int, int]:
        """The tile that a ghost aims at. As in Pac-Man, the four roles aim at her, ahead of her,
        beyond her as seen from the first ghost, and at her only from afar."""
        (x, y), way, role = self.her.tile, self.her.way, number % 4
        (first_x, first_y), (own_x, own_y) = self.ghosts[0].tile, self.ghosts[number].tile
        is_shy = role == 3 and (x - own_x) ** 2 + (y - own_y) ** 2 < 64
        if is_shy or sum(at <= self._mode_seconds for at in MODE_CHANGES) % 2 == 0:
            right, bottom = self._width - 1, self._height
            return ((right - 2, -3), (2, -3), (right, bottom), (0, bottom))[role]
        if role == 2:
            return 2 * (x + 2 * way.dx) - first_x, 2 * (y + 2 * way.dy) - first_y
        return (x + 4 * way.dx, y + 4 * way.dy) if role == 1 else (x, y)


def _turn_back(ghost: Mover) -> None:
    if ghost.place == "maze" and abs(ghost.to_middle) > TINY:
        ghost.way, ghost.next_way = ghost.way.opposite, None
