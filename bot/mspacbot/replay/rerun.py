"""Runs today's reader and an agent on a recording's frames."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mspacbot.agents.registry import agent_names, create_agent, loadable_name
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.frame import Frame
from mspacbot.core.records import DamageError
from mspacbot.core.step import Step
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import EVERY_FRAME, Recording, Segment
from mspacbot.recording.schema import Header, code_version

OWN_AGENT_HINT = "If it is your own, add --agent FILE.py:CLASS."
WARM_UP_FRAMES = 96
"""If a snapshot may not fit, the pipeline runs this many frames before the first one wanted."""


class Pair(NamedTuple):
    recorded: Step
    again: Step
    is_restored: bool
    """Whether the pipeline has its memory. False from a gap until the next snapshot."""

    def with_weights(self) -> Step:
        """The recorded step with the rerun's node weights, which a recording does not store."""
        again, recorded = self.again.decision, self.recorded.decision
        decision = replace(recorded, weights=again.weights, weight_shares=again.weight_shares)
        return replace(self.recorded, decision=decision)


class Rerun:
    """Without an `agent`, the recorded one plays. `remarks` lists what differs from the game."""

    def __init__(self, recording: Recording, agent: Agent | None = None) -> None:
        self.recording = recording
        self.remarks: list[str] = []
        self.has_substitute = False
        """Whether a substitute plays, since the recorded agent or its parameters do not load."""
        header = recording.header
        self.agent = agent or self._recorded_agent()
        self.pipeline = Pipeline(self.agent, header.seed, recording.edition)
        if self.agent.name == header.agent and not self.has_substitute:
            self._remark_on_parameters()
        self._same_code = header.code == code_version()
        self._same_agent = self.agent.name == header.agent and (
            agent.params.model_dump(mode="json") == header.params
            if agent
            else not self.has_substitute
        )
        self._resumed_at: int | None = None
        self.damaged_at: int | None = None
        """The frame of the latest snapshot that was found damaged."""
        self.opening_snapshot: Plain | None = None
        """The pipeline just before the first pair of the latest call to `pairs`."""

    @property
    def is_exact(self) -> bool:
        return self._same_code and self._same_agent

    def pairs(self, frames: range = EVERY_FRAME) -> Iterator[Pair]:
        self.opening_snapshot = None
        is_restored, next_frame = False, None
        for segment in self._segments_leading_to(frames):
            steps = self.recording.decode(segment)
            if segment.head.first != next_frame or (segment.has_snapshot and not is_restored):
                self._resume(segment, steps[0])
                is_restored = segment.has_snapshot or segment.head.first == 0
            next_frame = segment.head.stop
            for step in steps[: frames.stop - segment.head.first]:
                wanted = step.state.frame in frames
                if wanted and self.opening_snapshot is None:
                    self.opening_snapshot = self.pipeline.save()
                again = self._repeat(step)
                if wanted:
                    yield Pair(step, again, is_restored)

    def run_up_to(self, frame: int) -> None:
        """Leave the pipeline as it was just before that frame."""
        next(self.pairs(range(frame, frame)), None)

    def _segments_leading_to(self, frames: range) -> list[Segment]:
        latest = frames.start - (0 if self.is_exact else WARM_UP_FRAMES)
        earlier = self.recording.segments_of(range(latest + 1))
        start = next((each.head.first for each in reversed(earlier) if each.has_snapshot), 0)
        return self.recording.segments_of(range(start, max(frames.stop, frames.start + 1)))

    def _repeat(self, step: Step) -> Step:
        # An old picture is brought up to date, so that a clip of it verifies by itself.
        picture = self.pipeline.tracker.renewed(step.frame)
        frame = Frame(picture, step.state.time, self.recording.edition)
        try:
            again = self.pipeline.step(frame, step.state.held)
        except Exception:
            # A bad snapshot may fail only in use. But a fault in the user's own agent is raised.
            if self._resumed_at is None or (self.agent.loaded_as and self.pipeline.unanswered):
                raise
            self._give_up(self._resumed_at, "it cannot be played on from")
            again = self.pipeline.step(frame, step.state.held)
        if again.state.frame != step.state.frame:  # A fresh pipeline counts from 0.
            again = replace(again, state=replace(again.state, frame=step.state.frame))
        return replace(again, by_person=True) if step.by_person else again

    def _resume(self, segment: Segment, first: Step) -> None:
        """Restore as much of the segment's snapshot as this code and this agent can use."""
        self.pipeline.reset()
        self._resumed_at, snapshot = None, segment.snapshot()
        if snapshot is None:
            return
        tracker_only = snapshot | {"agent": self.agent.save()}
        try:
            if not (self._same_agent and self._restore(snapshot, first)):
                if not self._restore(tracker_only, first):
                    self._give_up(segment.head.first, "it cannot be restored")
                    return
                if self._same_agent:
                    self.remark("The agent's stored memory does not fit it: it starts afresh.")
            self._resumed_at = segment.head.first
        except DamageError as error:
            self._give_up(segment.head.first, str(error), is_damage=True)

    def _restore(self, snapshot: Plain, first: Step) -> bool:
        try:
            if self.agent.loaded_as:  # A user's agent may have changed, so try one step first.
                self.pipeline.restore(snapshot)
                self._repeat(first)
                self.pipeline.reset()
            self.pipeline.restore(snapshot)
        except DamageError:
            raise
        except Exception:  # Another version's data can fail in any way.
            self.pipeline.reset()
            return False
        return True

    def _give_up(self, frame: int, why: str, is_damage: bool = False) -> None:
        self.pipeline.art = self._resumed_at = None
        self.pipeline.reset()
        if is_damage or self._same_code:
            self.damaged_at = frame
            self.remark(f"The snapshot at frame {frame} is damaged ({why}): it starts afresh.")
        else:
            self.remark("The stored snapshot does not fit this version: it starts afresh.")

    def _recorded_agent(self) -> Agent:
        header = self.recording.header
        # A name in a recording must never cause a file to be run.
        if header.agent not in agent_names():
            agent, self.has_substitute = create_agent(), True
            self.remark(
                f"This version has no agent {header.agent!r}: {agent.name} stands in."
                f" {OWN_AGENT_HINT}"
            )
            return agent
        try:
            return create_agent(header.agent, header.params)
        except InputError:
            self.remark("The recorded parameters do not fit this version: defaults stand in.")
            self.has_substitute = True
            return create_agent(header.agent)

    def _remark_on_parameters(self) -> None:
        recorded, known = self.recording.header.params, type(self.agent.params).model_fields
        if added := [name for name in known if name not in recorded]:
            self.remark(f"The recording predates, and has no value for: {', '.join(added)}.")
        if gone := [name for name in recorded if name not in known]:
            self.remark(f"The agent no longer has: {', '.join(gone)}.")

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)


