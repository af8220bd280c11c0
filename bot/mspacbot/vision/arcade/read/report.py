"""From a picture's sightings to the sprites that a reading gives."""

from itertools import compress
from typing import NamedTuple

from mspacbot.core.arrays import Point
from mspacbot.core.joystick import Direction
from mspacbot.core.maze import Maze
from mspacbot.core.state import Fruit, Ghost, GhostName, GhostState, Player
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.rules import MOST_GHOSTS
from mspacbot.vision.arcade.read.cast import PLAIN_GHOST_COST, Cast, Character, Sighting
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Role, name_of

_STATES = {
    Role.GHOST: GhostState.NORMAL,
    Role.EDIBLE: GhostState.EDIBLE,
    Role.FLASHING: GhostState.FLASHING,
    Role.EYES: GhostState.EYES,
}
_SURE_LEAD, _SURE_TRAVEL = 0.05, 4 * TILE
_LEAST_BODY_SHARE = 0.7
_OFFSET_PRIOR = 4
"""An offset's mean starts with this many sightings at zero, so that a few cannot sway it."""
_LEAST_SHARED_OFFSET = 1.2
"""Edible ghosts are one character, so an offset of fewer pixels may belong to only one of them."""


class Sprites(NamedTuple):
    """The fields are those of a `Reading`."""

    player: Player | None
    ghosts: tuple[Ghost, ...]
    fruit: Fruit | None
    rough: frozenset[Ghost]


def sprites_of(sightings: list[Sighting], her: Sighting | None, cast: Cast, maze: Maze) -> Sprites:
    """Choose what to report. A second sprite that looks like her is reported as a ghost."""
    ghosts, fruit = [], None
    for each in sorted(sightings, key=lambda each: not each.blob):
        who = each.who
        if who.role is Role.FRUIT and not maze.in_pen(each.x, each.y):
            fruit = fruit or Fruit(who.record.fruit, *_place_of(each))
        elif who.role is Role.PLAYER:
            ghosts += [each] * bool(each.blob and each is not her)
        elif who.role in _STATES and not (who.is_caption and who.role is Role.GHOST):
            ghosts.append(each)
    player = her and Player(*_place_of(her), _facing(her))
    ghosts = _within_count(ghosts, cast, maze)
    _name_candidates([each.who for each in ghosts], cast)
    shown = tuple(map(_ghost_of, ghosts))
    rough = frozenset(compress(shown, (_is_rough(each, cast) for each in ghosts)))
    return Sprites(player, shown, fruit, rough)


def _is_rough(sighting: Sighting, cast: Cast) -> bool:
    """Whether it may be misread: it touches something, or is new or small, as a jumble would be."""
    who, _, _, blob = sighting
    if blob is None or who.is_swollen(blob):
        return True
    is_new = not who.is_known and any(each.is_known for each in cast.characters)
    is_small = blob.size < _LEAST_BODY_SHARE * cast.usual_size
    return who.role is not Role.EYES and (is_new or is_small)


def is_unsure(sighting: Sighting) -> bool:
    who = sighting.who
    is_guess = who.lead < _SURE_LEAD and who.role in _STATES
    is_guess |= who.lead < -_SURE_LEAD and who.role is Role.PLAYER
    return is_guess and who.record.travel < _SURE_TRAVEL


def _name_candidates(ghosts: list[Character], cast: Cast) -> None:
    """Give a ghost seen only in a heap the name of its colour, if that is clear and not taken."""
    for who in ghosts:
        if who.role is Role.GHOST and not who.record.number and ghosts.count(who) == 1:
            name = name_of(who.usual.colour)
            if all(each.record.name is not name for each in (*cast.characters, *ghosts)):
                who.record.name = name


def _within_count(ghosts: list[Sighting], cast: Cast, maze: Maze) -> list[Sighting]:
    """Any small thing can pass for eyes, and a jumble of sprites for a new ghost. So those are
    believed only while ghosts are missing."""
    sure, rest, penned = list[Sighting](), list[Sighting](), list[Sighting]()
    for each in ghosts:
        has_roamed = each.blob and each.who.record.travel > TILE
        is_sure = each.who.is_known and (has_roamed or each.who.role is not Role.EYES)
        is_penned = each.who.role is not Role.EYES and maze.in_pen(each.x, each.y)
        (sure if is_sure else penned if is_penned else rest).append(each)
    if rest:
        known = [who for who in cast.characters if who.is_known and not who.is_caption]
        most = sum(who.record.most_at_once for who in known if who.role is Role.GHOST)
        room = max(most if known else sum(bool(each.blob) for each in rest), len(GhostName))
        rest.sort(key=lambda each: (not (known or each.blob), each.who.role))
        sure += rest[: max(room - len(sure), 0)]
    sure += penned  # Ghosts in the pen may not have been seen alone yet.
    # Too many ghosts end the game with a message, so an excess must be beyond doubt.
    plain = [each for each in sure if each.blob and _is_plainly_a_ghost(each.who)]
    return plain if len(plain) > MOST_GHOSTS else sure[:MOST_GHOSTS]


def _is_plainly_a_ghost(who: Character) -> bool:
    record = who.record
    is_plain = record.travel > _SURE_TRAVEL and record.most_at_once == 1
    is_plain |= record.costs[Role.GHOST] < PLAIN_GHOST_COST
    return who.role is Role.GHOST and is_plain


def _ghost_of(sighting: Sighting) -> Ghost:
    state = _STATES.get(sighting.who.role, GhostState.NORMAL)
    return Ghost(sighting.who.record.name, *_place_of(sighting), state, _facing(sighting))


def _place_of(sighting: Sighting) -> Point:
    """The sighting's place in whole pixels, less the offset at which its character is drawn."""
    who, x, y, _ = sighting
    least = _LEAST_SHARED_OFFSET * (who.role in FRIGHTENED)
    sums = zip(who.record.offsets, who.record.offset_counts, strict=True)
    offsets = (pixels / (count + _OFFSET_PRIOR) for pixels, count in sums)
    right, down = (pixels * (abs(pixels) > least) for pixels in offsets)
    return Point(float(round(x - right)), float(round(y - down)))


def _facing(sighting: Sighting) -> Direction | None:
    who, _, _, blob = sighting
    if blob is None or who.record.facing_votes < 0 or who.role in FRIGHTENED:
        return None
    if who.role is Role.PLAYER:
        return None if who.is_swollen(blob) else blob.mouth
    return blob.gaze
