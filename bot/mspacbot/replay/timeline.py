"""A game's summary and events, from what was recorded."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from mspacbot.core.arrays import Plain
from mspacbot.core.state import Change, Phase
from mspacbot.editions.registry import BUILT_IN
from mspacbot.recording.reader import Recording
from mspacbot.replay.players import FrameRun, Players
from mspacbot.vision.scorekeeper import (
    BREAK_DOUBTS,
    JUMPED,
    RESULT_DOUBTS,
    STEADY_PICTURES,
    Scorekeeper,
    Shown,
    Standing,
    result_doubts,
)

_MERGE_FRAMES = 30
"""Dropped frames or doubts this close together are one event."""
_FRUIT_REACH = 16
"""In pixels. She eats a fruit from within 8, and the rest allows for dropped frames."""
_ESCAPE_PIXELS = 8
"""She dies where she was caught. If she gets further than this from there, it was a near miss."""
_CATCH_PIXELS = 32
"""A game that ends with no ghost this near her has ended otherwise, as by a time limit."""
_GAP_SECONDS = 0.7
"""If two pictures are further apart than this, what she ate between them is not known."""
_EARLY_PICTURES = 0.25
"""After a picture that was dropped, the next may be taken this much of an interval early."""
_GHOST_POINTS = {200, 400, 800, 1600, 600, 1200, 2400, 1400, 2800, 3000}
"""The points for eating one ghost, or several in one frame."""


@dataclass
class GameResult:
    """The result of one game. A recording can hold several."""

    first_frame: int
    last_frame: int
    score: int | None = None
    level: int | None = None
    finished: bool = False
    doubts: list[str] = field(default_factory=list)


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
        """Each frame on which the agent's state changed, with the new state."""
        self.games = [GameResult(recording.frames[0], recording.frames[0])]
        self._keeper = Scorekeeper()
        self._pauses = {note.frame for note in recording.notes}
        self._unsure_since: int | None = None
        self._alive: tuple[int, Any] | None = None
        """This life's last frame of play, and its row."""
        self._death: tuple[Event, Any] | None = None
        """This life's death, and the row on which she was first seen dying."""
        self._runs: dict[str, Event] = {}
        self._fruit_in_reach: tuple[int, str] | None = None
        self._picture_rate = _picture_rate(recording)
        runs = []
        for alike, run in groupby(self._scan(), itemgetter(1)):
            frames = [frame for frame, _ in run]
            runs.append(FrameRun(frames[0], len(frames), *alike))
        self.players = Players(recording.header, runs)
        self.games[-1].doubts += [
            note.text for note in recording.notes if note.text in BREAK_DOUBTS
        ]
        self.events.sort(key=lambda event: event.frame)
        for event in self.events:
            event.played_by = self.players.at(event.frame).player

    @property
    def deaths(self) -> list[Event]:
        return [event for event in self.events if event.kind == "death"]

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
            "deaths": len(self.deaths),
            "missing": recording.missing,
            "events": [
                asdict(event) | {"last_frame": event.last_frame or event.frame}
                for event in self.events
            ],
        }

    def _scan(self) -> Iterator[tuple[int, tuple[bool, str, int | None]]]:
        """Visit each frame, and yield it with its player, keys and direction."""
        # The rows are read directly, since making a `Step` of each takes ten times as long.
        fields: Plain = {"by_person": False}
        now: Any = None
        next_frame = None
        for segment in self.recording.segments:
            for frame, row in enumerate(segment.rows(as_outlines=True), segment.head.first):
                before = now if frame == next_frame else None
                fields |= row
                self._visit(frame, now := SimpleNamespace(**fields), before)
                heading = now.player[2] if now.player and now.phase == Phase.PLAY else None
                yield frame, (now.by_person, now.held, heading)
                next_frame = frame + 1

    def _visit(self, frame: int, now: Any, before: Any) -> None:
        if not self.states or now.state != self.states[-1][1]:
            self.states.append((frame, now.state))
        standing = self._standing(now)
        doubt = next((doubt for doubt in now.doubts if doubt not in RESULT_DOUBTS), None)
        if doubt and now.phase not in (None, Phase.GAME_OVER):
            self._extend("doubt", frame, 1).text = doubt
        if standing.change is Change.UNSURE:
            self._unsure_since = self._unsure_since or frame
            return
        doubts = now.doubts
        # A doubt about this break belongs to the game before.
        if standing.change is Change.NEW_GAME:
            if not self.games[-1].finished:
                self.games[-1].doubts += [doubt for doubt in doubts if doubt in BREAK_DOUBTS]
            doubts = [doubt for doubt in doubts if doubt not in BREAK_DOUBTS]
        if self._unsure_since:
            self._mark_break(self._unsure_since, standing.change)
            before, self._unsure_since = None, None
        game = self.games[-1]
        if game.level and (standing.level or 0) > game.level and not standing.change:
            self.events.append(Event(frame, "level", f"Level {standing.level}"))
        game.last_frame, game.score, game.level = frame, standing.score, standing.level
        game.doubts = result_doubts(game.doubts, doubts)
        if now.phase is not None:
            game.finished = now.phase == Phase.GAME_OVER
            self._follow_life(frame, now, before)
        if now.phase not in (None, Phase.GAME_OVER):
            self._visit_play(frame, now, before, standing.score)

    def _standing(self, now: Any) -> Standing:
        """Count the score again: rows do not mark new games, and 0.2.0's totals can be wrong."""
        is_true = self.recording.header.true_totals
        level = now.level if is_true or not self._keeper.recent else None
        maze, pills = now.maze and now.maze["number"], _count(now.pills) + _count(now.power_pills)
        shown = Shown(now.time, now.phase, now.score, level, maze, now.maze and pills)
        standing = self._keeper.read(shown)
        is_true &= not self._keeper.is_wiped  # 0.3.0 stored 0 when a program wiped its counter.
        return Standing(now.score, now.level, *standing[2:]) if is_true else standing

    def _mark_break(self, frame: int, change: Change | None) -> None:
        if change is Change.JUMP:
            self._extend("note", frame, 1).text = JUMPED
        elif change is Change.NEW_GAME:
            self.games.append(GameResult(frame, frame))
            self.events.append(Event(frame, "note", f"Game {len(self.games)} begins"))

    def _visit_play(self, frame: int, now: Any, before: Any, score: int | None) -> None:
        is_unbroken = before is not None and now.time - before.time <= _GAP_SECONDS
        # Someone else may have played during a pause, so its frames do not count as dropped.
        if not is_unbroken and frame - 1 in self._pauses:
            before = None
        if before and (dropped := self._dropped_between(before, now)) > 0:
            run = self._extend("dropped", frame, dropped)
            run.text = f"{run.count} frame{'s' * (run.count > 1)} dropped"
        if score is not None and (not self.scores or score != self.scores[-1][1]):
            if is_unbroken and self.scores:
                self._mark_ghost_or_fruit(frame, score - self.scores[-1][1])
            self.scores.append((frame, score))
        if now.fruit and now.player and _apart(now.fruit[1:], now.player) <= _FRUIT_REACH:
            self._fruit_in_reach = frame, now.fruit[0]
        was_playing = is_unbroken and before.phase == Phase.PLAY
        if was_playing and _count(now.power_pills) < _count(before.power_pills):
            # A power pill that was taken for eaten too early reappears, so repeats are merged.
            run = self._extend("power_pill", frame, 0)
            run.text, run.count = "Power pill", 1

    def _dropped_between(self, before: Any, now: Any) -> int:
        """Count the missed frames. A video, a slow program or a still screen misses none."""
        if now.elapsed_frames < 2 or before.phase != Phase.PLAY or self.recording.header.is_footage:
            return 0
        by_clock = (now.time - before.time) * self._picture_rate + _EARLY_PICTURES
        return int(min(now.elapsed_frames, by_clock)) - 1

    def _follow_life(self, frame: int, now: Any, before: Any) -> None:
        """Mark a death for each life that is lost.

        The dying phase alone is not enough. A fast video may skip it or show it after a near miss,
        and in blended pictures it flickers on and off.
        """
        if before is None or before.phase == Phase.GAME_OVER:
            self._alive = self._death = None
        if now.phase == Phase.READY:
            if self._alive and not self._death and _lives_lost(self._alive[1], now):
                self._mark_death(self._alive[0], "Caught", now)
            if self._death:
                self._alive = self._death = None
        elif now.phase == Phase.DYING:
            # A misread ready screen can pass for play without her, and then for dying.
            was_absent = before and before.phase == Phase.PLAY and not before.player
            if before and before.phase != Phase.DYING and not (self._death or was_absent):
                is_seen = now.time - before.time <= _GAP_SECONDS
                # The death is marked on the frame before, which has her last decision.
                self._mark_death(frame - 1, _cause_of_death(before) if is_seen else "Caught", now)
        elif now.phase == Phase.GAME_OVER:  # Some programs show no dying on the last life.
            if before and not self._death and _is_within_a_catch(before):
                self._mark_death(frame - 1, _cause_of_death(before), now)
        elif not self._death or _has_played_on(self._death[1], now):
            if self._death and self._alive and _lives_lost(self._alive[1], now) == 0:
                self.events.remove(self._death[0])
            self._alive, self._death = (frame, now), None

    def _mark_death(self, frame: int, text: str, now: Any) -> None:
        self._death = Event(frame, "death", text), now
        self.events.append(self._death[0])

    def _mark_ghost_or_fruit(self, frame: int, gain: int) -> None:
        points = gain - gain % 100  # The rest is pills.
        seen, fruit = self._fruit_in_reach or (0, "")
        is_recent = frame - seen < _MERGE_FRAMES
        if is_recent and points == self.recording.edition.fruit_points.get(fruit):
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
    """A shared timeline, which must not be changed. Scanning a long game takes seconds."""
    return Timeline(recording)


