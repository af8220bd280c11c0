"""The figures round the maze, frame by frame. Only a side that has changed is read again."""

from itertools import chain, combinations

import numpy as np

from mspacbot.core.arrays import Box, Floats, Ints, Rgb
from mspacbot.core.compiled import inner_kernel, int64
from mspacbot.core.profile import ArtSettings
from mspacbot.vision.arcade.panel.glyphs import Digits
from mspacbot.vision.arcade.panel.icons import IconCounter, icons_in
from mspacbot.vision.arcade.panel.numbers import Word, labelled_words
from mspacbot.vision.arcade.panel.score_learner import ScoreLearner, Track
from mspacbot.vision.arcade.panel.text import Line, gaps, grown, is_near, lines_in, union
from mspacbot.vision.arcade.reading import Figures
from mspacbot.vision.place import crop

_REACH_TILES, _NEAR_TILES, _DIGITS = 16, 3, 7
"""A panel is sought within `_REACH_TILES` of the maze. `_NEAR_TILES` above and below the maze are
always captured, in case one appears. A score is given room for `_DIGITS` digits."""
_NOISE, _HIDDEN_PILLS, _TOO_MANY = 32, 20, 100
"""Levels of noise, of 255; pills that sprites may hide; the limit on a count of lives or levels."""


def words_round(image: Rgb, maze: Box, pitch: Floats) -> list[Word]:
    reach = grown(maze, round(_REACH_TILES * pitch[0]), round(_REACH_TILES * pitch[1]), image)
    image, maze = crop(image, reach), maze.moved(-reach.left, -reach.top)
    return labelled_words(_Sides(image, maze, pitch).read(image, ()) or [])


