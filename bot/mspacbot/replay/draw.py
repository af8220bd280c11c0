"""Draws what was read and decided over the game's picture."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from mspacbot.core.arrays import Bools, Floats, Rgb
from mspacbot.core.decision import Decision
from mspacbot.core.errors import InputError
from mspacbot.core.state import GhostState
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.editions.registry import EDITIONS

Colour = tuple[int, int, int]

COLOURS: dict[str, Colour] = {
    "red": (255, 92, 92),
    "pink": (255, 143, 224),
    "cyan": (77, 232, 232),
    "orange": (255, 171, 74),
    "unknown": (220, 220, 220),
    "player": (255, 225, 77),
    "fruit": (255, 255, 255),
    "pill": (255, 255, 255),
    "maze": (92, 124, 214),
    "path": (94, 255, 158),
    "other": (217, 166, 255),
    "last_chance": (255, 255, 255),
    "heat": (255, 90, 31),
}
"""The viewer's page takes its colours from here too."""
_FURTHEST_PIXELS = 5000
_NO_LOOP = 5 * _FURTHEST_PIXELS
_DANGER, _LEAST_DANGER = (255, 0, 0), 24
_FONT, _FONT_SIZE = cv2.FONT_HERSHEY_SIMPLEX, 0.13


_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_CONTRAST = 30.0
"""A ghost weighs many times what anything else does, so the scale of heat is logarithmic."""


class Heat(NamedTuple):
    """Node weights on the one scale on which they are shown."""

    levels: NDArray[np.uint8]
    """For each step of search time and each node: 0 at `low`, 255 at `high` and beyond."""
    low: float
    high: float