def _picture_rate(recording: Recording) -> float:
    """Pictures a second if none are dropped. An unknown program is taken at its usual rate."""
    origin, rate = recording.header.origin, recording.edition.frames_per_second
    is_known = recording.edition is BUILT_IN or (origin and not origin.protocol.get("generated"))
    return rate if is_known else min(recording.pictures_a_second, rate)


def _lives_lost(before: Any, now: Any) -> int | None:
    return None if None in (before.lives, now.lives) else max(before.lives - now.lives, 0)


def _has_played_on(before: Any, now: Any) -> bool:
    has_left = before.player and now.player and _apart(before.player, now.player) > _ESCAPE_PIXELS
    return bool(has_left or now.score != before.score)


def _nearest_hunter(row: Any) -> Any:
    hunters = [ghost for ghost in row.ghosts if ghost[3] == "normal" and row.player]
    return min(hunters, key=lambda ghost: _apart(ghost[1:], row.player), default=None)


def _is_within_a_catch(row: Any) -> bool:
    hunter = row.phase == Phase.PLAY and _nearest_hunter(row)
    return bool(hunter and _apart(hunter[1:], row.player) <= _CATCH_PIXELS)


def _cause_of_death(before: Any) -> str:
    hunter = _nearest_hunter(before)
    return f"Caught by {hunter[0] or 'a ghost'}" if hunter else "Caught"


def _apart(place: list[float], other: list[float]) -> float:
    return abs(place[0] - other[0]) + abs(place[1] - other[1])


@lru_cache(maxsize=8)
def _count(flags_in_hex: str) -> int:
    return int(flags_in_hex or "0", 16).bit_count()
