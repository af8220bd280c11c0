"""Finding the view in which a maze is straight, whichever edition it is of.

Every maze is made of level and upright edges that lie on a grid. So its edges are found, and the
view is fitted: first to make each edge level or upright, and then to put them all on a grid.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Box, Floats, Ints, Rgb
from mspacbot.vision.place import crop
from mspacbot.vision.view import View, bent, moving, outline_of, project

_SEARCH_PIXELS, _FIT_PIXELS = 900_000, 640
"""A whole image is searched at up to this area, and a maze's edges are fitted at this side."""
_UNIT_PIXELS = _FIT_PIXELS / 2
"""Pixels in one unit of the fit, in which the maze's longer side runs from -1 to 1."""
_SCANLINE_BLUR = 0.95
"""The edge detector's blur. With OpenCV's default of 0.6, CRT scanlines pass for edges."""
_PILL_LEVELS, _WIDEST_PILL_PIXELS = 40, 24
_KINDS, _WALL_WEIGHT = 6, 0.3
"""`_WALL_WEIGHT` is a long edge's weight against a pill's 1, as walls may be a bit off the grid."""
_SHORTEST_PIXELS, _LONG_PIXELS, _BESIDE_PIXELS = 8, 50, 2.0
_SAME_LEVELS, _FLOORS, _MAZES = 30, 6, 2
"""Colours within `_SAME_LEVELS` count as one. `_FLOORS` colours are tried as the floor's, and
`_MAZES` groups of edges as the maze."""
_FEWEST_EDGES, _MOST_SLANT = 20, 0.25
"""A maze has at least `_FEWEST_EDGES` along each axis, each within `_MOST_SLANT` radians of it."""
_SQUARE_ON_PIXELS = 0.7
"""If the fit moves edges by no more than this, at `_FIT_PIXELS`, the image is left as it is."""
_LEAST_CURVATURE, _MOST_DISTORTION = 0.01, 0.4
"""Below `_LEAST_CURVATURE` all CRT shaders look alike. A fit beyond `_MOST_DISTORTION` is wrong."""
_GRID_LINE_COUNTS = np.geomspace(10, 70, 500)
"""The numbers of grid lines across the maze that are tried."""
_MARGIN = 0.5
"""This share of the maze's size is kept on each side of it, for the score and the lives."""
_SPREADS = np.array([1, 1, 1, 1, 0.3, 0.3, 1, 1, 0.5, 0.5])
"""How far from its start each of `_view_of`'s values is expected to lie."""


class _Edges(NamedTuple):
    """Straight edges. Each runs so that the floor is on its left."""

    ends: Floats
    """The end points, indexed by edge, end, and x or y."""
    floors: Floats
    """The colour on each edge's left."""

    @property
    def steps(self) -> Floats:
        return np.asarray(self.ends[:, 1] - self.ends[:, 0])

    def only(self, chosen: Bools | Ints) -> "_Edges":
        return _Edges(self.ends[chosen], self.floors[chosen])


class _Zoomed(NamedTuple):
    """A box of an image, resized. The places that it gives are in the image's own pixels."""

    pixels: Rgb
    box: Box

    @classmethod
    def of(cls, image: Rgb, box: Box, zoom: float) -> "_Zoomed":
        if min(size := [round(side * zoom) for side in box[2:]]) <= _SHORTEST_PIXELS:
            return cls(np.zeros((_SHORTEST_PIXELS, _SHORTEST_PIXELS, 3), np.uint8), box)
        how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        part = np.ascontiguousarray(crop(image, box))
        return cls(np.asarray(cv2.resize(part, size, interpolation=how), np.uint8), box)

    def edges(self) -> _Edges:
        """Find straight edges. Each is given both ways, as the floor may be on either side."""
        grey = cv2.transform(self.pixels, np.array([[0.35, 0.4, 0.25]]))  # Walls may be pure blue.
        found = cv2.createLineSegmentDetector(sigma_scale=_SCANLINE_BLUR).detect(grey)[0]
        ends = np.reshape([] if found is None else found, (-1, 2, 2)) + np.float64(0.5)
        ends = np.concatenate([ends, ends[:, ::-1]])
        steps = ends[:, 1] - ends[:, 0]
        lengths = np.linalg.norm(steps, axis=1, keepdims=True)
        beside = ends.mean(axis=1) + _BESIDE_PIXELS * steps[:, ::-1] * (1, -1) / lengths
        x, y = np.clip(beside, 0, np.subtract(grey.shape[::-1], 1)).astype(int).T
        edges = _Edges(self._in_image(ends), self.pixels[y, x].astype(np.float64))
        return edges.only(lengths[:, 0] >= _SHORTEST_PIXELS)

    def pills(self, floor: Floats) -> Floats:
        """The middles of the specks on the `floor` colour whose area is near the specks' median."""
        is_floor = cv2.inRange(self.pixels, floor - _PILL_LEVELS, floor + _PILL_LEVELS)
        _, _, stats, middles = cv2.connectedComponentsWithStats(cv2.bitwise_not(is_floor))
        areas = stats[:, 4]
        is_speck = (stats[:, 2:4].max(axis=1) < _WIDEST_PILL_PIXELS) & (areas > 5)
        usual = np.median(areas[is_speck]) if is_speck.any() else 1
        return self._in_image(
            middles[is_speck & (np.abs(np.log(areas / usual + 1e-9)) < 0.4)] + 0.5
        )

    def _in_image(self, places: Floats) -> Floats:
        return np.asarray(places * self.box[2:] / self.pixels.shape[1::-1] + self.box[:2])


