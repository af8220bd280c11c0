"""Users' own agents. The examples are those of docs/own-agent.md, as they stand there."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from itertools import islice
from pathlib import Path

import pytest

from mspacbot import Bot, InputError, open_recording
from mspacbot.agents.registry import create_agent, loadable_name, source_digest
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Pipeline
from mspacbot.recording.schema import Expectation
from mspacbot.vision.atari.paint import sample_picture
from tests.manual import examples
from tests.recording.games import rewrite, run_fixture  # noqa: F401

PAGE = "own-agent.md#an-agent-of-your-own"
NEAREST_PILL = "nearest_pill.py:NearestPill"
HEAD = "from mspacbot import *\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name, source in zip(("nearest_pill.py", "wary.py"), examples(PAGE), strict=False):
        Path(name).write_text(source, encoding="utf-8")


def agent_that(body):
    Path("mine.py").write_text(f"{HEAD}class Mine(Agent):\n def decide(self, state):\n  {body}\n")
    return "mine.py:Mine"


def steps_played(name, edition, frames):
    rig = new_rig(Protocol(edition=edition), 1000)
    return list(islice(rig.steps(Pipeline(create_agent(name), 1000, EDITIONS[edition])), frames))


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_first_example_has_twenty_lines_and_eats_pills(edition):
    assert len(examples(PAGE)[0].splitlines()) <= 20
    assert steps_played(NEAREST_PILL, edition, 900)[-1].state.score >= 300


def test_the_second_example_adds_a_state_and_a_behaviour_to_classic():
    decisions = [step.decision for step in steps_played("wary.py:Wary", "atari", 2500)]
    fleeing = [decision for decision in decisions if decision.state == "Flee"]
    assert "Favor Tunnels" in fleeing[0].behaviours
    assert fleeing[0].why.endswith("ghosts are close")
    assert "Eat Pills" in {decision.state for decision in decisions}


def test_the_documented_commands_play_verify_and_print_parameters(run):
    play, verify, defaults = (
        shlex.split(line)[1:] for line in examples(PAGE, "sh")[0].splitlines()[:3]
    )
    assert json.loads(run(*play, "--json").out)["agent"] == "NearestPill"
    status, out, err = run(*verify)
    assert (status, out.splitlines()[0], err) == (0, "Identical on 1,200 of 1,200 frames.", "")
    Path("mine.toml").write_text(run(*defaults[:2]).out.replace("= 4", "= 7"))
    assert create_agent(NEAREST_PILL, "mine.toml").params.fear == 7


def test_a_replay_uses_the_recorded_parameters_of_the_named_agent(run):
    Path("p.toml").write_text('version = 1\nagent = "classic"\n[params]\ndepth = 3\n')
    own = ("--agent", "wary.py:Wary")
    run("play", *own, "--params", "p.toml", "--headless", "--seconds", 7, "--record", "a.mcap")
    assert open_recording("a.mcap").header.agent == "Wary"
    assert "--agent FILE.py:CLASS" in run("replay", "a.mcap", "--verify").err
    assert run("replay", "a.mcap", *own, "--cut", "350:400", "--out", "b.mcap").status == 0
    assert run("replay", "b.mcap", *own, "--verify", "--html", "b.html").status == 0
    assert 'id="weights/0"' in Path("b.html").read_text(encoding="utf-8")


def test_a_file_that_only_a_recording_or_a_parameter_file_names_is_never_run(run, monkeypatch):
    monkeypatch.setattr("mspacbot.agents.registry.DEFAULT_AGENT", "classic")  # A quick stand-in.
    Path("trap.py").write_text("open('sprung', 'w').close()")
    name = f"{Path('trap.py').absolute()}:Trap"
    Path("p.toml").write_text(f"version = 1\nagent = {json.dumps(name)}\n")
    path = rewrite(Path("a.mcap"), range(400, 401), agent=name)
    for command in (["play"], ["bench"], ["replay", path]):
        status, _, err = run(*command, "--params", "p.toml")
        assert (status, "--agent FILE.py:CLASS" in err) == (2, True)
    assert run("play", "--agent", NEAREST_PILL, "--params", "p.toml").status == 2
    assert run("replay", path, "--verify").status == 2
    assert run("replay", path, "--html", "a.html", "--video", "a.gif").status == 0
    assert run("read", path).status == 0
    assert run("replay", path, "--cut", "400:401", "--out", "b.mcap").status == 0
    claim = Expectation(kind="reading", start=400, stop=401, field="maze", value="1")
    clip = rewrite(Path("c.mcap"), range(400, 401), agent=name, expectations=(claim,))
    assert "stands in" in run("replay", clip, "--check").err
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("", "gone.py:Mine", r"Cannot read .*gone\.py: No such file"),
        ("", "nearest_pill.py:Nearest", f"no class 'Nearest'. Give {NEAREST_PILL}."),
        ("", "wary.py", r"needs a class's name. Give wary.py:Wary\."),
        ("class Mine: pass", "mine.py:Mine", "not an agent. Make it a subclass of mspacbot.Agent"),
        ("class Mine(Agent): pass", "mine.py:Mine", "lacks the method `decide`"),
        ("class Mine(Agent):\n decide = 1\n class Params: pass", "mine.py:Mine", "AgentParams"),
        ("class Mine(Agent):\n decide = 1\n name = 'classic'", "mine.py:Mine", "cannot be named"),
        ("class Mine(Agent):\n decide = 1\n name = '../x'", "mine.py:Mine", "cannot be named"),
        ("class Mine(", "mine.py:Mine", r"(?s)fails to load.*line 2.*SyntaxError"),
        ("import absent", "mine.py:Mine", r"(?s)fails to load.*line 2.*No module named 'absent'"),
    ],
)
def test_an_agent_that_cannot_be_loaded_gets_its_cause(source, name, message):
    Path("mine.py").write_text(HEAD + source)
    with pytest.raises(InputError, match=message):
        create_agent(name)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "returned None, not a Decision"),
        ("return Joystick.UP", "Joystick.UP.*not a Decision"),
        ("return Decision(Direction.UP)", "move is .*Direction.UP.*not a Joystick"),
        ("return Decision(Joystick.UP, target=7)", r"target=7. Give a place \(x, y\)"),
        ("return Decision(Joystick.UP, values={'up': 1})", "values=.*from Direction"),
    ],
)
def test_a_wrong_answer_is_named(run, body, message):
    status, _, err = run("play", "--headless", "--agent", agent_that(body))
    assert status == 2
    assert re.search(f"`decide` of Mine.*{message}", err)


def test_reasons_may_be_arrays_and_lists(run):
    name = agent_that(
        "c = state.maze.centres; return Decision(Joystick.UP, target=c[0], path=c[:2])"
    )
    assert run("play", "--headless", "--agent", name, "--seconds", 1, "--record", "a.mcap")[0] == 0
    *_, last = open_recording("a.mcap")
    assert (last.decision.target, *last.decision.path[1:]) == last.state.maze.points[:2]


def test_the_recording_of_an_agent_that_raises_ends_on_that_frame_and_raises_again(run):
    name = agent_that("return Decision(Joystick.UP, why=str(1 / (70 - state.frame)))")
    with pytest.raises(ZeroDivisionError):
        run("play", "--headless", "--agent", name, "--record", "a.mcap")
    recording = open_recording("a.mcap")
    assert (recording.frames[-1], recording.notes[-1].frame, recording.missing) == (70, 70, [])
    with pytest.raises(ZeroDivisionError):
        run("replay", "a.mcap", "--agent", name)


def test_a_file_saved_by_notepad_loads_with_its_neighbours_and_from_any_folder(monkeypatch):
    Path("my agents").mkdir()
    Path("my agents/my_choice.py").write_text(HEAD + "MOVE = Joystick.DOWN")
    source = Path(agent_that("from my_choice import MOVE; return Decision(MOVE)")[:-5]).read_text()
    Path("my agents/É.PY").write_text(source, encoding="utf-8-sig", newline="\r\n")
    name = loadable_name(create_agent("my agents/É.PY: Mine"))
    monkeypatch.chdir("my agents")
    assert Bot(name).act(ATARI.to_rgb(sample_picture(0))).name == "DOWN"


def test_an_edit_changes_the_digest_and_the_agent():
    name = agent_that("return Decision(Joystick.UP)")
    before = source_digest(name)
    agent_that("return Decision(Joystick.LEFT)")
    assert source_digest(name) != before
    assert create_agent(name).decide(None).move.name == "LEFT"


def test_an_installed_agent_is_listed_beside_a_broken_one():
    points = tomllib.loads(examples(PAGE, "toml")[0])["project"]["entry-points"]
    [(group, entries)] = points.items()
    lines = [f"{name} = {value}" for name, value in (entries | {"broken": "absent:Agent"}).items()]
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text("\n".join([f"[{group}]", *lines]))
    listing = subprocess.run(
        [sys.executable, "-m", "mspacbot", "agents", "--json"],
        env=os.environ | {"PYTHONPATH": str(Path.cwd())},
        capture_output=True,
        text=True,
        check=True,
    )
    listed = {agent["name"]: agent for agent in json.loads(listing.stdout)["agents"]}
    assert listed["nearest-pill"]["params"][0]["name"] == "fear"
    assert "absent:Agent fails to load" in listing.stderr
