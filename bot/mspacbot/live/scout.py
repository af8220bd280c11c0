"""Telling a game that can be joined from a title screen or a demo."""

from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.loop import Onlooker, Pipeline

_STEADY_FRAMES = 6
"""How many frames must agree."""
_STANDING_FRAMES = 20


class Scout:
    """Neither answer is true during a death, which may be her last."""

    def __init__(self) -> None:
        self._pipeline = Pipeline(Onlooker())
        self._previous: GameState | None = None
        self._running = self._over = self._standing = 0
        self._has_scored = False

    def watch(self, frame: Frame) -> None:
        state = self._pipeline.step(frame, Joystick.NOOP).state
        previous, self._previous = self._previous or state, state
        self._over = self._over + 1 if state.phase is Phase.GAME_OVER else 0
        self._running = self._running + 1 if state.phase in (Phase.READY, Phase.PLAY) else 0
        is_standing = state.phase is Phase.PLAY and state.player == previous.player
        self._standing = self._standing + 1 if is_standing else 0
        self._has_scored |= previous.score is not None and state.score != previous.score

    @property
    def is_running(self) -> bool:
        if self._previous is None or self._running < _STEADY_FRAMES:
            return False
        # The demo looks like a last life, but in it she never scores and never stands still.
        return bool(self._previous.lives) or self._has_scored or self._standing >= _STANDING_FRAMES

    @property
    def is_over(self) -> bool:
        return self._over >= _STEADY_FRAMES
