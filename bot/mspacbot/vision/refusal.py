"""Why an image cannot be played from, in the user's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.vision.place import box_at, within

SMALLEST_SCALE = 0.9
"""Below this, whole lines of the sprites and digits are lost."""
_OVERHANG = 1.0
"""Pixels of the game that may be cut off."""
_MOST_TINT = 8
"""Levels of 255 between the channels of a pixel that is grey but for lossy coding."""

COVERED = (
    "The game is in the picture, but part of the maze is covered or distorted. "
    "Move other windows and menus off it, and turn off any curved-screen effect."
)
ONLY_THE_TITLE = (
    "The picture shows only Ms. Pac-Man's title screen. Start a game, so that the maze shows."
)
NO_MAZE_YET = "There is no maze in the picture. Start a game, so that the maze shows."


class Outline(NamedTuple):
    """Parts of an edition's picture. Each check raises NoGameError."""

    whole: Box
    drawn: Box
    """The maze, the score and the lives."""
    maze: Box

    def require_one(self, places: Sequence[Floats], image: Rgb) -> None:
        if len(places) > 1:
            boxes = (within(box_at(place, self.drawn), image) for place in places)
            regions = " or ".join(f"--region {','.join(map(str, box))}" for box in boxes)
            raise NoGameError(
                f"There are {len(places)} games in the picture. Close all but one, or choose one: "
                f"{regions}."
            )

    def require_size(self, place: Floats) -> None:
        if place[2:].min() < SMALLEST_SCALE:
            box = box_at(place, self.maze)
            raise NoGameError(
                f"The game is too small to read: its maze is {box.width}×{box.height} pixels. "
                f"Enlarge it to at least {self.maze.width}×{self.maze.height}."
            )

    def require_whole(self, place: Floats, image: Rgb) -> None:
        left, top, width, height = box_at(place, self.drawn)
        scale_x, scale_y = place[2:]
        overhangs = {
            "left": -left / scale_x,
            "top": -top / scale_y,
            "right": (left + width - image.shape[1]) / scale_x,
            "bottom": (top + height - image.shape[0]) / scale_y,
        }
        if sides := [side for side, pixels in overhangs.items() if pixels > _OVERHANG]:
            raise NoGameError(
                f"The game is partly off the screen or the picture, at the {' and '.join(sides)}. "
                "Bring the whole maze into view."
            )

    def require_colour(self, place: Floats, image: Rgb) -> None:
        """Away from the maze's rim, where the colours of whatever lies round it may bleed in."""
        left, top, width, height = box_at(place, self.maze)
        inside = image[top + height // 8 :, left + width // 8 :]
        if np.ptp(inside[: height * 3 // 4 : 2, : width * 3 // 4 : 2], axis=2).max() <= _MOST_TINT:
            raise NoGameError(
                "The game is shown in grey, in which the ghosts cannot be told apart. "
                "Give a picture in colour, or turn the emulator's colour on."
            )


def no_game(image: Rgb) -> NoGameError:
    advice = "Ms. Pac-Man or a game like it"
    if _looks_like_a_console(image):
        return NoGameError(
            "The picture seems to show another game: no maze with pills was found in it. "
            f"Load {advice}, and start a game so that the maze shows."
        )
    return NoGameError(
        f"There is no Ms. Pac-Man in the picture. If another game is running, load {advice}. "
        "Close any menu over it, and start a game so that the maze shows."
    )


def _looks_like_a_console(image: Rgb) -> bool:
    """Hard edges between a few flat colours, some of them vivid. It only words a refusal."""
    rows = image[:: max(1, len(image) // 400)].astype(np.int32)
    at_edges = np.abs(np.diff(rows, axis=1)).sum(axis=2) > 60
    colours = np.vstack([rows[:, :-1][at_edges], rows[:, 1:][at_edges]])
    if len(colours) < 50:
        return False
    counts = np.sort(np.unique(colours @ (1 << 16, 1 << 8, 1), return_counts=True)[1])
    is_vivid = np.ptp(colours, axis=1) > 50
    return bool(counts[-16:].sum() > 0.75 * len(colours) and is_vivid.mean() > 0.2)
