import json
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from benchmarks.virtual_desktop import stop, wait_until
from mspacbot import InputError, open_recording
from mspacbot.devices.windows import find_window
from mspacbot.recording.store import stored_recordings

COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("agents.py")), "play", "--json")
PATIENCE_SECONDS = 150
"""A first run compiles the kernels."""


class Bot:
    """`mspacbot play` in a process of its own, as a user runs it."""

    def __init__(self, folder, arguments):
        self._stdout, self._stderr = folder / "stdout", folder / "stderr"
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = subprocess.Popen(
                [*COMMAND, *map(str, arguments)], stdout=stdout, stderr=stderr
            )

    @property
    def messages(self):
        return self._stderr.read_text()

    def wait_for(self, condition):
        """Fails at once, with the bot's last messages, if the bot ends first."""

        def is_met():
            is_running = self.process.poll() is None
            value = condition()
            assert value or is_running, self.messages
            return value

        return wait_until(is_met, PATIENCE_SECONDS)

    def wait_to_hear(self, text):
        self.wait_for(lambda: text in self.messages)

    def wait_to_record(self, condition, path=None):
        """Wait until a recording's latest step meets the condition. By default, the last game's."""

        def is_recorded():
            time.sleep(0.1)  # Decoding without a rest would take a core from the game.
            with suppress(InputError, IndexError):  # It has no frames yet.
                recording = open_recording(path or stored_recordings()[-1])
                return condition(recording.decode(recording.segments[-1])[-1])

        self.wait_for(is_recorded)

    def wait_to_score(self, more_than=0):
        self.wait_to_record(lambda step: (step.state.score or 0) > more_than)

    def finish(self, status=0):
        """What it printed as its result, if anything."""
        assert self.process.wait(PATIENCE_SECONDS) == status, self.messages
        return json.loads(self._stdout.read_text() or "null")


@pytest.fixture
def play(tmp_path_factory):
    bots = []

    def start(*arguments):
        bots.append(Bot(tmp_path_factory.mktemp("bot"), arguments))
        return bots[-1]

    yield start
    for bot in bots:
        stop(bot.process)


@pytest.fixture
def presses(person):
    """Every key that goes down on the display, in any window, as its time and its name.

    Shift is left out, since it tells when the listener has begun.
    """
    from pynput.keyboard import Listener  # Importing it needs the display.

    heard, shifts = [], []

    def note(key):
        name = getattr(key, "name", None) or key.char
        (shifts if name == "shift" else heard).append((time.monotonic(), name))

    with Listener(on_press=note) as listener:
        wait_until(lambda: person.tap("Shift_L") or shifts)
        yield heard
    # The listener ends at the next key.
    wait_until(lambda: person.tap("Shift_L") or not listener.is_alive())


@pytest.fixture
def open_late_game(x_server, desktop):
    """The cartridge, left alone for `frames`, in a window of that title and class.

    Its process has stopped itself, and goes on at SIGCONT.
    """

    def start(frames, title="Late game", program="unheard-of"):
        script = Path(__file__).with_name("late_game.py")
        emulator = x_server.start(
            sys.executable, script, str(frames), title, env={"SDL_VIDEO_X11_WMCLASS": program}
        )
        wait_until(lambda: psutil.Process(emulator.pid).status() == psutil.STATUS_STOPPED, 60)
        find_window(desktop, title, 60)
        return emulator

    return start


@pytest.fixture
def join(open_late_game, play):
    """Plays such a game. It is frozen while the bot starts."""

    def start(frames, *arguments, title="Late game", program="unheard-of"):
        emulator = open_late_game(frames, title, program)
        bot = play("--window", title, *arguments)
        bot.wait_to_hear("Playing")
        emulator.send_signal(signal.SIGCONT)
        return bot

    return start
