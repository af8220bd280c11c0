"""What `mspacbot replay` does with a game."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from mspacbot.agents.registry import create_agent, loadable_name
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import tell, with_progress
from mspacbot.recording.reader import Recording
from mspacbot.replay import expectations
from mspacbot.replay.compare import Disagreement, describe_disagreements, find_disagreements, verify
from mspacbot.replay.cut import cut
from mspacbot.replay.draw import has_wild_places
from mspacbot.replay.export import export
from mspacbot.replay.footage import Source, record_footage
from mspacbot.replay.rerun import OWN_AGENT_HINT, Pair, Rerun, version_label
from mspacbot.replay.timeline import Timeline


class Replay(ExitStack):
    """Each job prints its result, or with `as_json` adds it to the one object of `finish`."""

    def __init__(self, as_json: bool, force: bool) -> None:
        super().__init__()
        self._as_json, self._force = as_json, force
        self.player: Agent | None = None
        """The recorded agent, where it is the user's own and they have named it."""
        self.disagreements: list[Disagreement] = []
        self._results: Plain = {}
        self._told: set[str | None] = set()
        self._has_failed = False

    def open(self, source: Source, agent: str | None, params: Path | None, seed: int) -> None:
        named = create_agent(agent, params) if agent is not None or params else None
        self.path, self.rival = source.path, named
        if (recording := source.recording()) is None:
            # Nothing was recorded to differ from, so the chosen agent is the one that is shown.
            pipeline, self.rival = source.pipeline(named or create_agent(), seed), None
            recording = record_footage(source, pipeline, self._scratch_file())
        self.recording, header = recording, recording.header
        self._tell(*recording.missing)
        if named and named.loaded_as and named.name == header.agent:
            try:
                self.player = create_agent(loadable_name(named), header.params)
            except InputError:
                tell("The recorded parameters do not fit this agent any more: today's stand in.")
                self.player = named

    def cut(self, span: str, out: Path | None, readings: list[str], moves: list[str]) -> None:
        frames = expectations.parse_frames(span, self.recording.frames)
        expected = [expectations.parse_reading(text, frames) for text in readings]
        expected += [expectations.parse_forbidden(text, frames) for text in moves]
        path, rerun = out or self._scratch_file(), Rerun(self.recording, self.player)
        with new_file(path, self._force) as draft:
            cut(rerun, frames, draft, expected)
        self._tell(version_label(self.recording), *rerun.remarks)
        self.recording, self.path = Recording(path), out or self.path
        if out:
            self._say(f"Wrote {out}: frames {frames.start}:{frames.stop}.")
        if expected:
            self._report_expectations()

    def verify(self) -> None:
        rerun = Rerun(self.recording, self.player)
        if rerun.has_stand_in or self.player is self.rival is not None:
            raise InputError(
                f"This version cannot run {self.recording.header.agent!r} as it was recorded. "
                f"{OWN_AGENT_HINT} Or compare it with another by --agent NAME."
            )
        if self.player:  # It was named in order to be verified, not as a rival.
            self.rival = None
        result = verify(rerun, self._pairs(rerun, "Verifying"))
        self._tell(version_label(self.recording), *rerun.remarks)
        if result.unchecked:
            tell(f"{result.unchecked} frames after a gap have no snapshot to be checked from.")
        self._has_failed |= bool(result.difference or result.unchecked)
        self._results["verify"] = asdict(result) | {"same_version": rerun.is_exact}
        self._say(*result.describe(len(self.recording)))

    def check(self) -> None:
        if not self.recording.header.expectations:
            raise InputError(
                f"{self.path} carries no expectation. Cut a clip with --expect or --forbid."
            )
        self._has_failed |= not self._report_expectations()

    def compare(self) -> None:
        rerun = Rerun(self.recording, self.rival)
        self.disagreements, played = find_disagreements(self._pairs(rerun, "Comparing"))
        self._tell(version_label(self.recording), *rerun.remarks)
        name, differing = rerun.agent.name, sum(it.stop - it.start for it in self.disagreements)
        self._results["comparison"] = {
            "agent": name,
            "frames_of_play": played,
            "frames_differing": differing,
            "stretches": [asdict(each) for each in self.disagreements],
        }
        self._say(f"{name} decides otherwise on {differing:,} of {played:,} frames of play.")
        self._say(*describe_disagreements(self.disagreements))

    def write_video(self, path: Path, layers: Sequence[str]) -> None:
        steps: Iterable[Step] = self.recording
        if "weights" in layers and not (rerun := Rerun(self.recording, self.player)).has_stand_in:
            steps = (pair.with_weights() for pair in rerun.pairs())
            self._tell(version_label(self.recording))
        steps = with_progress(steps, "Drawing", len(self.recording))
        with new_file(path, self._force) as draft:
            export(map(self._noting_wild_places, steps), draft, layers)
        self.wrote("video", path)

    def wrote(self, kind: str, path: Path) -> None:
        self._results[kind] = str(path)
        self._say(f"Wrote {path}")

    def finish(self) -> int:
        """Returns the exit status."""
        if self._as_json:
            summary = Timeline(self.recording).summary() | {"recording": str(self.path)}
            print(json.dumps(summary | self._results))
        return int(self._has_failed)

    def _report_expectations(self) -> bool:
        failures, remarks = expectations.check(self.recording, self.rival or self.player)
        self._tell(*remarks)
        self._results["check"] = [{"expectation": str(it), "failure": why} for it, why in failures]
        self._say(*(f"Fails: {it}; {why}." if why else f"Holds: {it}." for it, why in failures))
        return not any(why for _, why in failures)

    def _noting_wild_places(self, step: Step) -> Step:
        if has_wild_places(step.decision):
            self._tell("The agent gave places that cannot be drawn: they are left out.")
        return step

    def _pairs(self, rerun: Rerun, doing: str) -> Iterator[Pair]:
        return with_progress(rerun.pairs(), doing, len(self.recording))

    def _scratch_file(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="mspacbot-"))) / "game.mcap"

    def _say(self, *lines: str) -> None:
        for line in () if self._as_json else lines:
            print(printable(line))

    def _tell(self, *remarks: str | None) -> None:
        """Each once, however many jobs meet it."""
        tell(*(remark for remark in remarks if remark not in self._told))
        self._told.update(remarks)
