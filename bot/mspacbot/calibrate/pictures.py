"""Pictures that let a person judge a calibration."""

import cv2
import numpy as np

from mspacbot.calibrate.calibration import Finding
from mspacbot.calibrate.check import Misfits
from mspacbot.core.arrays import Rgb
from mspacbot.vision.place import straightened
from mspacbot.vision.refusal import FOUND, WRONG

_SAME_LEVELS = 8


def preview(finding: Finding, reading: Rgb) -> Rgb:
    """The captured maze as the lens sees it, with what is unexplained in red, beside `reading`."""
    (whole, *_), place, view, _ = finding.guess
    unexplained = finding.examination.unexplained
    height, width, _ = reading.shape
    captured = straightened(view.flatten(_maze_alone(finding)), place, whole, width // whole.width)
    missed = np.zeros((whole.height, whole.width), dtype=np.uint8)
    missed[: len(unexplained)] = unexplained
    missed_large = cv2.resize(missed, (width, height), interpolation=cv2.INTER_NEAREST)
    captured[missed_large > 0] = WRONG
    return np.hstack([captured, reading]).astype(np.uint8)


def misfit_picture(finding: Finding, misfits: Misfits) -> Rgb:
    """The maze alone, outlined in green; in red, the profile's outline and wrong colours."""
    image, guess = _maze_alone(finding), finding.guess
    places = guess.view.to_flat(np.indices(image.shape[1::-1]).T + 0.5)
    pixels = ((places - guess.place[:2]) / guess.place[2:] - 0.5).astype(np.float32)
    is_wrong = np.isin(finding.examination.picture, misfits.inks).astype(np.uint8)
    wrong = cv2.remap(is_wrong, pixels[..., 0], pixels[..., 1], cv2.INTER_NEAREST) > 0
    for ink, colour in finding.calibrator.colours.items():  # A picture need not keep the inks.
        if ink in misfits.inks:
            wrong |= cv2.inRange(image, *np.add.outer((-_SAME_LEVELS, _SAME_LEVELS), colour)) > 0
    stripes = np.add.outer(np.arange(image.shape[0]), np.arange(image.shape[1])) % 8 < 3
    image[wrong & stripes] = WRONG
    for each, colour in (guess, FOUND), (misfits.expected, WRONG):
        if each is not None:
            cv2.polylines(image, [np.rint(each.rim()).astype(np.int32)], True, colour, 2)
    return image


def _maze_alone(finding: Finding) -> Rgb:
    """Where a panel would be, there may be another window or a page's text."""
    is_maze = np.zeros(finding.image.shape[:2], dtype=np.uint8)
    cv2.fillPoly(is_maze, [np.rint(finding.guess.rim() - 0.5).astype(np.int32)], (1,))
    return finding.image * is_maze[..., None]
