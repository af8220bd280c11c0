"""Check that each key reaches the game, and time how long it takes to show.

She can reverse anywhere and never does so by herself, so a reversal proves the key that asked
for it.
"""

from statistics import median

from mspacbot.calibrate.live_window import LiveWindow
from mspacbot.core.agent import Agent
from mspacbot.core.decision import Decision
from mspacbot.core.errors import MspacbotError
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.profile import Profile
from mspacbot.core.rules import MeasuredRules
from mspacbot.core.state import GameState, Phase
from mspacbot.devices.keyboard import Keyboard, code_of
from mspacbot.devices.terminal import tell
from mspacbot.live.switches import Switches
from mspacbot.live.window.backend import WindowBackend
from mspacbot.live.window.camera import Camera
from mspacbot.live.window.game_window import GameWindow
from mspacbot.live.window.guard import Guard
from mspacbot.live.window.program import Program
from mspacbot.live.window.starter import Spectator, Starter
from mspacbot.loop import Pipeline, run
from mspacbot.vision.key_check import LONGEST_LAG_SECONDS, Course
from mspacbot.vision.lens import Lens

_REVERSALS_EACH_WAY = 2
_PATIENCE_SECONDS = 30.0
_WAIT_SECONDS = 3.0
_RESTART_SECONDS = 1.5
_STEADY_SECONDS = 0.1
"""She must keep one heading for so long before she is turned back."""
_ADVICE = (
    "Give the emulator's own keys with --keys UP,DOWN,LEFT,RIGHT,START, or see whether any key "
    "arrives with `mspacbot doctor`. --no-keys skips this test."
)


class Reverser(Agent):
    """Reverses her on an axis whose keys are still unproved, or else steers for the other axis."""

    def reset(self, seed: int) -> None:
        self.lags: dict[Direction, list[float]] = {direction: [] for direction in Direction}
        self.rules: MeasuredRules | None = None
        self._course = Course()
        self._way, self._asked_at, self._is_reversal = Direction.UP, 0.0, False

    def decide(self, state: GameState) -> Decision:
        if state.phase is not Phase.PLAY or state.player is None:
            self._course, self._is_reversal = Course(), False
            return Decision(Joystick.NOOP)
        course, now, self.rules = self._course, state.time, state.rules
        course.follow(state.player, now)
        heading, is_late = course.heading, now - self._asked_at > LONGEST_LAG_SECONDS
        if self._is_reversal and heading is self._way:
            self.lags[self._way].append(course.turned_at - self._asked_at)
            self._is_reversal = False
        if is_late or not self._is_reversal:
            is_steady = now - course.moved_at < _STEADY_SECONDS < now - course.turned_at
            if heading is not None and is_steady and self.wants(heading, heading.opposite):
                self._way, self._asked_at, self._is_reversal = heading.opposite, now, True
            elif is_late:
                self._way, self._asked_at = Direction((self._way + 1) % len(Direction)), now
                self._is_reversal = False
        return Decision(Joystick.toward(self._way))

    def wants(self, *ways: Direction) -> bool:
        return any(len(self.lags[way]) < _REVERSALS_EACH_WAY for way in ways)


def try_keys(live: LiveWindow, profile: Profile, program: Program) -> tuple[Profile, bool]:
    """The profile with the lag, the rules and the keys as they were found to be, and whether the
    start key was tried as well."""
    for name in profile.keys.names:
        code_of(name, live.desktop)
    tell("Trying the keys. Leave the game's window in front.")
    switches, reverser = Switches(), Reverser()
    switches.stop_after(_PATIENCE_SECONDS)
    with Keyboard(live.desktop, live.window) as keyboard:
        camera = Camera(live.desktop, Lens(profile), live.window, None)
        guard = Guard(program.is_known)
        window = GameWindow(live.desktop, camera, keyboard, guard, switches, tell)
        starter = Starter(window, program, _WAIT_SECONDS, prepare=lambda edition: False)
        backend = WindowBackend(window, starter)
        if not backend.start_game(0):
            raise window.no_game()
        guard.key_check.is_proven = True  # The test's own reversals are trial enough.
        starter.title_in_play = None  # No key has been seen to arrive yet.
        has_started = starter.has_pressed_start or _restart(starter)
        for step in run(backend.frames(), Pipeline(reverser, rules=profile.rules), backend):
            backend.watch(step)
            if not reverser.wants(*Direction) or window.guard.ignores_keys:
                break
            if window.guard.motion.is_frozen or not step.frame.any():
                raise MspacbotError("The game stopped during the key test. Start one, and retry.")
    lags = reverser.lags
    if window.guard.ignores_keys or not all(lags.values()):
        lost = [way for way in Direction if not lags[way]] or list(Direction)
        names = ", ".join(f"{way.label} ({getattr(profile.keys, way.label)!r})" for way in lost)
        raise MspacbotError(f"She did not answer these keys: {names}. {_ADVICE}")
    ways = zip(camera.steering.ways, Direction, strict=True)
    moved = {way.label: getattr(profile.keys, key.label) for way, key in ways if way is not key}
    found = {
        "lag_ms": round(1000 * median(lag for each in lags.values() for lag in each), 1),
        "rules": reverser.rules or profile.rules,
        "keys": profile.keys.model_copy(update=moved),
    }
    return profile.model_copy(update=found), has_started


def _restart(starter: Starter) -> bool:
    """Try the start key in mid-game, if it is safe to press. Returns whether it was."""
    if not starter.tap_keys():
        return False
    spectator, window = Spectator(), starter.window
    deadline = window.camera.frame_time + _RESTART_SECONDS
    for frame in filter(None, window):
        spectator.watch(frame, window.guard)
        if spectator.ready_frame and spectator.state and not spectator.state.score:
            return True
        if frame.time > deadline:
            break
    raise MspacbotError(f"Pressing {', '.join(starter.keys).upper()} starts no game. {_ADVICE}")
