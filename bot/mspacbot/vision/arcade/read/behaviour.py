"""What a sprite does counts for or against each role, and outweighs its appearance."""

import math
from collections import Counter
from dataclasses import dataclass, field

from mspacbot.core.joystick import Joystick
from mspacbot.core.maze import Maze
from mspacbot.core.records import Count
from mspacbot.core.state import GhostName
from mspacbot.editions.arcade.lattice import TILE, is_on_board
from mspacbot.editions.arcade.palette import GAPS
from mspacbot.vision.arcade.read.blobs import from_middle, is_on_middle
from mspacbot.vision.arcade.read.cast import (
    BODIES,
    STEP_PIXELS,
    Cast,
    Character,
    Sighting,
    Step,
    is_same_colour,
)
from mspacbot.vision.arcade.read.fright import Fright
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Role, is_plain_spot

_POWER_PILL_PIXELS, _SMALLEST_MOVER_PIXELS, _LEAST_STEP_PIXELS = 10.5, 5.5, 0.45
_SETTLING_PICTURES, _LATE_PICTURES, _JOINED_PICTURES = 12, 90, 750
_MOST_OFFSETS, _MOST_OFFSET_PIXELS = 200, 3.2
"""Offsets are averaged over about `_MOST_OFFSETS` steps. One above `_MOST_OFFSET_PIXELS` is
ignored, since a ghost that leaves the pen may go between two tiles."""
_FRUIT_PACE, _GHOST_PACE = 0.72, 0.88
"""Shares of the ghosts' speed. Below the first suggests a fruit; above the second, a ghost."""
_MISTAKEN_SHARE = 0.05
"""Up to this share of a character's sightings may be misreadings of something else."""
_REMNANT_SHARE = 0.75
"""The eyes of an eaten ghost are smaller than this share of an edible ghost's size."""
_PACE_STEPS = 16
"""A sprite's velocity is averaged over this many steps, and its pace is unknown before then."""
_FIFTH_BODY_LEAN = 0.12
"""The lean toward fruit when five bodies show. A clear likeness to a ghost outweighs it."""
_LAG_PICTURES, _SWEEP_PICTURES = 8, 120
_GHOSTLY = Role.GHOST, Role.EYES, *FRIGHTENED
_ROLES_WITH_POSES, _POSE_LEVELS = (Role.PLAYER, Role.GHOST, Role.FRUIT), 70


