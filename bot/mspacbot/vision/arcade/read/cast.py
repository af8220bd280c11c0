"""The characters of one game: their templates, learnt while watching, and their roles."""

import base64
import math
import operator
from collections.abc import Container
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from mspacbot.core.arrays import Plain
from mspacbot.core.records import Count, checked, require
from mspacbot.core.state import GhostName
from mspacbot.editions.arcade.palette import COLOURS, GAPS
from mspacbot.editions.arcade.rules import MOST_GHOSTS
from mspacbot.editions.scoring import FRUITS
from mspacbot.vision.arcade.read.blobs import Blob, blob_of, shares_of
from mspacbot.vision.arcade.read.guess import FRIGHTENED, Claim, Role, guess, names_for

MOST_SPRITE_PIXELS, PLAIN_GHOST_COST = 28, 0.2
BODIES = Role.GHOST, Role.FRUIT, *FRIGHTENED
STEP_PIXELS = 6
"""The most that a sprite is taken to move between two pictures."""

_SAME_COLOUR_LEVELS, _PLAIN_SHARE = 26, 0.4
_MOST_TEMPLATES, _SIGHTINGS_TO_KNOW, _SIGHTINGS_TO_KEEP, _USUAL_LEAD = 64, 8, 50, 1.5
_SAME_SIZE_PIXELS, _SAME_AREA_SHARE = 1.3, 0.18
_SAME_SHAPE_SHARE, _SIZE_STEP = 0.3, 0.15
_SWELLING_PIXELS, _POSE_STEPS = 0.6, 12
_CAPTION_PIXELS, _CAPTION_PACE = 8, 0.25
_MEAL_COST, _MEALS_TO_PROVE, _MEALS_TO_REFUTE = 0.3, 2.5, -1.2
_HER_LEEWAY, _LEEWAY_A_PICTURE, _SURE_GHOST_COST = 0.03, 0.02, 0.12
"""She may cost `_HER_LEEWAY` more than a character's best role, and `_LEEWAY_A_PICTURE` more with
each picture, since someone has to be her. A sure ghost gains that only once it has eaten pills."""
_ODD_GHOST_COST, _ODD_LEEWAY = 0.25, 0.6
"""She is missing only in a fright, so at other times an odd-looking ghost gets more leeway."""

_Number = Annotated[float, Field(ge=-1e6, le=1e6)]
_Size = Annotated[float, Field(ge=0, le=100)]
_ByRole = Annotated[list[_Number], Field(min_length=len(Role), max_length=len(Role))]
_Pair = Annotated[list[_Number], Field(min_length=2, max_length=2)]


@dataclass
class Record:
    """What is known of a character. Recordings store it as plain data, by these field names."""

    costs: _ByRole
    """The cost of each role, judged by the usual template's appearance. Lower is likelier."""
    fruit: Annotated[str, Field(pattern=f"^({'|'.join(FRUITS)})$")]
    evidence: _ByRole = field(default_factory=lambda: [0.0] * len(Role))
    """The evidence for each role from its behaviour. It is subtracted from `costs`."""
    tallies: list[Count] = field(default_factory=lambda: [0])
    """The steps that it has made in each of its templates."""
    number: Count = 0
    seen_with: list[Count] = field(default_factory=list)
    """The `number` of each character that has shown in the same picture as this one."""
    name: GhostName | None = None
    is_newcomer: bool = False
    """Whether it first showed well into play, and outside the pen."""
    is_late: bool = False
    """Whether it is a newcomer that came alone, and not out of a heap of ghosts."""
    is_of_fright: bool = False
    """Whether it first showed while ghosts may have been edible."""
    is_gone: bool = False
    """Whether the last picture lacks it."""
    meals: _Number = 0.0
    """A fading count of the pills that it ate, less a penalty for those that went far from it."""
    has_eaten: bool = False
    """Whether `meals` has ever been high enough to prove that it is her."""
    sightings: Count = 0
    calm_steps: Count = 0
    """The steps that it has made while no ghost can have been edible."""
    doubles: Count = 0
    """How many of its sightings were of a second or later copy in one picture."""
    most_at_once: Count = 1
    """The most copies seen in one picture, or 1 while `doubles` are few enough to be mistakes."""
    travel: _Number = 0.0
    steps: Count = 0
    velocity: _Pair = field(default_factory=lambda: [0.0, 0.0])
    pace: _Number = 0.0
    """Its highest recent speed, in pixels a picture."""
    offsets: _Pair = field(default_factory=lambda: [0.0, 0.0])
    """The sums of how far right of the corridors' middle it was drawn, and how far below."""
    offset_counts: _Pair = field(default_factory=lambda: [0.0, 0.0])
    facing_votes: _Number = 0.0
    """A running vote on whether it faces the way that it moves. Negative means that it does not."""


