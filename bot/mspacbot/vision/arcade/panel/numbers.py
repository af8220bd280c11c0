"""The words of a panel, and what the labels among them say of the numbers."""

import re
from itertools import pairwise, product
from typing import NamedTuple

from mspacbot.core.arrays import Box
from mspacbot.vision.arcade.panel.glyphs import LOOKALIKES
from mspacbot.vision.arcade.panel.text import Glyph, Line, gaps, is_near, union

# A dot stands for a letter that is often misread. A blurred colon after a label reads as "?".
_LABELS = {
    "other": "(?:HI.H|H..H|HI|TOP|BEST)(?:SC.RE)?|RECORD|2UP|TIME|CREDITS?|FPS",
    "score": "SC.RE|[^0-9]CORE|S.ORE|SCO.E|SCOR[^0-9]|POINTS|1UP",
    "lives": "L.VES|LI.ES|LIV.S|UVES|LIFE",
    "level": "L.VE[LI]|LE.E[LI]|STAGE|ROUND|LVL?|L(?=[0-9]+$|$)",
}
_ANY = "|".join(_LABELS.values())
_NAMED = "|".join(rf"(?P<{meaning}>{labels})(?:\?$)?" for meaning, labels in _LABELS.items())
_WORD = re.compile(rf"{_NAMED}|\d+(?=$|{_ANY})|.+?(?=$|{_ANY})".translate(LOOKALIKES))
_LEAST_CHANCE, _LEAST_EVENNESS, _DIGITS = 0.5, 0.65, 9
_WIDEST_PITCH, _NARROWEST_SPACE, _PHRASE_GAP = 1.65, 0.45, 1.7
_AFTER_GAP, _BELOW_GAP, _ASKEW_GAP = 8, 4, 2
"""The six distances above are in heights of the lettering."""


class Word(NamedTuple):
    text: str
    box: Box
    glyphs: list[Glyph]
    meaning: str | None
    value: int | None


def labelled_words(lines: list[Line]) -> list[Word]:
    """The words that are not labels, with their labels' meanings. Nearest pairs are made first."""
    everything = [word for line in lines for word in _words_of(line)]
    labels = dict(enumerate(word for word in everything if word.meaning))
    words, pairs = [word for word in everything if not word.meaning], []
    for (key, label), (index, word) in product(labels.items(), enumerate(words)):
        across, down = (gap / label.box.height for gap in gaps(label.box, word.box))
        doubt = 2 * any(map(str.isalpha, word.text))
        if label.box.left < word.box.left and is_near(label.box, word.box, _AFTER_GAP):
            pairs.append((doubt + across / 4, key, index))
        elif label.box.top < word.box.top and -0.5 < down <= _BELOW_GAP and across <= _ASKEW_GAP:
            pairs.append((doubt + 1 + down / 4 + max(across, 0), key, index))
    for _, key, index in sorted(pairs):
        if key in labels and not words[index].meaning:
            words[index] = words[index]._replace(meaning=labels.pop(key).meaning)
    return words


def _words_of(line: Line) -> list[Word]:
    glyphs, words = line.glyphs, list[Word]()
    spaces = [at for at, pair in enumerate(pairwise(glyphs), 1) if _is_space(*pair, line.box)]
    names = "".join(glyph.name for glyph in glyphs)
    for start, end in pairwise([0, *spaces, len(glyphs)]):
        for match in _WORD.finditer(names, start, end):
            part, meaning = glyphs[slice(*match.span())], match.lastgroup
            box = union(*(glyph.box for glyph in part))
            # A word just before SCORE says whose it is, as HIGH does.
            is_phrase = meaning == "score" and words and is_near(words[-1].box, box, _PHRASE_GAP)
            if is_phrase and (len(words[-1].text) > 1 or words[-2:][0].meaning == "other"):
                box, meaning = union(words[-1].box, box), words.pop().meaning
            words.append(Word(match[0], box, part, meaning, _value_of(match[0], part, box.height)))
    return words


def _value_of(text: str, glyphs: list[Glyph], height: int) -> int | None:
    """The word's number, if any. Whole digits are equally tall and, except 1, equally wide."""
    widths = [glyph.box.width for glyph in glyphs if glyph.name != "1"] or [1]
    is_even = min(widths) >= _LEAST_EVENNESS * min(max(widths), height)
    is_plain = all(g.chance >= _LEAST_CHANCE and g.box.height >= 0.75 * height for g in glyphs)
    return int(text) if text.isdigit() and len(text) <= _DIGITS and is_even and is_plain else None


def _is_space(before: Glyph, glyph: Glyph, line: Box) -> bool:
    """A thin 1 may stand far from its neighbours, so digits are measured middle to middle."""
    widths, gap = (before.box.width, glyph.box.width), gaps(before.box, glyph.box)[0]
    if before.name.isalpha():
        return gap >= _NARROWEST_SPACE * max(line.height, *widths)
    return gap + sum(widths) / 2 > _WIDEST_PITCH * max(line.height, *widths)
