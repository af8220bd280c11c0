"""Games in an emulator's window, seen on the screen and played with the keyboard."""

import math
import time
from collections.abc import Iterator

from mspacbot.core.edition import Edition
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.profile import Keys
from mspacbot.core.state import Change, Phase
from mspacbot.core.step import Step
from mspacbot.devices.desktop.interface import Desktop, Window
from mspacbot.devices.keyboard import code_of
from mspacbot.live.window.game_window import NO_GAME, GameWindow
from mspacbot.live.window.guard import NotPlayedError
from mspacbot.live.window.starter import Spectator, Starter
from mspacbot.recording.schema import Origin

_LONGEST_INTERMISSION_SECONDS = 30
_IN_A_MENU = "a menu is showing. Resume or start a game there"
_BROKEN = (
    "no maze came after a cleared level, so the game is taken to have ended at a broken screen"
)
_LONGEST_UNSEEN_SECONDS = 3
"""She counts as not found after this long. A tunnel or a ghost's points hide her for less."""
SHE_IS_NOT_FOUND = (
    "the maze is in view, but Ms. Pac-Man is not found in it. Steer her over a few pills yourself,"
    " since whoever eats them is taken for her. `mspacbot read` on a screenshot shows what is seen"
)


class WindowBackend:
    def __init__(self, window: GameWindow, starter: Starter) -> None:
        self.origin: Origin | None = None
        self.source = starter.program.name
        self.latency_seconds = 0.0
        self._window, self._guard = window, window.guard
        self._starter = starter
        self._keys: dict[Joystick, frozenset[str]] = {}
        self._ready_frame: Frame | None = None
        self._has_person_played = self._has_seen_her = False
        self._phase: Phase | None = None
        """The latest phase that was known."""
        self._missed_since: float | None = None
        self._time = self._maze_seen_at = -math.inf

    @property
    def by_person(self) -> bool:
        return self._window.is_persons_turn

    @property
    def held(self) -> Joystick:
        return self._window.camera.steering.stick_of(self._held_keys())

    def _held_keys(self) -> Joystick:
        if self.by_person or self._window.keyboard is None:
            return self._persons_stick.read(self._window.camera.window)
        held = self._window.keyboard.held
        return next((stick for stick, keys in self._keys.items() if keys == held), Joystick.NOOP)

    @property
    def has_never_found_her(self) -> bool:
        since = self._missed_since
        return since is not None and self._time - since > _LONGEST_UNSEEN_SECONDS

    @property
    def _is_stuck_after_level(self) -> bool:
        """Whether a known emulator is stuck after a level, as the machine is near level 133."""
        window, starter = self._window, self._starter
        if self._phase is not Phase.LEVEL_CLEAR or self.by_person or not starter.program.is_known:
            return False
        if window.pause_reason == NO_GAME:
            return window.paused_seconds > starter.wait_seconds
        return self._time - self._maze_seen_at > _LONGEST_INTERMISSION_SECONDS

    def start_game(self, seed: int) -> bool:
        starter = self._starter
        if (spectator := starter.start()) is None or starter.edition is None:
            return False
        keys = starter.program.keys(starter.edition)
        self._keys = {
            stick: frozenset(getattr(keys, direction.label) for direction in stick.directions)
            for stick in Joystick
        }
        self._persons_stick = PersonsStick(self._window.desktop, keys, starter.edition)
        self._ready_frame = spectator.ready_frame
        self._has_person_played = False
        starter.title_in_play, self._window.has_played = self._window.title(), True
        return True

    def frames(self) -> Iterator[Frame]:
        """While the picture is frozen a menu may lie over it, so only a spectator sees it."""
        if self._ready_frame:  # The tracker starts the ghosts' timers from the ready screen.
            self._time = self._maze_seen_at = self._window.camera.frame_time
            yield self._ready_frame
            self._ready_frame = None
        spectator = None
        for frame in self._window:
            if self._is_stuck_after_level:
                self._window.switches.stop(_BROKEN)
            if frame is None:
                continue
            self._time = frame.time
            self._maze_seen_at = frame.time if frame.picture.any() else self._maze_seen_at
            if not self._guard.motion.is_frozen:
                spectator = None
                yield frame
                continue
            self._window.release_keys()
            spectator = spectator or Spectator()
            spectator.watch(frame, self._guard)
            self._window.announce_guard()

    def hold(self, stick: Joystick) -> None:
        """No key is held on a blank picture: it may stand for a menu, where an arrow chooses."""
        window = self._window
        keyboard = window.keys
        if keyboard is None or self._maze_seen_at < self._time or window.switches.stop_reason:
            window.release_keys()
        else:
            allowed = self._guard.allow(stick, self._time)
            keyboard.hold(self._keys[window.camera.steering.keys_for(allowed)])
        self.latency_seconds = time.perf_counter() - window.camera.captured_at

    def watch(self, step: Step) -> None:
        guard, window = self._guard, self._window
        if self._ready_frame:  # The guard saw this frame while the game was starting.
            return
        guard.watch(step)
        if window.camera.steering.watch(step.state):
            guard.reset_key_check()
        self._phase = step.state.phase or self._phase
        if not guard.allows_keys(self._time):
            window.release_keys()
        is_in_a_menu = self._time - self._maze_seen_at > _LONGEST_INTERMISSION_SECONDS
        if step.state.player is not None:
            self._has_seen_her, self._missed_since = True, None
        elif step.state.phase is Phase.PLAY and not self._has_seen_her:
            self._missed_since = self._missed_since or self._time
        missed = SHE_IS_NOT_FOUND if self.has_never_found_her else None
        window.announce_guard(otherwise=_IN_A_MENU if is_in_a_menu else missed)
        self._has_person_played |= step.by_person
        # A short video may begin again before it has refused enough keys.
        is_over = guard.ignores_keys or step.state.change is Change.NEW_GAME
        is_over |= self._starter.shows_the_demo(step.state)
        if is_over and not guard.key_check.is_proven and not self._has_person_played:
            self._starter.title_in_play, window.has_played = None, False
            raise NotPlayedError


_STICKS = {frozenset(stick.directions): stick for stick in Joystick}


class PersonsStick:
    """A person's move. It polls only the four direction keys, so it never learns of any other."""

    def __init__(self, desktop: Desktop, keys: Keys, edition: Edition) -> None:
        self._desktop, self._has_diagonals = desktop, edition.has_diagonals
        self._ways = {code_of(getattr(keys, way.label), desktop): way for way in Direction}
        self._held: list[Direction] = []
        """The directions that are held, in the order in which their keys went down."""

    def read(self, window: Window) -> Joystick:
        """Of two keys that cannot both count, the later one wins."""
        down = [self._ways[code] for code in self._desktop.keys_down(self._ways)]
        if not self._desktop.has_focus(window):
            down = []
        self._held = [way for way in self._held if way in down]
        self._held += sorted(set(down) - set(self._held))
        latest_by_axis = {way.dx == 0: way for way in self._held}
        return _STICKS[
            frozenset(latest_by_axis.values() if self._has_diagonals else self._held[-1:])
        ]
