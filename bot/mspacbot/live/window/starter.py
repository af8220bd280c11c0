"""Waiting for a game in a window, and starting one where that is safe."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from mspacbot.core.edition import Edition
from mspacbot.core.errors import MspacbotError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.editions.registry import EDITIONS
from mspacbot.live.window.game_window import NO_GAME, GameWindow
from mspacbot.live.window.guard import Guard
from mspacbot.live.window.motion import READY_SECONDS
from mspacbot.live.window.program import Program
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.vision.refusal import TitleError, may_be_title

_TAP_SECONDS = 0.12
"""The length of a tap. Emulators poll the keys once a frame, and miss shorter taps when busy."""
_SWITCH_PATIENCE_SECONDS = 1.5
"""How long a game may take to begin after the console's reset switch is pressed."""
_MENU_PATIENCE_SECONDS = 5.0
"""How long a game may take to begin after a menu's keys. The remake fades in for about 1 s."""
_SETTLE_SECONDS = 1.0
"""The wait for a menu to fade in. It may miss earlier keys, and the rest would choose wrongly."""
_LOADING_SECONDS = 4.0
"""A program that has just opened may take no keys for this long."""
_HIDDEN_WORDS_SECONDS = 3.0
"""Sprites may hide a demo's GAME OVER for this long."""
_TRIES = 4
_STEADY_FRAMES, _STANDING_FRAMES = 6, 20

_NO_GAME_RUNS = "no game is running. Start one in the window"


class Spectator:
    """Tells a game that can be joined from a title or a demo. A death is neither."""

    def __init__(self) -> None:
        self.pipeline = Pipeline(Onlooker())
        self.state: GameState | None = None
        self.ready_frame: Frame | None = None
        """The latest frame of a ready screen."""
        self._playing = self._over = self._moving = self._standing = 0
        self._has_scored = False
        self._demo_until = -math.inf

    def watch(self, frame: Frame, guard: Guard) -> None:
        step = self.pipeline.step(frame, Joystick.NOOP)
        guard.watch(step)
        state, previous, self.state = step.state, self.state or step.state, step.state
        self._over = self._over + 1 if state.phase is Phase.GAME_OVER else 0
        self._moving = self._moving + 1 if guard.motion.is_animated else 0
        self._playing = self._playing + 1 if state.phase in (Phase.READY, Phase.PLAY) else 0
        is_standing = state.phase is Phase.PLAY and state.player == previous.player
        self._standing = self._standing + 1 if is_standing else 0
        self._has_scored |= previous.score is not None and state.score != previous.score
        if state.phase is Phase.READY:
            self._demo_until = -math.inf
        elif self._over and self.sees_movement and frame.edition.has_menus:
            self._demo_until = frame.time + _HIDDEN_WORDS_SECONDS
        self.ready_frame = frame if state.phase is Phase.READY else self.ready_frame

    @property
    def sees_a_demo(self) -> bool:
        """The arcade machine's demo moves while GAME OVER is written across it."""
        return self.state is not None and self.state.time < self._demo_until

    @property
    def sees_a_game(self) -> bool:
        if self.state is None or self._playing < _STEADY_FRAMES or self.sees_a_demo:
            return False
        # The cartridge's demo looks like a last life, but in it she never scores or stands still.
        return self.state.lives != 0 or self._has_scored or self._standing >= _STANDING_FRAMES

    @property
    def sees_no_game(self) -> bool:
        return self._over >= _STEADY_FRAMES

    @property
    def sees_movement(self) -> bool:
        return self._moving >= _STEADY_FRAMES


