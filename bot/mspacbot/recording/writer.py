"""Records a game without holding up the loop."""

import errno
import logging
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Self

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Picture, Plain
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.core.state import Change
from mspacbot.core.step import Step
from mspacbot.core.text import printable
from mspacbot.recording.container import ChunkWriter, Messages
from mspacbot.recording.pictures import encode_picture
from mspacbot.recording.rows import changed_fields, dump, row_of
from mspacbot.recording.schema import (
    End,
    Expectation,
    Header,
    Note,
    Origin,
    SegmentHead,
    Topic,
    code_version,
)

SEGMENT_FRAMES = 48
SEGMENT_SECONDS = 0.8
"""This is wall-clock time. With the time to write, a kill loses less than a second of play."""
_POLL_SECONDS = 0.05
_AGENT_FIELDS = {"agent", "params", "changed_params"}
_MAX_WAITING = 600
"""The most segments in the queue, or eight minutes. A disk stuck for longer loses frames."""


class _Segment:
    """Steps that will share a chunk. Each is stored as its changes from the one before."""

    def __init__(self, first: int, snapshot: Plain | None) -> None:
        self.first = first
        self.snapshot = None if snapshot is None else dump(snapshot)
        self.rows: list[Plain] = []
        self.pictures: list[bytes] = []
        self.began = time.monotonic()
        self._row: Plain = {}
        self._picture: Picture | None = None

    def add(self, step: Step) -> None:
        row = row_of(step)
        self.rows.append(changed_fields(row, self._row))
        self.pictures.append(encode_picture(step.frame, self._picture))
        self._row, self._picture = row, step.frame

    @property
    def age(self) -> float:
        return time.monotonic() - self.began

    def messages(self, head: SegmentHead) -> Messages:
        return {
            Topic.SEGMENT: dump(head),
            Topic.STEPS: dump(self.rows),
            Topic.PICTURES: b"".join(self.pictures),
            **({} if self.snapshot is None else {Topic.SNAPSHOT: self.snapshot}),
        }


