"""Keys go only to a game that runs, and that answers them."""

from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.core.step import Step
from mspacbot.live.window.motion import Motion
from mspacbot.vision.obedience import Obedience

_STRIDE_SECONDS = 0.2
"""In play some ghost takes a stride sooner than this."""


class NotPlayedError(Exception):
    """What looked like a game never answered a key, so its score is not the bot's."""


class Guard:
    """It watches one window, between games as well as in them. It reads no clock."""

    def __init__(self, is_known: bool = False) -> None:
        """`is_known` spares an emulator the trial that a window of any other program gets."""
        self.motion = Motion()
        self.obedience = Obedience(is_proven=is_known)
        self._is_known = is_known
        self._was_new_game = self._has_pressed_start = False

    def watch(self, step: Step) -> None:
        state = step.state
        self.motion.watch(step)
        if step.by_person:  # Who may steer with a gamepad too.
            return
        self.obedience.watch(state, state.time - self.motion.strode_at < _STRIDE_SECONDS)
        is_new_game = state.phase is Phase.READY and not state.score
        # In any other program it may be a video that has begun again.
        if is_new_game and not self._was_new_game and (self._is_known or self._has_pressed_start):
            self.forgive()
        self._was_new_game = is_new_game
        self._has_pressed_start &= not is_new_game

    def expect_game(self) -> None:
        """The start keys have been pressed."""
        self.motion.expects_ready = self._has_pressed_start = True

    @property
    def is_defied(self) -> bool:
        """It lasts until `forgive`, or a new game in a known emulator or of our own starting."""
        return self.obedience.is_defied

    def forgive(self) -> None:
        self.obedience = Obedience(self.obedience.is_proven)

    def allows_keys(self, time: float) -> bool:
        return self.motion.is_running(time) and not self.is_defied

    def allow(self, stick: Joystick, time: float) -> Joystick:
        """What may be held in place of `stick`, for a picture taken at `time`."""
        if stick is Joystick.NOOP or not self.allows_keys(time):
            return Joystick.NOOP
        trial = self.obedience.trial
        return stick if trial is None else Joystick.toward(trial)
