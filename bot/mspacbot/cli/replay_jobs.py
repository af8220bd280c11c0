"""What `mspacbot replay` does with a game, and how it reports it."""

import json
import os
import sys
import textwrap
import threading
import webbrowser
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import Progress

from mspacbot.agents.registry import create_agent, loadable_name
from mspacbot.cli.inputs import agent_source, profile_files
from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.devices.output import check_outputs, new_file
from mspacbot.loop import Pipeline
from mspacbot.recording.reader import Recording, is_recording, open_recording
from mspacbot.recording.store import recordings_folder, stored_recordings
from mspacbot.viewer import expectations
from mspacbot.viewer.compare import Disagreement, find_disagreements, verify
from mspacbot.viewer.cut import cut
from mspacbot.viewer.draw import LAYERS, has_wild_places
from mspacbot.viewer.export import VIDEO_SUFFIXES, check_suffix, export
from mspacbot.viewer.footage import read_frames, record_footage, refuse_region
from mspacbot.viewer.page import Page
from mspacbot.viewer.rerun import OWN_AGENT_HINT, Pair, Rerun, can_rerun, version_label
from mspacbot.viewer.server import ViewerServer
from mspacbot.viewer.timeline import Timeline

Item = TypeVar("Item")
_STRETCHES_SHOWN = 20


