"""Opens recordings, whole, cut off or damaged."""

import mmap
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import median

from pydantic_core import from_json

from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.records import require
from mspacbot.core.step import Step
from mspacbot.editions.registry import EDITIONS
from mspacbot.recording.container import DAMAGE, MAGIC, Messages, find_chunks, unpack
from mspacbot.recording.pictures import decode_pictures
from mspacbot.recording.rows import READING_FIELDS, decode_steps, load_rows, picture_sizes
from mspacbot.recording.schema import FORMAT, End, Header, Note, SegmentHead, Topic

SUFFIX = ".mcap"
MAX_FILE_BYTES = 2 << 30
"""This is about a day of play."""
KEPT_BYTES = 32 << 20
"""The start of a file, about half an hour, stays in memory. The rest is read when needed."""
EVERY_FRAME = range(2**62)


@dataclass(frozen=True)
class Segment:
    """Under a second of the game, kept compressed until it is asked for."""

    head: SegmentHead
    has_snapshot: bool
    place: slice
    """Where its chunk lies in the file."""
    kept: bytes | None
    recording: "Recording"

    @property
    def chunk(self) -> bytes:
        if self.kept is not None:
            return self.kept
        with _mapped(self.recording.file) as data:
            return data[self.place]

    def messages(self) -> Messages:
        try:
            return unpack(self.chunk)
        except DAMAGE as error:
            path = self.recording.path
            raise InputError(f"{path} has changed since it was opened. Open it again.") from error

    def rows(self, as_outlines: bool = False) -> list[Plain]:
        """The first row has every field; each later one has those that changed.

        An outline has the reading, with only the number of its maze, and the agent's state.
        """
        with _expecting_our_format(self.recording.path):
            rows = load_rows(self.messages()[Topic.STEPS], as_outlines)
            require(len(rows) == self.head.count, "the number of rows")
            require(rows[0].keys() >= {*READING_FIELDS, "state"} - {"rules"}, "the first row")
            return rows

    def snapshot(self) -> Plain | None:
        """The pipeline's memory just before the segment's first frame. `restore` checks it."""
        if not self.has_snapshot:
            return None
        with _expecting_our_format(self.recording.path):
            return dict(from_json(self.messages()[Topic.SNAPSHOT]))


