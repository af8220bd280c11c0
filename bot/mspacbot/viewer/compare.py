"""Where a rerun departs from what was recorded."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import from_json

from mspacbot.core.state import Phase
from mspacbot.recording.rows import READING_FIELDS, changed_fields, dump, row_of
from mspacbot.viewer.rerun import Pair


class Difference(NamedTuple):
    frame: int
    stage: str
    field: str
    recorded: Any
    now: Any


class Verdict(NamedTuple):
    identical: int
    unchecked: int
    """Frames just after a gap, for which the pipeline's memory is lost."""
    difference: Difference | None


@dataclass
class Disagreement:
    """From frame `start` up to, but not with, `stop`."""

    start: int
    stop: int
    recorded: str
    other: str
    state: str | None


def verify(pairs: Iterable[Pair]) -> Verdict:
    """Stops at the first difference."""
    identical = unchecked = 0
    for pair in pairs:
        if not pair.anchored:
            unchecked += 1
        elif difference := _first_difference(pair):
            return Verdict(identical, unchecked, difference)
        else:
            identical += 1
    return Verdict(identical, unchecked, None)


def _first_difference(pair: Pair) -> Difference | None:
    recorded, again = row_of(pair.recorded), row_of(pair.again)
    for field in changed_fields(again, recorded):
        # As stored, equal mazes are equal, and so are two numbers that are not numbers.
        before, now = from_json(dump(recorded[field])), from_json(dump(again[field]))
        if before != now:
            stage = "reader" if field in READING_FIELDS else "agent"
            return Difference(pair.recorded.state.frame, stage, field, before, now)
    return None


def find_disagreements(pairs: Iterable[Pair]) -> tuple[list[Disagreement], int]:
    """The stretches of play with another move, and how many frames of play there were."""
    stretches: list[Disagreement] = []
    played = 0
    for recorded, again, _ in pairs:
        if recorded.state.phase is not Phase.PLAY:
            continue
        played += 1
        frame, was, other = recorded.state.frame, recorded.decision.move, again.decision.move
        if was is other:
            continue
        last = stretches[-1] if stretches else None
        if last and (last.stop, last.recorded, last.other) == (frame, was.name, other.name):
            last.stop += 1
        else:
            state = again.decision.state
            stretches.append(Disagreement(frame, frame + 1, was.name, other.name, state))
    return stretches, played
