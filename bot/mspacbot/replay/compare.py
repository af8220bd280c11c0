"""Where a rerun departs from what was recorded."""

import json
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from mspacbot.agents.registry import create_agent
from mspacbot.core.records import DamageError
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import Segment
from mspacbot.recording.rows import READING_FIELDS, changed_fields, dump, row_of
from mspacbot.replay.rerun import Pair, Rerun


@dataclass
class Difference:
    frame: int
    stage: str
    field: str
    recorded: Any
    now: Any


@dataclass
class Verification:
    identical: int = 0
    unchecked: int = 0
    """The frames just after a gap, which cannot be checked since their snapshot is lost."""
    difference: Difference | None = None

    def describe(self, frames: int) -> list[str]:
        if (found := self.difference) is None:
            return [f"Identical on {self.identical:,} of {frames:,} frames."]
        return [
            f"Frame {found.frame} differs: stage {found.stage}, field {found.field}.",
            f"  recorded: {textwrap.shorten(json.dumps(found.recorded), 300)}",
            f"  now:      {textwrap.shorten(json.dumps(found.now), 300)}",
        ]


def verify(rerun: Rerun, pairs: Iterable[Pair]) -> Verification:
    """Stops at the first difference, in a step or in the snapshot that follows it."""
    segments = {each.head.first: each for each in rerun.recording.segments if each.has_snapshot}
    result = Verification()
    for pair in pairs:
        if rerun.damaged_at is not None:
            result.difference = Difference(rerun.damaged_at, "snapshot", "memory", "damaged", None)
        elif not pair.is_restored:
            result.unchecked += 1
        elif difference := _first_difference(pair):
            result.difference = difference
        else:
            result.identical += 1
            if following := segments.get(pair.recorded.state.frame + 1):
                result.difference = _snapshot_difference(following, rerun)
        if result.difference:
            break
    return result


def _snapshot_difference(segment: Segment, rerun: Rerun) -> Difference | None:
    """A snapshot must be equal if the code is the same, and otherwise only undamaged."""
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
        # Compare the stored forms, in which equal mazes are equal and so are two NaNs.
        before, now = from_json(dump(recorded[field])), from_json(dump(again[field]))
        if before != now and (field, before) != ("rules", None):  # 0.2.0 stored no rules.
            stage = "reader" if field in READING_FIELDS else "agent"
            return Difference(pair.recorded.state.frame, stage, field, before, now)
    return None