class Recording:
    """Iterate over it for its steps. Frames keep the numbers that they had in the game."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = path.absolute()
        """The absolute path, which stays right if the working folder changes."""
        self.segments: list[Segment] = []
        self.notes: list[Note] = []
        self._end: End | None = None
        with _mapped(path) as data, _expecting_our_format(path):
            self.header = _find_header(data, path)
            for place, messages in find_chunks(data):
                self._take(place, data[place] if place.stop <= KEPT_BYTES else None, messages)
        self.edition = EDITIONS[self.header.edition]
        if not self.segments:
            raise InputError(f"{path} holds no frames: it ended before the game began.")
        self.frames = range(self.segments[0].head.first, self.segments[-1].head.stop)

    def __len__(self) -> int:
        return sum(segment.head.count for segment in self.segments)

    def __iter__(self) -> Iterator[Step]:
        return self.steps()

    def steps(self, frames: range = EVERY_FRAME) -> Iterator[Step]:
        for segment in self.segments_of(frames):
            yield from (step for step in self.decode(segment) if step.state.frame in frames)

    def segments_of(self, frames: range) -> list[Segment]:
        return [
            segment
            for segment in self.segments
            if segment.head.first < frames.stop and segment.head.stop > frames.start
        ]

    def decode(self, segment: Segment) -> list[Step]:
        with _expecting_our_format(self.path):
            messages, rows, edition = segment.messages(), segment.rows(), self.edition
            pictures = decode_pictures(messages[Topic.PICTURES], picture_sizes(rows, edition))
            return list(decode_steps(rows, pictures, segment.head.first, edition))

    @property
    def start_time(self) -> float:
        return float(self.segments[0].rows(as_outlines=True)[0]["time"])

    @property
    def pictures_a_second(self) -> float:
        """The usual rate, pauses aside. A video or a slow program has fewer than the game has."""
        heads = [each.head for each in self.segments]
        spans = [(now.count, now.seconds - before.seconds) for before, now in pairwise(heads)]
        spans.append((heads[0].count - 1, heads[0].seconds))
        rates = [pictures / seconds for pictures, seconds in spans if seconds > 0]
        return max(1.0, median(rates or [self.edition.frames_per_second]))

    @property
    def missing(self) -> list[str]:
        """What the file has lost, in words. Empty if it is whole."""
        end = self._end or End(first=self.frames.start, stop=self.frames.stop)
        stops = [end.first, *(segment.head.stop for segment in self.segments)]
        starts = [*(segment.head.first for segment in self.segments), end.stop]
        lost = [
            f"Frames {stop} to {start - 1} are damaged or were never written."
            for stop, start in zip(stops, starts, strict=True)
            if stop < start
        ]
        if self._end is None:
            lost.append(f"The recording is cut off: all after frame {end.stop - 1} is missing.")
        return lost

    def _take(self, place: slice, kept: bytes | None, messages: Messages) -> None:
        if Topic.SEGMENT in messages:
            require(messages.keys() >= {Topic.STEPS, Topic.PICTURES}, "a segment without frames")
            head = SegmentHead.model_validate_json(messages[Topic.SEGMENT])
            if self.segments and head.first < self.segments[-1].head.stop:
                raise ValueError("frames out of order")
            self.segments.append(Segment(head, Topic.SNAPSHOT in messages, place, kept, self))
        if Topic.NOTE in messages:
            note = Note.model_validate_json(messages[Topic.NOTE])
            self.notes.append(Note(frame=note.frame, text=self.header.without_folders(note.text)))
        if Topic.END in messages:
            self._end = End.model_validate_json(messages[Topic.END])


def open_recording(path: str | os.PathLike[str]) -> Recording:
    """A recording, which yields its steps: `frame`, `state` and `decision`."""
    return Recording(Path(path))


def peek(path: Path) -> tuple[Header, SegmentHead | None]:
    """A recording's header and how its game ended, without reading what lies between."""
    with _mapped(path) as data, _expecting_our_format(path):
        header = _find_header(data, path)
        for _, messages in find_chunks(data, backwards=True):
            if Topic.SEGMENT in messages:
                return header, SegmentHead.model_validate_json(messages[Topic.SEGMENT])
    return header, None


def find_players(path: Path) -> list[str]:
    """Who played an old recording whose segments do not say. Parsing its rows would be slow."""
    with _mapped(path) as data, _expecting_our_format(path):
        header, found = _find_header(data, path), set()
        for _, messages in find_chunks(data):
            if rows := messages.get(Topic.STEPS):
                found.update(re.findall(rb'"by_person":(true|false)', rows) or [b"false"])
    return sorted({header.player(word == b"true") for word in found})


def is_recording(path: Path) -> bool:
    """Whether `path` is meant as a recording, rather than as an image or a video."""
    try:
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or file.read(len(MAGIC)) == MAGIC
    except OSError:
        return False


def _find_header(data: mmap.mmap, path: Path) -> Header:
    ends = chain(islice(find_chunks(data), 1), islice(find_chunks(data, backwards=True), 1))
    for _, messages in ends:
        if messages.get(Topic.HEADER, b"").startswith(b'{"format":'):
            fields = from_json(messages[Topic.HEADER])
            if fields["format"] > FORMAT or fields["edition"] not in EDITIONS:
                raise InputError(
                    f"{path} was written by a newer mspacbot, in format {fields['format']}; "
                    f"this one reads format {FORMAT}. Upgrade mspacbot."
                )
            return Header.model_validate(fields)
    raise InputError(
        f"{path} is not an mspacbot recording, or its header is lost. "
        "`mspacbot replay --list` shows the recorded games."
    )


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    try:
        size = path.stat().st_size
        if size == 0:
            raise InputError(f"{path} is empty. `mspacbot replay --list` shows the recorded games.")
        if size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over {MAX_FILE_BYTES >> 30} GiB. Give a smaller file.")
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            yield data
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


@contextmanager
def _expecting_our_format(path: Path) -> Iterator[None]:
    """Report a file whose checksums hold, but which another program has written wrongly."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            f"{path} does not follow mspacbot's recording format. Record the game again."
        ) from error
