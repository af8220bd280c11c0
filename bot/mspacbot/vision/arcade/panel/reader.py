"""The figures round the maze, frame by frame. Only a side that has changed is read again."""

from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.core.profile import ArtSettings
from mspacbot.vision.arcade.panel.glyphs import ICON, Digits
from mspacbot.vision.arcade.panel.icons import IconCounter
from mspacbot.vision.arcade.panel.numbers import Word, labelled_words
from mspacbot.vision.arcade.panel.score_learner import ScoreLearner
from mspacbot.vision.arcade.panel.text import Line, backgrounds, cut, gaps, is_near, lines_on, union

_MACHINE = ArtSettings(score=(48, 8), lives=(8, 96), fruits=(96, 208))
_REACH_TILES, _NEAR_TILES, _GROWTH_DIGITS = 16, 3, 6
"""How far a panel is sought; how far above and below one is awaited; the room for a number."""
_NOISE, _HIDDEN_PILLS, _PLAIN_CHANCE = 32, 20, 0.985


class Figures(NamedTuple):
    score: int | None = None
    lives: int | None = None
    level_fruits: int | None = None
    level: int | None = None
    may_have_score: bool = False
    """Whether none was read, though something that may be one stands there."""
    has_strange_digits: bool = False


def surroundings(image: Rgb, maze: Box, pitch: Floats) -> Box:
    """The maze, and where its panel is or may come to be. Until a score shows, that is all round."""
    reach = _grown(maze, *(round(_REACH_TILES * each) for each in pitch), image)
    lines = _Sides(maze.moved(-reach.left, -reach.top), pitch).read(cut(image, reach), ()) or []
    words = labelled_words(lines)
    if all(word.value is None or word.meaning not in (None, "score") for word in words):
        return reach
    parts = [w.box for w in words if w.meaning or w.value is not None or not w.text.strip(ICON)]
    parts += [box for box, _ in lines if any(max(gaps(box, it)) < 4 * it.height for it in parts)]
    boxes = (box.moved(reach.left, reach.top) for box in parts)
    rooms = (_grown(box, _GROWTH_DIGITS * box.height, box.height, image) for box in boxes)
    return union(_grown(maze, 0, round(_NEAR_TILES * pitch[1]), image), *rooms)


class PanelReader:
    def __init__(self, settings: ArtSettings | None) -> None:
        self.settings = settings or _MACHINE
        self._learner, self._icons = ScoreLearner(self.settings.digits), IconCounter()
        self._sides, self._figures = _Sides(Box(0, 0, 0, 0), np.ones(2)), Figures()
        self._fewest_pills = self._eaten = 0

    def read(self, image: Rgb, maze: Box, pitch: Floats, pills_left: int) -> Figures:
        """`maze` is the whole board in the image, and `pitch` a tile's width and height."""
        if not -_HIDDEN_PILLS <= (gone := self._fewest_pills - pills_left) <= 0:
            self._fewest_pills = pills_left
            self._eaten += gone * (0 < gone < _HIDDEN_PILLS)
        if maze != self._sides.maze:
            self._sides, self._learner.tracks = _Sides(maze, pitch), []
        if (lines := self._sides.read(image, self._learner.digits)) is None:
            return self._figures
        words = sorted(labelled_words(lines), key=lambda word: word.box)
        score, is_strange = self._score_in(words, pitch / 8, maze[:2] - pitch * (0, 3))
        # The first from the left, since the high score may have a level too.
        written = {word.meaning: word.value for word in reversed(words) if word.value is not None}
        icons, fruits = self._icons.count(lines, image, maze, min(pitch))
        lives = written.get("lives", icons if self._icons.life or fruits else None)
        level = written.get("level") or None
        may_be = score is None and any(word.meaning in (None, "score") for word in words)
        self._figures = Figures(score, lives, fruits or None, level, may_be, is_strange)
        return self._figures

    def _score_in(self, words: list[Word], scale: Floats, zero: Floats) -> tuple[int | None, bool]:
        """And whether it is strange. `scale` and `zero` place a profile's picture in the image."""
        track, learnt = self._learner.watch(words, self._eaten), self._learner
        if track and track.is_counting:
            boxes = np.array([t.word.box for t in learnt.tracks if t.value == track.value])
            middles = np.rint((boxes[:, :2] + boxes[:, 2:] / 2 - zero) / scale).astype(int).tolist()
            places = tuple((x, y) for x, y in middles if 0 <= x <= 224 and 0 <= y <= 288)
            update = {"score_places": places, "digits": learnt.digits}
            self.settings = self.settings.model_copy(update=update)
        spots = np.rint(
            (self.settings.score_places or [np.add(self.settings.score, 4)]) * scale + zero
        )
        bare = (word for word in words if not word.meaning and word.text.endswith("0"))
        at = [w for w in bare if any(is_near(w.box, Box(x, y, 1, 1), 1) for x, y in spots)]
        word = track.word if track else min(at, key=lambda word: word.value or 0, default=None)
        if word is None or word.value is None:
            return None, False
        has_fallen = bool(track and track.step < 0 < word.value)
        return word.value, has_fallen or any(glyph.chance < _PLAIN_CHANCE for glyph in word.glyphs)