@dataclass(eq=False)
class Character:
    """Ghosts that look alike are one character, and a ghost that turns blue becomes another."""

    record: Record
    templates: list[Blob]
    """The usual (commonest) template is first."""
    role: Role = Role.NOTHING
    lead: float = 0.0
    """How much less its role costs than the next best."""
    cached_role: tuple[Role, float, float] | None = None
    """Its best role but hers, that role's lead, and how much more hers costs. `None` if stale."""
    poses: dict[tuple[int, int], Blob] = field(default_factory=dict)
    """For her only: the latest blob for each direction and width of her mouth."""

    @property
    def usual(self) -> Blob:
        return self.templates[0]

    def is_swollen(self, blob: Blob) -> bool:
        """Whether the blob is larger than usual, as when a pill or another sprite touches it."""
        return blob.size > self.usual.size + _SWELLING_PIXELS

    def take_pose(self, blob: Blob) -> None:
        fullness = min(round(_POSE_STEPS * blob.area / max(blob.size, 1) ** 2), _POSE_STEPS)
        self.poses[-1 if blob.mouth is None else int(blob.mouth), fullness] = blob

    @property
    def is_known(self) -> bool:
        return self.record.sightings >= _SIGHTINGS_TO_KNOW

    @property
    def is_sketch(self) -> bool:
        """Whether it has never stood clear, so that its template may be from our own art."""
        return not self.record.sightings

    @property
    def is_caption(self) -> bool:
        """Whether it came late and has never moved, like the points shown for a fruit."""
        record = self.record
        is_still = math.hypot(*record.velocity) < _CAPTION_PACE and record.travel < _CAPTION_PIXELS
        return record.is_newcomer and is_still and (record.is_late or record.steps > 1)

    @property
    def is_hunter(self) -> bool:
        """Whether it is surely a deadly ghost: it has moved while none could be edible."""
        return self.role is Role.GHOST and self.record.calm_steps >= _SIGHTINGS_TO_KNOW

    @property
    def is_proven_edible(self) -> bool:
        return self.role in FRIGHTENED and self.record.evidence[self.role] > 0

    def lean(self, role: Role, amount: float, most: float = 1.0) -> None:
        """Add evidence for a role, or against it if negative, up to a total of ±`most`."""
        now = self.record.evidence[role]
        if amount and (now < most if amount > 0 else now > -most):
            moved = min(now + amount, most) if amount > 0 else max(now + amount, -most)
            self.record.evidence[role], self.cached_role = moved, None


class Sighting(NamedTuple):
    who: Character
    x: float
    y: float
    """The place where the sprite is drawn, unrounded, and with its usual offset still in it."""
    blob: Blob | None = None
    """Its blob, if it touches nothing else."""

    def pixels_to(self, x: float, y: float) -> float:
        return abs(self.x - x) + abs(self.y - y)


class Step(NamedTuple):
    """The sightings of one sprite in two successive pictures."""

    now: Sighting
    before: Sighting
    is_move: bool
    is_change: bool
    """Whether it has become another character."""


