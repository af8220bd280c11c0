"""Running `bench` and `tune` as a user does, on an agent from a user's file."""

import json
import subprocess
import sys

AGENT = """
from pydantic import Field
from mspacbot import Agent, AgentParams, Decision, Joystick

class Knobs(AgentParams):
    zeal: float = Field(0, ge=0, le=1)
    frames_a_turn: int = Field(40, ge=10, le=80)
    motto: str = "carried"

class Spinner(Agent):
    Params = Knobs

    def decide(self, state):
        if not self.params.zeal:
            return Decision(Joystick.RIGHT if state.frame % 8 < 4 else Joystick.LEFT)
        return Decision(Joystick.toward(state.frame // self.params.frames_a_turn % 4))

class Awake(Spinner):
    def reset(self, seed):
        self.params = Knobs(zeal=1, frames_a_turn=10 + seed % 10 * 7)

class Faulty(Agent):
    def decide(self, state):
        print("thinking")
        return 1 / 0 if state.frame > 9 else Decision(Joystick.NOOP)
"""


def start(command):
    arguments = [sys.executable, "-m", "mspacbot", *command.split()]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def run(command):
    """The exit status, the results and the messages."""
    process = start(command)
    out, messages = process.communicate(timeout=240)
    return process.returncode, out, messages


def run_json(command):
    status, out, messages = run(f"{command} --json")
    assert status == 0, messages
    return json.loads(out), messages


def games_played(messages):
    return [line for line in messages.splitlines() if " points, level " in line]


def read_until_games(process, count):
    """Returns the command's messages up to that point."""
    messages = ""
    while len(games_played(messages)) < count:
        messages += (line := process.stderr.readline())
        assert line, messages
    return messages
