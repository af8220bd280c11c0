"""What `mspacbot replay` does with a game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mspacbot.agents.registry import create_agent
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import tell, with_progress
from mspacbot.recording.reader import EVERY_FRAME, Recording
from mspacbot.recording.schema import PERSON, UNKNOWN, Origin
from mspacbot.recording.writer import Recorder
from mspacbot.replay import expectations
from mspacbot.replay.compare import Disagreement, describe_disagreements, find_disagreements, verify
from mspacbot.replay.continuation import Continuation, frame_before_death, step_at
from mspacbot.replay.cut import cut, in_frames
from mspacbot.replay.draw import draw_layers, has_undrawable_places
from mspacbot.replay.export import SCALE, write_images
from mspacbot.replay.footage import Source, record_footage
from mspacbot.replay.listing import find_game
from mspacbot.replay.rerun import OWN_AGENT_HINT, Pair, Rerun, version_label, with_recorded_params
from mspacbot.replay.timeline import timeline_of

_RECORDED, _DEFAULT = "recorded", "default"
_NEAR_SECONDS = 0.1


class BeforeDeath(NamedTuple):
    seconds: float


class Alternative(NamedTuple):
    """What another agent would have done, on the recorded frames or in a future of its own."""

    label: str
    recording: Recording
    disagreements: Sequence[Disagreement] = ()
    outcome: str | None = None
    """How the other agent's own future ends, in words. None if it only judged the frames."""


