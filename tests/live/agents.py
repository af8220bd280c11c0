"""Agents whose keys are easy to watch, and `mspacbot` with them added."""

import time

from mspacbot import Agent, Decision, Joystick
from mspacbot.agents.registry import AGENTS
from mspacbot.cli.main import main


class Steady(Agent):
    name = "steady"

    def decide(self, state):
        return Decision(Joystick.UPLEFT)


class Idle(Agent):
    def decide(self, state):
        return Decision(Joystick.NOOP)


class Crashing(Steady):
    def decide(self, state):
        if state.held is Joystick.UPLEFT and state.frame > 60:
            raise RuntimeError("The agent broke.")
        return super().decide(state)


class Hanging(Steady):
    def decide(self, state):
        while state.held is Joystick.UPLEFT:
            time.sleep(0.1)
        return super().decide(state)


if __name__ == "__main__":
    for name in ("Steady", "Idle", "Crashing", "Hanging"):
        AGENTS[name.lower()] = f"__main__:{name}"
    main()