def surroundings(image: Rgb, maze: Box, pitch: Floats) -> Box:
    """The box round the maze and its panel. With no score in sight, it has all within reach."""
    reach = grown(maze, round(_REACH_TILES * pitch[0]), round(_REACH_TILES * pitch[1]), image)
    image, maze = crop(image, reach), maze.moved(-reach.left, -reach.top)
    words = labelled_words(lines := _Sides(image, maze, pitch).read(image, ()) or [])
    scores = [word for word in words if word.meaning == "score"]
    if not (scores := scores or [w for w in words if w.value is not None and not w.meaning]):
        return reach
    parts = [word.box for word in words if word.meaning] + [word.box for word in scores]
    parts += [line.box for line in lines if any(icons_in(line, image, min(pitch)))]
    labels = [box for box, *_ in lines if any(max(gaps(box, it)) < 4 * box.height for it in parts)]
    rooms = [grown(box, box.height, box.height // 2, image) for box in parts + labels]
    rooms += [grown(w.box, (_DIGITS - len(w.text)) * w.box.height, 0, image) for w in scores]
    return union(grown(maze, 0, round(_NEAR_TILES * pitch[1]), image), *rooms).moved(*reach[:2])


class PanelReader:
    def __init__(self, settings: ArtSettings | None) -> None:
        self.settings = settings or ArtSettings()
        self._learner, self._icons = ScoreLearner(self.settings.digits), IconCounter()
        self._sides: _Sides | None = None
        self._figures, self._fewest_pills, self._eaten = Figures(), 0, 0

    def read(self, image: Rgb, maze: Box, pitch: Floats, pills_left: int) -> Figures:
        """`maze` is the whole board in the image, and `pitch` a tile's width and height."""
        if not -_HIDDEN_PILLS <= (gone := self._fewest_pills - pills_left) <= 0:
            self._fewest_pills = pills_left
            self._eaten += gone * (0 < gone < _HIDDEN_PILLS)
        if self._sides is None or self._sides.made_for != (image.shape, maze):
            self._sides, self._learner.tracks = _Sides(image, maze, pitch), []
        if (lines := self._sides.read(image, self._learner.digits)) is None:
            return self._figures
        words = sorted(labelled_words(lines), key=lambda word: word.box)
        track = self._score_track(words, pitch / 8, maze[:2] - pitch * (0, 3))
        score, is_plain = (track.word.value, track.is_plain) if track else (None, True)
        # The leftmost of each meaning is kept, since the high score may show a level too.
        written = {w.meaning: w.value for w in reversed(words) if w.value in range(_TOO_MANY)}
        icons, fruits = self._icons.count(lines, image, maze, min(pitch))
        icons = icons if icons in range(_TOO_MANY) else None  # So many are a page's background.
        lives, level = written.get("lives", icons), written.get("level") or None
        may_be = score is None and any(word.meaning in (None, "score") for word in words)
        self._figures = Figures(
            score, lives, fruits, level, may_be, score is not None and not is_plain
        )
        return self._figures

    def _score_track(self, words: list[Word], scale: Floats, zero: Floats) -> Track | None:
        """The score's track. A profile's point `p` lies at `p * scale + zero` in the image."""
        track, tracks = self._learner.watch(words, self._eaten), self._learner.tracks
        if track and track.is_counting:  # The high score may rise with it, so both places are kept.
            boxes = np.array([each.word.box for each in tracks if each.value == track.value])
            middles = np.rint((boxes[:, :2] + boxes[:, 2:] / 2 - zero) / scale).astype(int).tolist()
            places = tuple((x, y) for x, y in middles if 0 <= x <= 224 and 0 <= y <= 288)
            update = {"score_places": places, "digits": self._learner.digits}
            self.settings = self.settings.model_copy(update=update)
        spots = (self.settings.score_places or [np.add(self.settings.score, 4)]) * scale + zero
        bare = [t for t in tracks if t.word in words and not t.meaning and t.word.text[-1] == "0"]
        bare = [each for each in bare if not each.steps.keys() & {1, -1}]  # Those are clocks.
        at = (t for t in bare if any(is_near(t.word.box, Box(x, y, 1, 1), 1) for x, y in spots))
        return track or min(at, key=lambda each: each.word.value or 0, default=None)


class _Sides:
    """The four strips round the maze. They overlap, so each line is whole in at least one."""

    def __init__(self, image: Rgb, maze: Box, pitch: Floats) -> None:
        self.made_for, self._tile = (image.shape, maze), round(max(pitch))
        left, top, across, down = grown(maze, 1, 1, image)  # The walls may be blurred.
        (height, width, _), right, bottom = image.shape, left + across, top + down
        boxes = [Box(0, 0, width, top), Box(0, bottom, width, height - bottom)]
        boxes += [Box(0, 0, left, height), Box(right, 0, width - right, height)]
        self._lines = {box: list[Line]() for box in boxes if 2 * min(box[2:]) > self._tile}
        self._kept = {box: np.zeros(crop(image, box).shape, np.uint8) for box in self._lines}
        self._rows = {box: np.arange(box.height) for box in self._lines}

    def read(self, image: Rgb, digits: Digits) -> list[Line] | None:
        """The lines, or `None` if nothing changed. A line that overlaps a larger is dropped, since
        it is a piece of that one or the holes in its letters."""
        has_changed, tile = False, self._tile
        for box, kept in self._kept.items():
            if _copy_if_changed(crop(image, box), kept, self._rows[box], tile // 8 + 1):
                has_changed, lines = True, [*lines_in(kept, box, tile, digits)]
                # Whatever appears between the lines is tall enough to show in every fourth row.
                rows = (np.arange(line.box.height) + line.box.top - box.top for line in lines)
                self._lines[box], self._rows[box] = lines, np.r_[0 : box.height : 4, *rows]
        if not has_changed:
            return None
        found = sorted(chain(*self._lines.values()), key=lambda it: it.box.width * it.box.height)
        pieces = [a for a, b in combinations(found, 2) if is_near(a.box, b.box, 0)]
        return [line for line in found if not any(line is piece for piece in pieces)]


@inner_kernel
def _copy_if_changed(strip: Rgb, kept: Rgb, rows: Ints, step: int) -> bool:
    """Copy `strip` to `kept` if they differ. Comparing diagonals is enough to cross each stroke."""
    gap = 0
    for y in rows:
        for x in range(y % step, strip.shape[1], step):
            for channel in range(3):
                gap = max(gap, abs(int64(strip[y, x, channel]) - int64(kept[y, x, channel])))
    for y in range(len(strip) if gap > _NOISE else 0):
        for x in range(strip.shape[1]):
            kept[y, x, 0], kept[y, x, 1], kept[y, x, 2] = strip[y, x]
    return gap > _NOISE
