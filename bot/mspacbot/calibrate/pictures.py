"""Pictures that let a person judge a calibration."""

import cv2
import numpy as np

from mspacbot.calibrate.calibration import Finding
from mspacbot.calibrate.check import Misfits
from mspacbot.core.arrays import Box, Rgb
from mspacbot.vision.place import box_at, straightened

_FOUND, _WRONG = (60, 255, 60), (255, 40, 40)
_SAME_LEVELS = 8


def preview(finding: Finding, reading: Rgb) -> Rgb:
    """The maze as it was captured, with what is unexplained in red, beside `reading`."""
    whole, unexplained = finding.outline.whole, finding.examination.unexplained
    height, width, _ = reading.shape
    captured = straightened(_maze_alone(finding), finding.place, whole, width // whole.width)
    missed = np.zeros((whole.height, whole.width), dtype=np.uint8)
    missed[: len(unexplained)] = unexplained
    missed_large = cv2.resize(missed, (width, height), interpolation=cv2.INTER_NEAREST)
    captured[missed_large > 0] = _WRONG
    return np.hstack([captured, reading]).astype(np.uint8)


def misfit_picture(finding: Finding, misfits: Misfits) -> Rgb:
    """The maze alone, boxed in green; in red, the profile's box and wrong colours."""
    image, outline = _maze_alone(finding), finding.outline
    left, top, scale_x, scale_y = finding.place
    is_wrong = np.isin(finding.examination.picture, misfits.inks).astype(np.uint8)
    to_image = np.array([[scale_x, 0, left + scale_x / 2], [0, scale_y, top + scale_y / 2]])
    wrong = cv2.warpAffine(is_wrong, to_image, image.shape[1::-1], flags=cv2.INTER_NEAREST) > 0
    for ink, colour in finding.calibrator.colours.items():  # A picture need not keep the inks.
        if ink in misfits.inks:
            wrong |= cv2.inRange(image, *np.add.outer((-_SAME_LEVELS, _SAME_LEVELS), colour)) > 0
    stripes = np.add.outer(np.arange(image.shape[0]), np.arange(image.shape[1])) % 8 < 3
    image[wrong & stripes] = _WRONG
    _outline(image, box_at(finding.place, outline.maze), _FOUND)
    if misfits.expected is not None:
        _outline(image, box_at(misfits.expected, outline.maze), _WRONG)
    return image


def _maze_alone(finding: Finding) -> Rgb:
    """Where a panel would be, there may be another window or a page's text."""
    is_maze = np.zeros(finding.image.shape[:2], dtype=np.uint8)
    box = box_at(finding.place, finding.outline.maze)
    cv2.rectangle(is_maze, tuple(box), 1, cv2.FILLED)
    return finding.image * is_maze[..., None]


def _outline(image: Rgb, box: Box, colour: tuple[int, int, int]) -> None:
    cv2.rectangle(image, tuple(box), colour, 2)
