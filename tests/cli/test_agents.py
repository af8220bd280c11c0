import json
import tomllib

from typer.testing import CliRunner

from mspacbot.agents.registry import AGENTS, DEFAULT_AGENT
from mspacbot.cli.main import app


def agents(*arguments):
    return CliRunner().invoke(app, ["agents", *arguments], catch_exceptions=False).stdout


def test_every_agent_is_listed_and_the_default_is_marked():
    assert [line.split()[0] for line in agents().splitlines()] == list(AGENTS)
    assert f"{DEFAULT_AGENT} (default)" in agents()


def test_a_named_agent_prints_a_parameter_file_that_agrees_with_its_json():
    [listed] = json.loads(agents("classic", "--json"))["agents"]
    defaults = {each["name"]: each["default"] for each in listed["params"]}
    assert "depth" in defaults
    assert tomllib.loads(agents("classic"))["params"] == defaults
