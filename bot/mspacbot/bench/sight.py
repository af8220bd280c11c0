"""How much of a generated game the bot saw, by its truth."""

import math
from itertools import product

import cv2
import numpy as np

from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.match import Sight
from mspacbot.core.maze import Maze
from mspacbot.core.state import Phase
from mspacbot.core.step import Step

TILE_PIXELS = 8
"""A tile's size in the arcade's pictures, whatever the size of the captured image."""
NEAR_TILES = 0.5


class SightJudge:
    """The bot's maze is laid on the true one where it fits best, and its sprites go with it."""

    def __init__(self, game: GeneratedGame) -> None:
        self._game = game
        self._maze: Maze | None = None
        self._origin = 0.0, 0.0
        """The middle of the board's first tile, in the bot's pixels."""
        self.sight = Sight()

    def observe(self, step: Step) -> None:
        game, state = self._game, step.state
        if state.maze is not None and state.maze is not self._maze:
            self._fit(state.maze)
        if game.phase is not Phase.PLAY:
            return
        shown = list(filter(game.is_in_view, game.sprites()))
        self.sight.sprites += len(shown)
        believed = {"player": [state.player], "ghost": state.ghosts, "fruit": [state.fruit]}
        left, top = self._origin
        for kind, sprites in believed.items() if state.maze else ():
            places = [((s.x - left) / TILE_PIXELS, (s.y - top) / TILE_PIXELS) for s in sprites if s]
            truths = [(sprite.x, sprite.y) for sprite in shown if sprite.kind == kind]
            self.sight.sprites_right += _pairs(places, truths)

    def _fit(self, maze: Maze) -> None:
        corner, floor = maze.centres.min(axis=0), self._game.board.floor
        tiles = np.rint((maze.centres - corner) / TILE_PIXELS).astype(int)
        (height, width), (across, down) = floor.shape, tiles.max(axis=0) + 1
        found = np.zeros((down + 2 * height, across + 2 * width), dtype=np.float32)
        found[tiles[:, 1] + height, tiles[:, 0] + width] = 1
        misfits = cv2.matchTemplate(found, floor.astype(np.float32), cv2.TM_SQDIFF)
        left, top = cv2.minMaxLoc(misfits)[2]
        self._maze, self.sight.found_maze = maze, True
        self._origin = tuple(corner + np.array([left - width, top - height]) * TILE_PIXELS)
        # No picture shows how far a tunnel runs on, so any length will do.
        beyond = (top, len(found) - top - height), (left, found.shape[1] - left - width)
        least, most = np.pad(floor, beyond), np.pad(floor, beyond, mode="edge")
        self.sight.is_floor_right = bool(((least <= found) & (found <= most)).all())


def _pairs(places: list[tuple[float, float]], truths: list[tuple[float, float]]) -> int:
    """How many true places have a believed one of their own nearby. The nearest pair first."""
    pairs = product(range(len(places)), range(len(truths)))
    taken: dict[int, int] = {}
    for gap, place, truth in sorted((math.dist(places[i], truths[j]), i, j) for i, j in pairs):
        if gap <= NEAR_TILES and truth not in taken.values():
            taken.setdefault(place, truth)
    return len(taken)
