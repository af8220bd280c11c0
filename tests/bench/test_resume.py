"""Saved games serve an interrupted run of unchanged inputs, or a user who asks for them."""

from pathlib import Path

import pytest

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.session import open_session

pytestmark = pytest.mark.usefixtures("_users_folder")

READER = """
from pathlib import Path
from mspacbot import Agent, Decision, Joystick

class Reader(Agent):
    def decide(self, state):
        return Decision(Joystick[max(Path("models").iterdir()).read_text()])
"""


def play(reuse=None, is_interrupted=False):
    entrant = Entrant.of(create_agent("reader.py:Reader"))
    match = Match(entrant=entrant, seed=0, protocol=Protocol(max_frames=400))
    try:
        with open_session(1, jobs=1, reuse=reuse) as session:
            [result] = session.play(["reader"], [match])
            if is_interrupted:
                raise KeyboardInterrupt
    except KeyboardInterrupt:
        pass
    return result


def test_a_game_is_taken_again_only_to_resume_or_if_asked_and_never_after_its_data_changed():
    Path("reader.py").write_text(READER)
    Path("models").mkdir()
    Path("models/1").write_text("LEFT")
    left = play(is_interrupted=True)
    Path("results.txt").write_text("no input")
    assert play() == left
    assert play(reuse=True) == left
    assert play(is_interrupted=True).cpu_seconds != left.cpu_seconds
    Path("models/1").write_text("DOWN")
    assert play(is_interrupted=True).score != left.score
    Path("models/2").write_text("LEFT")
    assert play(reuse=True).score == left.score


def test_an_agent_differs_once_a_file_or_a_variable_that_it_names_does(monkeypatch):
    Path("reader.py").write_text(f"{READER}\nNET, MOOD = 'net.onnx', 'READER_MOOD'")
    Path("net.onnx").write_text("old")
    versions = [Entrant.of(create_agent("reader.py:Reader")).helpers]
    Path("net.onnx").write_text("newer")
    versions.append(Entrant.of(create_agent("reader.py:Reader")).helpers)
    monkeypatch.setenv("READER_MOOD", "bold")
    versions.append(Entrant.of(create_agent("reader.py:Reader")).helpers)
    assert len(set(versions)) == 3
