"""Who played each frame of a recording, and whether their moves were seen."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from mspacbot.core.errors import InputError
from mspacbot.core.joystick import Joystick
from mspacbot.recording.schema import PERSON, UNKNOWN, Header

_UNEXPLAINED_TURNS = 2
"""This many turns with no key down show that a gamepad steered her. One may be a misreading."""


class FrameRun(NamedTuple):
    """Consecutive frames with the same player, keys and direction."""

    frame: int
    frames: int
    by_person: bool
    held: str
    heading: int | None
    """Her direction, while she is in play."""


class Stretch(NamedTuple):
    """Frames of one player. A stretch lasts until the next one begins."""

    first_frame: int
    player: str
    moves_seen: bool


class Players:
    def __init__(self, header: Header, runs: list[FrameRun]) -> None:
        self.stretches: list[Stretch] = []
        self.unseen_frames = 0
        on_keys = {each.by_person for each in runs if each.held != Joystick.NOOP.name}
        last_key = Joystick.NOOP
        for (by_person, held), group in groupby(runs, lambda each: (each.by_person, each.held)):
            run, player = list(group), header.player(by_person)
            if held != Joystick.NOOP.name:
                last_key, seen = Joystick[held], True
            elif header.is_footage or (by_person and by_person not in on_keys):
                seen = False
            else:  # In a game that can be run again, nothing but the keys has steered her.
                seen = bool(header.origin) or _turns(run, last_key) < _UNEXPLAINED_TURNS
            self.unseen_frames += 0 if seen else sum(each.frames for each in run)
            stretch = Stretch(run[0].frame, player if seen or by_person else UNKNOWN, seen)
            if not self.stretches or stretch[1:] != self.stretches[-1][1:]:
                self.stretches.append(stretch)

    @property
    def names(self) -> list[str]:
        return sorted({each.player for each in self.stretches})

    def at(self, frame: int) -> Stretch:
        index = bisect_right(self.stretches, frame, key=lambda each: each.first_frame)
        return self.stretches[max(index - 1, 0)]

    def require_moves(self, name: str) -> None:
        """Refuse a recording that has no moves to learn from."""
        if not any(each.moves_seen for each in self.stretches):
            why = (
                "no key was pressed, as with a gamepad" if PERSON in self.names else "it is footage"
            )
            raise InputError(f"No moves are known in {name}: {why}. Leave it out.")


def _turns(run: Iterable[FrameRun], last_key: Joystick) -> int:
    """Count the turns that the last key does not explain. Some programs remember that key."""
    pairs = pairwise(each.heading for each in run)
    return sum(
        None not in pair and pair[1] not in (pair[0], *last_key.directions) for pair in pairs
    )
