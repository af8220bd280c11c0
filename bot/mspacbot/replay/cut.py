"""Cuts a clip that replays and verifies by itself."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.times import parse_seconds
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import Expectation
from mspacbot.recording.writer import Recorder
from mspacbot.replay.origin import origin_at
from mspacbot.replay.rerun import OWN_AGENT_HINT, Rerun, version_label

_TIME = re.compile(r"[\d.].*[A-Za-z]")
_ROUNDING_SECONDS = 0.001


def in_frames(span: str, recording: Recording) -> str:
    """Turn each end of `A:B` that is a time, such as 5s, into the number of a frame."""
    ends = span.split(":")
    for index, text in enumerate(ends):
        if _TIME.fullmatch(text.strip()):
            frame = _frame_at(parse_seconds(text), recording)
            if index == 0 and frame == recording.frames.stop:
                length = f"{recording.segments[-1].head.seconds:.1f}s"
                raise InputError(f"The recording ends before {text}. Choose within 0s:{length}.")
            ends[index] = str(frame)
    return ":".join(ends)


def _frame_at(seconds: float, recording: Recording) -> int:
    """The first frame at least `seconds` after the start, as the viewer's clock counts."""
    seconds, began = seconds - _ROUNDING_SECONDS, recording.start_time
    later = (each for each in recording.segments if each.head.seconds >= seconds)
    states = (step.state for segment in later for step in recording.decode(segment))
    frames = (state.frame for state in states if state.time - began >= seconds)
    return next(frames, recording.frames.stop)


def cut(rerun: Rerun, frames: range, path: Path, expectations: Sequence[Expectation] = ()) -> None:
    """The clip is a rerun, since only that gives the pipeline's memory at its first frame."""
    recording, header = rerun.recording, rerun.recording.header
    pairs = rerun.pairs(frames)
    first = next(pairs, None)
    if first is None:
        raise InputError(f"Frames {frames.start}:{frames.stop} are missing. Choose others.")
    snapshots = chain([rerun.opening_snapshot], iter(rerun.pipeline.save, None))
    forgotten: Plain = {}
    if rerun.has_substitute:  # The substitute agent's memory must not pass for the recorded one's.
        forgotten = {"agent": {}}
        rerun.remarks[0] = (
            f"The clip has the decisions of {header.agent!r} but not its memory, since it cannot "
            f"be run as it was recorded. {OWN_AGENT_HINT}"
        )
    inherited = [
        each.model_copy(update={"start": part.start, "stop": part.stop})
        for each in header.expectations
        if (part := range(max(each.start, frames.start), min(each.stop, frames.stop)))
    ]
    if rerun.has_substitute and any(each.tests_the_agent for each in (*inherited, *expectations)):
        raise InputError(
            f"That expectation is a test of {header.agent!r}, which cannot be run as it was "
            f"recorded. {OWN_AGENT_HINT}"
        )
    with Recorder(
        path,
        rerun.agent,
        header.seed,
        header.public_source,
        lambda: (saved := next(snapshots)) and saved | forgotten,
        expectations=[*inherited, *expectations],
        origin=origin_at(recording, first.recorded.state.frame),
        is_footage=header.is_footage,
        decided_by=header if rerun.has_substitute else None,
        must_be_whole=True,
    ) as recorder:
        for pair in chain([first], pairs):
            decision = (pair.recorded if rerun.has_substitute else pair.again).decision
            recorder.add(replace(pair.again, decision=decision))
            frame = pair.again.state.frame
            notes = [note.text for note in recording.notes if note.frame == frame]
            labels = [version_label(recording), *rerun.remarks] if pair is first else []
            for text in filter(None, labels + notes):
                recorder.note(text)