class _Marks(NamedTuple):
    """What lies on the grid's lines: edges, and each pill as two edges of no length."""

    ends: Floats
    kinds: Ints
    """0 to 3 are edges, by their direction, and 4 and 5 pills. Even kinds fix x, and odd ones y."""
    weights: Floats

    @classmethod
    def of(cls, edges: _Edges, pills: Floats) -> "_Marks":
        axes = np.abs(edges.steps).argmin(axis=1)
        kinds = np.r_[axes + 2 * (edges.steps.sum(axis=1) > 0), [4, 5] * len(pills)].astype(int)
        weights = np.r_[_WALL_WEIGHT * _weights(edges, _UNIT_PIXELS), np.ones(2 * len(pills))]
        return cls(
            np.r_[edges.ends, np.tile(pills.repeat(2, axis=0)[:, None], (2, 1))], kinds, weights
        )

    @property
    def merit(self) -> float:
        """How much like a maze the marks are: 0 if they are too few."""
        is_edge = self.kinds < 4
        if np.bincount(self.kinds[is_edge] % 2, minlength=2).min() < _FEWEST_EDGES:
            return 0.0
        return float(self.weights[is_edge].sum() * (1 + min(np.sum(self.kinds == 4), 40) / 10))

    def places(self, values: Floats) -> Floats:
        """Where each end lies along the mark's axis, in the view with these values."""
        perspective, curvature = _view_of(values)
        flat = bent(project(perspective, self.ends.reshape(-1, 2)), curvature) + values[4:6]
        along = flat.reshape(-1, 2, 2)[np.arange(len(self.kinds)), :, self.kinds % 2]
        return np.asarray(along * _UNIT_PIXELS)

    def slants(self, values: Floats) -> Floats:
        return np.diff(self.places(values))[:, 0]


def likely_mazes(image: Rgb) -> list[Floats]:
    """The rough corners, clockwise from the top left, of what looks most like a maze."""
    most = np.sqrt(_SEARCH_PIXELS / image[..., 0].size)
    zoom = min(most, np.clip(_FIT_PIXELS / max(image.shape[:2]), 1, 3))
    edges = _Zoomed.of(image, Box(0, 0, image.shape[1], image.shape[0]), zoom).edges()
    groups = [group for floor in _by_floor(edges) for group in _groups_of(floor)]
    mazes: list[Floats] = []
    for merit, corners in sorted((_judged(each, zoom) for each in groups), key=lambda it: -it[0]):
        if merit and not any(_is_inside(corners.mean(axis=0), maze) for maze in mazes):
            mazes.append(corners)
    return mazes[:_MAZES]


def straight_views(image: Rgb, corners: Floats) -> Iterator[View]:
    """Views that straighten the maze with about these corners, the likeliest first."""
    start, sides = _squaring(corners)
    box = room_round(corners, (image.shape[1], image.shape[0]))
    zoomed, reach = _Zoomed.of(image, box, _FIT_PIXELS / sides.max()), 1.1 * sides / sides.max()
    edges = zoomed.edges()
    edges = edges._replace(ends=project(start, edges.ends))
    is_inside = (np.abs(edges.ends) < reach).all(axis=(1, 2))
    edges = edges.only(is_inside & (_slants(edges.steps, 0) < _MOST_SLANT))
    # An edge has the floor's colour on one side and the wall's on the other. Pills tell which.
    choices = []
    for each in _by_floor(edges):
        pills = project(start, zoomed.pills(np.median(each.floors, axis=0)))
        choices.append(_Marks.of(each, pills[(np.abs(pills) < reach).all(axis=1)]))
    marks = max(choices, key=lambda it: it.merit, default=None)
    if marks is None or not marks.merit:
        return
    values = _fitted(marks.slants, np.zeros(len(_SPREADS)), _SPREADS, (8, 2, 0.5))
    in_image = project(np.linalg.inv(start), marks.ends.mean(axis=1))
    if _is_square_on(in_image, marks.places(values).mean(axis=1), marks.kinds % 2):
        yield View.plain(image)
        return
    rounded = [np.r_[values[:-2], roundness, roundness] for roundness in (0, 1, 0.5)]
    rounded = [_fitted(marks.slants, each, _SPREADS, (0.5,)) for each in rounded]
    is_curved = np.abs(values[6:8]).max() > _LEAST_CURVATURE
    for values in _on_grid(marks, rounded), *rounded[: 2 * is_curved]:
        if np.abs(values[[0, 1, 2, 3, 6, 7]]).max() < _MOST_DISTORTION:
            perspective, curvature = _view_of(values)
            yield _framed(image, perspective @ start, curvature, corners)


