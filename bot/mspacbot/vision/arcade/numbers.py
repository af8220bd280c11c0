"""The numbers above and below the maze, and which of them are the score and the level."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mspacbot.core.arrays import Box, Picture
from mspacbot.core.profile import ArtSettings
from mspacbot.editions.scoring import PILL_POINTS
from mspacbot.vision.arcade.glyphs import LOOKALIKES
from mspacbot.vision.arcade.text import Word, words_in

ABOVE, BELOW = slice(0, 22), slice(274, 288)
"""The picture's rows, clear of the walls and their blur."""
DIGIT_WIDTH, DIGIT_HEIGHT, MOST_DIGITS = 8, 9, 7
"""As the machine and the remake write the score."""


class Meaning(Enum):
    OTHER = auto()
    SCORE = auto()
    LEVEL = auto()


# A dot stands for a letter that has no name among the glyphs, or is often misread.
_LABELS = {
    Meaning.OTHER: r"HI.H|H..H|\bHI|TOP|.EST\b|RECOR.|2UP|LIVES|TIME|CRE.ITS?|FPS",
    Meaning.SCORE: r"[S?]C.RE|S\?ORE|SCO\?E|SCOR\?|IUP|POINTS",
    Meaning.LEVEL: r"LEVE[LI]|STA.E|ROUN.|LVL?|L",
}
_ANY_LABEL = "|".join(_LABELS.values()).translate(LOOKALIKES)
_TOKEN = re.compile(
    rf"(?:{_ANY_LABEL}):?|(?P<digits>\d{{1,9}})(?=$|{_ANY_LABEL})|.+?(?=$|{_ANY_LABEL})"
)
_PHRASE_GAP, _LABEL_GAP, _ASKEW_GAP, _PLACE_GAP = 2, 6, 1.5, 2
"""Across, in heights of the line: between words of a label; from it to a number after it, and to
one below it; and from a number that has grown or shrunk to where it was learnt."""
_SLACK_PIXELS = 3
_LEAST_EVENNESS = 0.65
_MOST_LEVELS = 999

_Place = tuple[int, int]


class Token(NamedTuple):
    text: str
    box: Box
    is_number: bool


class Number(NamedTuple):
    text: str
    box: Box
    meaning: Meaning | None
    """By its label."""
    label: Box | None

    def lies_at(self, x: int, y: int) -> bool:
        is_level = self.box.top <= y < self.box.top + self.box.height
        return is_level and _gap(self.box, Box(x, y, 1, 1)) <= _PLACE_GAP * self.box.height


@dataclass(frozen=True, eq=False)
class Panel:
    """Equal pixels give the same object, so what follows from them is worked out once."""

    words: list[Word]
    numbers: list[Number]

    def score(self, settings: ArtSettings) -> int | None:
        """The high score may rise with it, but is never the lower."""
        return _score_in(self, settings.score_places, settings.score)

    @cached_property
    def level(self) -> int | None:
        levels = set(self.labelled(Meaning.LEVEL))
        return levels.pop() if len(levels) == 1 and 0 < min(levels) <= _MOST_LEVELS else None

    def labelled(self, meaning: Meaning) -> list[int]:
        return [int(number.text) for number in self.numbers if number.meaning is meaning]


@lru_cache(maxsize=1)
def _score_in(panel: Panel, places: tuple[_Place, ...], usual: _Place) -> int | None:
    # A lone digit other than 0 is more likely a part of a frame.
    if labelled := [n for n in panel.labelled(Meaning.SCORE) if not 0 < n < PILL_POINTS]:
        return min(labelled)
    bare = [number for number in panel.numbers if not number.meaning and number.text[-1] == "0"]
    if places:
        at = [[int(each.text) for each in bare if each.lies_at(*place)] for place in places]
        return min(at)[0] if all(len(values) == 1 for values in at) else None
    left, top = usual
    for text, box, *_ in bare:
        stray = max(abs(box.left + box.width - left - DIGIT_WIDTH), abs(box.top - top))
        if stray <= _SLACK_PIXELS:
            return int(text)
    return None


def read_panel(picture: Picture, settings: ArtSettings) -> Panel:
    return _whole_panel(picture[ABOVE].tobytes(), picture[BELOW].tobytes(), settings.digits)


