"""What `mspacbot replay` does with a game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mspacbot.agents.registry import create_agent, loadable_name
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import tell, with_progress
from mspacbot.recording.reader import Recording
from mspacbot.recording.schema import Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay import expectations
from mspacbot.replay.compare import verify
from mspacbot.replay.continuation import Continuation
from mspacbot.replay.cut import cut
from mspacbot.replay.differences import Disagreement, describe_disagreements, find_disagreements
from mspacbot.replay.draw import has_wild_places
from mspacbot.replay.export import export
from mspacbot.replay.footage import Source, record_footage
from mspacbot.replay.rerun import OWN_AGENT_HINT, Pair, Rerun, version_label
from mspacbot.replay.timeline import timeline_of


class Alternative(NamedTuple):
    """What another agent would have done, on the recorded frames or in a future of its own."""

    label: str
    recording: Recording
    disagreements: Sequence[Disagreement] = ()
    outcome: str | None = None
    """Of a future, in words."""


class Replay(ExitStack):
    """Each job tells its result to `say`, and adds it to `summary`."""

    def __init__(self, say: Callable[[str], None], force: bool = False) -> None:
        super().__init__()
        self._say_line, self._force = say, force
        self.player: Agent | None = None
        """The recorded agent, where it is the user's own and they have named it."""
        self.alternative: Alternative | None = None
        self._results: Plain = {}
        self._told: set[str | None] = set()
        self.has_failed = False

    def open(self, source: Source, agent: str | None, params: Path | None, seed: int) -> None:
        named = create_agent(agent, params) if agent is not None or params else None
        self.path, self.rival = source.path, named
        self._params_label = f" ({params.name})" if params else ""
        self._named = named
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

    def cut(self, span: str, out: Path | None, claims: list[str], moves: list[str]) -> None:
        frames = expectations.parse_frames(span, self.recording.frames)
        expected = [expectations.parse_expected(text, frames) for text in claims]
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
        self.has_failed |= bool(result.difference or result.unchecked)
        self._results["verify"] = asdict(result) | {"same_version": rerun.is_exact}
        self._say(*result.describe(len(self.recording)))

    def check(self) -> None:
        if not self.recording.header.expectations:
            raise InputError(
                f"{self.path} carries no expectation. Cut a clip with --expect or --forbid."
            )
        self.has_failed |= not self._report_expectations()

    def compare(self, for_viewer: bool) -> None:
        rerun = Rerun(self.recording, self.rival)
        pairs, name = self._pairs(rerun, "Comparing"), rerun.agent.name
        label = name + self._params_label
        if for_viewer:
            with self._recorder(
                path := self._scratch_file(), rerun.agent, lambda: None
            ) as recorder:
                stretches, played = find_disagreements(_recording_reruns(pairs, recorder))
            self.alternative = Alternative(label, Recording(path), stretches)
        else:
            stretches, played = find_disagreements(pairs)
        self._tell(version_label(self.recording), *rerun.remarks)
        differing = sum(each.frames for each in stretches)
        self._results["comparison"] = {
            "agent": name,
            "frames_of_play": played,
            "frames_differing": differing,
            "stretches": [asdict(each) for each in stretches],
        }
        self._say(f"{label} decides otherwise on {differing:,} of {played:,} frames of play.")
        self._say(*describe_disagreements(stretches))

    def play_from(self, frame: int, seconds: float | None, out: Path | None) -> None:
        rerun = Rerun(self.recording, self._named)
        if rerun.has_stand_in:
            raise InputError(
                f"This version cannot run {self.recording.header.agent!r} as it was recorded. "
                "Say who is to play on with --agent NAME or --agent FILE.py:CLASS."
            )
        future, path = Continuation(rerun, frame, seconds), out or self._scratch_file()
        self._tell(version_label(self.recording), *rerun.remarks)
        if future.is_simulated:
            tell(f"This is simulated in the forward model, since {future.why_simulated}.")
        # No picture leads to a simulated state, so the tracker's memory is not that future's.
        snapshot = (lambda: None) if future.is_simulated else rerun.pipeline.save
        source = f"played on from frame {frame}{', simulated' * future.is_simulated}"
        with (
            new_file(path, self._force) as draft,
            self._recorder(draft, rerun.agent, snapshot, source, future.origin) as recorder,
        ):
            for step in with_progress(future.steps(), "Playing on"):
                recorder.add(step)
        label, score = rerun.agent.name + self._params_label, future.last.state.score
        self.alternative = Alternative(label, Recording(path), outcome=future.describe())
        self._results |= {
            "survived": future.survived,
            "simulated": future.is_simulated,
            "score": score,
            "play_from": {
                "agent": rerun.agent.name,
                "first_frame": frame,
                "last_frame": future.last.state.frame,
                "caught_at": future.caught_at,
                "recorded_death": future.recorded_death,
            },
        }
        self._say(f"With {label} from frame {frame}, {future.describe()}. Score: {score or 0:,}.")
        if future.recorded_death is not None:
            self._say(f"In the recording she is caught on frame {future.recorded_death}.")
        if out:
            self.wrote("out", out)

    def write_video(self, path: Path, layers: Sequence[str]) -> None:
        recording, player = self.recording, self.player
        if self.alternative and self.alternative.outcome:
            recording, player = self.alternative.recording, self._named
        steps: Iterable[Step] = recording
        if "weights" in layers and not (rerun := Rerun(recording, player)).has_stand_in:
            steps = (pair.with_weights() for pair in rerun.pairs())
            self._tell(version_label(recording))
        steps = with_progress(steps, "Drawing", len(recording))
        with new_file(path, self._force) as draft:
            export(map(self._noting_wild_places, steps), draft, layers)
        self.wrote("video", path)

    def wrote(self, kind: str, path: Path) -> None:
        self._results[kind] = str(path)
        self._say(f"Wrote {path}")

    def summary(self) -> Plain:
        return timeline_of(self.recording).summary() | {"recording": str(self.path)} | self._results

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

    @contextmanager
    def _recorder(
        self,
        path: Path,
        agent: Agent,
        snapshot: Callable[[], Plain | None],
        source: str = "",
        origin: Origin | None = None,
    ) -> Iterator[Recorder]:
        seed = self.recording.header.seed
        with Recorder(path, agent, seed, source, snapshot, origin=origin) as recorder:
            yield recorder
        if recorder.failure:
            raise MspacbotError(f"Cannot write in {path.parent}. Free some space and try again.")

    def _scratch_file(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="mspacbot-"))) / "game.mcap"

    def _say(self, *lines: str) -> None:
        for line in lines:
            self._say_line(printable(line))

    def _tell(self, *remarks: str | None) -> None:
        """Each once, however many jobs meet it."""
        tell(*(remark for remark in remarks if remark not in self._told))
        self._told.update(remarks)


def _recording_reruns(pairs: Iterable[Pair], recorder: Recorder) -> Iterator[Pair]:
    for pair in pairs:
        recorder.add(pair.again)
        yield pair
