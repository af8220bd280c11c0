"""A window's frames, for as long as it is safe to play it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mspacbot.core.errors import MspacbotError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.devices.desktop.interface import Desktop, Obstacle, Window
from mspacbot.devices.keyboard import Keyboard
from mspacbot.live.switches import Switches
from mspacbot.live.window.camera import BlockedError, Camera
from mspacbot.live.window.guard import Guard

NO_GAME = "the window does not show the game"
BY_HOTKEY = "the pause key was pressed. The game is yours until you press it again"
FROZEN = "the picture is still. Resume the game, and close any menu over it"
KEYS_IGNORED = (
    "she does not answer the keys, as in a video or a demo. If it is a game, click on it and press"
    " the pause key to resume. If it has other keys than these, give them, as in --keys wasd"
)
UNDER_MODIFIER = "a modifier key such as Alt is down, and would make shortcuts of the game's keys"
_ONLY_THE_BOT_STARTS = (
    "In the background only the bot can start one: give the keys that do so after the four for"
    " moving, as in --keys up,down,left,right,enter"
)
_REPORT_SECONDS, _BLANK_REPORT_SECONDS = 0.05, 0.3
"""A pause is reported only after this long, since a hotkey or a resize causes a brief one. The
second applies before the first game, and when the window shows no game."""
_PAUSED_POLL_SECONDS = 0.02
_AFTER_PAUSE_SECONDS = 0.15
"""The wait after a pause, since what covered the window stays on it until it is redrawn."""
_REOPEN_SECONDS = 5.0


@dataclass
class GameWindow:
    """A window's frames. Whenever none can be captured, it releases the keys and says why."""

    desktop: Desktop
    camera: Camera
    keyboard: Keyboard | None
    """`None` if the bot only watches."""
    guard: Guard
    switches: Switches
    announce: Callable[[str], None]
    on_new_window: Callable[[Window], None] = lambda window: None
    may_reopen: bool = True
    """Whether a new window may replace a closed one. The built-in emulator never opens another."""
    is_in_background: bool = False
    """Whether the window is on a private display, where no person can start a game."""
    pause_reason: str | None = None
    no_game_error: NoGameError | None = None
    """Why the latest search of the window found no game."""
    has_played: bool = False
    _is_handed_over: bool = False
    _reason_since: float = 0.0
    _blocked_at: float = 0.0
    _why_no_keys: str | None = None
    """Why no key is pressed although frames are arriving."""
    _announced: str | None = None

    def __post_init__(self) -> None:
        # A browser's other windows may have the game's title too.
        self._others = {window.id for window in self.desktop.windows()} - {self.camera.window.id}

    @property
    def paused_seconds(self) -> float:
        """For how long play has been paused for the present reason."""
        return time.monotonic() - self._reason_since if self.pause_reason else 0.0

    @property
    def is_persons_turn(self) -> bool:
        """Whether a person had the game on the latest frame."""
        return self.keyboard is None or self._is_handed_over

    @property
    def keys(self) -> Keyboard | None:
        """The keyboard, unless a person has the game or has just asked for it."""
        return None if self.is_persons_turn or self.switches.is_handed_over else self.keyboard

    @property
    def waits_for_person(self) -> bool:
        """Whether a person is to start the next game, and so --wait sets no limit."""
        return self._is_handed_over or (self.keyboard is None and self.has_played)

    def release_keys(self) -> None:
        if self.keyboard is not None:
            self.keyboard.release_all()

    def __iter__(self) -> Iterator[Frame | None]:
        """Yields `None` again and again during a pause."""
        while not self.switches.should_stop():
            try:
                frame = self._capture()
            except BlockedError as blocked:
                self._pause(str(blocked))
                yield None
            else:
                if frame is not None and time.monotonic() - self._blocked_at > _AFTER_PAUSE_SECONDS:
                    self.pause_reason = None
                    yield frame

    def announce_guard(self, otherwise: str | None = None) -> None:
        """Once the guard has seen a frame, say why keys are held back, or that play resumes."""
        guard = self.guard
        if self.keys is not None and self.keys.is_under_modifier:
            otherwise = UNDER_MODIFIER
        frozen = FROZEN if guard.motion.is_frozen else None
        self._why_no_keys = KEYS_IGNORED if guard.ignores_keys else otherwise or frozen
        if self._why_no_keys:
            self._announce_pause(self._why_no_keys)
        elif self._announced and guard.motion.is_running(self.camera.frame_time):
            self._announced = None
            self.announce("Watching." if self.is_persons_turn else "Playing.")

    def title(self) -> str | None:
        """The window's present title."""
        ours = self.camera.window.id
        return next((each.title for each in self.desktop.windows() if each.id == ours), None)

    def no_game(self, when: str = "") -> MspacbotError:
        """The error that explains why no game has been played."""
        if self.pause_reason not in (None, NO_GAME):
            return MspacbotError(f"No game was played: {self.pause_reason}. Bring it into view.")
        why = self.no_game_error if self.pause_reason else self._why_no_keys
        why = str(why or "start one").removesuffix(".")
        if self.is_in_background:
            why += f". {_ONLY_THE_BOT_STARTS}"
        return NoGameError(
            f"No game appeared in {self.camera.window.title!r}{when}. {why[0].upper()}{why[1:]}."
        )

    def _capture(self) -> Frame | None:
        if self.switches.is_handed_over != self._is_handed_over:
            self._change_hands()
        try:
            return self.camera.capture()
        except NoGameError:
            self.release_keys()
        try:
            self.camera.search()
            return self.camera.capture()
        except NoGameError as error:
            self.no_game_error = error
            raise BlockedError(NO_GAME) from error

    def _change_hands(self) -> None:
        if self.guard.ignores_keys:  # Then the pause key resumes the bot's play.
            self.switches.is_handed_over = False
        self.guard.reset_key_check()
        self.release_keys()  # Our keys must be up before any count as the person's.
        self.desktop.stop_diverting_keys()  # The pause key may still be down.
        self._is_handed_over = self.switches.is_handed_over
        self._announced = None
        self.announce(f"Paused: {BY_HOTKEY}." if self._is_handed_over else "Playing.")

    def _pause(self, reason: str) -> None:
        self.release_keys()
        if reason != NO_GAME:
            self._blocked_at = time.monotonic()
        if reason != self.pause_reason:
            self.pause_reason, self._reason_since = reason, time.monotonic()
        is_quick = self.has_played and reason != NO_GAME
        if self.paused_seconds > (_REPORT_SECONDS if is_quick else _BLANK_REPORT_SECONDS):
            can_start = reason == NO_GAME and not (self.has_played or self.is_in_background)
            self._announce_pause(f"{reason}. Start one" if can_start else reason)
        if reason == Obstacle.CLOSED:
            self._look_for_a_new_window()
        time.sleep(_PAUSED_POLL_SECONDS)

    def _announce_pause(self, reason: str) -> None:
        if reason != self._announced:
            self._announced = reason
            self.announce(f"{'Paused' if self.has_played else 'Waiting'}: {reason}.")

    def _look_for_a_new_window(self) -> None:
        """Follow the game to a new window of the same process, as Stella opens to change zoom."""
        old = self.camera.window
        reopened = [
            w for w in self.desktop.windows() if _is_same_game(w, old) and w.id not in self._others
        ]
        if len(reopened) == 1:
            self.camera.window = reopened[0]
            if self.keyboard is not None:
                self.keyboard.window = reopened[0]
            self.on_new_window(reopened[0])
        elif self.paused_seconds > _REOPEN_SECONDS * self.may_reopen:
            # For a person who plays, closing the window is the normal way to end.
            self.switches.stop(Obstacle.CLOSED, exit_status=int(self.keyboard is not None))


def _is_same_game(new: Window, old: Window) -> bool:
    return new.is_shown and old.pid is not None and (new.title, new.pid) == (old.title, old.pid)
