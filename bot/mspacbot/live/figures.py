"""What is measured of each game."""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import psutil

from mspacbot.core.arrays import Plain
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Change, Phase
from mspacbot.core.step import Step
from mspacbot.vision.scorekeeper import result_doubts

_STEPS_PER_MEMORY_SAMPLE = 60


class GameFigures:
    """Measurements are kept as counts of rounded values, so memory stays flat in any game."""

    def __init__(self, recording: Path | None) -> None:
        self.recording = recording
        self.score: int | None = None
        self.level: int | None = None
        self.lives: int | None = None
        self.frames = self.person_frames = 0
        self.is_finished = False
        self.doubts: list[str] = []
        self.debrief: list[str] = []
        self._process = psutil.Process()
        self._first_move_seconds: float | None = None
        self._peak_bytes = 0
        self._latencies_ms: Counter[float] = Counter()
        self._lags: Counter[float] = Counter()
        self._play_frames, self._play_seconds = 0, 0.0
        self._play_read_at: float | None = None

    def add(self, step: Step, held: Joystick, latency_seconds: float) -> None:
        now, state = time.perf_counter(), step.state
        if self._first_move_seconds is None and held is not Joystick.NOOP and not step.by_person:
            self._first_move_seconds = process_age()
        if self.frames % _STEPS_PER_MEMORY_SAMPLE == 0:
            self._peak_bytes = max(self._peak_bytes, self._process.memory_info().rss)
        self.frames += 1
        self.person_frames += step.by_person
        if state.change is not Change.UNSURE:
            self.score, self.level = state.score, state.level
            self.doubts = result_doubts(self.doubts, state.doubts)
        self.lives = self.lives if state.lives is None else state.lives
        if state.phase is Phase.PLAY:
            if not step.by_person:
                self._latencies_ms[float(f"{1000 * latency_seconds:.3g}")] += 1
            self._lags[state.lag_frames] += 1
            if self._play_read_at is not None:
                self._play_frames += 1
                self._play_seconds += now - self._play_read_at
        self._play_read_at = now if state.phase is Phase.PLAY else None

    def skip_pause(self) -> None:
        self._play_read_at = None

    @property
    def frames_per_second(self) -> float | None:
        """The frame rate while she can move. Other screens hold still, and repeats are dropped."""
        return self._play_frames / self._play_seconds if self._play_seconds else None

    def to_dict(self) -> Plain:
        is_recorded = self.recording and self.recording.exists()
        return {
            "score": self.score,
            "level": self.level,
            "frames": self.frames,
            "person_frames": self.person_frames,
            "finished": self.is_finished,
            "recording": str(self.recording) if is_recorded else None,
            "doubts": self.doubts,
            "debrief": self.debrief,
            "frames_per_second": _rounded(self.frames_per_second),
            "capture_to_key_ms": {
                "median": _percentile(self._latencies_ms, 50),
                "p99": _percentile(self._latencies_ms, 99),
            },
            "lag_frames": _percentile(self._lags, 50),
            "first_move_seconds": _rounded(self._first_move_seconds),
            "peak_memory_mb": round(self._peak_bytes / 1e6, 1),
        }


def process_age() -> float:
    """Seconds since this process began, the interpreter's own start included."""
    created = psutil.Process().create_time()
    if sys.platform == "linux":  # There psutil knows the boot time only to a whole second.
        return time.clock_gettime(time.CLOCK_BOOTTIME) - (created - psutil.boot_time())
    return time.time() - created


def _percentile(counts: Counter[float], percent: float) -> float | None:
    if not counts:
        return None
    values, weights = zip(*counts.items(), strict=True)
    return float(np.percentile(values, percent, weights=weights, method="inverted_cdf"))


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)