class Replay(ExitStack):
    """One opened game. Each job reports its result to `say`, and adds it to `summary`."""

    def __init__(self, say: Callable[[str], None], force: bool = False) -> None:
        super().__init__()
        self._say_line, self._force = say, force
        self.player: Agent | None = None
        """The recorded agent, if it is the user's own and was named with --agent."""
        self.alternative: Alternative | None = None
        self._results: Plain = {}
        self._told: set[str | None] = set()
        self.has_failed = False

    def open(self, source: Source, agent: str | None, params: Path | None, seed: int) -> None:
        named = create_agent(agent, params) if agent is not None or params else None
        self.path, recording = source.path, source.recording()
        self._params_from: str | Path = params or _DEFAULT
        if recording is not None and params is None:
            recorded = named and with_recorded_params(named, recording.header)
            if recorded or named is None:
                named, self._params_from = recorded, _RECORDED
        self.other_agent = self._named = named
        if recording is None:
            # Nothing was recorded to differ from, so the chosen agent is the one that is shown.
            pipeline, self.other_agent = source.pipeline(named or create_agent(), seed), None
            recording = record_footage(source, pipeline, self._scratch_file())
        self.recording = recording
        self._tell(*recording.missing)
        if named and named.loaded_as and named.name == recording.header.agent:
            with suppress(InputError):  # Its recorded parameters no longer fit it.
                self.player = with_recorded_params(named, recording.header)

    def cut(self, span: str, out: Path | None, claims: list[str], moves: list[str]) -> None:
        frames = expectations.parse_frames(in_frames(span, self.recording), self.recording.frames)
        expected = [expectations.parse_expected(text, frames) for text in claims]
        expected += [expectations.parse_forbidden(text, frames) for text in moves]
        path, rerun = out or self._scratch_file(), Rerun(self.recording, self.player)
        with new_file(path, self._force) as draft:
            cut(rerun, frames, draft, expected)
        self._tell(version_label(self.recording), *rerun.remarks)
        self.recording, self.path = Recording(path), out or self.path
        if out:
            self._results["cut"] = {"params_from": _RECORDED}
            agent = _label(self.recording.header.agent, _RECORDED)
            self._say(f"Wrote {out}: frames {frames.start}:{frames.stop}, with {agent}.")
        if expected:
            self._report_expectations()

    def verify(self) -> None:
        advice = f"{OWN_AGENT_HINT} Or compare it with another by --agent NAME."
        rerun = self._rerun_with(self.player, advice)
        # --agent was given to verify, not to compare.
        if self.player and self._params_from == _RECORDED:
            self.other_agent = None
        result = verify(rerun, self._pairs(rerun, "Verifying"))
        self._tell(version_label(self.recording), *rerun.remarks)
        if result.unchecked:
            tell(f"{result.unchecked} frames after a gap have no snapshot to be checked from.")
        self.has_failed |= bool(result.difference or result.unchecked)
        used = {"same_version": rerun.is_exact, "params_from": _RECORDED}
        self._results["verify"] = asdict(result) | used
        self._say(*result.describe(len(self.recording)))
        self._say(f"The rerun was by {_label(rerun.agent.name, _RECORDED)}.")

    def check(self) -> None:
        if not self.recording.header.expectations:
            raise InputError(
                f"{self.path} carries no expectation. Cut a clip with --expect or --forbid."
            )
        self.has_failed |= not self._report_expectations()

    def compare(self, for_viewer: bool) -> None:
        rerun = Rerun(self.recording, self.other_agent)
        pairs, name = self._pairs(rerun, "Comparing"), rerun.agent.name
        label, players = _label(name, self._params_from), timeline_of(self.recording).players
        with ExitStack() as stack:
            if for_viewer:
                recorder = self._recorder(path := self._scratch_file(), rerun.agent, lambda: None)
                pairs = _recording_reruns(pairs, stack.enter_context(recorder))
            seen = (pair for pair in pairs if players.at(pair.recorded.state.frame).moves_seen)
            stretches, played = find_disagreements(seen)
        if for_viewer:
            self.alternative = Alternative(label, Recording(path), stretches)
        self._tell(version_label(self.recording), *rerun.remarks)
        differing = sum(each.frames for each in stretches)
        self._results["comparison"] = {
            "agent": name,
            "params_from": str(self._params_from),
            "frames_unseen": players.unseen_frames,
            "frames_of_play": played,
            "frames_differing": differing,
            "stretches": [asdict(each) for each in stretches],
        }
        self._say(f"{label} decides otherwise on {differing:,} of {played:,} frames of play.")
        if PERSON in players.names:
            self._say("Where a person plays, it is compared with the keys that they held.")
        if players.unseen_frames:
            self._say(f"{players.unseen_frames:,} frames are left out: their moves were not seen.")
        self._say(*describe_disagreements(stretches))

    def play_from(self, start: int | BeforeDeath, seconds: float | None, out: Path | None) -> None:
        frame = start if isinstance(start, int) else self._frame_before_death(start.seconds)
        advice = "Say who is to play on with --agent NAME or --agent FILE.py:CLASS."
        rerun = self._rerun_with(self._named, advice)
        future, path = Continuation(rerun, frame, seconds), out or self._scratch_file()
        self._tell(version_label(self.recording), *rerun.remarks)
        if future.is_simulated:
            tell(f"This is simulated in the forward model, since {future.why_simulated}.")
        # A simulation bypasses the tracker, so its memory is not worth saving.
        snapshot = (lambda: None) if future.is_simulated else rerun.pipeline.save
        source = f"played on from frame {frame}{', simulated' * future.is_simulated}"
        with (
            new_file(path, self._force) as draft,
            self._recorder(draft, rerun.agent, snapshot, source, future.origin) as recorder,
        ):
            for step in with_progress(future.steps(), "Playing on"):
                recorder.add(step)
        label, score = _label(rerun.agent.name, self._params_from), future.last.state.score
        self.alternative = Alternative(label, Recording(path), outcome=future.describe())
        self._results |= {
            "survived": future.survived,
            "simulated": future.is_simulated,
            "score": score,
            "play_from": {
                "agent": rerun.agent.name,
                "params_from": str(self._params_from),
                "first_frame": frame,
                "last_frame": future.last.state.frame,
                "caught_at": future.caught_at,
                "recorded_death": future.recorded_death,
            },
        }
        points = "" if score is None else f" Score: {score:,}."
        self._say(f"With {label} from frame {frame}, {future.describe()}.{points}")
        if (death := future.recorded_death) is not None:
            player = timeline_of(self.recording).players.at(death).player
            who = {PERSON: "a person", UNKNOWN: "someone"}.get(player, player)
            self._say(f"In the recording she is caught on frame {death}, as {who} plays.")
        if out:
            self.wrote("out", out)

    def write_video(self, path: Path, layers: Sequence[str], captions: bool) -> None:
        self._draw(path, layers, EVERY_FRAME, captions)
        self.wrote("video", path)

    def write_png(
        self, path: Path, layers: Sequence[str], frame: int | None, captions: bool
    ) -> None:
        """By default the frame is that of the last death, or else the game's last."""
        recording, _ = self._shown()
        if frame is None:
            deaths = timeline_of(recording).deaths
            frame = deaths[-1].frame if deaths else recording.frames[-1]
        step_at(recording, frame)
        self._draw(path, layers, range(frame, frame + 1), captions)
        self._results |= {"png": str(path), "png_frame": frame}
        self._say(f"Wrote {path}: frame {frame}.")

    def wrote(self, kind: str, path: Path) -> None:
        self._results[kind] = str(path)
        self._say(f"Wrote {path}")

    def tell_doubts(self) -> None:
        for number, game in enumerate(timeline_of(self.recording).games, 1):
            tell(*(f"Game {number} is unsure: {doubt}." for doubt in game.doubts))

    def summary(self) -> Plain:
        return timeline_of(self.recording).summary() | {"recording": str(self.path)} | self._results

    def _shown(self) -> tuple[Recording, Agent | None]:
        """The game to draw and its player: the new future, if there is one."""
        if self.alternative and self.alternative.outcome:
            return self.alternative.recording, self._named
        return self.recording, self.player

    def _draw(self, path: Path, layers: Sequence[str], frames: range, captions: bool) -> None:
        recording, player = self._shown()
        steps = recording.steps(frames)
        if "weights" in layers and not (rerun := Rerun(recording, player)).has_substitute:
            steps = (pair.with_weights() for pair in rerun.pairs(frames))
            self._tell(version_label(recording))
        steps = with_progress(steps, "Drawing", min(len(recording), len(frames)))
        draw = partial(draw_layers, scale=SCALE, layers=layers, captions=captions, true_shape=True)
        with new_file(path, self._force) as draft:
            write_images(map(self._checking_places, steps), draft, draw)

    def _frame_before_death(self, seconds: float) -> int:
        frame, found = frame_before_death(self.recording, seconds)
        limit = ", and the recording has no more of that life" * (found < seconds - _NEAR_SECONDS)
        self._say(f"Frame {frame} is {found:.1f} s before the last death{limit}.")
        return frame

    def _report_expectations(self) -> bool:
        outcomes, remarks = expectations.check(self.recording, self._named)
        self._tell(*remarks)
        used = {"params_from": str(self._params_from)}
        self._results["check"] = [
            each._asdict() | {"expectation": str(each.expectation)} | used for each in outcomes
        ]
        name = self._named.name if self._named else self.recording.header.agent
        self._say(*map(str, outcomes))
        if any(each.was_played for each in outcomes):
            self._say(f"Checked with {_label(name, self._params_from)}.")
        return not any(each.failure for each in outcomes)

    def _checking_places(self, step: Step) -> Step:
        if has_undrawable_places(step.decision):
            self._tell("The agent gave places that cannot be drawn: they are left out.")
        return step

    def _rerun_with(self, agent: Agent | None, advice: str) -> Rerun:
        if (rerun := Rerun(self.recording, agent)).has_substitute:
            recorded = self.recording.header.agent
            raise InputError(f"This version cannot run {recorded!r} as it was recorded. {advice}")
        return rerun

    def _pairs(self, rerun: Rerun, doing: str) -> Iterator[Pair]:
        return with_progress(rerun.pairs(), doing, len(self.recording))

    def _recorder(
        self,
        path: Path,
        agent: Agent,
        snapshot: Callable[[], Plain | None],
        source: str = "",
        origin: Origin | None = None,
    ) -> Recorder:
        seed = self.recording.header.seed
        return Recorder(path, agent, seed, source, snapshot, origin=origin, must_be_whole=True)

    def _scratch_file(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="mspacbot-"))) / "game.mcap"

    def _say(self, *lines: str) -> None:
        for line in lines:
            self._say_line(printable(line))

    def _tell(self, *remarks: str | None) -> None:
        """Print each remark once, however many jobs make it."""
        tell(*(remark for remark in remarks if remark not in self._told))
        self._told.update(remarks)