@dataclass
class Starter:
    """Presses the start keys: on the Atari whenever no game runs, on the arcade only in a menu."""

    window: GameWindow
    program: Program
    wait_seconds: float
    prepare: Callable[[Edition], bool]
    """Loads an edition's kernels before its picture is read. Returns whether it had to."""
    edition: Edition | None = None
    title_in_play: str | None = None
    """The window's title when a game last began in it. It changes with a browser's tab."""
    has_pressed_start: bool = False
    """Whether the latest game was started by the keys, rather than joined."""
    _may_be_the_demo: bool = False
    """Whether the latest game was joined in mid-play, in a known emulator of the machine."""
    _mazeless_since: float | None = None
    _has_seen_the_machine: bool = False
    """Whether a known emulator has shown the arcade's title or demo, so that a coin is safe."""

    def start(self) -> Spectator | None:
        """Return once a game is running, or `None` if the session is to stop first."""
        tries, patience, self._mazeless_since = 0, 0.0, None
        while True:
            spectator = Spectator()
            if self._sees_a_game(spectator, patience):
                self.has_pressed_start = tries > 0
                if self._has_menus and self.program.is_known:
                    # The demo's GAME OVER may go unread, so such a game must answer the keys.
                    self._may_be_the_demo = not (tries or spectator.ready_frame)
                    self.window.guard.key_check.is_proven = not self._may_be_the_demo
                return spectator
            if self.window.switches.should_stop():
                return None
            # If she ignored the keys, a text box may have the focus, so start is tried only once.
            if tries >= (1 if self.window.guard.ignores_keys else _TRIES):
                raise MspacbotError(
                    f"Pressing {', '.join(self.keys).upper()} does not start a game. Set the"
                    " emulator's start key in a profile (keys.start), or try the keys with"
                    " `mspacbot doctor`."
                )
            tries += self.tap_keys()
            has_menus = self._has_menus or self._needs_first_start
            patience = _MENU_PATIENCE_SECONDS if has_menus else _SWITCH_PATIENCE_SECONDS

    def shows_the_demo(self, state: GameState) -> bool:
        """Whether a game that has not yet answered the keys turns out to be the machine's demo."""
        if not self._may_be_the_demo or self.window.guard.key_check.is_proven:
            return False
        return state.phase is Phase.GAME_OVER or self.window.camera.shows_title()

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys that may be pressed to start a game just now."""
        if self._needs_first_start:
            return self.program.first_start_keys
        expected = (EDITIONS[each.edition] for each in self.program.profiles.values())
        edition = self.edition or next(expected, None)
        if edition is None or self.window.keys is None:
            return ()
        was_played = self._was_played
        # Any dark window looks like a menu, and one that has only ignored keys may be a video.
        may_be_anything = edition.has_menus and not self._has_seen_the_machine
        if not was_played and (may_be_anything or self.window.guard.ignores_keys):
            return ()
        return self.program.start_keys(edition, was_played)

    def tap_keys(self) -> bool:
        """Returns whether all were pressed. After a missed key the rest would choose wrongly."""
        keys = self.keys
        for index, key in enumerate(keys):
            if (index and not self._rest_between_keys()) or not (keyboard := self.window.keys):
                return False
            keyboard.hold({key})
            is_down = key in keyboard.held
            time.sleep(_TAP_SECONDS)
            keyboard.release_all()
            if not is_down:
                self.window.announce_guard()
                return False
        if keys:
            self.window.guard.expect_game()
        return bool(keys)

    def _sees_a_game(self, spectator: Spectator, patience: float) -> bool:
        """`False` once it is time for the start keys. A game has `patience` seconds to begin."""
        window, guard = self.window, self.window.guard
        began = in_view_since = time.monotonic()
        for frame in window:
            self._note_if_mazeless(frame)
            guard.motion.expects_ready |= self._mazeless_seconds > _SETTLE_SECONDS
            if frame is not None and frame.picture.any():
                self.edition = frame.edition
                if self.prepare(self.edition):  # The frame is stale by now.
                    began = in_view_since = time.monotonic()
                    continue
                spectator.watch(frame, guard)
                if spectator.sees_a_game and guard.allows_keys(frame.time):
                    return True
            is_blocked = frame is None and window.pause_reason != NO_GAME
            if self._sees_the_machine(frame, spectator) or window.waits_for_person or is_blocked:
                in_view_since = time.monotonic()
            if self._is_between_games(frame, spectator) and self.keys:
                if time.monotonic() > began + patience:
                    break
            else:
                self._wait(frame, spectator, time.monotonic() - in_view_since)
        return False

    def _sees_the_machine(self, frame: Frame | None, spectator: Spectator) -> bool:
        """Whether a known emulator shows the machine's title or its demo, which we wait out."""
        window, error = self.window, self.window.no_game_error
        if not self.program.is_known:
            return False
        if window.pause_reason == NO_GAME and isinstance(error, TitleError) and error.edition:
            self.edition, self._has_seen_the_machine = error.edition, True
            self.prepare(error.edition)
        self._has_seen_the_machine |= self._has_menus and spectator.sees_no_game
        if frame is not None and not self._has_seen_the_machine:
            self._has_seen_the_machine = window.camera.shows_title()
        if self._mazeless_since is None:
            return spectator.sees_a_demo or (self._may_be_the_demo and window.guard.ignores_keys)
        if self._may_be_the_demo and self._has_seen_the_machine:
            window.guard.reset_key_check()  # Only the demo has refused the keys.
        return self._has_seen_the_machine and self._is_in_a_menu(frame) and bool(self.keys)

    def _wait(self, frame: Frame | None, spectator: Spectator, seconds: float) -> None:
        window = self.window
        if frame is not None:
            is_over = spectator.sees_no_game or self._mazeless_seconds > _SETTLE_SECONDS
            window.announce_guard(otherwise=_NO_GAME_RUNS if is_over and not self.keys else None)
        # A game that is there may be in a death or on its ready screen.
        if seconds > self.wait_seconds + READY_SECONDS * (self._mazeless_since is None):
            raise window.no_game(f" within {self.wait_seconds:g} s")

    def _is_between_games(self, frame: Frame | None, spectator: Spectator) -> bool:
        if self._needs_first_start:
            return self._mazeless_seconds > _LOADING_SECONDS
        if self._has_menus:
            return self._is_in_a_menu(frame) and self._mazeless_seconds > _SETTLE_SECONDS
        if frame is None:
            return self._is_bare_title()
        # A still title screen may have the emulator's menu over it, where a key would choose.
        is_plain = spectator.sees_movement or self._was_played or self.program.has_the_game_loaded
        return spectator.sees_no_game and is_plain

    def _is_in_a_menu(self, frame: Frame | None) -> bool:
        """Whether a menu shows. Until a maze is found, the machine's dark screens give no frame."""
        if frame is not None:
            return not frame.picture.any()
        is_first = self._has_seen_the_machine and self.title_in_play is None
        return is_first and self.window.pause_reason == NO_GAME

    def _is_bare_title(self) -> bool:
        """Whether the title may show with no maze or logo to find, as for 13 s after a game."""
        image = self.window.camera.failed_image
        return (
            self.program.has_the_game_loaded
            and self._mazeless_seconds > _SETTLE_SECONDS / 2
            and image is not None
            and may_be_title(image)
        )

    def _rest_between_keys(self) -> bool:
        """Whether the keys may go on: the menu is still in view, and nobody has asked to stop."""
        time.sleep(_TAP_SECONDS)
        for frame in self.window:
            self._note_if_mazeless(frame)
            if self._has_menus:
                return self._is_in_a_menu(frame) and bool(self.keys)
            return self._mazeless_since is not None or frame is not None
        return False

    def _note_if_mazeless(self, frame: Frame | None) -> None:
        is_mazeless = (
            self.window.pause_reason == NO_GAME if frame is None else not frame.picture.any()
        )
        if not is_mazeless:
            self._mazeless_since = None
        elif self._mazeless_since is None:
            self._mazeless_since = time.monotonic()

    @property
    def _needs_first_start(self) -> bool:
        is_unknown = self.window.is_in_background and not self.program.is_known
        return is_unknown and self.edition is None and bool(self.program.first_start_keys)

    @property
    def _was_played(self) -> bool:
        has_answered = self.title_in_play is not None and self.window.guard.key_check.is_proven
        return has_answered and self.window.title() == self.title_in_play

    @property
    def _mazeless_seconds(self) -> float:
        return 0.0 if self._mazeless_since is None else time.monotonic() - self._mazeless_since

    @property
    def _has_menus(self) -> bool:
        return self.edition is not None and self.edition.has_menus
