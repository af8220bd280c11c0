"""A game's summary and events, from what was recorded."""

from dataclasses import asdict, dataclass
from types import SimpleNamespace
from typing import Any

from mspacbot.core.arrays import Plain
from mspacbot.core.state import Phase
from mspacbot.recording.reader import Recording

_MERGE_FRAMES = 30
"""Dropped frames or doubts this close together are one event."""
_FRUIT_REACH = 16
"""Pixels. She eats a fruit from within 8; the rest allows for dropped frames."""


@dataclass
class Event:
    """`kind` is death, power_pill, ghost, fruit, level, dropped, doubt or note."""

    frame: int
    kind: str
    text: str
    count: int = 1
    last_frame: int | None = None


class Timeline:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.events = [Event(note.frame, "note", note.text) for note in recording.notes]
        self.scores: list[tuple[int, int]] = []
        """Each frame on which the score changed, with the new score."""
        self.states: list[tuple[int, str | None]] = []
        """The same for the agent's state."""
        self._runs: dict[str, Event] = {}
        self._fruit_in_reach: tuple[int, str] | None = None
        self._level: int | None = None
        self._scan()
        self.events.sort(key=lambda event: event.frame)

    def summary(self) -> Plain:
        """What `replay --json` prints."""
        recording = self.recording
        ending = recording.segments[-1].head
        return {
            "recording": str(recording.path),
            **recording.header.model_dump(mode="json"),
            "score": ending.score,
            "level": ending.level,
            "frames": len(recording),
            "first_frame": recording.frames[0],
            "last_frame": recording.frames[-1],
            "seconds": round(ending.seconds, 3),
            "deaths": sum(event.kind == "death" for event in self.events),
            "missing": recording.missing,
            "events": [
                asdict(event) | {"last_frame": event.last_frame or event.frame}
                for event in self.events
            ],
        }

    def _scan(self) -> None:
        # From the rows themselves: making a `Step` of each would take five times as long.
        fields: Plain = {}
        next_frame = None
        for segment in self.recording.segments:
            for frame, row in enumerate(segment.rows(), segment.head.first):
                before = SimpleNamespace(**fields) if frame == next_frame else None
                fields |= row
                self._visit(frame, SimpleNamespace(**fields), before)
                next_frame = frame + 1

    def _visit(self, frame: int, now: Any, before: Any) -> None:
        if not self.states or now.state != self.states[-1][1]:
            self.states.append((frame, now.state))
        if now.phase in (None, Phase.GAME_OVER):
            return
        if now.doubts:
            self._extend("doubt", frame, 1).text = now.doubts[0]
        if before and now.elapsed_frames > 1:
            run = self._extend("dropped", frame, now.elapsed_frames - 1)
            run.text = f"{run.count} frame{'s' * (run.count > 1)} dropped"
        if now.score is not None and (not self.scores or now.score != self.scores[-1][1]):
            if before and self.scores:
                self._mark_meal(frame, now.score - self.scores[-1][1])
            self.scores.append((frame, now.score))
        if now.fruit and now.player and _apart(now.fruit[1:], now.player) <= _FRUIT_REACH:
            self._fruit_in_reach = frame, now.fruit[0]
        if now.level and self._level and now.level > self._level:
            self.events.append(Event(frame, "level", f"Level {now.level}"))
        self._level = now.level or self._level  # An intermission shows none.
        if before:
            self._mark_changes(frame, now, before)

    def _mark_changes(self, frame: int, now: Any, before: Any) -> None:
        if now.phase == Phase.DYING != before.phase:
            # On the frame before, which has her last decision.
            self.events.append(Event(frame - 1, "death", _cause_of_death(before)))
        if before.phase == Phase.PLAY and _count(now.power_pills) < _count(before.power_pills):
            self.events.append(Event(frame, "power_pill", "Power pill"))

    def _mark_meal(self, frame: int, gain: int) -> None:
        points = gain - gain % 100  # The rest is pills.
        seen, fruit = self._fruit_in_reach or (0, "")
        if (
            points == self.recording.edition.fruit_points.get(fruit)
            and frame - seen < _MERGE_FRAMES
        ):
            self.events.append(Event(frame, "fruit", f"{fruit.capitalize()}, {points:,}"))
            self._fruit_in_reach = None
        elif points >= 200:
            self.events.append(Event(frame, "ghost", f"Ghost, {points:,}"))

    def _extend(self, kind: str, frame: int, count: int) -> Event:
        run = self._runs.get(kind)
        if run is None or frame - (run.last_frame or 0) > _MERGE_FRAMES:
            run = self._runs[kind] = Event(frame, kind, "", count=0)
            self.events.append(run)
        run.count += count
        run.last_frame = frame
        return run


def _cause_of_death(before: Any) -> str:
    hunters = [ghost for ghost in before.ghosts if ghost[3] == "normal"]
    if not (hunters and before.player):
        return "Caught"
    name, *_ = min(hunters, key=lambda ghost: _apart(ghost[1:], before.player))
    return f"Caught by {name or 'a ghost'}"


def _apart(place: list[float], other: list[float]) -> float:
    return abs(place[0] - other[0]) + abs(place[1] - other[1])


def _count(flags_in_hex: str) -> int:
    return int(flags_in_hex or "0", 16).bit_count()
