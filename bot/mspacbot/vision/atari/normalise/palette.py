"""Learn the colours of the palette indices that are seen, and infer the rest.

An emulator's palette is taken to be a known one plus a distortion: partly a linear change of all
colours, partly shared within a hue, partly each index's own. That is a Gaussian process, whose
likelihood also tells which known palette to start from and how large the distortion is.
"""

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cache
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np

from mspacbot.core.arrays import Floats
from mspacbot.core.profile import Profile
from mspacbot.editions.atari.palette import Colour
from mspacbot.editions.atari.shapes import GHOST_COLOURS
from mspacbot.vision.atari.normalise.sampling import TO_PLANES
from mspacbot.vision.profiles import FILE_NAME, load_profile, seen_colours, shipped_folder

Colours: TypeAlias = Mapping[Colour, tuple[int, int, int]]

INDICES = tuple(Colour)
_HUES = np.array(INDICES) >> 4
_DISTORTIONS = np.array(
    # Each row has standard deviations, in levels of 255: offset, gain, channel mix, hue, one index.
    [(0.1, 0.1, 0.1, 0.1, 0.1), (5, 25, 4, 2, 2), (12, 35, 25, 6, 5), (50, 130, 130, 10, 8)]
)
_SURFACE_ERROR = 1.5
_MOST_SIGHTINGS = 64
"""A colour is averaged over at most this many sightings."""
_ANOTHER_GHOST, _CERTAIN, _A_SMEAR = 35.0, 0.5, 70.0
"""In levels of 255: the least gap between two ghosts' colours, the uncertainty below which a colour
is known, and the furthest that smearing shifts a colour."""
_SMEAR_COST = 45.0
"""A ghost's colour that raises the palette's cost by more than this is taken for a smear."""
_MOST_NAMINGS = 16
"""How many times the ghosts' colours may be reassigned. It takes milliseconds, and smeared ghosts
would ask for it on every frame."""


class Pooling(Enum):
    """How each image is made of two frames, to hide the flicker."""

    MEAN = auto()
    """The mean of the two frames, as in MAME."""
    MAXIMUM = auto()
    """The greater of the two in each channel, as in Gymnasium's wrappers."""


class Reference(NamedTuple):
    """A known emulator's way of drawing, with a colour for every palette index."""

    colours: Colours
    blends_frames: bool = False


class _Seen(NamedTuple):
    rgb: Floats
    error: float
    sightings: int