class Cast:
    def __init__(self) -> None:
        self.characters: list[Character] = []
        self.usual_size = self._size = 0.0
        self._index_templates()

    def _index_templates(self) -> None:
        self._owners = [(who, at) for who in self.characters for at in range(len(who.templates))]
        self._traits = np.array(
            [_traits(each) for who in self.characters for each in who.templates]
        )
        self._template_like = lru_cache(maxsize=1024)(self._nearest_template)

    def _nearest_template(self, blob: Blob) -> tuple[Character | None, int]:
        if not self._owners:
            return None, 0
        gaps = np.abs(self._traits - _traits(blob)).max(axis=1)
        return self._owners[gaps.argmin()] if gaps.min() < 1 else (None, 0)

    def known(self, blob: Blob) -> Character | None:
        return self._template_like(blob)[0]

    def tally(self, blob: Blob, is_calm: bool) -> None:
        """Count a step for the blob's template. A first template is often spoilt by a wall or a
        word, so the commonest takes its place as the usual one."""
        who, index = self._template_like(blob)
        if who is not None:
            tallies, templates = who.record.tallies, who.templates
            tallies[index] += 1
            who.record.calm_steps += is_calm
            if tallies[index] > _USUAL_LEAD * tallies[0] + 2:
                tallies.insert(0, tallies.pop(index))
                templates.insert(0, templates.pop(index))
                self._judge(who)
                self._index_templates()

    def _judge(self, who: Character) -> None:
        who.record.costs, who.record.fruit = guess(who.usual, self.usual_size)
        who.cached_role = None

    def candidate(self, blob: Blob) -> Character:
        """A character for this blob, judged by appearance, which is not added to the cast."""
        who = Character(Record(*guess(blob, self.usual_size or blob.size)), [blob])
        _assign_role(who)
        return who

    def learn(
        self, blob: Blob, unlike: Container[Role] = (), who: Character | None = None
    ) -> Character:
        """Add the blob as a template of `who`, or else of a similar character whose role is not in
        `unlike`, or else of a new character."""
        new = self.candidate(blob)
        alike = (each for each in self.characters if _is_twin(each, new))
        alike = (each for each in alike if each.role not in unlike)
        who = who or next(alike, None)
        if sum(len(each.templates) for each in self.characters) >= _MOST_TEMPLATES:
            self._forget_one(sparing=who)
        if who:
            who.templates.append(blob)
            who.record.tallies.append(0)
        else:
            known = (
                n for each in self.characters for n in (each.record.number, *each.record.seen_with)
            )
            new.record.number = max(known, default=0) + 1
            self.characters.append(new)
        self._index_templates()
        return who or new

    def join(self, one: Character, other: Character) -> None:
        """Merge two characters, keeping her record, or else that of the one seen more often."""
        if one in self.characters and other in self.characters:
            lost, kept = sorted(
                (one, other), key=lambda who: (who.role is Role.PLAYER, who.record.sightings)
            )
            kept.templates += lost.templates
            kept.record.tallies += lost.record.tallies
            kept.record.meals += lost.record.meals
            kept.record.seen_with = sorted({*kept.record.seen_with, *lost.record.seen_with})
            self.characters.remove(lost)
            for who in self.characters:
                renamed = (
                    kept.record.number if n == lost.record.number else n
                    for n in who.record.seen_with
                )
                who.record.seen_with = sorted(set(renamed))
            self._index_templates()

    def forget_glimpses(self, sparing: set[Character]) -> None:
        """Drop characters that showed only briefly, since those were jumbles of other sprites."""
        kept = [
            who
            for who in self.characters
            if who in sparing or who.record.sightings + 2 * who.record.steps >= _SIGHTINGS_TO_KEEP
        ]
        if kept != self.characters:
            self.characters = kept
            self._index_templates()

    def settle(self, pictures: int) -> None:
        """Give each character its role, and the ghosts their names."""
        margins = {who: _assign_role(who) for who in self.characters}
        her = min(margins, key=lambda who: margins[who] + _penalty(who.record), default=None)
        is_calm = not any(who.role in FRIGHTENED for who in margins)
        for who, margin in margins.items():
            may_be_her = who.record.costs[Role.GHOST] > _SURE_GHOST_COST or who.record.has_eaten
            is_odd = who.role is Role.GHOST and who.record.costs[Role.GHOST] > _ODD_GHOST_COST
            leeway = _ODD_LEEWAY if is_odd and is_calm else _HER_LEEWAY
            leeway += _LEEWAY_A_PICTURE * max(pictures - 8, 0) * may_be_her
            is_best = who is her and margin < leeway
            is_best &= who.record.meals > _MEALS_TO_REFUTE or who.record.has_eaten
            is_proven = who.record.meals > _MEALS_TO_PROVE and who.record.most_at_once == 1
            who.record.has_eaten |= is_proven
            if is_best or is_proven:
                who.role, who.lead = Role.PLAYER, -margin
        self._name_ghosts(is_first=pictures <= 1)

    def _name_ghosts(self, is_first: bool) -> None:
        """Name the ghosts by colour. Ghosts that look alike get no name."""
        ghosts = [
            who
            for who in self.characters
            if who.role is Role.GHOST and who.record.most_at_once == 1 and not who.is_caption
            if is_first or who.is_known or who.record.name
        ][:MOST_GHOSTS]
        claims = tuple(Claim(e.usual.colour, e.record.name, e.is_hunter) for e in ghosts)
        names = dict(zip(ghosts, names_for(claims), strict=True))
        for who in self.characters:
            who.record.name = names.get(who)

    def take_size(self, size: float) -> None:
        """Update the usual size with one sprite's. If it changes, judge all templates again."""
        step = min(max(size - self._size, -_SIZE_STEP), _SIZE_STEP)  # So it tends to the median.
        self._size = self._size + step if self._size else size
        if abs(self._size - self.usual_size) > _SAME_AREA_SHARE * self._size / 2:
            self.usual_size = round(self._size, 1)
            for who in self.characters:
                self._judge(who)

    def _forget_one(self, sparing: Character | None) -> None:
        """Drop the rarest template of a character with over four, or else the rarest character."""
        rarest = min(self.characters, key=lambda who: (who is sparing, who.record.sightings))
        fullest = max(self.characters, key=lambda who: len(who.templates))
        if len(fullest.templates) > 4:
            index = 1 + int(np.argmin(fullest.record.tallies[1:]))
            del fullest.templates[index], fullest.record.tallies[index]
        else:
            self.characters.remove(rarest)

    def save(self) -> Plain:
        def plain(who: Character) -> Plain:
            templates, poses = (
                list(map(_plain_template, each)) for each in (who.templates, who.poses.values())
            )
            return {"record": asdict(who.record), "templates": templates, "poses": poses}

        sizes = [self.usual_size, self._size]
        return {"characters": list(map(plain, self.characters)), "sizes": sizes}

    def restore(self, saved: Plain) -> None:
        self.usual_size, self._size = checked(tuple[_Size, _Size], saved["sizes"])
        self.characters = []
        for each in saved["characters"]:
            templates = [_template_from(*template) for template in each["templates"]]
            record = checked(Record, each["record"])
            require(0 < len(templates) == len(record.tallies) <= _MOST_TEMPLATES, "the templates")
            self.characters.append(who := Character(record, templates))
            for pose in each["poses"][:_MOST_TEMPLATES]:
                who.take_pose(_template_from(*pose))
        self._index_templates()


