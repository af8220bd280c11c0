"""From an image of the game at any scale to a picture."""

from functools import lru_cache

import cv2
import numpy as np

from mspacbot.core.arrays import Bools, Floats, Ints, Picture, Rgb
from mspacbot.core.compiled import inline_kernel, inner_kernel, int64
from mspacbot.editions.arcade.lattice import TILE
from mspacbot.editions.arcade.palette import BRIGHTNESS, PALETTE, Ink, nearest_colours
from mspacbot.vision.arcade.colours import Colours, floor_colours
from mspacbot.vision.arcade.locate import MAZE, WHOLE, brightness_of, without_scanlines
from mspacbot.vision.place import crop, straightened

_BITS = 5
_STEP = 256 >> _BITS
_ONE = 256
"""Weights and gains are fractions of this."""
_STIFFNESS = 0.02
"""How strongly colours that were not seen are held to their usual values."""
_NEAR_LEVELS = 30
"""How far round a colour that was seen its own correction reaches."""
_DIMMEST = 0.35
"""Of full brightness. Behind its menu the remake is dimmed to 0.2."""
_SCANLINE_LOSS = 1.06
"""Filling the dark lines of a picture without scanlines adds up to 3% of its light."""
_LEAST_SHARPNESS = 0.66
"""Below it thin strokes and pills grow too dim. Smooth enlarging alone leaves about 0.75."""
_BLOCK = 2 * TILE
"""Pixels of a row that are sampled anew together, if any has changed."""
_SHARPEN = np.array([[0, -0.3, 0], [-0.3, 2.2, -0.3], [0, -0.3, 0]])