def heat_of(weights: Floats) -> Heat:
    finite = weights[np.isfinite(weights)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    share = np.nan_to_num((weights - low) / (high - low or 1.0)).clip(0, 1)
    levels = np.log1p(share * _CONTRAST) * (255.5 / np.log1p(_CONTRAST))
    return Heat(np.atleast_2d(levels.astype(np.uint8)), low, high)


def _is_drawable(places: ArrayLike) -> Bools:
    """An agent may give any number as a place, even NaN."""
    return np.asarray((np.abs(np.asarray(places, float)) < _FURTHEST_PIXELS).all(axis=-1))


def has_undrawable_places(decision: Decision) -> bool:
    places = [
        decision.target or (0, 0),
        *chain(decision.path or (), *decision.ghost_paths.values()),
    ]
    return not _is_drawable(places).all()


@dataclass
class _Canvas:
    """An image to draw on. Its methods take places in the edition's pixels."""

    image: Rgb
    to_image: Callable[[ArrayLike], Floats]
    scale: float
    """About how many of the image's pixels make one of the edition's. It sizes lines and text."""
    has_captions: bool = True

    def at(self, places: ArrayLike) -> Any:
        return np.rint(self.to_image(places)).astype(np.int32)

    def lines(self, step: Step, pairs: Iterable[ArrayLike], colour: Colour, width: int = 1) -> None:
        ends, maze = np.array(list(pairs), float).reshape(-1, 2, 2), step.state.maze
        ends = ends[_is_drawable(ends).all(axis=1)]
        # A line through a tunnel leaves by one edge and returns by the other.
        size = (maze.width, maze.height) if maze else (step.frame.shape[1], np.inf)
        loops = np.minimum(size, _NO_LOOP)
        wraps = np.round((ends[:, 1] - ends[:, 0]) / loops) * loops
        ends[:, 1] -= wraps
        returning = (ends + wraps[:, None])[wraps.any(axis=1)]
        self._draw(np.concatenate([ends, returning]), colour, width)

    def boxes(self, centres: ArrayLike, size: Sequence[float], colour: Colour) -> None:
        self._draw(np.reshape(centres, (-1, 1, 2)) + _SQUARE * size, colour, 1)

    def _draw(self, polygons: Floats, colour: Colour, width: int) -> None:
        if len(polygons):
            cv2.polylines(self.image, list(self.at(polygons)), polygons.shape[1] > 2, colour, width)

    def text(self, words: str, corner: Sequence[int], colour: Colour) -> None:
        """`corner` is in the image's pixels. A black edge makes the words show on any floor."""
        words, size = printable(words), _FONT_SIZE * self.scale
        for shade, width in (((0, 0, 0), 3), (colour, 1)):
            cv2.putText(self.image, words, corner, _FONT, size, shade, width, cv2.LINE_AA)

    def caption(self, words: str, lines_up: int, colour: Colour) -> None:
        """Write at the foot of the picture, on black, since spare lives may stand there."""
        if self.has_captions:
            (width, _), _ = cv2.getTextSize(words, _FONT, _FONT_SIZE * self.scale, 1)
            unit = round(self.scale)
            x, y = 3 * unit, len(self.image) - (2 + 6 * lines_up) * unit
            corners = (x - unit, y - 9 * unit // 2), (x + width + unit, y + 3 * unit // 2)
            cv2.rectangle(self.image, *corners, (0, 0, 0), cv2.FILLED)
            self.text(words, (x, y), colour)


def _draw_weights(canvas: _Canvas, step: Step) -> None:
    maze, weights = step.state.maze, step.decision.weights
    if maze is None or weights is None or not weights.size:
        return
    levels = heat_of(weights).levels
    # Show the step a third of the way into the search, when danger is not yet everywhere.
    shown = levels[len(levels) // 3]
    # A weight that most nodes have, such as that of an empty corridor, is no danger.
    least = np.percentile(shown, 25) + _LEAST_DANGER
    for centre, level in zip(canvas.at(maze.centres).tolist(), shown.tolist(), strict=False):
        if level > least:
            # No maze has both of the rims' colours, so one of them shows on any floor or wall.
            radius = canvas.scale * (0.6 + 1.6 * level / 255)
            for rim, colour in ((1.0, (0, 0, 0)), (0.55, (255, 255, 255)), (0, _DANGER)):
                size = round(radius + rim * canvas.scale)
                cv2.circle(canvas.image, centre, size, colour, cv2.FILLED)


def _draw_maze(canvas: _Canvas, step: Step) -> None:
    if maze := step.state.maze:
        links = ((maze.points[link.start], maze.points[link.end]) for link in maze.links)
        canvas.lines(step, links, COLOURS["maze"])


def _draw_reading(canvas: _Canvas, step: Step) -> None:
    state, sizes = step.state, EDITIONS[step.state.edition].sizes

    def sprite(place: Sequence[float], colour: Colour, label: str = "") -> None:
        canvas.boxes(place, sizes.sprite, colour)
        left, top = canvas.at(_SQUARE * sizes.sprite + place).min(axis=0).tolist()
        canvas.text(label, (left, top - round(canvas.scale)), colour)

    if maze := state.maze:
        power_pills = maze.centres[state.power_pills] - (0, maze.power_pill_rise)
        canvas.boxes(maze.centres[state.pills], sizes.pill, COLOURS["pill"])
        canvas.boxes(power_pills, sizes.power_pill, COLOURS["pill"])
    for ghost in state.ghosts:
        label = "" if ghost.state is GhostState.NORMAL else ghost.state
        sprite((ghost.x, ghost.y), COLOURS[ghost.name or "unknown"], label)
    if fruit := state.fruit:
        sprite((fruit.x, fruit.y), COLOURS["fruit"], fruit.kind)
    if player := state.player:
        sprite((player.x, player.y), COLOURS["player"])
    words = f"{state.phase if maze else 'no game'}  score {state.score}  lives {state.lives}"
    canvas.caption(f"{state.frame}  {words}".replace("None", "?"), 1, COLOURS["unknown"])


def _draw_ghost_paths(canvas: _Canvas, step: Step) -> None:
    for name, path in step.decision.ghost_paths.items():
        colour = COLOURS.get(name, COLOURS["unknown"])
        canvas.lines(step, pairwise(path), colour, 1 + int(canvas.scale / 3))


def _draw_path(canvas: _Canvas, step: Step) -> None:
    decision, colour, scale = step.decision, COLOURS["path"], int(canvas.scale)
    canvas.lines(step, pairwise(decision.path or ()), colour, 1 + scale // 2)
    if decision.target and _is_drawable(decision.target):
        cv2.circle(canvas.image, canvas.at(decision.target).tolist(), 4 * scale, colour, 2)
    if decision.state:
        role = "Advice. " * step.by_person
        canvas.caption(f"{role}{decision.state}: {decision.move.name}", 0, colour)


LAYERS: dict[str, Callable[[_Canvas, Step], None]] = {
    "weights": _draw_weights,
    "maze": _draw_maze,
    "ghosts": _draw_ghost_paths,
    "path": _draw_path,
    "read": _draw_reading,
}
CLEAN_LAYERS = ["weights", "ghosts", "path"]
"""The layers for a person who plays or watches, and has no use for the reader's boxes."""


def parse_layers(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in set(names) - set(LAYERS):
        raise InputError(f"There is no layer named {name!r}. Choose from: {', '.join(LAYERS)}.")
    return names


def draw_layers(
    step: Step,
    scale: int = 3,
    layers: Collection[str] = LAYERS,
    captions: bool = True,
    true_shape: bool = False,
) -> Rgb:
    """The picture, `scale` times as wide and as high, with the named layers over it.

    With `true_shape` it is as wide as the game's own screen shows it.
    """
    edition = EDITIONS[step.state.edition]
    across, down = edition.sizes.pixel if true_shape else (1, 1)
    zoom = np.array((scale * across / down, scale))
    size = np.rint(zoom * step.frame.shape[::-1]).astype(int).tolist()
    image = cv2.resize(edition.to_rgb(step.frame), size, interpolation=cv2.INTER_NEAREST)
    canvas = _Canvas(np.asarray(image, np.uint8), partial(np.multiply, zoom), scale, captions)
    for name, draw in LAYERS.items():
        if name in layers:
            draw(canvas, step)
    return canvas.image


def draw_reading(image: Rgb, step: Step, to_image: Callable[[ArrayLike], Floats]) -> Rgb:
    """What was read, over a copy of the user's own image. `to_image` maps places into that."""
    scale = min(max(image.shape[1] / 180, 2), 6)
    canvas = _Canvas(np.array(image, order="C"), lambda places: to_image(places) - 0.5, scale)
    _draw_maze(canvas, step)
    _draw_reading(canvas, step)
    return canvas.image
