"""Learn where a program writes its score, and in what digits, by watching it count.

A pill is 10 points. So the score is the word whose last glyph stays while the one before it
changes, which a clock, a level or a count of frames does not do. And that glyph goes through all
ten digits in turn, carrying to the next as it comes to 0.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from mspacbot.core.arrays import Picture
from mspacbot.core.profile import ArtSettings, Column, GlyphText, Row
from mspacbot.vision.arcade.glyphs import gaps_to, name_of
from mspacbot.vision.arcade.numbers import Meaning, Panel, read_panel
from mspacbot.vision.arcade.text import Word

_SAME_GAP = 0.02
"""Between two views of one glyph. The likest digits, such as 0 and 8, lie over 0.05 apart."""
_STRAY_PIXELS = 2
_RISES_TO_PLACE = 3
_VOTES_TO_FOLLOW = 2
_MOST_RISES = 100
_SURE = 0.99
_PLAIN = 0.985
"""Measured: the network is surer than this of the remake's digits, and less so of a misread one."""


class Tail(NamedTuple):
    """The end of a word."""

    x: Column
    y: Row
    """The middle of its last glyph."""
    glyphs: list[GlyphText]
    """The last three, from the last."""

    def is_near(self, x: int, y: int) -> bool:
        return max(abs(self.x - x), abs(self.y - y)) <= _STRAY_PIXELS


class Rise(NamedTuple):
    x: Column
    y: Row
    before: GlyphText
    after: GlyphText
    carries: bool


@dataclass
class ScoreLearner:
    """Every field is plain data, so `asdict` saves it."""

    tails: list[Tail] = field(default_factory=list)
    rises: list[Rise] = field(default_factory=list)
    knows_digits: bool = False

    def watch(self, picture: Picture, settings: ArtSettings) -> ArtSettings:
        """The same settings, unless this picture has taught something."""
        if self.knows_digits and settings.score_places:
            return settings
        panel = read_panel(picture, settings)
        old, self.tails = self.tails, _tails_in(panel)
        if self.tails == old or not (rises := self._rises_from(old)):
            return settings
        self.rises = [*self.rises, *rises][-_MOST_RISES:]
        if not self.knows_digits and (digits := _digits_of(self.rises)):
            self.knows_digits = True
            names = [name_of(digit) for digit in digits]
            if any(name != str(n) or chance < _SURE for n, (name, chance) in enumerate(names)):
                settings = settings.model_copy(update={"digits": digits})
        if not settings.score_places:
            places = self._places(rises, read_panel(picture, settings))
            settings = settings.model_copy(update={"score_places": places}) if places else settings
        return settings

    def is_counting(self, word: Word) -> bool:
        """Whether the word has risen as a score does, more than once."""
        tail = _tail_of(word)
        risen = [rise.after for rise in self.rises if tail.is_near(rise.x, rise.y)]
        return len(risen) > 1 and any(_is_same(*pair) for pair in product(risen, tail.glyphs[1:2]))

    def _rises_from(self, old: list[Tail]) -> list[Rise]:
        rises = []
        for now in self.tails:
            was = next((tail for tail in old if tail.is_near(now.x, now.y)), now)
            same = [_is_same(*pair) for pair in zip(was.glyphs, now.glyphs, strict=False)]
            if same[:2] == [True, False]:
                carries = len(was.glyphs) != len(now.glyphs) or not all(same[2:])
                before, after = self._first_view(was.glyphs[1]), self._first_view(now.glyphs[1])
                rises.append(Rise(now.x, now.y, before, after, carries))
        return rises

    def _first_view(self, glyph: str) -> str:
        views = dict.fromkeys(view for rise in self.rises for view in (rise.before, rise.after))
        return next((view for view in views if _is_same(view, glyph)), glyph)

    def _places(self, rises: list[Rise], panel: Panel) -> tuple[tuple[int, int], ...]:
        """All that have just risen, once one has risen often. A label is not gainsaid."""
        has_label = bool(panel.labelled(Meaning.SCORE))
        places = tuple(
            (x, y)
            for x, y, *_ in rises
            if (numbers := [number for number in panel.numbers if number.lies_at(x, y)])
            and all(each.meaning is (Meaning.SCORE if has_label else None) for each in numbers)
        )
        counts = Counter((rise.x, rise.y) for rise in self.rises)
        return places if any(counts[place] >= _RISES_TO_PLACE for place in places) else ()


def may_be_misread(score: int | None, picture: Picture, settings: ArtSettings) -> bool:
    if score is None:
        return False
    words = (word for word in read_panel(picture, settings).words if str(score) in word.text)
    names = (name_of(glyph.shape, settings.digits) for word in words for glyph in word.glyphs)
    return any(name.isdigit() and chance < _PLAIN for name, chance in names)


def _digits_of(rises: list[Rise]) -> tuple[str, ...] | None:
    """If the likeliest rises make a round of ten glyphs, with one carry in it."""
    votes = Counter(rises)
    sure = [rise[2:] for rise, count in reversed(votes.most_common()) if count >= _VOTES_TO_FOLLOW]
    follows = {before: (after, carries) for before, after, carries in sure}
    for zero in (after for after, carries in follows.values() if carries):
        digits = [zero]
        while len(digits) < 10 and digits[-1] in follows and not follows[digits[-1]][1]:
            digits.append(follows[digits[-1]][0])
        if len(set(digits)) == 10 and follows.get(digits[-1]) == (zero, True):
            return tuple(digits)
    return None


@lru_cache(maxsize=1)
def _tails_in(panel: Panel) -> list[Tail]:
    return [_tail_of(word) for word in panel.words]


def _tail_of(word: Word) -> Tail:
    last = word.glyphs[-1]
    glyphs = [glyph.shape for glyph in word.glyphs[:-4:-1]]
    return Tail((last.left + last.right) // 2, word.top + word.height // 2, glyphs)


@lru_cache(maxsize=1024)
def _is_same(glyph: str, other: str) -> bool:
    return glyph == other or bool(gaps_to(glyph, (other,))[0] < _SAME_GAP)