class Sampler:
    """`place` is the picture's left, top and scales in images like `example`.

    Little changes from one image to the next, so it keeps the last, and samples only what differs.
    """

    def __init__(self, place: Floats, example: Rgb, colours: Colours) -> None:
        self._place = place
        self._columns = _taps(place[0], place[2], WHOLE.width, example.shape[1])
        self._rows = _taps(place[1], place[3], WHOLE.height, example.shape[0])
        middles = place[1] + place[3] * (np.arange(WHOLE.height) + 0.5)
        self._rows_beyond = np.flatnonzero((middles < 0) | (middles > len(example)))
        self._scanline = scanline_in(example, place[3])
        captured = self.captured(example)
        self._is_soft = sharpness_of(captured) < _LEAST_SHARPNESS
        self._picture = np.empty((WHOLE.height, WHOLE.width), dtype=np.uint8)
        self.use_colours(colours or floor_colours(captured))

    def use_colours(self, colours: Colours) -> None:
        levels = (max(rgb) / BRIGHTNESS[ink] for ink, rgb in colours.items() if ink and any(rgb))
        self._full_level = float(max(levels, default=255))
        gain = 255 / self._full_level
        bright = {ink: tuple(round(gain * level) for level in rgb) for ink, rgb in colours.items()}
        # A new table takes several frames' time, and most programs have the usual colours.
        is_usual = all(
            np.abs(PALETTE[ink] - np.array(rgb)).max() < _STEP for ink, rgb in bright.items()
        )
        self._table = _colour_table(() if is_usual else tuple(sorted(bright.items())))
        self._gain: int | None = None
        """With which `_picture` was made, if it was by this table."""

    def sample(self, image: Rgb) -> tuple[Picture, bool]:
        """A dim image is brightened. Also whether it is bright enough for that to be a game."""
        image = np.ascontiguousarray(without_scanlines(image, self._scanline))
        rows, columns = self._rows, self._columns
        peak = _peak(image, rows[MAZE.top : MAZE.top + MAZE.height], columns[TILE:-TILE])
        is_bright = peak >= _DIMMEST * self._full_level
        is_steady = not is_bright or abs(peak / self._full_level - 1) < 0.05
        gain = round(_ONE * 255 / (self._full_level if is_steady else peak))
        if self._is_soft:
            image = np.asarray(cv2.filter2D(straightened(image, self._place, WHOLE), -1, _SHARPEN))
            rows, columns = _OWN_ROWS, _OWN_COLUMNS
        lines = image.reshape(len(image), -1)
        if gain != self._gain:
            self._gain, self._last_lines = gain, ~lines  # So that all of it differs.
        has_changed = np.zeros((len(lines), WHOLE.width // _BLOCK), dtype=np.bool_)
        _take_changes(lines, self._last_lines, rows, columns, has_changed)
        _sample(image, has_changed, rows, columns, gain, self._table, self._picture)
        picture = self._picture.copy()
        if len(self._rows_beyond):
            picture[self._rows_beyond] = Ink.BLACK
        return picture, is_bright

    def captured(self, image: Rgb) -> Rgb:
        """The game at the picture's size, in the emulator's own colours."""
        return straightened(without_scanlines(image, self._scanline), self._place, WHOLE)


def sharpness_of(captured: Rgb) -> float:
    """Of the rise in brightness at the maze's edges, the share that comes within one pixel."""
    levels = brightness_of(crop(captured, MAZE)).astype(np.int16)
    steps = np.diff(levels, axis=0).clip(0)
    rises = steps[:-2] + steps[1:-1] + steps[2:]
    is_edge = (steps[1:-1] >= np.maximum(steps[:-2], steps[2:])) & (rises > levels.max() / 2)
    return float(np.median(steps[1:-1][is_edge] / rises[is_edge])) if is_edge.any() else 1.0


def scanline_in(image: Rgb, scale: float) -> int:
    """The most rows that a dark line between the game's rows can have; 0 if there are none."""
    rows = int(scale / 2 + 0.75) if scale > 1.4 else 0
    middle = np.ascontiguousarray(image[len(image) // 4 : -len(image) // 4, ::4])
    has_lines = without_scanlines(middle, rows).sum() > _SCANLINE_LOSS * middle.sum()
    return rows if has_lines else 0


def _taps(start: float, scale: float, count: int, limit: int) -> Ints:
    """For each pixel of the picture: two of the image's to mix, and the weight of the second."""
    middles = start + scale * (np.arange(count) + 0.5) - 0.5
    gap = max(1, int(scale / 2 + 0.25))
    first = np.floor(middles - (gap - 1) / 2)
    taps = np.clip([first, first + gap], 0, limit - 1)
    return np.column_stack([*taps, np.rint(_ONE * (middles - first) / gap)]).astype(np.uint32)


_OWN_ROWS, _OWN_COLUMNS = (_taps(0, 1, size, size) for size in (WHOLE.height, WHOLE.width))


@lru_cache(maxsize=4)
def _colour_table(seen: tuple[tuple[Ink, tuple[int, ...]], ...]) -> Picture:
    """The palette's colour for each of the image's, once the emulator's distortion is undone."""
    levels = np.linspace(0, 255, 1 << _BITS)
    cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1).reshape(-1, 3)
    shown = np.array([colour for _, colour in seen], dtype=float).reshape(-1, 3)
    meant = PALETTE[[ink for ink, _ in seen]]
    terms = np.vstack([np.c_[shown / 255, np.ones(len(shown))], _STIFFNESS**0.5 * np.eye(4)])
    change = np.linalg.lstsq(terms, np.vstack([meant - shown, np.zeros((4, 3))]))[0]
    corrected = cube + cube / 255 @ change[:3] + change[3]
    for sample, miss in zip(shown, meant - shown - terms[: len(shown)] @ change, strict=True):
        corrected += (
            miss * np.exp(-((cube - sample) ** 2).sum(axis=1) / _NEAR_LEVELS**2 / 2)[:, None]
        )
    table = nearest_colours(corrected)
    # An ink must not give way to a blend that happens to lie beside it.
    for ink in Ink:
        table[np.abs(corrected - PALETTE[ink]).max(axis=1) < _STEP] = ink
    for ink, colour in seen:
        table[np.abs(cube - colour).max(axis=1) < _STEP] = ink
    return table


@inner_kernel
def _peak(image: Rgb, rows: Ints, columns: Ints) -> int:
    peak = 0
    for row in range(0, len(rows), 2):
        for column in range(0, len(columns), 2):
            y, x = rows[row, 0], columns[column, 0]
            peak = max(peak, image[y, x, 0], image[y, x, 1], image[y, x, 2])
            if peak == 255:
                return peak
    return peak


@inner_kernel
def _take_changes(lines: Ints, last: Ints, rows: Ints, columns: Ints, has_changed: Bools) -> None:
    """For each of the image's lines that is sampled, mark the blocks that differ, and keep it."""
    for tap in range(2 * len(rows)):
        y = rows[tap // 2, tap % 2]
        line, old = lines[y], last[y]
        if _differ(line, old):
            for block in range(has_changed.shape[1]):
                start = 3 * columns[block * _BLOCK, 0]
                end = 3 * columns[(block + 1) * _BLOCK - 1, 1] + 3
                has_changed[y, block] = _differ(line[start:end], old[start:end])
            for index in range(len(line)):
                old[index] = line[index]


@inline_kernel
def _differ(levels: Ints, others: Ints) -> bool:
    bits = np.uint8(0)
    for index in range(len(levels)):  # No branches, so that the compiler uses vector instructions.
        bits = np.uint8(bits | levels[index] ^ others[index])
    return bool(bits)


@inner_kernel
def _sample(
    image: Rgb,
    has_changed: Bools,
    rows: Ints,
    columns: Ints,
    gain: int,
    table: Picture,
    picture: Picture,
) -> None:
    for y in range(len(rows)):
        upper, lower, down = image[rows[y, 0]], image[rows[y, 1]], int64(rows[y, 2])
        for block in range(has_changed.shape[1]):
            if has_changed[rows[y, 0], block] or has_changed[rows[y, 1], block]:
                for x in range(block * _BLOCK, (block + 1) * _BLOCK):
                    picture[y, x] = table[_colour_at(upper, lower, down, columns[x], gain)]


@inline_kernel
def _colour_at(upper: Rgb, lower: Rgb, down: int, taps: Ints, gain: int) -> np.uintp:
    """As an index of a colour table."""
    left, right, across, index = taps[0], taps[1], int64(taps[2]), 0
    for channel in range(3):
        above = _mix(upper[left, channel], upper[right, channel], across)
        below = _mix(lower[left, channel], lower[right, channel], across)
        level = _mix(above, below, down) * gain >> (32 - _BITS)
        index = index << _BITS | min(level, (1 << _BITS) - 1)
    return np.uintp(index)


@inline_kernel
def _mix(first: int, second: int, weight: int) -> int:
    return int64(first) * (_ONE - weight) + int64(second) * weight
