"""Why an image cannot be played from, in the user's words."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.errors import NoGameError
from mspacbot.devices.files import save_picture
from mspacbot.vision.place import box_at
from mspacbot.vision.view import View, outline_of

SMALLEST_SCALE = 0.9
"""At a scale below this, whole lines of the sprites and digits are lost."""
_OVERHANG = 1.0
"""This many of the game's pixels may be cut off at each side."""
_MOST_TINT = 8
"""A pixel counts as grey if its channels differ by no more than this, as lossy coding allows."""
_TITLE_BRIGHTNESS = 8
_SIDES = {"left": (-1, 0), "top": (0, -1), "right": (1, 0), "bottom": (0, 1)}

FOUND, WRONG = (60, 255, 60), (255, 40, 40)
"""The colours in which pictures for the user are marked."""

COVERED = (
    "The game is in the picture, but part of the maze is covered, or is not drawn as the rest is. "
    "Move windows, menus and captions off it, or give another picture."
)
NO_MAZE_YET = "There is no maze in the picture. Start a game, so that the maze shows."


class TitleError(NoGameError):
    def __init__(self, edition: Edition | None = None) -> None:
        self.edition = edition
        super().__init__(
            "The picture shows only Ms. Pac-Man's title screen. "
            "Start a game, so that the maze shows."
        )


