import re
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from PIL import Image

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Entrant
from mspacbot.cli.main import main
from mspacbot.core.chance import seed_for
from mspacbot.core.errors import InputError
from tests.bench.commands import AGENT, games_played, read_until_games, run, run_json, start

pytestmark = pytest.mark.usefixtures("_users_folder")

TUNE = "tune --agent mine.py:Spinner --population 3 --generations 2 --games 2 --jobs 1"


def test_a_killed_run_loses_no_game_and_ends_with_a_confirmed_file():
    command = f"{TUNE} --only zeal --confirm 3 --max-frames 500 --plot run.png"
    with start(command) as killed:
        before = read_until_games(killed, 3)
        family = [psutil.Process(killed.pid), *psutil.Process(killed.pid).children(recursive=True)]
        assert [each.net_connections() for each in family] == [[]] * len(family)
        killed.kill()
        before += killed.stderr.read()
    report, after = run_json(command)

    assert not set(games_played(before)) & set(games_played(after))
    raced = [each for generation in report["generations"] for each in generation["candidates"]]
    games = sum(len(each["scores"]) for each in raced) + 2 * 3
    # A game may be saved just before it would be reported.
    assert games - len(games_played(before + after)) in (0, 1)
    assert [game["seed"] for game in report["confirmation"]["games"]] == [1004, 1005, 1006]
    assert report["is_better"]
    tuned = create_agent("mine.py:Spinner", "Spinner-tuned.toml").params
    assert tuned.model_dump() == report["winner"]
    assert (tuned.zeal > 0, tuned.motto) == (True, "carried")
    assert Image.open("run.png").width > 500


def test_a_winner_that_is_not_confirmed_is_not_called_better():
    # Zeal pays only on the seeds of the search.
    seeds = [seed_for("agent", seed) for seed in range(1000, 1004)]
    lucky = f"    def reset(self, seed):\n        if seed not in {seeds}: self.params = Knobs()\n"
    Path("mine.py").write_text(
        AGENT.replace("    Params = Knobs\n", "    Params = Knobs\n" + lucky)
    )
    status, out, messages = run(f"{TUNE} --only zeal --confirm 2 --max-frames 450 --edition arcade")
    assert status == 0, messages
    assert "not shown to be better: +0 points (simulated arcade)" in out
    assert all("(simulated" in line for line in games_played(messages))
    text = Path("Spinner-tuned.toml").read_text()
    assert (tomllib.loads(text)["params"]["zeal"], "simulated" in text) == (0, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out mine.py --force", "is the input"),
        ("--plot run.txt", "End it with: .png"),
        ("--only zeal,motto", "no `motto` that can be tuned"),
        ("--scheduler tcp://127.0.0.1:1", "Leave out --jobs"),
    ],
)
def test_a_bad_option_is_refused_before_any_game(options, message, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["mspacbot", *TUNE.split(), *options.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in Path().glob("*.*")} == {"mine.py": AGENT}


@pytest.mark.parametrize(
    ("command", "module"),
    [("tune", "pymoo"), ("train", "sklearn"), ("bench --scheduler 127.0.0.1:1", "distributed")],
)
def test_a_missing_extra_names_its_install_command(command, module, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr("sys.argv", ["mspacbot", *command.split()])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert re.search(rf'needs {module}.*pip install "\.\[tune]"', capsys.readouterr().err)


def test_a_module_that_is_imported_only_in_play_is_part_of_the_entrant():
    Path("mine.py").write_text(AGENT + "\ndef later():\n    import my_late_helper\n")
    entrants = set()
    for text in ("SPEED = 1", "SPEED = 2"):
        Path("my_late_helper.py").write_text(text)
        entrants.add(Entrant.of(create_agent("mine.py:Spinner")).model_dump_json())
    assert len(entrants) == 2


def test_two_agents_may_not_bring_different_modules_of_one_name():
    for version in ("one", "two"):
        Path(version).mkdir()
        Path(version, "mine.py").write_text("import my_twin_helper\n" + AGENT)
        Path(version, "my_twin_helper.py").write_text(f"VERSION = {version!r}")
    create_agent("one/mine.py:Spinner")
    with pytest.raises(InputError, match="Rename one"):
        create_agent("two/mine.py:Spinner")


def test_what_an_agent_prints_as_it_loads_is_not_among_the_results(capsys):
    Path("loud.py").write_text("print('hello')\n" + AGENT)
    create_agent("loud.py:Spinner")
    assert tuple(capsys.readouterr()) == ("", "hello\n")


def test_editing_an_agent_or_a_module_beside_it_makes_it_another_entrant():
    Path("mine.py").write_text("import my_tuning_helper\n" + AGENT)
    Path("my_tuning_helper.py").touch()
    entrants = []
    for edited in ("notes.py", "notes.py", "mine.py", "my_tuning_helper.py"):
        with Path(edited).open("a") as file:
            file.write("SPEED = 2\n")
        entrants.append(Entrant.of(create_agent("mine.py:Spinner")).model_dump_json())
    assert (entrants[0] == entrants[1], len(set(entrants))) == (True, 3)


def test_an_agent_that_raises_shows_its_traceback():
    status, out, messages = run("bench --agent mine.py:Faulty --games 1 --seed 1000 --json")
    assert (status, out) == (1, "")
    assert "Faulty failed on seed 1000" in messages
    assert messages.endswith("ZeroDivisionError: division by zero\n")
    assert "return 1 / 0" in messages
