"""Spotting a fright: ghosts change their appearance together as she comes to a power pill."""

from dataclasses import dataclass, field

from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.editions.arcade.lattice import MIDDLE_X, MIDDLE_Y, TILE
from mspacbot.vision.arcade.read.cast import BODIES, Cast, Character, Sighting, Step, is_same_colour
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Role

_UNFRIGHTENED = Role.GHOST, Role.PLAYER
_SAME_RADIUS = 0.3
_PROOF = 2.0
"""The lean given to a role that behaviour has proved. It outweighs any cost from appearance."""
_NEAR_PIXELS, _MOST_PLACES = 12, 24
_LONGEST_FLASH_PICTURES, _LONGEST_WARNING_PICTURES = 28, 120
_TURNING_PICTURES, _PAUSE_PICTURES, _LONGEST_PICTURES = 12, 90, 1200


@dataclass
class Fright:
    """Every field is plain data, so `asdict` saves it."""

    power_places: list[tuple[int, int]] = field(default_factory=list)
    """The columns and rows in which power pills have lain."""
    since_near: Count = _PAUSE_PICTURES
    """Pictures since she was near one of `power_places`."""
    since_seen: Count = _PAUSE_PICTURES
    """Pictures since a ghost was edible."""
    white_pictures: Count = 0
    """Pictures in which the frightened ghosts moved and were all white. A real flash is short."""
    hunters: Count = 0
    since_hunted: Count = 0
    """How many deadly ghosts were last seen outside the pen, and the pictures since then."""
    age: Count | None = None
    """Pictures since the last fright began. `None` while the game may have been joined in one."""

    @property
    def may_begin(self) -> bool:
        return self.since_near < _TURNING_PICTURES

    @property
    def may_be_on(self) -> bool:
        return self.since_seen < _TURNING_PICTURES or self.since_near < _PAUSE_PICTURES

    @property
    def was_on(self) -> bool:
        """Whether a ghost was edible recently enough to cover the pause after the last is eaten."""
        return self.since_seen < _PAUSE_PICTURES

    @property
    def is_ruled_out(self) -> bool:
        is_over = self.age is not None and (self.age >= _LONGEST_PICTURES or not self.was_on)
        return is_over and not self.may_begin

    def may_spoil(self, sighting: Sighting) -> bool:
        """Whether something may be joined to the sprite, such as a power pill behind her."""
        who, x, y, blob = sighting
        if blob and who.role is Role.PLAYER:  # Her size changes with her pose, but not her circle.
            growth = blob.circle[1] - who.usual.circle[1]
            return self.is_near(x, y) or abs(growth) > _SAME_RADIUS
        return blob is None or who.is_swollen(blob)

    def rule_out(self) -> None:
        self.age = _LONGEST_PICTURES

    def note_power_pill(self, x: float, y: float) -> None:
        if (place := (int(x // TILE), int(y // TILE))) not in self.power_places:
            self.power_places = [*self.power_places[-_MOST_PLACES:], place]

    def watch(self, now: list[Sighting], steps: list[Step], cast: Cast, maze: Maze) -> None:
        is_near = any(self.is_near(x, y) for who, x, y, _ in now if who.role is Role.PLAYER)
        self.since_near = 0 if is_near else self.since_near + 1
        self.age, self.since_seen = None if self.age is None else self.age + 1, self.since_seen + 1
        # In some programs the ghosts in the pen stay as they are.
        outside = [e.who for e in now if e.who.role in BODIES and not maze.in_pen(e.x, e.y)]
        if hunters := sum(who.is_hunter for who in outside):
            self.hunters, self.since_hunted = hunters, 0
        else:
            self.since_hunted += 1
            self._watch_newcomers(outside, [each.who for each in now], cast)
        if changes := [each for each in steps if each.is_change]:
            self._watch_changes(changes, cast)
        if self.was_on:
            _spread_proof({each.who for each in now}, cast)
        frightened = [each.who for each in now if each.who.role in FRIGHTENED]
        is_white = {who.role for who in frightened} == {Role.FLASHING}
        have_moved = is_white and any(e.is_move and e.now.who in frightened for e in steps)
        self.white_pictures = is_white * (self.white_pictures + have_moved)
        if self.white_pictures > _LONGEST_FLASH_PICTURES:
            self._watch_long_flash(frightened, cast)
        if self.may_begin and len(frightened) > hunters:
            self.age = 0
        if self.is_ruled_out:
            for who in frightened:
                who.lean(who.role, -0.2)
        elif frightened:
            self.since_seen = 0

    def _watch_long_flash(self, white: list[Character], cast: Cast) -> None:
        """After too long a flash, either this game's edible ghosts are white or a deadly one is."""
        if not any(who.role is Role.EDIBLE and who.is_proven_edible for who in cast.characters):
            for who in white:
                who.lean(Role.FLASHING, -2 * _PROOF)
                who.lean(Role.EDIBLE, _PROOF, most=_PROOF)
        elif self.white_pictures > _LONGEST_WARNING_PICTURES:
            self.rule_out()

    def _watch_newcomers(
        self, outside: list[Character], shown: list[Character], cast: Cast
    ) -> None:
        """Begin a fright if new characters have just replaced the deadly ghosts."""
        for who in dict.fromkeys(outside):
            count = shown.count(who)
            has_come = who.record.sightings <= count * (self.since_hunted + 1) + 2
            is_prompt = self.since_hunted < (_PAUSE_PICTURES if count > 1 else _TURNING_PICTURES)
            is_due = self.since_near <= self.since_hunted + _TURNING_PICTURES
            is_plain = (is_due and (count > 1 or self.hunters == 1)) or count >= self.hunters > 1
            is_turn = self.hunters and has_come and is_prompt and is_plain
            if is_turn and _is_unlike_hunters(who, cast):
                self._begin(who)

    def _watch_changes(self, changes: list[Step], cast: Cast) -> None:
        for who in dict.fromkeys(each.now.who for each in changes):
            were = [each.before.who for each in changes if each.now.who is who and _may_turn(who)]
            hunters = [each for each in were if each.is_hunter]
            is_new = _is_unlike_hunters(who, cast)
            # Ghosts of several colours that all come to look alike need no other proof.
            kinds = {each for each in were if each.is_known and each.role in _UNFRIGHTENED}
            is_plain = len(kinds) > 1 and who.record.calm_steps <= _TURNING_PICTURES
            if is_plain or (self.may_begin and len(hunters if is_new else set(hunters)) > 1):
                self._begin(who)
            elif is_new and sum(each.role in FRIGHTENED for each in were) > 1:
                _prove(who, Role.FLASHING)
        for after, before, *_ in changes if self.was_on and not self.may_begin else ():
            is_back = after.blob and before.blob and after.who.role in FRIGHTENED
            who = before.who
            is_other = who.role in (Role.GHOST, Role.FRUIT) and who.record.is_of_fright
            if is_back and is_other and _is_unlike_hunters(who, cast):
                _prove(who, Role.FLASHING)

    def _begin(self, who: Character) -> None:
        _prove(who, Role.EDIBLE)
        self.age = self.since_seen = 0

    def is_near(self, x: float, y: float, pixels: float = _NEAR_PIXELS) -> bool:
        """Whether the place is within `pixels` of where a power pill has lain."""
        x, y, places = x - MIDDLE_X, y - MIDDLE_Y, self.power_places
        return any(abs(x - at * TILE) + abs(y - row * TILE) <= pixels for at, row in places)


def _prove(who: Character, role: Role) -> None:
    who.record.calm_steps = 0
    who.lean(who.role if who.role in FRIGHTENED else role, _PROOF, most=_PROOF)
    who.lean(Role.POWER_PILL, -1.0)
    who.record.is_of_fright = True


def _spread_proof(present: set[Character], cast: Cast) -> None:
    """Extend a proof to ghosts of the same colour, which may have been learnt separately."""
    proven = [who for who in cast.characters if who.is_proven_edible]
    for who in (each for each in present if each.role is Role.GHOST and not each.record.calm_steps):
        like = (each for each in proven if each.usual.colour == who.usual.colour)
        if (twin := next(like, None)) and who.record.is_of_fright and _is_unlike_hunters(who, cast):
            _prove(who, twin.role)


def _may_turn(who: Character) -> bool:
    """Whether it may be an edible ghost. A recent power pill may, since they can look alike."""
    is_old = who.record.sightings > _PAUSE_PICTURES
    return who.role is not Role.PLAYER and not (who.role is Role.POWER_PILL and is_old)


def _is_unlike_hunters(who: Character, cast: Cast) -> bool:
    """Whether it is new in colour too. To take a ghost's new pose for a fright would be deadly."""
    hunters = (each for each in cast.characters if each.is_hunter)
    is_new = who.record.calm_steps <= _TURNING_PICTURES and _may_turn(who)
    is_new &= not who.record.is_late  # Fruit may come during a fright.
    return is_new and not any(is_same_colour(who.usual, each.usual) for each in hunters)