class _Sides:
    """The strips above, below and beside the maze. They overlap, so no line is cut in them all."""

    def __init__(self, maze: Box, pitch: Floats) -> None:
        self.maze, self._tile, self._frames = maze, round(max(pitch)), 0
        self._kept: dict[Box, tuple[Rgb, list[Line]]] = {}

    def read(self, image: Rgb, digits: Digits) -> list[Line] | None:
        """`None` if nothing has changed."""
        (height, width, _), (left, top, across, down), tile = image.shape, self.maze, self._tile
        below, right = height - top - down, width - left - across
        boxes = [Box(0, 0, width, top), Box(0, top + down, width, below)]
        boxes += [Box(0, 0, left, height), Box(left + across, 0, right, height)]
        has_changed, self._frames = False, self._frames + 1
        for box in (boxes := [box for box in boxes if 2 * min(box[2:]) > tile]):
            kept, lines = self._kept.get(box) or (np.zeros((*box[:1:-1], 3), np.uint8), [])
            if _copy_if_changed(cut(image, box), kept, tile // 4 + 1, self._frames):
                found = (
                    lines_on(each, kept, box, tile, digits) for each in backgrounds(kept, tile)
                )
                has_changed, lines = True, [line for each in found for line in each]
            self._kept[box] = kept, lines
        return (
            _outermost([it for box in boxes for it in self._kept[box][1]]) if has_changed else None
        )


def _outermost(found: list[Line]) -> list[Line]:
    """A line within a larger is a piece of it, or the holes in its glyphs."""
    lines: list[Line] = []
    for line in sorted(found, key=lambda line: -line.box.width * line.box.height):
        lines += [] if any(is_near(line.box, each.box, 0) for each in lines) else [line]
    return lines


@inner_kernel
def _copy_if_changed(strip: Rgb, kept: Rgb, step: int, frame: int) -> bool:
    """Only diagonals are compared, which cross every stroke, and others on the next frame."""
    gap = 0
    for y in range(len(strip)):
        for x in range((y + frame) % step, strip.shape[1], step):
            for channel in range(3):
                gap = max(gap, abs(int64(strip[y, x, channel]) - int64(kept[y, x, channel])))
    if gap > _NOISE:
        for place in np.ndindex(strip.shape):
            kept[place] = strip[place]
    return gap > _NOISE


def _grown(box: Box, across: int, down: int, image: Rgb) -> Box:
    box = Box(box.left - across, box.top - down, box.width + 2 * across, box.height + 2 * down)
    across, down = gaps(box, Box(0, 0, image.shape[1], len(image)))
    return Box(max(box.left, 0), max(box.top, 0), -across, -down)