def room_round(corners: Floats, size: tuple[int, int]) -> Box:
    """A box in an image of that size, with room for the corners' error and for the score."""
    room = corners + 0.45 * (corners - corners.mean(axis=0))
    start, end = np.clip([room.min(axis=0), room.max(axis=0)], (0, 0), size).astype(int)
    return Box(*map(int, start), *map(int, np.maximum(end - start, 1)))


def view_by_corners(image: Rgb, corners: Floats) -> View:
    """The view that makes a rectangle of these corners."""
    return _framed(image, _squaring(corners)[0], np.zeros((2, 2)), corners)


def _squaring(corners: Floats) -> tuple[Floats, Floats]:
    """The homography to a rectangle round 0 whose longer side is 2, and the sides in the image."""
    lengths = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    sides = (lengths[:2] + lengths[2:]) / 2
    goal = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * sides / sides.max()
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), goal.astype(np.float32))
    return np.asarray(matrix), sides


def _is_square_on(in_image: Floats, places: Floats, axes: Ints) -> bool:
    """Whether each mark's fitted x is linear in its image x alone, and likewise its y."""
    for axis in (0, 1):
        line = np.polynomial.Polynomial.fit(
            at := in_image[axes == axis, axis], places[axes == axis], 1
        )
        if np.quantile(np.abs(line(at) - places[axes == axis]), 0.9) > _SQUARE_ON_PIXELS:
            return False
    return True


def _view_of(values: Floats) -> tuple[Floats, Floats]:
    """The perspective and the curvature that the fitted values stand for.

    The last two values are 0 for shaders that bend each axis by the other alone, and 1 for those
    that bend by the distance from the middle. Only the grid can tell those apart.
    """
    skew_x, skew_y, lean_x, lean_y, middle_x, middle_y, bend_x, bend_y, round_x, round_y = values
    matrix = np.array([[1, skew_x, 0], [skew_y, 1, 0], [lean_x, lean_y, 1]])
    curvature = np.array([[round_x * bend_y, bend_x], [bend_y, round_y * bend_x]])
    return moving((-middle_x, -middle_y)) @ matrix, curvature