@lru_cache(maxsize=4)
def _whole_panel(upper: bytes, lower: bytes, digits: tuple[str, ...]) -> Panel:
    above = _panel_in(upper, ABOVE.start, ABOVE.stop, digits)
    below = _panel_in(lower, BELOW.start, BELOW.stop, digits)
    return Panel(above.words + below.words, above.numbers + below.numbers)


@lru_cache(maxsize=8)
def _panel_in(pixels: bytes, top: int, bottom: int, digits: tuple[str, ...]) -> Panel:
    strip = np.frombuffer(pixels, np.uint8).reshape(bottom - top, -1)
    strip = np.pad(strip[:, 1:-1], ((0, 0), (1, 1)))  # What lies round the game may bleed in.
    words = words_in(strip, top, digits)
    tokens = _tokens_of(words)
    numbers: list[Number] = []
    for token in filter(lambda token: token.is_number, tokens):
        label = _label_of(token.box, tokens)
        meaning = label and _meaning_of(label.text)
        before = numbers[-1] if numbers and _follows(token.box, numbers[-1].box) else None
        if meaning is Meaning.LEVEL and before and before.meaning is Meaning.OTHER:
            meaning = Meaning.OTHER  # The level at which the high score was made.
        numbers.append(Number(token.text, token.box, meaning, label and label.box))
    return Panel(words, numbers)


def _tokens_of(words: list[Word]) -> list[Token]:
    """Numbers and phrases, line by line."""
    tokens: list[Token] = []
    for word in words:
        for match in _TOKEN.finditer(word.text):
            part = word._replace(glyphs=word.glyphs[slice(*match.span())])
            box = part.box
            token = Token(match[0], box, bool(match["digits"]) and _is_even(part))
            last = tokens[-1] if tokens else None
            is_text = last and not (last.is_number or token.is_number)
            if last and is_text and _follows(box, last.box, _PHRASE_GAP):
                whole = last.box._replace(width=box.left + box.width - last.box.left)
                token = Token(tokens.pop().text + token.text, whole, False)
            tokens.append(token)
    return tokens


def _is_even(number: Word) -> bool:
    """All digits but 1 are about equally wide, unlike the halves of one that was cut in two."""
    widths = [glyph.right - glyph.left for glyph in number.glyphs if glyph.name != "1"]
    return not widths or min(widths) >= _LEAST_EVENNESS * min(max(widths), number.height)


def _label_of(box: Box, tokens: list[Token]) -> Token | None:
    """The phrase just before it, or else the one above, if nothing is nearer below that."""
    before = [token for token in tokens if _follows(box, token.box)]
    if before and not (nearest := max(before, key=lambda token: token.box.left)).is_number:
        return nearest
    above = [token for token in tokens if not token.is_number and _is_above(token.box, box)]
    label = min(above, key=lambda token: _gap(box, token.box), default=None)
    if label is None or _gap(box, label.box) > _ASKEW_GAP * box.height:
        return None
    below = [token.box for token in tokens if _is_above(label.box, token.box)]
    nearest_below = min(below, key=lambda each: (max(_gap(each, label.box), 0), each.left))
    return label if box == nearest_below else None


def _is_above(box: Box, other: Box) -> bool:
    return box.top + box.height <= other.top


@lru_cache(maxsize=64)
def _meaning_of(label: str) -> Meaning | None:
    """Any more to the word SCORE makes it another's."""
    other, score, level = (_LABELS[meaning].translate(LOOKALIKES) for meaning in Meaning)
    if re.fullmatch(f"({score})+:?", label):
        return Meaning.SCORE
    if re.search(f"{other}|{score}", label):
        return Meaning.OTHER
    return Meaning.LEVEL if re.fullmatch(f"({level}):?", label) else None


def _follows(box: Box, other: Box, heights: int = _LABEL_GAP) -> bool:
    is_level = abs(box.top - other.top) <= _SLACK_PIXELS
    return is_level and other.left < box.left and _gap(box, other) <= heights * box.height


def _gap(box: Box, other: Box) -> int:
    """Across. Negative if they overlap."""
    return max(box.left - other.left - other.width, other.left - box.left - box.width)