class Replay(ExitStack):
    """Each job prints its result, or with `as_json` adds it to the one object of `finish`."""

    recording: Recording

    def __init__(self, as_json: bool, force: bool, agent: str | None, params: Path | None) -> None:
        super().__init__()
        self._as_json, self._force = as_json, force
        self.rival = create_agent(agent, params) if agent is not None or params else None
        self._player: Agent | None = None
        """The recorded agent, where it is the user's own and they have named it."""
        self._results: Plain = {}
        self._disagreements: list[Disagreement] = []
        self._failed = False
        self._path = Path()
        self._inputs = [params, agent_source(agent)]
        self._has_stand_in = False

    def check_outputs(
        self,
        file: Path | None,
        out: Path | None,
        html: Path | None,
        video: Path | None,
        layers: str,
        profile: str | None,
    ) -> None:
        """Before any slow work."""
        inputs = [_find(file), *self._inputs, *profile_files(profile)]
        check_outputs([out, html, video], inputs, self._force)
        if video:
            check_suffix(video, VIDEO_SUFFIXES)
            _parse_layers(layers)

    def open(self, file: Path | None, profile: str | None, region: str | None, seed: int) -> None:
        self._path = path = _find(file)
        if file is None:
            _tell(f"The latest game is {path}")
        named = self.rival
        if not is_recording(path):
            # Nothing was recorded to differ from, so the chosen agent is the one that is shown.
            pipeline, self.rival = Pipeline(self.rival or create_agent(), seed), None
            frames = _progress(read_frames(path, profile, region), "Reading")
            source, path = path.absolute().name, self._scratch_file()
            _tell(record_footage(frames, pipeline, source, path))
        else:
            refuse_region(region)
        self.recording = open_recording(path)
        _tell(*self.recording.missing)
        header = self.recording.header
        if named and named.loaded_as and named.name == header.agent:
            try:
                self._player = create_agent(loadable_name(named), header.params)
            except InputError:
                _tell("The recorded parameters do not fit this agent any more: today's stand in.")
                self._player, self._has_stand_in = named, True

    def cut(self, span: str, out: Path | None, readings: list[str], moves: list[str]) -> None:
        frames = expectations.parse_frames(span, self.recording.frames)
        expected = [expectations.parse_reading(text, frames) for text in readings]
        expected += [expectations.parse_forbidden(text, frames) for text in moves]
        _tell(version_label(self.recording))
        path = out or self._scratch_file()
        with new_file(path, self._force) as draft:
            _tell(*cut(self.recording, frames, draft, expected, self._player))
        self.recording = open_recording(path)
        if out:
            self._path = out
            self._say(f"Wrote {out}: frames {frames.start}:{frames.stop}.")
        if expected:
            self._report_expectations()

    def verify(self) -> None:
        if not can_rerun(self.recording, self._player):
            raise InputError(
                f"This game was played by {self.recording.header.agent!r}, an agent that this "
                f"version lacks. {OWN_AGENT_HINT} Or compare it with another by --agent NAME."
            )
        if self._player:  # It was named in order to be verified, not as a rival.
            self.rival = None
        rerun = Rerun(self.recording, self._player)
        if rerun.has_stand_in or self._has_stand_in:
            raise InputError(
                "The recorded parameters do not fit this version, so the game cannot be verified. "
                "Compare it with today's agent by --agent NAME."
            )
        verdict = verify(rerun, lambda pairs: _progress(pairs, "Verifying", len(self.recording)))
        _tell(version_label(self.recording), *rerun.remarks)
        difference = verdict.difference
        self._failed |= difference is not None or verdict.identical < len(self.recording)
        self._results["verify"] = verdict._asdict() | {
            "difference": difference and difference._asdict(),
            "same_version": rerun.is_exact,
        }
        if difference:
            self._say(
                f"Frame {difference.frame} differs: stage {difference.stage}, "
                f"field {difference.field}.",
                f"  recorded: {textwrap.shorten(json.dumps(difference.recorded), 300)}",
                f"  now:      {textwrap.shorten(json.dumps(difference.now), 300)}",
            )
        else:
            self._say(f"Identical on {verdict.identical:,} of {len(self.recording):,} frames.")
        if verdict.unchecked:
            _tell(f"{verdict.unchecked} frames after a gap have no snapshot to be checked from.")

    def check(self) -> None:
        if not self.recording.header.expectations:
            raise InputError(
                f"{self._path} carries no expectation. Cut a clip with --expect or --forbid."
            )
        self._failed |= not self._report_expectations()

    def compare(self) -> None:
        rerun = Rerun(self.recording, self.rival)
        stretches, played = find_disagreements(self._pairs(rerun, "Comparing"))
        _tell(version_label(self.recording), *rerun.remarks)
        self._disagreements = stretches
        name, differing = rerun.agent.name, sum(each.stop - each.start for each in stretches)
        self._results["comparison"] = {
            "agent": name,
            "frames_of_play": played,
            "frames_differing": differing,
            "stretches": [asdict(each) for each in stretches],
        }
        self._say(f"{name} decides otherwise on {differing:,} of {played:,} frames of play.")
        longest = sorted(stretches, key=lambda each: each.start - each.stop)[:_STRETCHES_SHOWN]
        for each in sorted(longest, key=lambda each: each.start):
            frames, reason = f"{each.start}:{each.stop}", f" ({each.state})" if each.state else ""
            self._say(f"  frames {frames:<14} {each.other} instead of {each.recorded}{reason}")
        if len(stretches) > len(longest):
            self._say(f"Those are the longest of {len(stretches)}; --html and --json have all.")

    def write_html(self, path: Path) -> None:
        with new_file(path, self._force) as draft:
            self._page().write(draft, lambda parcels: _progress(parcels, "Writing"))
        self._results["html"] = str(path)
        self._say(f"Wrote {path}")

    def write_video(self, path: Path, layers: str) -> None:
        steps: Iterable[Step] = self.recording
        names = _parse_layers(layers)
        if "weights" in names and can_rerun(self.recording, self._player):
            steps = (pair.with_weights() for pair in Rerun(self.recording, self._player).pairs())
            _tell(version_label(self.recording))
        with new_file(path, self._force) as draft:
            export(_progress(_telling(steps), "Drawing", len(self.recording)), draft, names)
        self._results["video"] = str(path)
        self._say(f"Wrote {path}")

    def serve(self, open_browser: bool) -> None:
        with ViewerServer(self._page()) as server:
            print(server.url, flush=True)
            _tell("The viewer is at that address until you press Ctrl-C.")
            if open_browser:  # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
            server.serve_forever()

    def finish(self) -> None:
        if self._as_json:
            summary = Timeline(self.recording).summary() | {"recording": str(self._path)}
            print(json.dumps(summary | self._results))
        if self._failed:
            raise typer.Exit(1)

    def _report_expectations(self) -> bool:
        outcomes, remarks = expectations.check(self.recording, self.rival or self._player)
        _tell(*remarks)
        self._results["check"] = [
            {"expectation": str(expectation), "failure": failure}
            for expectation, failure in outcomes
        ]
        for expectation, failure in outcomes:
            self._say(f"Fails: {expectation}; {failure}." if failure else f"Holds: {expectation}.")
        return not any(outcome.failure for outcome in outcomes)

    def _page(self) -> Page:
        rival = self.rival.name if self.rival else None
        return Page(
            self.recording, self._path.absolute().name, rival, self._disagreements, self._player
        )

    def _pairs(self, rerun: Rerun, doing: str) -> Iterator[Pair]:
        return _progress(rerun.pairs(), doing, len(self.recording))

    def _scratch_file(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="mspacbot-"))) / "game.mcap"

    def _say(self, *lines: str) -> None:
        if not self._as_json:
            print(*map(printable, lines), sep="\n")


def _find(file: Path | None) -> Path:
    """A name from --list is enough."""
    if file is not None:
        stored = recordings_folder() / file
        return stored if not os.path.lexists(file) and is_recording(stored) else file
    if games := stored_recordings():
        return games[-1]
    raise InputError("No game has been recorded yet. Run `mspacbot play`, or give a file.")


def _parse_layers(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in set(names) - set(LAYERS):
        raise InputError(f"There is no layer named {name!r}. Choose from: {', '.join(LAYERS)}.")
    return names


def _telling(steps: Iterable[Step]) -> Iterator[Step]:
    is_told = False
    for step in steps:
        if not is_told and (is_told := has_wild_places(step.decision)):
            _tell(f"From frame {step.state.frame} the agent gave places that cannot be drawn.")
        yield step


def _tell(*remarks: str | None) -> None:
    for remark in filter(None, remarks):
        print(printable(remark), file=sys.stderr)


def _progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        yield from progress.track(items, total, description=doing)
