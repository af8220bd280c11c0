"""A place is where a picture lies in an image: its left and top, then its scale across and down."""

import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.profile import Placement


def box_at(place: Floats, part: Box) -> Box:
    """The image's pixels that show `part` of the picture."""
    corner = np.rint(place[:2] + place[2:] * part[:2])
    end = np.rint(place[:2] + place[2:] * np.add(part[:2], part[2:]))
    return Box(*map(int, corner), *map(int, end - corner))


def placement_of(place: Floats) -> Placement:
    left, top, scale_x, scale_y = (round(float(value), 4) for value in place)
    return Placement(left=left, top=top, scale_x=scale_x, scale_y=scale_y)


def place_of(placement: Placement) -> Floats:
    return np.array([placement.left, placement.top, placement.scale_x, placement.scale_y])


def within(box: Box, image: Rgb) -> Box:
    corners = np.clip([box[:2], np.add(box[:2], box[2:])], 0, image.shape[1::-1])
    return Box(*corners[0].tolist(), *(corners[1] - corners[0]).tolist())


def crop(image: Rgb, box: Box) -> Rgb:
    return image[box.top : box.top + box.height, box.left : box.left + box.width]
