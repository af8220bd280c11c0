import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.virtual_desktop import stop, wait_until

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
        """Fails at once, with the bot's last words, if it ends first."""

        def is_met():
            is_running = self.process.poll() is None
            value = condition()
            assert value or is_running, self.messages
            return value

        return wait_until(is_met, PATIENCE_SECONDS)

    def wait_to_hear(self, text):
        self.wait_for(lambda: text in self.messages)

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