class Clips(NamedTuple):
    """One job on many files. Each returns what --json prints, and the exit status."""

    files: Sequence[Path]
    agent: str | None
    params: Path | None
    say: Callable[[str], None]

    def check(self) -> tuple[Plain, int]:
        results, statuses = zip(*self._each(Replay.check, "Not checked"), strict=True)
        self.say(f"{statuses.count(0)} of {len(self.files)} files pass.")
        return {"files": results}, max(statuses)

    def play_from(self, start: int | BeforeDeath, seconds: float | None) -> tuple[Plain, int]:
        played = self._each(lambda game: game.play_from(start, seconds, None), "Not played")
        results, statuses = zip(*played, strict=True)
        answers = [result["survived"] for result in results if "error" not in result]
        counts = {
            "simulated": sum(result.get("simulated", False) for result in results),
            "too soon to tell": answers.count(None),
            "not played": len(results) - len(answers),
        }
        remarks = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        survived = answers.count(True)
        self.say(f"She survives {survived} of {len(results)}{remarks and f' ({remarks})'}.")
        return {"files": results, "survives": survived}, max(statuses)

    def _each(self, job: Callable[[Replay], None], failure: str) -> Iterator[tuple[Plain, int]]:
        """Each file's result and exit status. One that fails stops no other."""
        create_agent(self.agent, self.params)  # A mistake in these options is reported once.
        for file in self.files:
            self.say(printable(f"{file}:"))
            with Replay(lambda line: self.say(f"  {line}")) as game:
                try:
                    game.open(Source(find_game(file)), self.agent, self.params, seed=0)
                    job(game)
                    result = game.summary(), int(game.has_failed)
                except InputError as error:
                    self.say(printable(f"  {failure}: {error}"))
                    result = {"recording": str(file), "error": str(error)}, error.exit_status
            yield result


def _label(agent: str, params_from: str | Path) -> str:
    """The label omits the parameter file's folder, since a page may be shared."""
    params = params_from.name if isinstance(params_from, Path) else f"{params_from} parameters"
    return f"{agent} ({params})"


def _recording_reruns(pairs: Iterable[Pair], recorder: Recorder) -> Iterator[Pair]:
    for pair in pairs:
        recorder.add(pair.again)
        yield pair
