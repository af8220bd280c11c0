"""Draws what was read and decided over the game's picture."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

import cv2
import numpy as np

from mspacbot.core.arrays import Point, Rgb
from mspacbot.core.state import GhostState
from mspacbot.core.step import Step
from mspacbot.editions import EDITIONS
from mspacbot.viewer.heat import heat_of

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
    "heat": (255, 90, 31),
}
"""The viewer's page takes its colours from here too."""
_HEAT_OPACITY = 0.7
_SPRITE = (6, 7)
"""Half the width and height of the box round a sprite."""


class _Canvas:
    """Takes places in the edition's pixels."""

    def __init__(self, step: Step, scale: int) -> None:
        edition = EDITIONS[step.state.edition]
        self.scale, self.width = scale, edition.width
        self.size = (edition.width * scale, edition.height * scale)
        small = edition.palette.take(step.frame, axis=0)
        self.image = np.asarray(
            cv2.resize(small, self.size, interpolation=cv2.INTER_NEAREST), np.uint8
        )

    def at(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self.scale), round(y * self.scale)

    def lines(self, pairs: Iterable[tuple[Point, Point]], colour: Colour, width: int = 1) -> None:
        ends = np.array(list(pairs), float).reshape(-1, 2, 2)
        # What wraps through a tunnel is not drawn across the picture.
        ends = ends[np.abs(ends[:, 0, 0] - ends[:, 1, 0]) < self.width / 2]
        cv2.polylines(self.image, list((ends * self.scale).astype(np.int32)), False, colour, width)

    def box(self, x: float, y: float, half: Sequence[float], colour: Colour) -> None:
        corners = self.at(x - half[0], y - half[1]), self.at(x + half[0], y + half[1])
        cv2.rectangle(self.image, *corners, colour)

    def text(self, words: str, x: float, y: float, colour: Colour) -> None:
        font, size = cv2.FONT_HERSHEY_SIMPLEX, 0.13 * self.scale
        cv2.putText(self.image, words, self.at(x, y), font, size, colour, 1, cv2.LINE_AA)


def _draw_weights(canvas: _Canvas, step: Step) -> None:
    maze, weights = step.state.maze, step.decision.weights
    if maze is None or weights is None or not weights.size:
        return
    levels = heat_of(weights).levels
    tinted = canvas.image.copy()
    # A third of the way into the search, where danger has spread but not yet everywhere.
    for (x, y), level in zip(maze.points, levels[len(levels) // 3].tolist(), strict=False):
        if level > 24:
            half = 3.5 * level / 255
            corners = canvas.at(x - half, y - half), canvas.at(x + half, y + half)
            cv2.rectangle(tinted, *corners, COLOURS["heat"], cv2.FILLED)
    cv2.addWeighted(tinted, _HEAT_OPACITY, canvas.image, 1 - _HEAT_OPACITY, 0, canvas.image)


def _draw_maze(canvas: _Canvas, step: Step) -> None:
    if maze := step.state.maze:
        links = ((maze.points[link.start], maze.points[link.end]) for link in maze.links)
        canvas.lines(links, COLOURS["maze"])


def _draw_reading(canvas: _Canvas, step: Step) -> None:
    state = step.state
    if maze := state.maze:
        for x, y in maze.centres[state.pills].tolist():
            canvas.box(x, y, (2, 1), COLOURS["pill"])
        for x, y in maze.centres[state.power_pills].tolist():
            canvas.box(x, y - maze.power_pill_rise, (3, 4.5), COLOURS["pill"])
    for ghost in state.ghosts:
        colour = COLOURS[ghost.name or "unknown"]
        canvas.box(ghost.x, ghost.y, _SPRITE, colour)
        if ghost.state is not GhostState.NORMAL:
            canvas.text(ghost.state, ghost.x - 6, ghost.y - 8, colour)
    if fruit := state.fruit:
        canvas.box(fruit.x, fruit.y, _SPRITE, COLOURS["fruit"])
        canvas.text(fruit.kind, fruit.x - 6, fruit.y - 8, COLOURS["fruit"])
    if player := state.player:
        canvas.box(player.x, player.y, _SPRITE, COLOURS["player"])
    words = f"{state.phase or 'no game'}  score {state.score}  lives {state.lives}"
    canvas.text(f"{state.frame}  {words}".replace("None", "?"), 3, 202, COLOURS["unknown"])


def _draw_ghost_paths(canvas: _Canvas, step: Step) -> None:
    for name, path in step.decision.ghost_paths.items():
        canvas.lines(pairwise(path), COLOURS.get(name, COLOURS["unknown"]), 1 + canvas.scale // 3)


def _draw_path(canvas: _Canvas, step: Step) -> None:
    decision, colour = step.decision, COLOURS["path"]
    canvas.lines(pairwise(decision.path), colour, 1 + canvas.scale // 2)
    if decision.target:
        cv2.circle(canvas.image, canvas.at(*decision.target), 4 * canvas.scale, colour, 2)
    if decision.state:
        canvas.text(f"{decision.state}: {decision.move.name}", 3, 208, colour)


LAYERS: dict[str, Callable[[_Canvas, Step], None]] = {
    "weights": _draw_weights,
    "maze": _draw_maze,
    "ghosts": _draw_ghost_paths,
    "path": _draw_path,
    "read": _draw_reading,
}


def draw_layers(step: Step, scale: int = 3, layers: Collection[str] = LAYERS) -> Rgb:
    """The picture, `scale` times as wide and as high, with the named layers over it."""
    canvas = _Canvas(step, scale)
    for name, draw in LAYERS.items():
        if name in layers:
            draw(canvas, step)
    return canvas.image
