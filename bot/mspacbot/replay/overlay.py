"""Draws what was read over a copy of the user's own picture, however that shows the game."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from mspacbot.core.arrays import Floats, Rgb
from mspacbot.core.state import GameState, GhostState
from mspacbot.editions.registry import EDITIONS
from mspacbot.replay.draw import COLOURS

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) / 2
_FRACTION_BITS, _LONGEST_LINK_PIXELS = 3, 24


def draw_reading(image: Rgb, state: GameState, to_image: Callable[[ArrayLike], Floats]) -> Rgb:
    """`to_image` gives the image's pixels for places in the state."""
    drawn, sizes = np.array(image, order="C"), EDITIONS[state.edition].sizes
    font_size = np.clip(drawn.shape[1] / 1400, 0.28, 0.8)

    def lines(paths: Iterable[ArrayLike], colour: str) -> None:
        if len(places := np.array(list(paths))):
            points = np.rint((to_image(places) - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
            cv2.polylines(
                drawn, list(points), False, COLOURS[colour], 1, cv2.LINE_8, _FRACTION_BITS
            )

    def write(words: str, place: ArrayLike, colour: str) -> None:
        for shade, width in ((0, 0, 0), 3), (COLOURS[colour], 1):
            corner = np.rint(place).astype(int).tolist()
            cv2.putText(drawn, words, corner, cv2.FONT_HERSHEY_SIMPLEX, font_size, shade, width)

    if maze := state.maze:
        links = maze.centres[[(link.start, link.end) for link in maze.links]]
        lines(links[np.ptp(links, axis=1).max(axis=1) < _LONGEST_LINK_PIXELS], "maze")
        lines((at + _SQUARE * sizes.pill for at in maze.centres[state.pills]), "pill")
        power_pills = maze.centres[state.power_pills] - (0, maze.power_pill_rise)
        lines((at + _SQUARE * sizes.power_pill for at in power_pills), "pill")
    sprites = [
        (
            ghost.x,
            ghost.y,
            ghost.name or "unknown",
            ghost.state * (ghost.state is not GhostState.NORMAL),
        )
        for ghost in state.ghosts
    ]
    sprites += [(state.fruit.x, state.fruit.y, "fruit", state.fruit.kind)] if state.fruit else []
    sprites += [(state.player.x, state.player.y, "player", "")] if state.player else []
    for x, y, colour, label in sprites:
        lines([box := np.add((x, y), _SQUARE * sizes.sprite)], colour)
        write(label, to_image(box).min(axis=0) - (0, 2), colour)
    phase = state.phase if state.maze else "no game"
    words = f"{state.frame}  {phase}  score {state.score}  lives {state.lives}"
    write(words.replace("None", "?"), (3, len(drawn) - 4), "unknown")
    return drawn
