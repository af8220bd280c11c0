"""Edible ghosts are those that ghosts turn into, together, when she comes to a power pill."""

from collections import Counter
from dataclasses import dataclass, field

from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.vision.arcade.read.cast import Character, Sighting, Step
from mspacbot.vision.arcade.read.guess import Role

FRIGHTENED = Role.EDIBLE, Role.FLASHING

_NEAR_PIXELS, _MOST_PLACES = 12, 24
_TURNING_PICTURES, _PAUSE_PICTURES, _LONGEST_PICTURES = 12, 90, 1500


@dataclass
class Fright:
    """Every field is plain data, so `asdict` saves it."""

    power_places: list[tuple[int, int]] = field(default_factory=list)
    """The columns and rows in which power pills have lain."""
    since_near: Count = _TURNING_PICTURES
    """Pictures since she was by one of those."""
    since_seen: Count = _PAUSE_PICTURES
    """Pictures since a ghost was edible."""
    age: Count | None = None
    """Pictures since the last began. `None` while the game may have been joined during one."""

    @property
    def may_begin(self) -> bool:
        return self.since_near < _TURNING_PICTURES

    @property
    def is_on(self) -> bool:
        return self.since_seen < _TURNING_PICTURES

    @property
    def was_on(self) -> bool:
        """Long enough for the pause after the last ghost is eaten."""
        return self.since_seen < _PAUSE_PICTURES

    @property
    def is_ruled_out(self) -> bool:
        return (self.age or 0) >= _LONGEST_PICTURES and not self.may_begin

    def rule_out(self) -> None:
        self.age = _LONGEST_PICTURES

    def note_power_pill(self, x: float, y: float) -> None:
        if (place := (int(x // TILE), int(y // TILE))) not in self.power_places:
            self.power_places = [*self.power_places[-_MOST_PLACES:], place]

    def watch(self, now: list[Sighting], changes: list[Step], maze: Maze) -> None:
        """`changes` are the steps on which a sprite has become another character."""
        her = [each for each in now if each.who.role is Role.PLAYER]
        self.since_near = 0 if any(map(self._is_near, her)) else self.since_near + 1
        self.age = None if self.age is None else self.age + 1
        frightened = [each.who for each in now if each.who.role in FRIGHTENED]
        self.since_seen = 0 if frightened else self.since_seen + 1
        if changes or frightened:
            # In some programs the ghosts in the pen stay as they are.
            hunters = [e.who for e in now if e.who.role is Role.GHOST and not maze.in_pen(e.x, e.y)]
            self._watch_changes(changes, hunters)
            if self.may_begin and len(frightened) > len(hunters):
                self.age = 0
        for who in frightened if self.is_ruled_out else ():
            who.lean(who.role, -0.1)

    def _watch_changes(self, changes: list[Step], hunters: list[Character]) -> None:
        turns = Counter((each.before.who.role, each.now.who) for each in changes)
        for (was, who), count in turns.items():
            is_new = who.record.sightings <= _TURNING_PICTURES
            is_all = self.may_begin and all(each is who for each in hunters)
            if was is Role.GHOST and (count > 1 or is_all) and (is_new or who.record.is_of_fright):
                _prove(who, Role.EDIBLE)
                self.age = 0
            elif was in FRIGHTENED and 1 < count >= who.record.sightings:
                _prove(who, Role.FLASHING)  # Ghosts that recover take looks that are known.
        for after, before in changes if not self.may_begin else ():
            is_plain = before.blob and after.blob and before.who.record.is_of_fright
            if is_plain and before.who.role is Role.GHOST and after.who.role is Role.EDIBLE:
                _prove(before.who, Role.FLASHING)

    def _is_near(self, her: Sighting) -> bool:
        x, y = her.x - MIDDLE_X, her.y - MIDDLE_Y
        places = self.power_places
        return any(abs(x - at * TILE) + abs(y - row * TILE) <= _NEAR_PIXELS for at, row in places)


def _prove(who: Character, role: Role) -> None:
    if who.role is not Role.PLAYER:
        who.lean(who.role if who.role in FRIGHTENED else role, 2.0)
        who.lean(Role.POWER_PILL, -1.0)
        who.record.is_of_fright = True
