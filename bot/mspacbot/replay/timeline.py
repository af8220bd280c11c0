"""A game's summary and events, from what was recorded."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from mspacbot.core.arrays import Plain
from mspacbot.core.state import Change, Phase
from mspacbot.recording.reader import Recording
from mspacbot.replay.players import Moment, Players
from mspacbot.vision.scorekeeper import JUMPED, STEADY_PICTURES, Scorekeeper, Shown, Standing

_MERGE_FRAMES = 30
"""Dropped frames or doubts this close together are one event."""
_FRUIT_REACH = 16
"""Pixels. She eats a fruit from within 8; the rest allows for dropped frames."""
_GAP_SECONDS = 0.7
"""Between pictures further apart, what she ate is not known."""
_GHOST_POINTS = {200, 400, 800, 1600, 600, 1200, 2400, 1400, 2800, 3000}
"""For one ghost, or for several of a chain at once."""


@dataclass
class GameResult:
    """Of one game in the recording."""

    first_frame: int
    last_frame: int
    score: int | None = None
    level: int | None = None
    finished: bool = False


@dataclass
class Event:
    """`kind` is death, power_pill, ghost, fruit, level, dropped, doubt or note."""

    frame: int
    kind: str
    text: str
    count: int = 1
    last_frame: int | None = None
    played_by: str | None = None


class Timeline:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.events = [Event(note.frame, "note", note.text) for note in recording.notes]
        self.scores: list[tuple[int, int]] = []
        """Each frame on which the score changed, with the new score."""
        self.states: list[tuple[int, str | None]] = []
        """The same for the agent's state."""
        self.games = [GameResult(recording.frames[0], recording.frames[0])]
        self._keeper = Scorekeeper()
        self._pauses = {note.frame for note in recording.notes}
        self._odd_since: int | None = None
        self._has_died = False
        self._runs: dict[str, Event] = {}
        self._fruit_in_reach: tuple[int, str] | None = None
        self.players = Players(recording.header, list(self._scan()))
        self.events.sort(key=lambda event: event.frame)
        for event in self.events:
            event.played_by = self.players.at(event.frame).player

    def summary(self) -> Plain:
        """What `replay --json` prints."""
        recording = self.recording
        ending = self.games[-1]
        return {
            "recording": str(recording.path),
            **recording.header.model_dump(mode="json", exclude={"origin": {"earlier_held"}}),
            "played_by": self.players.names,
            "stretches": [each._asdict() for each in self.players.stretches],
            "score": ending.score,
            "level": ending.level,
            "games": [asdict(game) for game in self.games],
            "frames": len(recording),
            "first_frame": recording.frames[0],
            "last_frame": recording.frames[-1],
            "seconds": round(recording.segments[-1].head.seconds, 3),
            "deaths": sum(event.kind == "death" for event in self.events),
            "missing": recording.missing,
            "events": [
                asdict(event) | {"last_frame": event.last_frame or event.frame}
                for event in self.events
            ],
        }

    def _scan(self) -> Iterator[Moment]:
        # From the rows themselves: making a `Step` of each would take five times as long.
        fields: Plain = {"by_person": False}
        next_frame = None
        for segment in self.recording.segments:
            for frame, row in enumerate(segment.rows(), segment.head.first):
                before = SimpleNamespace(**fields) if frame == next_frame else None
                fields |= row
                self._visit(frame, now := SimpleNamespace(**fields), before)
                heading = now.player[2] if now.player and now.phase == Phase.PLAY else None
                yield Moment(frame, now.by_person, now.held, heading)
                next_frame = frame + 1

    def _visit(self, frame: int, now: Any, before: Any) -> None:
        if not self.states or now.state != self.states[-1][1]:
            self.states.append((frame, now.state))
        standing = self._standing(now)
        if now.doubts and now.phase not in (None, Phase.GAME_OVER):
            self._extend("doubt", frame, 1).text = now.doubts[0]
        if standing.change is Change.UNSURE:
            self._odd_since = self._odd_since or frame
            return
        if self._odd_since:
            self._mark_break(self._odd_since, standing.change)
            before, self._odd_since = None, None
        game = self.games[-1]
        if game.level and (standing.level or 0) > game.level and not standing.change:
            self.events.append(Event(frame, "level", f"Level {standing.level}"))
        game.last_frame, game.score, game.level = frame, standing.score, standing.level
        if now.phase is not None:
            game.finished = now.phase == Phase.GAME_OVER
        if now.phase not in (None, Phase.GAME_OVER):
            self._visit_play(frame, now, before, standing.score)

    def _standing(self, now: Any) -> Standing:
        """Rows do not say where a game breaks, and 0.2.0's go wrong there: so count again."""
        is_true = self.recording.header.true_totals
        level = now.level if is_true or not self._keeper.recent else None
        maze, pills = now.maze and now.maze["number"], _count(now.pills) + _count(now.power_pills)
        phase = now.phase and Phase(now.phase)
        shown = Shown(now.time, phase, now.score, level, maze, now.maze and pills)
        standing = self._keeper.read(shown)
        return standing._replace(score=now.score, level=now.level) if is_true else standing

    def _mark_break(self, frame: int, change: Change | None) -> None:
        if change is Change.JUMP:
            self._extend("note", frame, 1).text = JUMPED
        elif change is Change.NEW_GAME:
            self.games.append(GameResult(frame, frame))
            self.events.append(Event(frame, "note", f"Game {len(self.games)} begins"))

    def _visit_play(self, frame: int, now: Any, before: Any, score: int | None) -> None:
        if before is None or now.phase == Phase.READY or now.score != before.score:
            self._has_died = False
        if before and now.time - before.time > _GAP_SECONDS:  # Someone else may have played.
            if now.phase == Phase.DYING != before.phase:
                self._mark_death(frame - 1, "Caught")
            before = None if frame - 1 in self._pauses else before
            is_unbroken = False
        else:
            is_unbroken = before is not None
        if before and (dropped := self._dropped_before(now)) > 0:
            run = self._extend("dropped", frame, dropped)
            run.text = f"{run.count} frame{'s' * (run.count > 1)} dropped"
        if score is not None and (not self.scores or score != self.scores[-1][1]):
            if is_unbroken and self.scores:
                self._mark_meal(frame, score - self.scores[-1][1])
            self.scores.append((frame, score))
        if now.fruit and now.player and _apart(now.fruit[1:], now.player) <= _FRUIT_REACH:
            self._fruit_in_reach = frame, now.fruit[0]
        if is_unbroken:
            self._mark_changes(frame, now, before)

    def _dropped_before(self, now: Any) -> int:
        """A video, or a program with a slow tick, never had the frames between its pictures."""
        if now.elapsed_frames < 2 or self.recording.header.is_footage:
            return 0
        rate = self.recording.edition.frames_per_second
        ticks = (getattr(now, "rules", None) or {}).get("ticks_per_second", rate)
        return int(round(now.elapsed_frames * min(ticks / rate, 1)) - 1)

    def _mark_changes(self, frame: int, now: Any, before: Any) -> None:
        if now.phase == Phase.DYING != before.phase:
            # On the frame before, which has her last decision.
            self._mark_death(frame - 1, _cause_of_death(before))
        if before.phase == Phase.PLAY and _count(now.power_pills) < _count(before.power_pills):
            # One that was believed eaten a moment early is seen again, and is eaten twice.
            run = self._extend("power_pill", frame, 0)
            run.text, run.count = "Power pill", 1

    def _mark_death(self, frame: int, text: str) -> None:
        """Once a life: in blended pictures her death flickers into play and back."""
        if not self._has_died:
            self.events.append(Event(frame, "death", text))
        self._has_died = True

    def _mark_meal(self, frame: int, gain: int) -> None:
        points = gain - gain % 100  # The rest is pills.
        seen, fruit = self._fruit_in_reach or (0, "")
        if (
            points == self.recording.edition.fruit_points.get(fruit)
            and frame - seen < _MERGE_FRAMES
        ):
            self.events.append(Event(frame, "fruit", f"{fruit.capitalize()}, {points:,}"))
            self._fruit_in_reach = None
        elif points in _GHOST_POINTS:
            self.events.append(Event(frame, "ghost", f"Ghost, {points:,}"))
        elif gain < 0:  # The last rise was a misread digit, and no meal.
            self.events = [
                event
                for event in self.events
                if event.kind not in ("ghost", "fruit") or event.frame < frame - STEADY_PICTURES
            ]

    def _extend(self, kind: str, frame: int, count: int) -> Event:
        run = self._runs.get(kind)
        if run is None or frame - (run.last_frame or 0) > _MERGE_FRAMES:
            run = self._runs[kind] = Event(frame, kind, "", count=0)
            self.events.append(run)
        run.count += count
        run.last_frame = frame
        return run


@lru_cache(maxsize=1)
def timeline_of(recording: Recording) -> Timeline:
    """For jobs that only read it: the scan of a long game takes seconds."""
    return Timeline(recording)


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