class Palette:
    """Estimates an emulator's colours. If two `references` fit equally well, the earlier wins."""

    def __init__(self, references: Sequence[Reference]) -> None:
        self.references = references
        self.nearest = references[0]
        self._known_rgb = np.array(
            [[each.colours[index] for index in INDICES] for each in references], float
        )
        self._covariances = np.array([_covariances(each) for each in self._known_rgb])
        self._seen: dict[Colour, _Seen] = {}
        self._namings_left = _MOST_NAMINGS
        self._is_stale = False
        self.pooling_seen: Pooling | None = None
        self.planes: Floats = np.zeros((256, 3), dtype=np.float32)
        """Each index's colour, as in `TO_PLANES`."""
        self.uncertainty: Floats = np.full(256, np.inf, dtype=np.float32)
        """How far off each of those colours may be, in levels of 255."""
        self.rgb: Floats = self._known_rgb[0]
        self.planes[list(INDICES)] = self.rgb @ TO_PLANES.T

    @property
    def colours(self) -> Colours:
        rounded = np.clip(np.rint(self.rgb), 0, 255).astype(int).tolist()
        return dict(zip(INDICES, map(tuple, rounded), strict=True))

    @property
    def pooling(self) -> Pooling | None:
        return self.pooling_seen or (Pooling.MEAN if self.nearest.blends_frames else None)

    @property
    def seen(self) -> tuple[Colour, ...]:
        return tuple(sorted(self._seen))

    def forget(self) -> None:
        self._seen, self._namings_left = {}, _MOST_NAMINGS

    def fix(self, index: Colour, rgb: Floats) -> None:
        """Set a colour that was measured on a whole surface, replacing what was seen before."""
        self._seen[index], self._is_stale = _Seen(rgb, _SURFACE_ERROR, _MOST_SIGHTINGS), True
        self.settle()

    def observe(self, index: Colour, rgb: Floats, error: float) -> None:
        """Add a sprite's colour. `error` is how far off it may be, however often it is measured."""
        known = self._seen.get(index)
        if (
            self.uncertainty[index] < _CERTAIN
            and apart(rgb, self.rgb[INDICES.index(index)]) < _A_SMEAR
        ):
            # The surfaces match a known palette exactly, which is surer than a sprite's colour.
            self._seen.setdefault(
                index, _Seen(self.rgb[INDICES.index(index)], error, _MOST_SIGHTINGS)
            )
            return
        if index in GHOST_COLOURS and (known is None or apart(known.rgb, rgb) > _ANOTHER_GHOST):
            self._name_ghosts(_Seen(rgb, error, 1))
            return
        count = known.sightings + 1 if known else 1
        if count > _MOST_SIGHTINGS:
            return
        mean = known.rgb + (rgb - known.rgb) / count if known else rgb
        self._seen[index] = _Seen(mean, error, count)
        self._is_stale |= count in (1, 4, 16, _MOST_SIGHTINGS)

    def _name_ghosts(self, new: _Seen) -> None:
        """Reassign the ghosts' colours, since a new one may show that a guess was wrong."""
        ghosts = [new, *(self._seen[index] for index in GHOST_COLOURS if index in self._seen)]
        if len(ghosts) > len(GHOST_COLOURS) or self._namings_left == 0:
            return
        self._namings_left -= 1
        others = {index: seen for index, seen in self._seen.items() if index not in GHOST_COLOURS}
        namings = [
            others | dict(zip(indices, ghosts, strict=True))
            for indices in permutations(GHOST_COLOURS, len(ghosts))
        ]
        best = min(namings, key=self._cost)
        if self._cost(best) < self._cost(self._seen) + _SMEAR_COST:
            self._seen, self._is_stale = best, True

    def settle(self) -> None:
        """Update the estimated colours, if enough has been observed to matter."""
        if not self._is_stale:
            return
        self._is_stale = False
        seen = [INDICES.index(index) for index in self._seen]
        among_seen, gaps, costs = self._costs(self._seen)
        reference, size = np.unravel_index(costs.argmin(), costs.shape)
        self.nearest = self.references[int(reference)]
        covariance = self._covariances[reference, size]
        weights = np.linalg.solve(among_seen[reference, size], covariance[:, seen])
        shift = np.einsum("csi,cs->ic", weights, gaps[reference, 0, ..., 0])
        variance = np.einsum("cii->i", covariance) - (weights * covariance[:, seen]).sum((0, 1))
        self.rgb = np.clip(self._known_rgb[reference] + shift, 0, 255)
        self.planes[list(INDICES)] = self.rgb @ TO_PLANES.T
        self.uncertainty[list(INDICES)] = np.sqrt(np.maximum(variance, 0) / 3)

    def _cost(self, sightings: Mapping[Colour, _Seen]) -> float:
        return float(self._costs(sightings)[2].min())

    def _costs(self, sightings: Mapping[Colour, _Seen]) -> tuple[Floats, Floats, Floats]:
        """Returns covariances, residuals and costs. A cost is twice the negative log likelihood.
        The axes are reference, distortion, channel and palette index."""
        seen = [INDICES.index(index) for index in sightings]
        colours, errors, _ = map(np.array, zip(*sightings.values(), strict=True))
        among_seen = self._covariances[..., seen, :][..., seen] + np.diag(errors**2)
        gaps = (colours - self._known_rgb[:, seen]).transpose(0, 2, 1)[:, None, ..., None]
        misfit = (gaps * np.linalg.solve(among_seen, gaps)).sum(axis=(2, 3, 4))
        costs = misfit + np.linalg.slogdet(among_seen)[1].sum(axis=2)
        return among_seen, gaps, costs + np.arange(len(costs))[:, None]


def profile_for_colours(colours: Colours) -> Profile | None:
    """The shipped profile of the emulator that draws in just these colours."""
    for profile in _atari_profiles():
        if all(
            math.dist(colours[index], own) < 10
            for index, own in seen_colours(profile, Colour).items()
        ):
            return profile
    return None


@cache
def _atari_profiles() -> tuple[Profile, ...]:
    profiles = map(load_profile, sorted(shipped_folder().glob(f"*/{FILE_NAME}")))
    return tuple(profile for profile in profiles if profile.edition == "atari" and profile.colours)


def reference_palettes(profile: Profile) -> list[Reference]:
    """Whole palettes to start from: the profile's own, with its gaps filled, then those shipped."""
    shipped = [
        Reference(seen_colours(each, Colour), each.blends_frames) for each in _atari_profiles()
    ]
    if "blends_frames" in profile.model_fields_set:
        shipped = [each._replace(blends_frames=profile.blends_frames) for each in shipped]
    own = seen_colours(profile, Colour)
    if not own:
        return shipped
    inferred = Palette(shipped)
    for index, colour in own.items():
        inferred.fix(index, np.array(colour))
    return [inferred.nearest._replace(colours={**inferred.colours, **own}), *shipped]


def apart(colour: Floats, other: Floats) -> float:
    return math.dist(colour.tolist(), other.tolist())


def _covariances(reference: Floats) -> Floats:
    """The covariances between palette indices, for each size of distortion and each channel."""
    levels = reference / 255
    terms = [
        [
            np.ones((len(INDICES), len(INDICES))),
            np.outer(channel, channel),
            levels @ levels.T,
            _HUES[:, None] == _HUES,
            np.eye(len(INDICES)),
        ]
        for channel in levels.T
    ]
    return np.asarray(np.einsum("dt,ctij->dcij", _DISTORTIONS**2, np.array(terms)))
