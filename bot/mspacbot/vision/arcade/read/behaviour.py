"""Looks propose, and behaviour decides: each thing that a sprite does leans it to or from a role."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.vision.arcade.read.cast import Character, Sighting
from mspacbot.vision.arcade.read.guess import Role
from mspacbot.vision.arcade.read.sprites import STEP_PIXELS, off_middle

_LEAST_STEP, _OFF_MIDDLE_PIXELS = 0.45, 2.0
_MEAL_PIXELS, _MEAL_MEMORY = 2.5 * TILE, 0.9
_POWER_PIXELS, _TURNING_PICTURES, _LONGEST_FRIGHT_PICTURES = 12, 20, 1500
_MOST_POWER_PLACES = 24
_SETTLING_PICTURES, _LATE_PICTURES = 12, 240
_MOST_OFFSETS, _MOST_OFFSET_PIXELS = 200, 3.2
"""A ghost that leaves the pen may go between two tiles."""
_FRUIT_PACE = 0.72
"""Of hers and the ghosts'. Fruit is slower."""
_FRIGHTENED = Role.EDIBLE, Role.FLASHING


class Step(NamedTuple):
    now: Sighting
    before: Sighting

    @property
    def gone(self) -> Point:
        return Point(self.now.x - self.before.x, self.now.y - self.before.y)


