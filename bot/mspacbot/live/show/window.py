"""The window's process, as seen from the session."""

import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mspacbot.core.arrays import Box, Floats, Picture, Plain
from mspacbot.core.step import Step
from mspacbot.devices.desktop.interface import Desktop, Window, overlap
from mspacbot.live.advice import Advice
from mspacbot.live.figures import GameFigures
from mspacbot.recording.rows import changed_fields, dump, row_of

TITLE = "mspacbot: advice"
_PROGRAM = "mspacbot-advice"
SIZE = 560, 640
_NARROWEST = 240
"""The least width in pixels. The text of a narrower window is too small to read."""
_MARGIN = 40
"""Pixels left for title bars and borders."""
_REDRAW_SECONDS = 0.03
"""The window is redrawn on about every second frame."""
_UNSENT_MESSAGES = 2


class Tally(NamedTuple):
    """The session's totals, including the game that is under way."""

    games: int
    best_score: int


class PackedStep(NamedTuple):
    """A step in the form that a recording uses, since a decision may not be picklable."""

    edition: str
    frame: int
    changes: bytes
    picture: Picture
    weights: Floats | None
    advice: Advice
    tally: Tally


class ShowWindow:
    """The window's process loads at once, and opens it on request. Play goes on if it hangs."""

    def __init__(
        self,
        say: Callable[[str], None],
        layers: Iterable[str],
        games: Sequence[GameFigures],
        environment: dict[str, str],
    ) -> None:
        """`games` is the session's own list, which grows as it plays."""
        self._say, self._games = say, games
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mspacbot.live.show.process", *layers],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | {"SDL_VIDEO_X11_WMCLASS": _PROGRAM},
        )
        self._unsent: deque[tuple[Step, Advice, Tally] | str] = deque(maxlen=_UNSENT_MESSAGES)
        self._has_news = threading.Event()
        self._row: Plain = {}
        self._due = 0.0

    def open(self, desktop: Desktop, game: Window | None) -> None:
        """Returns once the window is on the screen, so that the game can be raised over it.

        Pass `None` for a game that is on another display than this window.
        """
        assert self._process.stdout is not None
        monitors = desktop.screen.monitors
        place = game and place_beside(desktop.box(game) or game.box, monitors)
        with suppress(OSError):
            self._send(place or Box(monitors[0].left, monitors[0].top, *SIZE))
        if not self._process.stdout.readline():
            self._say("The window with the advice did not open. The game goes on without it.")
        box = game and (desktop.box(game) or game.box)  # A tiling window manager has made room.
        if box and any(
            each.title == TITLE and overlap(each.box, box) for each in desktop.windows()
        ):
            self._say("The advice has opened behind the game. Move either one to see both.")
        threading.Thread(target=self._feed, daemon=True).start()

    def show(self, news: Step | str) -> None:
        """Send a step, or a message that is shown while no steps come."""
        if isinstance(news, str):
            self._unsent.append(news)
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + _REDRAW_SECONDS
            best_score = max((game.score or 0 for game in self._games), default=0)
            self._unsent.append((news, Advice.of(news), Tally(len(self._games), best_score)))
        if self._unsent:
            self._has_news.set()

    def _feed(self) -> None:
        with suppress(OSError, ValueError):  # The window, or the pipe to it, has been closed.
            while self._has_news.wait():
                self._has_news.clear()
                while self._unsent:
                    news = self._unsent.popleft()
                    self._send(news if isinstance(news, str) else self._packed(*news))

    def _packed(self, step: Step, advice: Advice, tally: Tally) -> PackedStep:
        before, self._row = self._row, row_of(step)
        state, changes = step.state, dump([changed_fields(self._row, before)])
        weights = step.decision.weights
        return PackedStep(state.edition, state.frame, changes, step.frame, weights, advice, tally)

    def _send(self, message: Box | PackedStep | str) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def place_beside(game: Box, monitors: list[Box]) -> Box | None:
    """The largest place for the window that lies on one monitor and leaves `game` free."""
    for width in range(SIZE[0], _NARROWEST - 1, -20):
        height = width * SIZE[1] // SIZE[0]
        corners = (
            (game.left + game.width + _MARGIN, game.top),
            (game.left - _MARGIN - width, game.top),
            (game.left, game.top + game.height + _MARGIN),
            (game.left, game.top - _MARGIN - height),
        )
        for left, top in corners:
            for monitor in monitors:
                x = max(monitor.left, min(left, monitor.left + monitor.width - width))
                y = max(monitor.top, min(top, monitor.top + monitor.height - height))
                place = Box(x, y, width, height)
                framed = Box(x - _MARGIN, y - _MARGIN, width + 2 * _MARGIN, height + 2 * _MARGIN)
                if overlap(place, monitor) == place and not overlap(framed, game):
                    return place
    return None
