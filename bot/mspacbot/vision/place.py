"""A place is where a picture lies in an image: its left and top, then its scale across and down."""

from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.profile import Placement

Pixel = TypeVar("Pixel", bound=np.generic)


def box_at(place: Floats, part: Box) -> Box:
    """The image's pixels that show `part` of the picture."""
    corner = np.rint(place[:2] + place[2:] * part[:2])
    end = np.rint(place[:2] + place[2:] * np.add(part[:2], part[2:]))
    return Box(*map(int, corner), *map(int, end - corner))


def corners_of(box: Box) -> Floats:
    """The box's corners, clockwise from the top left."""
    return np.asarray(np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * box[2:] + box[:2])


def clockwise(corners: Floats) -> Floats:
    """Sort corners clockwise from the top left, dropping any that lies within the others."""
    hull = cv2.convexHull(corners.astype(np.float32))[:, 0].astype(np.float64)
    return np.roll(hull, -hull.sum(axis=1).argmin(), axis=0)


def placement_of(place: Floats) -> Placement:
    left, top, scale_x, scale_y = (round(float(value), 4) for value in place)
    return Placement(left=left, top=top, scale_x=scale_x, scale_y=scale_y)


def place_of(placement: Placement) -> Floats:
    return np.array([placement.left, placement.top, placement.scale_x, placement.scale_y])


def within(box: Box, image: Rgb) -> Box:
    corners = np.clip([box[:2], np.add(box[:2], box[2:])], 0, image.shape[1::-1])
    return Box(*corners[0].tolist(), *(corners[1] - corners[0]).tolist())


def straightened(image: Rgb, place: Floats, whole: Box, zoom: int = 1) -> Rgb:
    """The picture's part of the image, at `zoom` times the picture's own size."""
    left, top, step_x, step_y = place / (1, 1, zoom, zoom)
    to_image = np.array([[step_x, 0, left + step_x / 2 - 0.5], [0, step_y, top + step_y / 2 - 0.5]])
    size, flags = (whole.width * zoom, whole.height * zoom), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    source = bgra_of(image) if is_capture(image) else image
    part = cv2.warpAffine(source, to_image, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(
        cv2.cvtColor(part, cv2.COLOR_BGRA2RGB) if is_capture(image) else part, np.uint8
    )


def crop(image: NDArray[Pixel], box: Box) -> NDArray[Pixel]:
    return image[box.top : box.top + box.height, box.left : box.left + box.width]


def is_capture(image: Rgb) -> bool:
    """Whether the image is an RGB view of BGRA memory, which OpenCV would copy slowly."""
    return image.strides[1:] == (4, -1)


def bgra_of(capture: Rgb) -> Rgb:
    return np.lib.stride_tricks.as_strided(capture[..., ::-1], (*capture.shape[:2], 4))