@dataclass
class Behaviour:
    """Every field is plain data, so `asdict` saves it."""

    pictures: Count = 0
    running_pictures: Count = 0
    power_places: list[tuple[int, int]] = field(default_factory=list)
    since_power_pill: Count | None = None
    """Pictures since she was last where one has lain."""

    @property
    def may_turn_edible(self) -> bool:
        return self.since_power_pill is not None and self.since_power_pill < _TURNING_PICTURES

    def watch(
        self,
        now: list[Sighting],
        before: list[Sighting],
        maze: Maze,
        held: Joystick,
        eaten: list[Point],
        is_ready: bool,
    ) -> None:
        self.pictures += 1
        steps = _steps(now, before)
        moves = [step for step in steps if step.now.who is step.before.who and step.now.blob and step.before.blob]
        is_running = any(math.hypot(*step.gone) > _LEAST_STEP for step in moves)
        self.running_pictures += is_running
        self._watch_places(now, maze, is_ready)
        for step in moves:
            if is_running and not maze.in_pen(step.now.x, step.now.y):
                _watch_move(step, held)
        _watch_paces(now)
        self._watch_fright(now, [step for step in steps if step.now.who is not step.before.who], is_ready)
        for x, y in eaten if len(eaten) <= 3 else ():
            _feed_nearest(now, x, y)

    def _watch_places(self, now: list[Sighting], maze: Maze, is_ready: bool) -> None:
        clear = [each for each in now if each.blob]
        counts = Counter(each.who for each in clear)
        is_off = {each.who for each in clear if off_middle(each.x, each.y) > _OFF_MIDDLE_PIXELS}
        for who, x, y, _ in clear:
            record, is_penned = who.record, maze.in_pen(x, y)
            if not record.sightings:
                record.is_of_fright = not self._is_calm and self.pictures > 1
                if who in is_off or is_penned:
                    who.lean(Role.POWER_PILL, -0.4)
                elif counts[who] > 1:
                    who.lean(Role.POWER_PILL, 0.7 if who.role is not Role.EDIBLE else 0.0)
                # Ghosts are there from the start, or come out of the pen.
                is_late = self.running_pictures > _LATE_PICTURES and not is_penned
                who.lean(Role.FRUIT, 0.15 if is_late else -0.3 * is_ready)
                who.lean(Role.POWER_PILL, -0.3 * (is_late and counts[who] == 1))
            if is_penned:
                who.lean(Role.FRUIT, -0.3, most=0.3)
                who.lean(Role.PLAYER, -0.3, most=0.3)
            record.sightings += 1
            record.most_at_once = max(record.most_at_once, counts[who])

    def note_power_pills(self, now: list[Sighting]) -> None:
        """Only where one stands clear. A part of a ghost may fit its template anywhere."""
        for who, x, y, blob in now:
            if who.role is Role.POWER_PILL and blob and off_middle(x, y) <= _OFF_MIDDLE_PIXELS:
                place = int(x // TILE), int(y // TILE)
                if place not in self.power_places:
                    self.power_places = [*self.power_places[-_MOST_POWER_PLACES:], place]

    def _watch_fright(self, now: list[Sighting], changes: list[Step], is_ready: bool) -> None:
        if self.since_power_pill is not None:
            self.since_power_pill += 1
        for who, x, y, _ in now:
            if who.role is Role.PLAYER and any(
                abs(x - column * TILE - MIDDLE_X) + abs(y - row * TILE - MIDDLE_Y) <= _POWER_PIXELS
                for column, row in self.power_places
            ):
                self.since_power_pill = 0
        for (was, who), count in Counter((each.before.who.role, each.now.who) for each in changes).items():
            is_new = who.record.sightings <= _TURNING_PICTURES
            if was is Role.GHOST and (is_new or who.role is Role.EDIBLE) and count + self.may_turn_edible > 1:
                self._turn(who, Role.EDIBLE)
            elif was in _FRIGHTENED and 1 < count >= who.record.sightings and not self._is_calm:
                self._turn(who, Role.FLASHING)  # Ghosts that recover take looks that are known.
        for after, before in changes if not self.may_turn_edible else ():
            is_plain = before.blob and after.blob and before.who.record.is_of_fright
            if is_plain and before.who.role is Role.GHOST and after.who.role is Role.EDIBLE:
                self._turn(before.who, Role.FLASHING)
        frightened = [each.who for each in now if each.who.role in _FRIGHTENED]
        if self.since_power_pill is None and self.pictures > _SETTLING_PICTURES:
            # The game may have been joined during a fright, but not if it has yet to begin.
            ghosts = sum(each.who.role is Role.GHOST for each in now)
            is_ready |= ghosts > len(frightened) or 4 * self.running_pictures < self.pictures
            is_ready |= self.pictures > _LONGEST_FRIGHT_PICTURES / 2
        if is_ready:
            self.since_power_pill = _LONGEST_FRIGHT_PICTURES
        for who in frightened if self._is_calm else ():
            who.lean(who.role, -0.1)

    def _turn(self, who: Character, role: Role) -> None:
        if who.role not in (Role.PLAYER, *_FRIGHTENED) or role is Role.EDIBLE is who.role:
            who.lean(role, 2.0)
            who.lean(Role.POWER_PILL, -1.0)
        self.since_power_pill = 0 if role is Role.EDIBLE else self.since_power_pill

    @property
    def _is_calm(self) -> bool:
        return (self.since_power_pill or 0) >= _LONGEST_FRIGHT_PICTURES


def _steps(now: list[Sighting], before: list[Sighting]) -> list[Step]:
    """Each sprite comes from the nearest of its own character, or else of another."""
    pairs = [
        (one.who is not other.who, gap, index, other_index)
        for index, one in enumerate(now)
        for other_index, other in enumerate(before)
        if (gap := abs(one.x - other.x) + abs(one.y - other.y)) <= STEP_PIXELS
    ]
    taken: dict[int, int] = {}
    for *_, index, other_index in sorted(pairs):
        if other_index not in taken.values():
            taken.setdefault(index, other_index)
    return [Step(now[index], before[other]) for index, other in taken.items()]


def _watch_move(step: Step, held: Joystick) -> None:
    (who, x, y, blob), (right, down) = step.now, step.gone
    record, pixels = who.record, abs(right) + abs(down)
    record.velocity = [0.95 * old + 0.05 * new for old, new in zip(record.velocity, step.gone, strict=True)]
    record.pace = max(0.999 * record.pace, sum(map(abs, record.velocity)))
    if pixels < _LEAST_STEP or blob is None:
        # It may be a ghost that waits, so this takes a while.
        if off_middle(x, y) <= _OFF_MIDDLE_PIXELS and record.travel < record.sightings / 20:
            who.lean(Role.POWER_PILL, 0.003)
        elif record.travel < 2 * TILE:
            who.lean(Role.FRUIT, 0.002)
        return
    if off_middle(x, y) > _OFF_MIDDLE_PIXELS:  # One that throbs may seem to move a little.
        record.travel = min(record.travel + pixels, 1e5)
        who.lean(Role.POWER_PILL, -0.12 * pixels)
    for way in held.directions:  # She goes the way of the key, and never against it for long.
        along = (right * way.dx + down * way.dy) / pixels
        who.lean(Role.PLAYER, 0.004 if along > 0.5 else -0.02 * (along < -0.5), most=0.4)
    axis = int(abs(right) > abs(down))
    offset = ((x - MIDDLE_X, y - MIDDLE_Y)[axis] + TILE / 2) % TILE - TILE / 2
    if min(abs(right), abs(down)) < _LEAST_STEP and abs(offset) < _MOST_OFFSET_PIXELS:
        keep = min(_MOST_OFFSETS / (record.offset_counts[axis] + 1), 1.0)
        record.offsets[axis] = keep * (record.offsets[axis] + offset)
        record.offset_counts[axis] = keep * (record.offset_counts[axis] + 1)
    facing = blob.mouth if who.role is Role.PLAYER else blob.gaze
    if facing is not None:
        along = (right * facing.dx + down * facing.dy) / pixels
        record.candour = min(max(record.candour + (1 if along > 0.5 else -1.5), -30), 30)


def _watch_paces(now: list[Sighting]) -> None:
    hunters = (each.who for each in now if each.who.role in (Role.GHOST, Role.PLAYER))
    pace = max((who.record.pace for who in hunters), default=0.0)
    for who, *_ in now:
        if who.role is Role.FRUIT and who.record.pace > _FRUIT_PACE * pace > 0:
            who.lean(Role.FRUIT, -0.02)


def _feed_nearest(now: list[Sighting], x: float, y: float) -> None:
    """Only she eats pills, whoever holds the keys."""
    gaps = [
        (abs(each.x - x) + abs(each.y - y), index)
        for index, each in enumerate(now)
        if each.who.role is not Role.POWER_PILL
    ]
    if gaps and min(gaps)[0] <= _MEAL_PIXELS:
        for each in now:
            each.who.record.meals *= _MEAL_MEMORY
        now[min(gaps)[1]].who.record.meals += 1
