"""Keys go only to a game that runs, and that answers them."""

from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.live.window.motion import Motion
from mspacbot.vision.key_check import KeyCheck

_GHOST_STEP_SECONDS = 0.2
"""While a game runs, some ghost moves within this time."""


class NotPlayedError(Exception):
    """What looked like a game never answered a key, so its score is not the bot's."""


class Guard:
    """Decides whether keys may go to one window, in games and between them. It reads no clock."""

    def __init__(self, is_known: bool = False) -> None:
        """A known emulator is trusted. Any other program must pass a trial of the keys."""
        self.motion = Motion()
        self.key_check = KeyCheck(is_proven=is_known)
        self._is_known = is_known
        self._was_new_game = self._has_pressed_start = False

    def watch(self, step: Step) -> None:
        state = step.state
        self.motion.watch(step)
        if step.by_person:  # A person may use a gamepad, so her turns prove nothing.
            return
        self.key_check.watch(state, state.time - self.motion.ghost_moved_at < _GHOST_STEP_SECONDS)
        is_new_game = state.phase is Phase.READY and not state.score
        # In an unknown program, what looks like a new game may be a video that restarts.
        if is_new_game and not self._was_new_game and (self._is_known or self._has_pressed_start):
            self.reset_key_check()
        self._was_new_game = is_new_game
        self._has_pressed_start &= not is_new_game

    def expect_game(self) -> None:
        """Call this when the start keys have been pressed."""
        self.motion.expects_ready = self._has_pressed_start = True

    @property
    def ignores_keys(self) -> bool:
        """Whether she ignores the keys. It holds until the check is reset."""
        return self.key_check.ignores_keys

    def reset_key_check(self) -> None:
        self.key_check = KeyCheck(self.key_check.is_proven)

    def allows_keys(self, time: float) -> bool:
        return self.motion.is_running(time) and not self.ignores_keys

    def allow(self, stick: Joystick, time: float) -> Joystick:
        """What may be held in place of `stick`, for a picture taken at `time`."""
        if stick is Joystick.NOOP or not self.allows_keys(time):
            return Joystick.NOOP
        trial = self.key_check.trial
        return stick if trial is None else Joystick.toward(trial)