@dataclass
class Behaviour:
    """Every field is plain data, so `asdict` saves it."""

    pictures: Count = 0
    running_pictures: Count = 0
    held_for: tuple[int, Count] = (0, 0)
    """The joystick's last value, and for how many pictures it has been held."""
    her: tuple[float, float] | None = None
    """Where she was last seen, which tells her from a ghost that looks the same."""
    fright: Fright = field(default_factory=Fright)

    def watch(
        self, now: list[Sighting], before: list[Sighting], cast: Cast, maze: Maze, held: Joystick
    ) -> None:
        self.pictures += 1
        self.held_for = (held.value, (self.held_for[1] + 1) * (held.value == self.held_for[0]))
        held = held if self.held_for[1] >= _LAG_PICTURES else Joystick.NOOP
        steps = _steps(now, before)
        plain = [step for step in steps if step.now.blob and step.before.blob]
        is_running = any(step.is_move for step in plain)
        self.running_pictures += is_running
        self._watch_places([each for each in now if each.blob], before, maze)
        present = {each.who for each in now}
        for who in cast.characters:
            who.record.is_gone = who not in present
        if self.pictures == 1:
            cast.settle(self.pictures)
            _suspect_fruit([each.who for each in now if each.who.role in BODIES])
        is_calm = self.fright.is_ruled_out
        for step in plain if is_running else ():
            if not step.is_change and not maze.in_pen(step.now.x, step.now.y):
                _watch_move(step, held)
                if (blob := step.now.blob) and step.is_move:
                    cast.tally(blob, is_calm)
                    if step.now.who.role is Role.PLAYER and not self.fright.may_spoil(step.now):
                        step.now.who.take_pose(blob)
        _watch_paces(now, cast)
        if self.fright.age is None and self._is_no_fright(now):
            self.fright.rule_out()
        if self.pictures == 2 * _SETTLING_PICTURES and self._is_waiting:
            self.watch_ready(now)
        self.fright.watch(now, steps, cast, maze)
        if self.pictures % _SWEEP_PICTURES == 0:
            cast.forget_glimpses(sparing=present)
        for after, former, *_ in (step for step in steps if step.is_change):
            if after.blob and former.blob and self._is_same_sprite(after.who, former.who):
                cast.join(after.who, former.who)

    def watch_ready(self, now: list[Sighting]) -> None:
        """Before play begins there is neither fright nor fruit."""
        self.fright.rule_out()
        for each in now:
            each.who.lean(Role.FRUIT, -0.3, most=0.3)

    def note_places(self, now: list[Sighting], maze: Maze) -> Sighting | None:
        """Note where she and the power pills are, and return her. Roles must be settled first."""
        for who, x, y, blob in now:
            # Only clear sightings count, since a part of a ghost may fit a power pill's template.
            if who.role is Role.POWER_PILL and blob and is_on_middle(x, y):
                self.fright.note_power_pill(x, y)

        def leap(each: Sighting) -> float:
            return each.pixels_to(*self.her) if self.her else 0.0

        def has_leapt(each: Sighting) -> bool:
            return leap(each) > 2 * STEP_PIXELS

        def unlikeness(each: Sighting) -> tuple[bool, bool, float]:
            return has_leapt(each), not each.blob, leap(each)

        def may_be_her(each: Sighting) -> bool:
            # While a tunnel hides her, a ghost and a power pill of her colour can pass for her.
            is_false = (
                has_leapt(each) and not each.blob and self.fright.is_near(each.x, each.y, TILE)
            )
            return not (is_false or maze.in_pen(each.x, each.y))

        players = (each for each in now if each.who.role is Role.PLAYER and may_be_her(each))
        if her := min(players, key=unlikeness, default=None):
            self.her = her.x, her.y
        return her

    def _watch_places(self, clear: list[Sighting], before: list[Sighting], maze: Maze) -> None:
        counts = Counter(each.who for each in clear)
        numbers = {who.record.number for who in counts}
        for who in counts:
            record = who.record
            if not record.sightings:
                self._judge_new(who, [each for each in clear if each.who is who], before, maze)
            record.sightings += counts[who]
            record.doubles += counts[who] - 1
            is_many = record.doubles > _MISTAKEN_SHARE * record.sightings
            record.most_at_once = max(record.most_at_once, counts[who]) if is_many else 1
            if not numbers.issubset(record.seen_with):
                record.seen_with = sorted(numbers.union(record.seen_with))
        for who, x, y, _ in clear:
            if maze.in_pen(x, y):
                who.lean(Role.FRUIT, -0.3, most=0.3)
                who.lean(Role.PLAYER, -0.3, most=0.6)

    def _judge_new(
        self, who: Character, sightings: list[Sighting], before: list[Sighting], maze: Maze
    ) -> None:
        """Weigh the roles of a character by where and when it first shows."""
        is_penned = any(maze.in_pen(each.x, each.y) for each in sightings)
        # Ghosts and power pills are there from the start, unless ghosts come out of the pen.
        movers = (e for e in before if e.who.role in _GHOSTLY and e.who.record.steps)
        is_from_heap = any(each.pixels_to(*sightings[0][1:3]) < 2 * TILE for each in movers)
        who.record.is_newcomer = self.running_pictures > _LATE_PICTURES and not is_penned
        is_late = who.record.is_newcomer and not is_from_heap
        template, is_alone = who.usual, len(sightings) == 1
        who.record.is_late, who.cached_role = is_late and is_alone, None
        is_small = template.size < _POWER_PILL_PIXELS and not self.fright.may_begin
        is_off = not all(is_on_middle(each.x, each.y) for each in sightings)
        if is_penned or is_off or (is_late and is_alone):
            who.lean(Role.POWER_PILL, -0.4)
        elif not is_alone and who.role is not Role.EYES and (is_small or is_plain_spot(template)):
            who.lean(Role.POWER_PILL, 0.7)
        is_at_door = (
            maze.door is not None and sightings[0].pixels_to(*maze.points[maze.door]) < TILE
        )
        who.lean(Role.PLAYER, -0.2 * is_at_door)
        _, x, y, _ = sightings[0]
        is_far_from_sides = all(is_on_board(maze, x + way * 2 * TILE, y) for way in (-1, 1))
        is_ghostly = is_at_door or (self.pictures > 1 and is_far_from_sides and not is_late)
        who.lean(Role.FRUIT, -0.15 if is_ghostly else 0.15 * is_late)
        who.record.is_of_fright = self.fright.may_be_on
        is_by_her = self.her is not None and sightings[0].pixels_to(*self.her) < 2 * TILE
        sizes = [each.who.usual.size for each in before if each.who.is_proven_edible]
        is_remnant = template.breadth > TILE and any(
            template.size < _REMNANT_SHARE * size for size in sizes
        )
        if is_by_her and is_remnant and is_off:  # What is left of a ghost that she has eaten.
            who.lean(Role.EYES, 1.0)

    def _is_no_fright(self, now: list[Sighting]) -> bool:
        """Whether no fright is on. A game joined in play may be in one, but not a waiting game."""
        roles = Counter(each.who.role for each in now)
        are_most_normal = roles[Role.GHOST] > roles[Role.EDIBLE] + roles[Role.FLASHING]
        is_idle = self._is_waiting and roles[Role.PLAYER] > 0  # She is gone while points show.
        is_plain = self.pictures > _SETTLING_PICTURES and (are_most_normal or is_idle)
        return is_plain or self.pictures > _JOINED_PICTURES

    @property
    def _is_waiting(self) -> bool:
        return 4 * self.running_pictures < self.pictures

    def _is_same_sprite(self, who: Character, other: Character) -> bool:
        """Whether two characters are poses of one sprite, as when it turns or flaps. They are if
        they never show together, and one becomes the other with no fright to explain it."""
        roles = {who.role, other.role}
        has_late_fruit = any(it.role is Role.FRUIT and it.record.is_late for it in (who, other))
        if has_late_fruit and Role.GHOST in roles:  # A red ghost has passed over an apple.
            return False
        is_fright = who.record.is_of_fright != other.record.is_of_fright or self.fright.may_begin
        is_alike = is_same_colour(who.usual, other.usual)
        is_fright &= self.fright.may_begin or not is_alike
        are_frightened = len(roles) == 1 and who.role in FRIGHTENED and is_alike
        is_near = is_alike or GAPS[who.usual.colour, other.usual.colour] <= _POSE_LEVELS
        is_pose = roles.issubset(_ROLES_WITH_POSES) and (
            Role.PLAYER in roles or (is_near and not is_fright)
        )
        return (is_pose or are_frightened) and other.record.number not in who.record.seen_with


