"""The viewer's page, and its parcels: the compressed pieces of data that the page asks for."""

import base64
import gzip
import threading
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from itertools import count, groupby
from pathlib import Path

import numpy as np
from pydantic_core import from_json

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Plain
from mspacbot.core.text import printable
from mspacbot.devices.output import new_file
from mspacbot.devices.terminal import with_progress
from mspacbot.recording.reader import Recording
from mspacbot.recording.rows import DECISION_FIELDS, dump
from mspacbot.recording.schema import Topic
from mspacbot.replay.draw import COLOURS, heat_of
from mspacbot.replay.jobs import Alternative, Replay
from mspacbot.replay.rerun import Pair, Rerun, version_label
from mspacbot.replay.rescue import find_rescues
from mspacbot.replay.timeline import Timeline, timeline_of

EMBEDDED_WEIGHT_FRAMES = 3600
"""Weights take a rerun and much room, so a file holds them for no more frames than this."""
FRAMES_BEFORE_DEATH = 600
_SUMMARY_KEYS = ("played_by", "stretches", "score", "level", "deaths", "events")
"""The parts of a summary that go into a page. The rest can name the user's folders."""
_SCRIPTS = ("store.js", "layers.js", "panel.js", "timeline.js", "app.js")


class Page:
    def __init__(
        self,
        recording: Recording,
        name: str,
        other: Alternative | None = None,
        player: Agent | None = None,
    ) -> None:
        self.recording = recording
        self._timeline: Plain | None = None
        self._name, self._other = printable(name), other
        self._rerun = Rerun(recording, player)
        self._can_rerun = not self._rerun.has_substitute
        self._rerunning, self._scanning = threading.Lock(), threading.Lock()

    @staticmethod
    def of(game: Replay) -> "Page":
        return Page(game.recording, game.path.absolute().name, game.alternative, game.player)

    def html(self, embedded: bool = False) -> str:
        """Text from the recording gets in only as JSON, which the scripts show only as text."""
        assets = files(__package__) / "assets"
        style, page, *scripts = (
            (assets / name).read_text(encoding="utf-8")
            for name in ("style.css", "page.html", *_SCRIPTS)
        )
        described = (
            self._describe() | {"embedded": embedded} | (self.timeline() if embedded else {})
        )
        game = dump(described).decode().replace("<", "\\u003c")
        page = page.replace("/* style */", style).replace("/* scripts */", "\n".join(scripts))
        return page.replace("/* game */", game)

    def timeline(self) -> Plain:
        """The page's data that need a scan of the whole game."""
        with self._scanning:
            if self._timeline is None:
                timeline = timeline_of(self.recording)
                summary = timeline.summary()
                self._timeline = {key: summary[key] for key in _SUMMARY_KEYS} | {
                    "rescues": [each._asdict() for each in find_rescues(timeline)],
                    "scores": timeline.scores,
                    "states": timeline.states,
                }
            return self._timeline

    def parcel(self, kind: str, index: int) -> bytes | None:
        """The `timeline`, or one segment's `frames`, `weights` or steps of the `other` agent."""
        if kind == "timeline":
            return _parcel(dump(self.timeline()), b"")
        other = self._other if kind == "other" else None
        segments = other.recording.segments if other else self.recording.segments
        if index >= len(segments) or (kind == "other" and other is None):
            return None
        if kind == "weights":
            with self._rerunning:
                frames = range(segments[index].head.first, segments[index].head.stop)
                return _weights_parcel(self._rerun.pairs(frames) if self._can_rerun else ())
        messages = segments[index].messages()
        # The other agent only judged the frames, so send no pictures.
        if other and not other.outcome:
            rows = from_json(messages[Topic.STEPS])
            decisions = [{key: row[key] for key in DECISION_FIELDS if key in row} for row in rows]
            return _parcel(dump(decisions), b"")
        return _parcel(messages[Topic.STEPS], messages[Topic.PICTURES])

    def write(self, path: Path, force: bool = False) -> None:
        """Write the viewer as one file that needs nothing else."""
        before, after = self.html(embedded=True).split("<!-- parcels -->")
        with new_file(path, force) as draft, draft.open("w", encoding="utf-8") as file:
            file.write(before)
            file.writelines(with_progress(self._embedded_parcels(), "Writing"))
            file.write(after)

    def _embedded_parcels(self) -> Iterator[str]:
        for kind in ("frames", "other"):
            for index in count():
                if (parcel := self.parcel(kind, index)) is None:
                    break
                yield _element(f"{kind}/{index}", parcel)
        segments = self.recording.segments
        # Neighbouring segments share one rerun.
        wanted = enumerate(self._segments_with_weights())
        for _, run in groupby(wanted, key=lambda pair: pair[1] - pair[0]):
            indices = [index for _, index in run]
            frames = range(segments[indices[0]].head.first, segments[indices[-1]].head.stop)
            pairs = self._rerun.pairs(frames)
            for index in indices:
                own = [next(pairs) for _ in range(segments[index].head.count)]
                yield _element(f"weights/{index}", _weights_parcel(own))

    def _segments_with_weights(self) -> list[int]:
        """All segments of a short game. Of a long one, those before its end and its last deaths."""
        recording = self.recording
        ends, lead = [recording.frames[-1]], len(recording.frames)
        if len(recording) > EMBEDDED_WEIGHT_FRAMES:
            deaths = [event.frame for event in timeline_of(recording).deaths]
            lead = FRAMES_BEFORE_DEATH
            ends = (deaths + ends)[-(EMBEDDED_WEIGHT_FRAMES // lead) :]
        return [
            index
            for index, segment in enumerate(recording.segments if self._can_rerun else ())
            if any(segment.head.first <= end < segment.head.stop + lead for end in ends)
        ]

    def _describe(self) -> Plain:
        recording, edition = self.recording, self.recording.edition
        return {
            "agent": recording.header.agent,
            "first_frame": recording.frames[0],
            "last_frame": recording.frames[-1],
            "seconds": recording.segments[-1].head.seconds,
            "missing": recording.missing,
            "source": recording.header.public_source,
            "name": self._name,
            "other": self._other and _describe_other(self._other),
            "expectations": [str(each) for each in recording.header.expectations],
            "recomputed": version_label(recording),
            "start_time": recording.start_time,
            "width": edition.width,
            "height": edition.height,
            "first_size": next(iter(recording)).frame.shape[::-1],
            "sizes": edition.sizes._asdict(),
            "rate": edition.frames_per_second,
            "pictures_a_second": round(recording.pictures_a_second),
            "floor": edition.named_colours.__members__.get("FLOOR", 0),
            "palette": edition.palette,
            "colours": COLOURS,
            "segments": _segments(recording),
        }


def _segments(recording: Recording) -> list[tuple[int, int]]:
    return [(each.head.first, each.head.count) for each in recording.segments]


def _describe_other(other: Alternative) -> Plain:
    frames = other.recording.frames
    deaths = Timeline(other.recording).deaths if other.outcome else []
    return {
        "label": printable(other.label),
        "outcome": other.outcome,
        "first_frame": frames[0],
        "last_frame": frames[-1],
        "segments": _segments(other.recording),
        "deaths": [(death.frame, death.text) for death in deaths],
        "differences": [asdict(stretch) for stretch in other.disagreements],
    }


def _weights_parcel(pairs: Iterable[Pair]) -> bytes:
    """For each frame, where its arrays lie in the bytes that follow: the levels of heat, and then
    as 32-bit floats the weights and each of their shares."""
    entries: list[Plain | None] = []
    data = bytearray()
    previous = None
    for _, again, _ in pairs:
        weights, shares = again.decision.weights, again.decision.weight_shares
        if weights is None or not weights.size:
            entries.append(None)
        elif weights is previous:
            entries.append(entries[-1])
        else:
            heat = heat_of(weights)
            steps, nodes = heat.levels.shape
            names = [name for name, share in shares.items() if share.shape == weights.shape]
            place = {"offset": len(data), "steps": steps, "nodes": nodes, "shares": names}
            entries.append(place | {"low": heat.low, "high": heat.high})
            data += heat.levels.tobytes()
            data += np.array([weights, *(shares[name] for name in names)], "<f4").tobytes()
        previous = weights
    return _parcel(dump(entries), bytes(data))


def _parcel(description: bytes, data: bytes) -> bytes:
    """JSON and then raw bytes, in gzip, which is the one compression that every browser reads."""
    return gzip.compress(len(description).to_bytes(4, "little") + description + data, 5, mtime=0)


def _element(name: str, parcel: bytes) -> str:
    return f'<script type="text/plain" id="{name}">{base64.b64encode(parcel).decode()}</script>\n'
