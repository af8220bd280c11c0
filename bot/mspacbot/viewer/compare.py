"""Where a rerun departs from what was recorded."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import from_json

from mspacbot.agents.registry import create_agent
from mspacbot.core.records import DamageError
from mspacbot.core.state import Phase
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import Segment
from mspacbot.recording.rows import READING_FIELDS, changed_fields, dump, row_of
from mspacbot.viewer.rerun import Pair, Rerun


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


def verify(rerun: Rerun, progress: Callable[[Iterable[Pair]], Iterable[Pair]] = iter) -> Verdict:
    """Stops at the first difference, in a step or in the snapshot that follows it."""
    segments = {each.head.first: each for each in rerun.recording.segments if each.has_snapshot}
    identical = unchecked = 0
    for pair in progress(rerun.pairs()):
        difference = None
        if rerun.damaged_at is not None:
            difference = Difference(rerun.damaged_at, "snapshot", "memory", "damaged", None)
        elif not pair.anchored:
            unchecked += 1
        elif not (difference := _first_difference(pair)):
            identical += 1
            if following := segments.get(pair.recorded.state.frame + 1):
                difference = _snapshot_difference(following, rerun)
        if difference:
            return Verdict(identical, unchecked, difference)
    return Verdict(identical, unchecked, None)


def _snapshot_difference(segment: Segment, rerun: Rerun) -> Difference | None:
    """Other code may rightly remember other things, but never impossible ones."""
    stored, frame = segment.snapshot() or {}, segment.head.first
    if rerun.is_exact:
        for part, now in from_json(dump(rerun.pipeline.save())).items():
            if stored.get(part) != now:
                return Difference(frame, "snapshot", part, stored.get(part), now)
        return None
    agent = Onlooker() if rerun.agent.loaded_as else create_agent(rerun.agent.name)
    with suppress(Exception):  # Another version's data can fail in any way.
        try:
            Pipeline(agent, 0, rerun.recording.edition).restore(stored)
        except DamageError as error:
            return Difference(frame, "snapshot", "memory", f"damaged: {error}", None)
    return None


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