class RefusalError(NoGameError):
    """Something like the game was seen, but cannot be played. Places are in the screen's image."""

    def __init__(self, message: str, guesses: Sequence[Floats] = (), likeness: float = 1.0) -> None:
        super().__init__(message)
        self.guesses = guesses
        """The outline of each maze."""
        self.likeness = likeness
        """How much of the maze was as it should be, from 0 to 1."""
        self.unexplained: Floats = np.zeros((0, 2))

    @property
    def corners(self) -> Floats:
        """The four corners of the first guess."""
        return self.guesses[0][:: len(self.guesses[0]) // 4]


class Outline(NamedTuple):
    """Parts of an edition's picture."""

    whole: Box
    drawn: Box
    """The maze, the score and the lives."""
    maze: Box


class Guess(NamedTuple):
    """Where a maze seems to lie in a view's flat image. Each check raises RefusalError."""

    outline: Outline
    place: Floats
    view: View
    likeness: float = 1.0

    def rim(self, part: Box | None = None) -> Floats:
        """Points round the maze, or round `part` of the picture, in the screen's image."""
        return self.to_image(outline_of(part or self.outline.maze))

    def to_image(self, places: Floats) -> Floats:
        return self.view.to_image(self.place[:2] + self.place[2:] * places)

    def describe_view(self) -> str:
        return self.view.describe(box_at(self.place, self.outline.maze))

    def refusal(self, message: str, unexplained: Floats | None = None) -> RefusalError:
        """A refusal that outlines this guess. `unexplained` points are in the picture's pixels."""
        error = RefusalError(message, [self.rim()], self.likeness)
        if unexplained is not None:
            error.unexplained = self.to_image(unexplained)
        return error

    def cut_off(self, message: str, sides: list[str]) -> RefusalError:
        """A refusal for a maze cut off at these sides of the screen, named in `message`'s `{}`."""
        names = " and ".join(filter(None, (", ".join(sides[:-1]), sides[-1])))
        error, rim = self.refusal(message.format(names)), self.rim()
        rim = np.linspace(rim, np.roll(rim, -1, axis=0), 40).reshape(-1, 2)
        rim = rim.clip(0, np.subtract(self.view.source, 1))
        reach = (rim - rim.mean(axis=0)) @ np.transpose([_SIDES[side] for side in sides])
        error.unexplained = rim[(reach > 0.9 * reach.max(axis=0)).any(axis=1)]
        return error

    def require_alone(self, others: Sequence["Guess"]) -> None:
        if others:
            games = self, *others
            boxes = (self.view.box_in_image(box_at(it.place, it.outline.drawn)) for it in games)
            regions = " or ".join(f"--region {','.join(map(str, box))}" for box in boxes)
            raise RefusalError(
                f"There are {len(games)} games in the picture. Close all but one, or choose one: "
                f"{regions}.",
                [game.rim() for game in games],
            )

    def require_size(self) -> None:
        if self.place[2:].min() < SMALLEST_SCALE:
            maze, box = self.outline.maze, box_at(self.place, self.outline.maze)
            raise self.refusal(
                f"The game is too small to read: its maze is {box.width}×{box.height} pixels. "
                f"Enlarge it to at least {maze.width}×{maze.height}."
            )

    def sides_beyond(self, needed: Box) -> list[str]:
        """The sides of the screen's image that cut off some of the `needed` part of the picture."""
        rim = self.rim(needed)
        overhangs = np.r_[-rim.min(axis=0), rim.max(axis=0) - self.view.source]
        limits = _OVERHANG * np.tile(np.abs(self.view.turn) @ self.place[2:], 2)
        return [side for side, is_cut in zip(_SIDES, overhangs > limits, strict=True) if is_cut]

    def on_screen(self, side: str) -> str:
        """The name that a side of the upright maze has in the screen's image."""
        step = tuple(self.view.turn.T @ _SIDES[side])
        return next(name for name, each in _SIDES.items() if each == step)

    def require_colour(self, image: Rgb) -> None:
        """Refuse a grey game. The maze's rim is ignored, since colours round it may bleed in."""
        left, top, width, height = box_at(self.place, self.outline.maze)
        inside = image[top + height // 8 :, left + width // 8 :]
        if np.ptp(inside[: height * 3 // 4 : 2, : width * 3 // 4 : 2], axis=2).max() <= _MOST_TINT:
            raise self.refusal(
                "The game is shown in grey, in which the ghosts cannot be told apart. "
                "Give a picture in colour, or turn the emulator's colour on."
            )


def save_failure(image: Rgb, error: NoGameError, path: Path) -> str:
    """Saves a copy of `image` with the evidence on it. Returns what to tell the user."""
    if not isinstance(error, RefusalError) or not error.guesses:
        return save_picture(image, path)
    marked = np.array(image, order="C")
    cv2.polylines(marked, [np.rint(rim).astype(np.int32) for rim in error.guesses], True, FOUND, 2)
    is_wrong = np.zeros(marked.shape[:2], np.uint8)
    x, y = error.unexplained.clip(0, np.subtract(is_wrong.shape[::-1], 1)).astype(int).T
    is_wrong[y, x] = 1
    marked[cv2.dilate(is_wrong, np.ones((3, 3), np.uint8)) > 0] = WRONG
    legend = "Green outlines the best guess at the maze"
    legend += ", and red marks what does not fit it." if len(x) else "."
    return f"{legend} {save_picture(marked, path)}"


def no_game(image: Rgb, mazes: Sequence[Floats] = ()) -> RefusalError:
    """The error for an image with no game. `mazes` has the corners of the likeliest mazes."""
    advice = "Ms. Pac-Man or a game like it"
    if _looks_like_a_console(image):
        message = (
            "The picture seems to show another game: no maze with pills was found in it. "
            f"Load {advice}, and start a game so that the maze shows."
        )
    else:
        message = (
            f"There is no Ms. Pac-Man in the picture. If another game is running, load {advice}. "
            "Close any menu over it, and start a game so that the maze shows."
        )
    if mazes:
        message += " If a whole maze does show, mark its corners with `mspacbot calibrate --drag`."
    return RefusalError(message, mazes[:1])


def may_be_title(image: Rgb) -> bool:
    """The cartridge's title screen is black but for a few sprites: its mean is under 3 of 255."""
    return bool(0 < image[::4, ::4].mean() < _TITLE_BRIGHTNESS)


def _looks_like_a_console(image: Rgb) -> bool:
    """Whether it has hard edges between a few flat colours, some vivid. It picks a message."""
    rows = image[:: max(1, len(image) // 400)].astype(np.int32)
    at_edges = np.abs(np.diff(rows, axis=1)).sum(axis=2) > 60
    colours = np.vstack([rows[:, :-1][at_edges], rows[:, 1:][at_edges]])
    if len(colours) < 50:
        return False
    counts = np.sort(np.unique(colours @ (1 << 16, 1 << 8, 1), return_counts=True)[1])
    is_vivid = np.ptp(colours, axis=1) > 50
    return bool(counts[-16:].sum() > 0.75 * len(colours) and is_vivid.mean() > 0.2)
