"""Edible ghosts are those that ghosts turn into, together, when she comes to a power pill."""

from dataclasses import dataclass, field

from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.vision.arcade.read.cast import Cast, Character, Sighting, Step, is_same_colour
from mspacbot.vision.arcade.read.guess import Role

FRIGHTENED = Role.EDIBLE, Role.FLASHING

_NEAR_PIXELS, _MOST_PLACES = 12, 24
_TURNING_PICTURES, _PAUSE_PICTURES, _LONGEST_PICTURES = 12, 90, 1200


@dataclass
class Fright:
    """Every field is plain data, so `asdict` saves it."""

    power_places: list[tuple[int, int]] = field(default_factory=list)
    """The columns and rows in which power pills have lain."""
    since_near: Count = _PAUSE_PICTURES
    """Pictures since she was by one of those."""
    since_seen: Count = _PAUSE_PICTURES
    """Pictures since a ghost was edible."""
    age: Count | None = None
    """Pictures since the last began. `None` while the game may have been joined during one."""

    @property
    def may_begin(self) -> bool:
        return self.since_near < _TURNING_PICTURES

    @property
    def may_be_on(self) -> bool:
        return self.since_seen < _TURNING_PICTURES or self.since_near < _PAUSE_PICTURES

    @property
    def was_on(self) -> bool:
        """Long enough for the pause after the last ghost is eaten."""
        return self.since_seen < _PAUSE_PICTURES

    @property
    def is_ruled_out(self) -> bool:
        is_over = self.age is not None and (self.age >= _LONGEST_PICTURES or not self.was_on)
        return is_over and not self.may_begin

    def rule_out(self) -> None:
        self.age = _LONGEST_PICTURES

    def note_power_pill(self, x: float, y: float) -> None:
        if (place := (int(x // TILE), int(y // TILE))) not in self.power_places:
            self.power_places = [*self.power_places[-_MOST_PLACES:], place]

    def watch(self, now: list[Sighting], changes: list[Step], cast: Cast, maze: Maze) -> None:
        """`changes` are the steps on which a sprite has become another character."""
        her = [each for each in now if each.who.role is Role.PLAYER]
        self.since_near = 0 if any(map(self._is_near, her)) else self.since_near + 1
        self.age, self.since_seen = None if self.age is None else self.age + 1, self.since_seen + 1
        frightened = [each.who for each in now if each.who.role in FRIGHTENED]
        if changes or frightened or self.may_be_on:
            # In some programs the ghosts in the pen stay as they are.
            hunters = [e.who for e in now if e.who.role is Role.GHOST and not maze.in_pen(e.x, e.y)]
            self._watch_changes(changes, hunters, cast)
            self._watch_newcomers(hunters, cast)
            if self.may_begin and len(frightened) > len(hunters):
                self.age = 0
        if self.is_ruled_out:
            for who in frightened:
                who.lean(who.role, -0.2)
        elif frightened:
            self.since_seen = 0

    def _watch_changes(self, changes: list[Step], hunters: list[Character], cast: Cast) -> None:
        """To take a ghost's new pose for fright would be deadly, so its colour must be new too."""
        for who in dict.fromkeys(each.now.who for each in changes):
            were = [each.before.who for each in changes if each.now.who is who]
            ghosts = [each for each in were if each.role is Role.GHOST]
            is_new = who.record.sightings <= _TURNING_PICTURES or who.record.is_of_fright
            is_all = self.may_begin and all(each is who for each in hunters)
            has_turned = len(ghosts) > (0 if is_all else 1) and not _is_like_any(who, ghosts)
            has_turned &= self.may_begin or not self.power_places
            paled = sum(each.role in FRIGHTENED for each in were)
            if is_new and (has_turned or (self.may_begin and len(set(ghosts)) > 1)):
                _prove(who, Role.EDIBLE)
                self.age = self.since_seen = 0
            elif 1 < paled >= who.record.sightings and not _is_like_a_ghost(who, cast):
                _prove(who, Role.FLASHING)
        for (after, _, _, blob), (before, _, _, former) in (
            changes if self.was_on and not self.may_begin else ()
        ):
            is_back = blob and former and before.role is Role.GHOST and after.role is Role.EDIBLE
            if is_back and before.record.is_of_fright and not _is_like_a_ghost(before, cast):
                _prove(before, Role.FLASHING)

    def _watch_newcomers(self, hunters: list[Character], cast: Cast) -> None:
        """Ghosts in a heap turn unseen. Then only newcomers that look alike are left abroad."""
        if len(hunters) > 1 and self.since_near < _PAUSE_PICTURES:
            who, *others = hunters
            is_new = who.record.is_of_fright and not _is_like_a_ghost(who, cast)
            if is_new and all(_is_like_any(each, [who]) for each in others):
                _prove(who, Role.EDIBLE)
                self.age = self.since_seen = 0

    def _is_near(self, her: Sighting) -> bool:
        x, y = her.x - MIDDLE_X, her.y - MIDDLE_Y
        places = self.power_places
        return any(abs(x - at * TILE) + abs(y - row * TILE) <= _NEAR_PIXELS for at, row in places)


def _prove(who: Character, role: Role) -> None:
    if who.role is not Role.PLAYER:
        who.lean(who.role if who.role in FRIGHTENED else role, 2.0)
        who.lean(Role.POWER_PILL, -1.0)
        who.record.is_of_fright = True


def _is_like_any(who: Character, others: list[Character]) -> bool:
    return any(is_same_colour(who.looks[0], look) for each in others for look in each.looks)


def _is_like_a_ghost(who: Character, cast: Cast) -> bool:
    ghosts = [each for each in cast.characters if each.role is Role.GHOST]
    return _is_like_any(who, [each for each in ghosts if not each.record.is_of_fright])