def _suspect_fruit(bodies: list[Character]) -> None:
    """Most games have four ghosts, so in a first picture a fifth is more likely a fruit."""
    if len(bodies) == len(GhostName) + 1 and all(who.role is not Role.FRUIT for who in bodies):
        for who in bodies:
            who.lean(Role.FRUIT, _FIFTH_BODY_LEAN, most=_FIFTH_BODY_LEAN)


def _steps(now: list[Sighting], before: list[Sighting]) -> list[Step]:
    """Pair each sighting with the nearest earlier one, preferring those of its own character."""
    pairs = [
        (who is not other, pixels, index, other_index)
        for index, (who, x, y, _) in enumerate(now)
        for other_index, (other, other_x, other_y, _) in enumerate(before)
        if -STEP_PIXELS <= x - other_x <= STEP_PIXELS
        and (pixels := abs(x - other_x) + abs(y - other_y)) <= STEP_PIXELS
    ]
    steps, taken = dict[int, Step](), set[int]()
    for is_change, pixels, index, other in sorted(pairs):
        if index not in steps and other not in taken:
            steps[index] = Step(now[index], before[other], pixels > _LEAST_STEP_PIXELS, is_change)
            taken.add(other)
    return list(steps.values())


def _watch_move(step: Step, held: Joystick) -> None:
    (who, x, y, blob), before, is_move, _ = step
    record, right, down = who.record, x - before.x, y - before.y
    pixels = abs(right) + abs(down)
    record.steps += 1
    (across, upright), weight = record.velocity, 1 / min(record.steps, _PACE_STEPS)
    record.velocity = [across + weight * (right - across), upright + weight * (down - upright)]
    if record.steps >= _PACE_STEPS:
        record.pace = max(0.9995 * record.pace, math.hypot(across, upright))
    is_off = not is_on_middle(x, y)
    if not is_move or blob is None:
        # Standing still suggests a power pill, but only slowly, since a ghost may wait too.
        if not is_off and record.travel < record.sightings / 20:
            who.lean(Role.POWER_PILL, 0.006 if blob and blob.marked < 0.15 else 0.003)
        return
    if is_off:  # A power pill that throbs may seem to move a little.
        record.travel = min(record.travel + pixels, 1e5)
        who.lean(Role.POWER_PILL, -0.12 * pixels)
        if blob.breadth > _SMALLEST_MOVER_PIXELS:  # An unknown mover is deadly.
            who.lean(Role.NOTHING, -0.1 * pixels)
        elif record.is_of_fright and blob.width > blob.height:
            who.lean(Role.EYES, 0.1 * pixels, most=0.5)
    for way in held.directions:  # She goes the way of the key, and never against it for long.
        along = (right * way.dx + down * way.dy) / pixels
        who.lean(Role.PLAYER, 0.01 if along > 0.5 else -0.04 * (along < -0.5), most=0.4)
    axis = int(abs(right) > abs(down))
    offset = from_middle(x, y)[axis]
    if min(abs(right), abs(down)) < _LEAST_STEP_PIXELS and abs(offset) < _MOST_OFFSET_PIXELS:
        keep = min(_MOST_OFFSETS / (record.offset_counts[axis] + 1), 1.0)
        record.offsets[axis] = keep * (record.offsets[axis] + offset)
        record.offset_counts[axis] = keep * (record.offset_counts[axis] + 1)
    if (facing := blob.mouth if who.role is Role.PLAYER else blob.gaze) is not None:
        along = (right * facing.dx + down * facing.dy) / pixels
        is_early = who.role is not Role.PLAYER and along > -0.45  # Eyes may lead round a corner.
        change = 1 if along > 0.45 else -1.5 if is_early else -8
        record.facing_votes = min(max(record.facing_votes + change, -30), 30)


def _watch_paces(now: list[Sighting], cast: Cast) -> None:
    """Tell fruit from ghosts by speed: only fruit comes late and stays slow."""
    for who in {each.who for each in now if each.who.role in (Role.FRUIT, Role.GHOST)}:
        record = who.record
        # What comes out of a heap in a fright may be an edible ghost, which is slow too.
        may_be_fruit = record.is_late or (record.is_newcomer and not record.is_of_fright)
        if record.steps < _PACE_STEPS or (who.role is Role.GHOST and not may_be_fruit):
            continue
        paces = {Role.GHOST: 0.0, Role.PLAYER: 0.0}
        for each in cast.characters:
            if each.role is Role.PLAYER or (each.is_hunter and not each.record.is_late):
                paces[each.role] = max(paces[each.role], each.record.pace)
        pace = paces[Role.GHOST] or _GHOST_PACE * paces[Role.PLAYER]
        if record.pace > _GHOST_PACE * pace > 0:
            who.lean(Role.FRUIT, -0.1)
        elif may_be_fruit and record.pace < _FRUIT_PACE * pace:
            who.lean(Role.FRUIT, 0.1, most=0.7)