def _on_grid(marks: _Marks, starts: list[Floats]) -> Floats:
    """The values that put marks of each kind a whole number of the grid's steps apart."""
    trials, kinds, count = [], marks.kinds, len(_SPREADS)
    for begun in starts:
        middles = marks.places(begun).mean(axis=1)
        grids = np.array([_best_grid(middles, marks, axis) for axis in (0, 1)])
        trials.append((grids[:, 0].sum(), begun, grids))
    _, values, grids = max(trials, key=lambda trial: trial[0])
    steps, zeros = grids[kinds % 2, 1], grids[kinds % 2, 2 + kinds // 2]
    lines = zeros + steps * np.rint((marks.places(values).mean(axis=1) - zeros) / steps)

    def misses(trial: Floats) -> Floats:
        at, (stretches, shifts) = marks.places(trial[:count]), np.split(trial[count:], [2])
        off_grid = at.mean(axis=1) - lines * (1 + stretches[kinds % 2]) - shifts[kinds]
        return np.asarray(np.r_[at[:, 1] - at[:, 0], off_grid * np.sqrt(marks.weights)])

    spreads = np.r_[_SPREADS, 1, 1, [100] * _KINDS]
    return _fitted(misses, np.r_[values, np.zeros(2 + _KINDS)], spreads, (2, 1, 0.5))[:count]


def _best_grid(places: Floats, marks: _Marks, axis: int) -> list[float]:
    """How well the best grid fits along one axis, its step, and its start for each kind."""
    weights = marks.weights * (marks.kinds == np.arange(axis, _KINDS, 2)[:, None])
    is_ours = weights.any(axis=0)
    steps = np.ptp(places[is_ours]) / _GRID_LINE_COUNTS
    sums = weights[:, is_ours] @ np.exp(2j * np.pi * places[is_ours, None] / steps)
    fits = np.abs(sums).sum(axis=0) / weights.sum()
    best = fits.argmax()
    return [fits[best], steps[best], *(np.angle(sums[:, best]) / (2 * np.pi) * steps[best])]


def _fitted(
    misses: Callable[[Floats], Floats],
    start: Floats,
    spreads: Floats,
    tolerances: tuple[float, ...],
) -> Floats:
    """Robust least squares by Gauss-Newton. Misses far beyond each tolerance count for little."""
    values, nudge = start, 1e-5
    for tolerance in np.repeat(tolerances, 3):
        now = misses(values)
        slopes = np.array([misses(values + it) - now for it in nudge * np.eye(len(start))]) / nudge
        weighted, prior = slopes / (1 + (now / tolerance) ** 2) ** 2, 1 / spreads**2
        pull = weighted @ now + prior * (values - start)
        values = values - np.linalg.solve(weighted @ slopes.T + np.diag(prior), pull)
    return values


def _framed(image: Rgb, perspective: Floats, curvature: Floats, corners: Floats) -> View:
    """A view with the maze at its own size, and a margin round it as far as the image goes."""
    scale = _squaring(corners)[1].max() / 2
    frame = np.diag([scale, scale, 1])
    view = replace(View.plain(image), perspective=perspective, curvature=curvature, frame=frame)
    maze = view.to_flat(corners)
    margin = _MARGIN * np.ptp(maze, axis=0)
    start, end = maze.min(axis=0) - margin, maze.max(axis=0) + margin
    room = Box(*map(int, start), *map(int, end - start))
    rim = view.to_flat(outline_of(view.box_in_image(room)))
    start, end = np.clip([rim.min(axis=0), rim.max(axis=0)], start, end)
    return view.cut_to(Box(*map(int, start), *map(int, np.maximum(end - start, 1))))


def _weights(edges: _Edges, zoom: float) -> Floats:
    """Weigh edges by length, since long ones are walls and short ones may be pills or lettering."""
    return np.asarray(np.minimum(np.linalg.norm(edges.steps, axis=1) * zoom / _LONG_PIXELS, 1) ** 2)


def _by_floor(edges: _Edges) -> Iterator[_Edges]:
    """The edges beside each of the commonest colours."""
    for _ in range(_FLOORS):
        if len(edges.ends) < 2 * _FEWEST_EDGES:
            return
        bins = (edges.floors // 24 @ (121, 11, 1)).astype(int)
        commonest = np.bincount(bins, np.linalg.norm(edges.steps, axis=1)).argmax()
        colour = np.median(edges.floors[bins == commonest], axis=0)
        is_alike = np.abs(edges.floors - colour).max(axis=1) <= _SAME_LEVELS
        yield edges.only(is_alike)
        edges = edges.only(~is_alike)


def _groups_of(edges: _Edges) -> Iterator[_Edges]:
    """Groups whose edges lie no further apart than a usual edge is long."""
    cell = np.quantile(np.linalg.norm(edges.steps, axis=1), 0.75) / 2
    cells = (edges.ends / cell).clip(0).astype(np.int32)
    drawn = np.zeros(cells.max(axis=(0, 1))[::-1] + 1, np.uint8)
    cv2.polylines(drawn, list(cells), False, (1,))
    near = cv2.dilate(drawn, np.ones((3, 3), np.uint8))
    labels = cv2.connectedComponents(near)[1][cells[:, 0, 1], cells[:, 0, 0]]
    for label in np.flatnonzero(np.bincount(labels) >= 2 * _FEWEST_EDGES):
        yield edges.only(labels == label)


def _judged(edges: _Edges, zoom: float) -> tuple[float, Floats]:
    """How much like a maze the edges are, which is 0 if not at all, and the corners round them."""
    steps, weights = edges.steps, _weights(edges, zoom)
    tilt = np.angle(np.exp(4j * np.arctan2(steps[:, 1], steps[:, 0])) @ np.sqrt(weights)) / 4
    axes = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    is_square = _slants(steps, tilt) < _MOST_SLANT
    ways = np.abs(steps @ axes.T).argmax(axis=1)[is_square]
    if np.bincount(ways, minlength=2).min() < _FEWEST_EDGES:
        return 0.0, np.zeros((4, 2))
    ends = edges.ends[is_square].reshape(-1, 2) @ axes.T
    (left, top), (right, bottom) = np.quantile(ends, (0.005, 0.995), axis=0)
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ axes
    return np.bincount(ways, weights[is_square]).min() * is_square.mean() ** 2, corners


def _slants(steps: Floats, tilt: float) -> Floats:
    """Each step's angle, in radians, from the nearer of two axes that are rotated by `tilt`."""
    angles = np.arctan2(steps[:, 1], steps[:, 0]) - tilt
    return np.asarray(np.abs((angles + np.pi / 4) % (np.pi / 2) - np.pi / 4))


def _is_inside(place: Floats, corners: Floats) -> bool:
    return cv2.pointPolygonTest(corners.astype(np.float32), place.tolist(), False) > 0
