"""Draws what was read and decided over the game's picture."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

from mspacbot.core.arrays import Bools, Point, Rgb
from mspacbot.core.decision import Decision
from mspacbot.core.errors import InputError
from mspacbot.core.state import GhostState
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.editions.registry import EDITIONS
from mspacbot.replay.heat import heat_of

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


def _is_drawable(places: ArrayLike) -> Bools:
    """An agent may give any number as a place, even NaN."""
    return np.asarray((np.abs(np.asarray(places, float)) < _FURTHEST_PIXELS).all(axis=-1))


def has_wild_places(decision: Decision) -> bool:
    places = [
        decision.target or (0, 0),
        *chain(decision.path or (), *decision.ghost_paths.values()),
    ]
    return not _is_drawable(places).all()


class _Canvas:
    """Takes places in the edition's pixels."""

    def __init__(self, step: Step, scale: int, has_captions: bool, is_true_shape: bool) -> None:
        self._has_captions = has_captions
        edition = EDITIONS[step.state.edition]
        (self.height, width), maze = step.frame.shape, step.state.maze
        self.scale, self.sizes = scale, edition.sizes
        across, down = edition.sizes.pixel if is_true_shape else (1, 1)
        self._zoom = scale * across / down, scale
        self.size = self.at(width, self.height)
        self.loops = np.minimum((maze.width, maze.height) if maze else (width, np.inf), _NO_LOOP)
        small = edition.palette.take(step.frame, axis=0)
        self.image = np.asarray(
            cv2.resize(small, self.size, interpolation=cv2.INTER_NEAREST), np.uint8
        )

    def at(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self._zoom[0]), round(y * self._zoom[1])

    def lines(self, pairs: Iterable[tuple[Point, Point]], colour: Colour, width: int = 1) -> None:
        ends = np.array(list(pairs), float).reshape(-1, 2, 2)
        ends = ends[_is_drawable(ends).all(axis=1)]
        # What wraps through a tunnel leaves by one edge and returns by the other.
        wraps = np.round((ends[:, 1] - ends[:, 0]) / self.loops) * self.loops
        ends[:, 1] -= wraps
        returning = (ends + wraps[:, None])[wraps.any(axis=1)]
        ends = np.concatenate([ends, returning])
        cv2.polylines(self.image, list((ends * self._zoom).astype(np.int32)), False, colour, width)

    def box(self, x: float, y: float, size: Sequence[float], colour: Colour) -> None:
        across, down = size[0] / 2, size[1] / 2
        cv2.rectangle(
            self.image, self.at(x - across, y - down), self.at(x + across, y + down), colour
        )

    def sprite(self, x: float, y: float, colour: Colour, label: str = "") -> None:
        width, height = self.sizes.sprite
        self.box(x, y, (width, height), colour)
        self.text(label, x - width / 2, y - height / 2 - 1, colour)

    def text(self, words: str, x: float, y: float, colour: Colour) -> None:
        size = _FONT_SIZE * self.scale
        cv2.putText(
            self.image, printable(words), self.at(x, y), _FONT, size, colour, 1, cv2.LINE_AA
        )

    def caption(self, words: str, lines_up: int, colour: Colour) -> None:
        """At the foot of the picture, on black: spare lives may stand there."""
        if not self._has_captions:
            return
        x, y = 3, self.height - 2 - 6 * lines_up
        (width, _), _ = cv2.getTextSize(words, _FONT, _FONT_SIZE * self.scale, 1)
        corners = self.at(x - 1, y - 4.5), self.at(x + 1 + width / self._zoom[0], y + 1.5)
        cv2.rectangle(self.image, *corners, (0, 0, 0), cv2.FILLED)
        self.text(words, x, y, colour)


def _draw_weights(canvas: _Canvas, step: Step) -> None:
    maze, weights = step.state.maze, step.decision.weights
    if maze is None or weights is None or not weights.size:
        return
    levels = heat_of(weights).levels
    # A third of the way into the search, where danger has spread but not yet everywhere.
    for (x, y), level in zip(maze.points, levels[len(levels) // 3].tolist(), strict=False):
        if level > _LEAST_DANGER:
            # No maze has both of the rims' colours, so one of them shows on any floor or wall.
            radius = canvas.scale * (0.6 + 1.6 * level / 255)
            for rim, colour in ((1.0, (0, 0, 0)), (0.55, (255, 255, 255)), (0, _DANGER)):
                size = round(radius + rim * canvas.scale)
                cv2.circle(canvas.image, canvas.at(x, y), size, colour, cv2.FILLED)


def _draw_maze(canvas: _Canvas, step: Step) -> None:
    if maze := step.state.maze:
        links = ((maze.points[link.start], maze.points[link.end]) for link in maze.links)
        canvas.lines(links, COLOURS["maze"])


def _draw_reading(canvas: _Canvas, step: Step) -> None:
    state = step.state
    if maze := state.maze:
        for x, y in maze.centres[state.pills].tolist():
            canvas.box(x, y, canvas.sizes.pill, COLOURS["pill"])
        for x, y in maze.centres[state.power_pills].tolist():
            canvas.box(x, y - maze.power_pill_rise, canvas.sizes.power_pill, COLOURS["pill"])
    for ghost in state.ghosts:
        label = "" if ghost.state is GhostState.NORMAL else ghost.state
        canvas.sprite(ghost.x, ghost.y, COLOURS[ghost.name or "unknown"], label)
    if fruit := state.fruit:
        canvas.sprite(fruit.x, fruit.y, COLOURS["fruit"], fruit.kind)
    if player := state.player:
        canvas.sprite(player.x, player.y, COLOURS["player"])
    words = f"{state.phase or 'no game'}  score {state.score}  lives {state.lives}"
    canvas.caption(f"{state.frame}  {words}".replace("None", "?"), 1, COLOURS["unknown"])


def _draw_ghost_paths(canvas: _Canvas, step: Step) -> None:
    for name, path in step.decision.ghost_paths.items():
        canvas.lines(pairwise(path), COLOURS.get(name, COLOURS["unknown"]), 1 + canvas.scale // 3)


def _draw_path(canvas: _Canvas, step: Step) -> None:
    decision, colour = step.decision, COLOURS["path"]
    canvas.lines(pairwise(decision.path or ()), colour, 1 + canvas.scale // 2)
    if decision.target and _is_drawable(decision.target):
        cv2.circle(canvas.image, canvas.at(*decision.target), 4 * canvas.scale, colour, 2)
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
"""What was read is of no help to someone who plays or watches."""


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
    canvas = _Canvas(step, scale, captions, true_shape)
    for name, draw in LAYERS.items():
        if name in layers:
            draw(canvas, step)
    return canvas.image
