"""Which number is the score, and what its digits look like, learnt by watching it count."""

from collections import Counter
from dataclasses import dataclass, field

from mspacbot.vision.arcade.panel.glyphs import Digits, Shape, gap
from mspacbot.vision.arcade.panel.numbers import Word
from mspacbot.vision.arcade.panel.text import is_near

_SAME_GAP = 0.02
"""The largest `gap` between two views of one glyph. Even 0 and 8 lie over 0.05 apart."""
_LEAST_RISES, _LEAST_RISES_BY_ONE, _VOTES_TO_FOLLOW, _MOST_KEPT = 3, 15, 2, 64
"""Rising by 1 or 2 needs `_LEAST_RISES_BY_ONE` rises, since a clock may keep pace with pills."""
_PLAIN_CHANCE = 0.985


@dataclass(eq=False)
class Track:
    """One place in the panel. Its meaning and value are the latest read, since labels may blink."""

    word: Word
    first_eaten: int
    meaning: str | None = None
    value: int | None = None
    changes: int = 0
    steps: Counter[int] = field(default_factory=Counter)
    is_counting: bool = False
    is_plain: bool = False


class ScoreLearner:
    def __init__(self, digits: Digits) -> None:
        self.digits, self.tracks, self._tens = digits, list[Track](), Counter[tuple[str, str]]()
        self._proven = list[Shape]()  # Unsure glyphs that continued a count correctly.

    def watch(self, words: list[Word], eaten: int) -> Track | None:
        """The score's track, if it is known. `eaten` counts all pills eaten so far."""
        shown = [self._follow(word, eaten) for word in words]
        labelled = [track for track in shown if track.word.meaning == "score"]
        if labelled := labelled or [track for track in shown if track.meaning == "score"]:
            return min(labelled, key=lambda track: track.word.value or 0)
        # The score changes more often than the high score, and is larger than a count of pills.
        counting = [track for track in self.tracks if track.is_counting and not track.meaning]
        best = max(counting, key=lambda track: (track.changes, track.value), default=None)
        return best if best in shown else None

    def _follow(self, word: Word, eaten: int) -> Track:
        track = next((each for each in self.tracks if is_near(each.word.box, word.box, 0)), None)
        if track is None:
            self.tracks = [track := Track(word, eaten), *self.tracks[:_MOST_KEPT]]
        old, new = ([glyph.shape for glyph in each.glyphs[::-1]] for each in (track.word, word))
        same = [gap(*pair) < _SAME_GAP for pair in zip(old, new, strict=False)]
        track.word, track.meaning = word, word.meaning or track.meaning
        track.changes += not all(same) or len(old) != len(new)
        pills, usual = eaten - track.first_eaten, (track.steps.most_common(1) or [(10, 0)])[0][0]
        keeps_pace = pills / 3 <= track.changes <= 1.5 * pills + 2
        if word.value is not None:
            step, track.value = 0 if track.value is None else word.value - track.value, word.value
            track.steps.update([step] if step else [])
            unsure = [glyph.shape for glyph in word.glyphs if glyph.chance < _PLAIN_CHANCE]
            unsure = [it for it in unsure if all(gap(it, own) > _SAME_GAP for own in self._proven)]
            if track.is_plain and step == usual:
                self._proven, unsure = [*self._proven[-_MOST_KEPT:], *unsure], []
            track.is_plain = not unsure and not step < 0 < word.value
            least = max(_LEAST_RISES if usual > 2 else _LEAST_RISES_BY_ONE, track.changes / 3)
            track.is_counting |= keeps_pace and usual > 0 and track.steps.total() >= least
        if keeps_pace and usual == 10 and not self.digits and same[:2] == [True, False]:
            self._count_tens(old[1], new[1], zero=new[0])
        return track

    def _count_tens(self, *shapes: Shape, zero: Shape) -> None:
        """Learn the digits: at 10 points a pill, the units stay 0 and the tens go through all."""
        seen = [*{shape: 0 for step in self._tens for shape in step}, *shapes, zero]
        old, new, zero = (next(s for s in seen if gap(s, it) < _SAME_GAP) for it in (*shapes, zero))
        self._tens[old, new] += 1
        steps = reversed(self._tens.most_common())
        follows, digits = dict(step for step, votes in steps if votes >= _VOTES_TO_FOLLOW), [zero]
        while digits[-1] in follows and len(digits) <= 10:
            digits.append(follows[digits[-1]])
        if len(set(digits)) == 10 and digits[-1] == zero:
            self.digits = tuple(digits[:10])