class Recorder:
    """One game's recording. Make it before the first step to record, and `add` each one at once.

    For steps copied from another recording, `decided_by` is its header, which names the agent.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        agent: Agent,
        seed: int,
        source: str,
        snapshot: Callable[[], Plain | None],
        *,
        expectations: Sequence[Expectation] = (),
        origin: Origin | None = None,
        is_footage: bool = False,
        decided_by: Header | None = None,
        must_be_whole: bool = False,
    ) -> None:
        self.path = Path(path)
        self.failure: str | None = None
        self._must_be_whole = must_be_whole
        self._header = Header(
            code=code_version(),
            agent=agent.name,
            params=agent.params.model_dump(mode="json"),
            changed_params=tuple(agent.params.model_dump(exclude_defaults=True)),
            seed=seed,
            source=printable(source),
            untitled=True,
            created=datetime.now().astimezone().isoformat(timespec="seconds"),
            true_totals=True,
            is_footage=is_footage,
            origin=origin,
            expectations=tuple(expectations),
        ).model_copy(update=decided_by.model_dump(include=_AGENT_FIELDS) if decided_by else None)
        self._take_snapshot = snapshot
        self._snapshot = snapshot()
        self._segment: _Segment | None = None
        self._frames = range(0)
        self._start_time = self._seconds = 0.0
        self._score: int | None = None
        self._level: int | None = None
        self._players: set[str] = set()
        self._lock = threading.Lock()
        self._waiting: queue.SimpleQueue[tuple[Messages, float] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._write, args=(self._create(),), daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.close()
        if self.failure and self._must_be_whole and kind is None:
            raise MspacbotError(self.failure)

    def add(self, step: Step) -> None:
        if self.failure:
            return
        frame = step.state.frame
        if frame < self._frames.stop:
            raise ValueError("A recording holds one game. Make a new Recorder after a reset.")
        if self._thread.ident is None:  # The header comes first, and has waited for the edition.
            self._header = self._header.model_copy(update={"edition": step.state.edition})
            self._thread.start()
        with self._lock:
            if self._frames and frame > self._frames.stop:
                self._end_segment()
                self._snapshot = None
            if self._segment is None:
                self._segment, self._snapshot = _Segment(frame, self._snapshot), None
            self._segment.add(step)
            self._update_totals(step)
            if len(self._segment.rows) >= SEGMENT_FRAMES or self._segment.age >= SEGMENT_SECONDS:
                self._end_segment()
                self._snapshot = self._take_snapshot()

    def add_unanswered(self, step: Step | None) -> None:
        """Record the frame on which the agent raised, if any, so that a replay raises there too."""
        if step is not None:
            self.add(step)
            self.note("The agent did not answer on this frame.")

    def note(self, text: str) -> None:
        """Mark the present moment on the timeline, such as a pause and its reason."""
        text = printable(self._header.without_folders(text))
        self._send({Topic.NOTE: dump(Note(frame=max(0, self._frames.stop - 1), text=text))})

    def close(self) -> None:
        with self._lock:
            self._end_segment()
        # The header again, in case the start of the file is ever damaged.
        end = End(first=self._frames.start, stop=self._frames.stop)
        self._waiting.put(({Topic.HEADER: dump(self._header), Topic.END: dump(end)}, self._seconds))
        self._waiting.put(None)
        if self._thread.ident is None:
            self._thread.start()
        self._thread.join()

    def _update_totals(self, step: Step) -> None:
        state = step.state
        if not self._frames:
            self._frames, self._start_time = range(state.frame, state.frame), state.time
        self._frames = range(self._frames.start, state.frame + 1)
        self._seconds = state.time - self._start_time
        self._players.add(self._header.player(step.by_person))
        if state.change is not Change.UNSURE:
            self._score, self._level = state.score, state.level

    def _end_segment(self) -> None:
        segment, self._segment = self._segment, None
        if segment is not None and segment.rows:
            head = SegmentHead(
                first=segment.first,
                count=len(segment.rows),
                seconds=self._seconds,
                score=self._score,
                level=self._level,
                players=tuple(sorted(self._players)),
            )
            self._send(segment.messages(head))

    def _send(self, messages: Messages) -> None:
        if self._waiting.qsize() < _MAX_WAITING:
            self._waiting.put((messages, self._seconds))

    def _create(self) -> BinaryIO | None:
        try:
            # If a file is in the folder's place, `open` gives a clearer error.
            with suppress(FileExistsError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            return self.path.open("xb")
        except FileExistsError as error:
            raise InputError(f"{self.path} exists. Choose another name, or delete it.") from error
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise InputError(
                    f"Cannot write {self.path}: {error.strerror}. Choose another place."
                ) from error
            self._fail(error)
            return None

    def _write(self, file: BinaryIO | None) -> None:
        if file is None:
            return
        has_frames = False
        try:
            with file:
                chunks = ChunkWriter(file)
                chunks.write({Topic.HEADER: dump(self._header)}, 0.0)
                for messages, seconds in iter(self._next_chunk, None):
                    chunks.write(messages, seconds)
                    has_frames |= Topic.SEGMENT in messages
                chunks.finish()
        except OSError as error:
            if not has_frames:
                with suppress(OSError):
                    self.path.unlink()
            self._fail(error)

    def _next_chunk(self) -> tuple[Messages, float] | None:
        while True:
            with suppress(queue.Empty):
                return self._waiting.get(timeout=_POLL_SECONDS)
            with self._lock:
                # No step has come to end the segment: the game is paused, or has hung.
                if self._segment and self._segment.age > SEGMENT_SECONDS + _POLL_SECONDS:
                    self._end_segment()

    def _fail(self, error: OSError) -> None:
        if self._must_be_whole:
            self.failure = f"Cannot write {self.path}: {error.strerror}. Free some space."
            return
        kept = "What was written still opens" if self.path.exists() else "Nothing is kept"
        self.failure = f"Recording to {self.path} has stopped: {error.strerror}. {kept}."
        logging.getLogger(__name__).warning(self.failure)


def write_clip(
    path: str | os.PathLike[str],
    steps: Iterable[Step],
    agent: Agent,
    seed: int,
    source: str,
    snapshot: Plain | None,
    origin: Origin | None = None,
    unanswered: Step | None = None,
) -> None:
    """Record steps that were kept in memory. `snapshot` was saved just before the first."""
    snapshots = iter([snapshot])
    with Recorder(
        path, agent, seed, source, lambda: next(snapshots, None), origin=origin, must_be_whole=True
    ) as recorder:
        for step in steps:
            recorder.add(step)
        recorder.add_unanswered(unanswered)