def with_recorded_params(agent: Agent, header: Header) -> Agent | None:
    """The agent with the recorded parameters, if it is the recorded one or is built on it."""
    known, recorded = type(agent.params).model_fields.keys(), header.params.keys()
    is_related = known >= recorded if agent.loaded_as else known == recorded
    if agent.name != header.agent and not (recorded and is_related):
        return None
    try:
        values = {name: header.params[name] for name in recorded if name in known}
        return create_agent(loadable_name(agent), values)
    except InputError as error:
        raise InputError(
            f"The recorded parameters do not fit {agent.name}. {error} Give others with --params."
        ) from error


def reread(
    recording: Recording, frames: range = EVERY_FRAME, agent: str | Agent | None = None
) -> Iterator[Step]:
    """The steps with today's reading, from which a `Forecast` starts, and with their weights.

    The weights come from a rerun of `agent`. By default it is the recorded one, if that can be had.
    """
    if isinstance(agent, str):
        agent = with_recorded_params(named := create_agent(agent), recording.header) or named
    if (rerun := Rerun(recording, agent)).has_substitute:
        rerun = Rerun(recording, Onlooker())
    for pair in rerun.pairs(frames):
        yield replace(pair.with_weights(), state=pair.again.state)


def version_label(recording: Recording) -> str | None:
    """The label for anything that is recomputed, if other code made the recording."""
    if recording.header.code == code_version():
        return None
    return f"Recomputed by version {code_version()}; recorded by {recording.header.code}."
