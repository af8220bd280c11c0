"""Keeping a board's background true while it is played."""

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.editions.arcade.layouts import number_of
from mspacbot.vision.arcade.find.board import FoundBoard, find_board
from mspacbot.vision.arcade.read.background import Background
from mspacbot.vision.place import crop, within

_SAMPLES_AT = (0, 15, 30, 45, 60, 120, 180, 240)
"""The pictures of play that are sampled. The median of the last five is surveyed, twice."""
_MEDIAN_OF, _SURVEYS_AFTER = 5, (5, 8)
_IDLE_PACE = 0.25
"""Until a pill is eaten the game may be waiting, so each picture counts for only this much."""
_LEAST_FLOOR_SHARE, _SAME_PITCH_SHARE = 0.85, 0.02
_LEAST_LIKENESS, _FEWEST_PILLS = 0.6, 40


class Survey:
    """Relearns the background from later images, since sprites and words spoil the first."""

    def __init__(self, board: FoundBoard, image: Rgb) -> None:
        self.background = Background(board, image)
        box = within(box_of(board), image)
        self._maze, self._maze_corner = _grey(crop(image, box)), board.corner - box[:2]
        self.is_by_walls = bool(board.pills.sum() < _FEWEST_PILLS)
        """Whether the board was found with few pills. Its lattice may then be a pixel out, so it is
        found again when pills come."""
        self._images: list[Rgb] = []
        self._samples, self._pictures, self._most_pills = 0, 0.0, 0

    def watch(self, image: Rgb, pills: int) -> None:
        if self._samples == len(_SAMPLES_AT):
            return
        self._most_pills = max(self._most_pills, pills)
        is_under_way = pills < self._most_pills - 2
        self._pictures += 1 if is_under_way else _IDLE_PACE
        if self._pictures > _SAMPLES_AT[self._samples]:
            self._images = [*self._images[1 - _MEDIAN_OF :], np.array(image)]
            self._samples += 1
            if self._samples in _SURVEYS_AFTER:
                self._mend(_median(self._images))
        if is_under_way:
            self.background.forget_sprites()

    def moved_to(self, image: Rgb) -> FoundBoard | None:
        """The same board at another place in an image, as when a page has scrolled."""
        if (np.array(image.shape[:2]) < self._maze.shape).any():
            return None
        likenesses = cv2.matchTemplate(_grey(image), self._maze, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, place = cv2.minMaxLoc(likenesses)
        if likeness < _LEAST_LIKENESS:
            return None
        return self.background.board._replace(corner=self._maze_corner + place)

    def move(self, board: FoundBoard, image: Rgb) -> bool:
        """Move the background to `board`'s place if the walls match there. Return if they do."""
        background = self.background.moved(board, image)
        if background.compare(image) is None:
            return False
        self.background, self._images = background, []
        return True

    def _mend(self, image: Rgb) -> None:
        known = self.background.board
        board = None if number_of(known.floor) else find_board(image)
        is_alike = board and np.allclose(board.pitch, known.pitch, rtol=_SAME_PITCH_SHARE)
        if not (board and is_alike and board.floor.sum() >= _LEAST_FLOOR_SHARE * known.floor.sum()):
            board = known
        elif board.floor.shape == known.floor.shape and _is_near(board.corner, known):
            floor = board.floor | known.pills  # The old lattice, from more pills, is truer.
            board = board._replace(floor=floor, corner=known.corner, pitch=known.pitch)
        self.background = Background(board, image, self.background.gain)


def box_of(board: FoundBoard) -> Box:
    corner, end = np.rint([board.corner, board.end])
    return Box(*map(int, corner), *map(int, end - corner))


def _is_near(corner: Floats, board: FoundBoard) -> bool:
    return bool((np.abs(corner - board.corner) < board.pitch / 4).all())


def _grey(image: Rgb) -> Rgb:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def _median(images: list[Rgb]) -> Rgb:
    """The median at each pixel, by sorting whole images: many times faster than `np.median`."""
    rest = list(images)
    for _ in range(len(images) // 2 + 1):
        for index in range(len(rest) - 1):
            pair = rest[index : index + 2]
            rest[index : index + 2] = np.minimum(*pair), np.maximum(*pair)
        median = rest.pop()
    return median
