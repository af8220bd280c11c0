"""Why an image cannot be played from, in the user's words."""

from collections.abc import Sequence

import numpy as np

from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import NoGameError
from mspacbot.vision.atari.locate.patterns import DRAWN, MAZE
from mspacbot.vision.atari.locate.search import SURE, Fit

SMALLEST_SCALE = 0.9
"""Below this, whole lines of the sprites and digits are lost."""
_OVERHANG = 1.0
"""Pixels of the game that may be cut off."""
_MOST_TINT = 8
"""Levels of 255 between the channels of a pixel that is grey but for lossy coding."""

COVERED = (
    "Ms. Pac-Man is in the picture, but part of the maze or the score is covered or distorted. "
    "Move other windows and menus off it, and turn off any curved-screen effect."
)


def the_one_game(image: Rgb, fits: Sequence[Fit]) -> Fit:
    """The fit to play by. Raises NoGameError rather than give a doubtful one."""
    if not fits:
        raise no_game(image)
    fit = fits[0]
    is_title = fit.pattern.maze is None
    if len(fits) > 1 and (is_title or fit.agreement >= SURE):
        regions = " or ".join(f"--region {_region(each, image)}" for each in fits)
        raise NoGameError(
            f"There are {len(fits)} games in the picture. Close all but one, or choose one: "
            f"{regions}."
        )
    if fit.place[2:].min() < SMALLEST_SCALE:
        box = fit.box(MAZE)
        raise NoGameError(
            f"The game is too small to read: its maze is {box.width}×{box.height} pixels. "
            f"Enlarge it to at least {MAZE.width}×{MAZE.height}."
        )
    if is_title:
        return fit
    if sides := _sides_cut_off(fit, image):
        raise NoGameError(
            f"The game is partly off the screen or the picture, at the {' and '.join(sides)}. "
            "Bring the whole maze and the score into view."
        )
    if fit.agreement < SURE:
        raise NoGameError(COVERED)
    if _is_grey(image, fit):
        raise NoGameError(
            "The game is shown in grey, in which the ghosts cannot be told apart. "
            "Give a picture in colour, or turn the emulator's colour on."
        )
    return fit


def no_game(image: Rgb) -> NoGameError:
    if _looks_like_a_console(image):
        return NoGameError(
            "The picture seems to show another game, not Ms. Pac-Man. "
            "Load its Atari 2600 cartridge, and start a game so that the maze shows."
        )
    return NoGameError(
        "There is no Ms. Pac-Man in the picture. If another game is running, load the Atari 2600 "
        "Ms. Pac-Man instead. Close any menu over it, and let its maze show."
    )


def _region(fit: Fit, image: Rgb) -> str:
    left, top, width, height = fit.box(DRAWN)
    right, bottom = min(left + width, image.shape[1]), min(top + height, image.shape[0])
    left, top = max(left, 0), max(top, 0)
    return f"{left},{top},{right - left},{bottom - top}"


def _sides_cut_off(fit: Fit, image: Rgb) -> list[str]:
    left, top, width, height = fit.box(DRAWN)
    scale_x, scale_y = fit.place[2:]
    overhangs = {
        "left": -left / scale_x,
        "top": -top / scale_y,
        "right": (left + width - image.shape[1]) / scale_x,
        "bottom": (top + height - image.shape[0]) / scale_y,
    }
    return [side for side, pixels in overhangs.items() if pixels > _OVERHANG]


def _is_grey(image: Rgb, fit: Fit) -> bool:
    """Away from the maze's rim, where the colours of whatever lies round it may bleed in."""
    left, top, width, height = fit.box(MAZE)
    inside = image[top + height // 8 :, left + width // 8 :][: height * 3 // 4, : width * 3 // 4]
    return bool(np.ptp(inside[::2, ::2], axis=2).max() <= _MOST_TINT)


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