def is_same_colour(one: Blob, other: Blob) -> bool:
    """Whether their mean colourings agree. Plain bodies of one colour may differ by more."""
    is_plain = max(one.marked, other.marked) < _PLAIN_SHARE
    is_alike = is_plain and shares_of(other.colour, other.floor)[one.colour] > 0.8
    return colour_gap(one, other) <= _SAME_COLOUR_LEVELS * (1.7 if is_alike else 1)


def colour_gap(one: Blob, other: Blob) -> float:
    return max(abs(mine - its) for mine, its in zip(one.colouring, other.colouring, strict=True))


def _assign_role(who: Character) -> float:
    """Give the character its best role other than hers. Return how much more hers costs."""
    record = who.record
    if who.cached_role is None:
        templates = record.costs.copy()
        if record.is_late and templates[Role.GHOST] > PLAIN_GHOST_COST:  # Fruit may have any shape.
            templates[Role.FRUIT] = min(templates[role] for role in BODIES)
        *costs, hers = map(operator.sub, templates, record.evidence)
        best, second = sorted(costs)[:2]
        who.cached_role = Role(costs.index(best)), second - best, hers - best
    who.role, who.lead, margin = who.cached_role
    return margin - _MEAL_COST * record.meals


def _penalty(record: Record) -> float:
    """An extra cost for being her. What vanished without ever moving was a piece of something."""
    return -1.0 if record.has_eaten else 0.5 * (record.is_gone and not record.travel)


def _traits(blob: Blob) -> list[float]:
    """Scaled measurements. Two blobs match one template if each differs by less than 1."""
    return [
        blob.size / _SAME_SIZE_PIXELS,
        math.log(blob.area) / _SAME_AREA_SHARE,
        math.log(blob.height / blob.width) / _SAME_SHAPE_SHARE,
        *(level / _SAME_COLOUR_LEVELS for level in blob.colouring),
    ]


def _is_twin(who: Character, new: Character) -> bool:
    """Whether they have one colour and size, and are both the same fruit or both no fruit."""
    mine, its = who.usual, new.usual
    fruits = {each.record.fruit if each.role is Role.FRUIT else None for each in (who, new)}
    is_as_large = 0.8 < mine.size / its.size < 1.25 and 0.6 < mine.area / its.area < 1.6
    is_as_large &= (who.role is Role.EYES) == (new.role is Role.EYES)
    alike = [each for each in who.templates if is_same_colour(its, each)]
    # She and a unique ghost need a closer match, since their moves can merge poses later.
    if who.role in (Role.PLAYER, Role.GHOST) and who.record.most_at_once == 1:
        alike = [each for each in alike if each.colour == its.colour and each.marked < _PLAIN_SHARE]
    return is_as_large and len(fruits) == 1 and bool(alike)


def _plain_template(blob: Blob) -> list[str | int]:
    return [base64.b64encode(blob.pixels.tobytes()).decode(), len(blob.pixels), blob.floor]


def _template_from(text: str, rows: int, floor: int) -> Blob:
    pixels = np.frombuffer(base64.b64decode(text), np.uint8).reshape(checked(Count, rows), -1)
    is_sound = 0 < pixels.max() < COLOURS and max(pixels.shape) <= MOST_SPRITE_PIXELS
    require(is_sound and checked(Count, floor) < len(GAPS), "a character's template")
    return blob_of(pixels, floor)
