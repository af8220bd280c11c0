"""Pictures that let a person judge a calibration."""

import cv2
import numpy as np

from mspacbot.calibrate.check import Misfits
from mspacbot.calibrate.survey import Finding
from mspacbot.core.arrays import Box, Rgb
from mspacbot.vision.atari.locate.patterns import DRAWN, MAZE, WHOLE

_FOUND, _WRONG = (60, 255, 60), (255, 40, 40)


def preview(finding: Finding, reading: Rgb) -> Rgb:
    """The game as it was captured, with what is unexplained in red, beside `reading`."""
    left, top, scale_x, scale_y = finding.fit.place
    height, width, _ = reading.shape
    step_x, step_y = scale_x * WHOLE.width / width, scale_y * WHOLE.height / height
    to_image = np.array([[step_x, 0, left + step_x / 2 - 0.5], [0, step_y, top + step_y / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    captured = np.asarray(cv2.warpAffine(finding.image, to_image, (width, height), flags=flags))
    missed = np.zeros((WHOLE.height, WHOLE.width), dtype=np.uint8)
    missed[: len(finding.unexplained)] = finding.unexplained
    missed_large = cv2.resize(missed, (width, height), interpolation=cv2.INTER_NEAREST)
    captured[missed_large > 0] = _WRONG
    return np.hstack([captured, reading]).astype(np.uint8)


def misfit_picture(finding: Finding, misfits: Misfits, only_the_game: bool) -> Rgb:
    """The image, with a green box round the maze; in red, the profile's box and wrong colours."""
    image = finding.image.copy()
    if only_the_game:
        is_game = np.zeros(image.shape[:2], dtype=np.uint8)
        cv2.rectangle(is_game, tuple(finding.fit.box(DRAWN)), 1, cv2.FILLED)
        image[is_game == 0] = 0
    left, top, scale_x, scale_y = finding.fit.place
    is_wrong = np.isin(finding.picture, misfits.inks).astype(np.uint8)
    to_image = np.array([[scale_x, 0, left + scale_x / 2], [0, scale_y, top + scale_y / 2]])
    wrong = cv2.warpAffine(is_wrong, to_image, image.shape[1::-1], flags=cv2.INTER_NEAREST) > 0
    stripes = np.add.outer(np.arange(image.shape[0]), np.arange(image.shape[1])) % 8 < 3
    image[wrong & stripes] = _WRONG
    _outline(image, finding.fit.box(MAZE), _FOUND)
    if misfits.expected:
        _outline(image, misfits.expected.box(MAZE), _WRONG)
    return image


def _outline(image: Rgb, box: Box, colour: tuple[int, int, int]) -> None:
    cv2.rectangle(image, tuple(box), colour, 2)
