"""Where a rerun departs from a recording: in anything at all, or in the way that she is sent."""

import json
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pydantic_core import from_json

from mspacbot.agents.registry import create_agent
from mspacbot.core.joystick import Joystick
from mspacbot.core.records import DamageError
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.forecast import Forecast
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import Segment
from mspacbot.recording.rows import READING_FIELDS, changed_fields, dump, row_of
from mspacbot.replay.rerun import Pair, Rerun

_STRETCHES_SHOWN = 20
_TURN_FRAMES = 2
"""In either edition, a key that can turn her has done so within this many frames."""
_TIMING_FRAMES = 4
"""Two agents agree if they take the same turn within this many frames."""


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


@dataclass
class Disagreement:
    """A stretch of play, `range(start, stop)`, in which two agents choose different moves."""

    start: int
    stop: int
    recorded: str
    other: str
    state: str | None
    frames: int = 1
    """How many of the frames differ. A stretch continues over a brief agreement."""


def find_disagreements(pairs: Iterable[Pair]) -> tuple[list[Disagreement], int]:
    """The stretches of play with another move, and how many frames of play there were.

    A different move counts only from the frame on which it would change her course. So a turn that
    is pressed early, or taken a moment sooner, is no disagreement.
    """
    stretches: list[Disagreement] = []
    played = 0
    for (is_play, was, other), run in groupby(pairs, _moves):
        matters = False
        for recorded, again, _ in run:
            frame, played = recorded.state.frame, played + is_play
            if stretches and _is_only_sooner(stretches[-1], frame, was):
                stretches.pop()
            if not matters and is_play and was is not other:
                matters = _changes_course(again.state, was, other)
            if matters:
                new = Disagreement(frame, frame + 1, was.name, other.name, again.decision.state)
                if stretches and _continues(stretches[-1], new):
                    stretches[-1].stop, stretches[-1].frames = new.stop, stretches[-1].frames + 1
                else:
                    stretches.append(new)
    return stretches, played


def _continues(last: Disagreement, new: Disagreement) -> bool:
    is_alike = (last.recorded, last.other) == (new.recorded, new.other)
    return is_alike and new.start - last.stop <= _TIMING_FRAMES


def _moves(pair: Pair) -> tuple[bool, Joystick, Joystick]:
    recorded, again, _ = pair
    played = recorded.state.held if recorded.by_person else recorded.decision.move
    return recorded.state.phase is Phase.PLAY, played, again.decision.move


def _changes_course(state: GameState, one: Joystick, other: Joystick) -> bool:
    if state.inferred is None:
        return True
    now = Forecast(state)
    return now.after(one, _TURN_FRAMES).player != now.after(other, _TURN_FRAMES).player


def _is_only_sooner(stretch: Disagreement, frame: int, recorded: Joystick) -> bool:
    return stretch.other == recorded.name and frame - stretch.start <= _TIMING_FRAMES


def describe_disagreements(stretches: list[Disagreement]) -> Iterator[str]:
    longest = sorted(stretches, key=lambda each: each.start - each.stop)[:_STRETCHES_SHOWN]
    for each in sorted(longest, key=lambda each: each.start):
        frames, reason = f"{each.start}:{each.stop}", f" ({each.state})" if each.state else ""
        yield f"  frames {frames:<14} {each.other} instead of {each.recorded}{reason}"
    if len(stretches) > len(longest):
        yield f"Those are the longest of {len(stretches)}; the viewer and --json have all."
