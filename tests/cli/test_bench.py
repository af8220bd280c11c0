import csv
import errno
import json
import os
import re
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from PIL import Image

from mspacbot import open_recording
from mspacbot.replay.timeline import Timeline
from tests.recording.games import run_fixture  # noqa: F401

BENCH = [sys.executable, "-m", "mspacbot", "bench"]


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bench(run):
    """Run `bench` in this process with one worker, since each process takes seconds to start."""

    def bench(options):
        options += "" if "--agent" in options else " --agent classic"
        return run("bench", *options.split(), *["--jobs", "1"] * ("--jobs" not in options))

    return bench


def as_json(done):
    assert done.status == 0, done.err
    return json.loads(done.out), done.err


def test_a_variation_is_played_with_its_own_ghosts_and_only_on_the_cartridge(bench, tmp_path):
    result, _ = as_json(
        bench(f"--games 1 --max-frames 400 --ghosts 2 --record {tmp_path}/games --json")
    )
    *_, last = open_recording(result["games"][0]["recording"])
    assert [ghost.name.value for ghost in last.state.ghosts] == ["cyan", "orange"]
    refused = bench("--edition arcade --ghosts 2")
    assert (refused.status, "always has 4 ghosts" in refused.err) == (2, True)


def test_a_longer_run_takes_the_games_of_a_finished_one_if_asked(bench):
    first, _ = as_json(bench("--games 1 --max-frames 700 --json"))
    second, progress = as_json(bench("--games 2 --max-frames 700 --reuse --json"))
    assert (first["agent"], first["edition"]) == ("classic", "atari")
    assert first["games"][0].items() >= {"level": 1, "frames": 700, "recording": None}.items()
    assert first["mean_score"] >= 150
    assert second["games"][0] == first["games"][0]
    assert ("seed 0:" in progress, "seed 1:" in progress) == (False, True)


def test_two_parameter_sets_are_compared_plotted_and_recorded(bench):
    options = "--games 2 --max-frames 700 --against-params paper --sticky 0.5 --record games"
    summary, _ = as_json(bench(f"{options} --plot scores.png --json"))
    against = summary["against"]
    assert against["params"]["depth"] == 8 != summary["params"]["depth"]
    assert summary["difference"]["mean"] == summary["mean_score"] - against["mean_score"]
    assert Image.open("scores.png").width > 500
    bench(f"{options} --plot scores.svg --reuse")
    for words in ("sticky 0.5", f"less classic (paper): {summary['difference']['mean']:+,.0f}"):
        assert words in Path("scores.svg").read_text("utf-8")
    assert len(list(Path("games").iterdir())) == 4
    steps = list(open_recording(against["games"][1]["recording"]))
    assert len(steps) == 700
    assert abs(steps[-1].state.score - against["games"][1]["score"]) <= 20


def test_every_death_of_a_whole_game_is_counted_and_kept_as_a_clip_that_replays(bench, run):
    summary, _ = as_json(bench("--games 1 --act-every 60 --deaths deaths --json"))
    [game] = summary["games"]
    assert game["is_over"]
    assert len(game["deaths"]) == len(game["clips"]) == sum(summary["death_causes"].values()) == 3
    for clip in game["clips"]:
        assert Timeline(open_recording(clip)).summary()["deaths"] == 1
    assert run("replay", game["clips"][-1], "--verify").status == 0
    states, [level] = summary["states"], game["account"]
    assert len(states) > 1
    assert sum(state["deaths"] for state in states.values()) == 3
    assert sum(state["points"] for state in states.values()) == game["score"]
    moving = (level[f"{kind}_frames"] for kind in ("eating", "walking", "waiting", "chasing"))
    assert sum(state["frames"] for state in states.values()) == sum(moving)
    table = bench("--games 1 --act-every 60 --deaths deaths --reuse").out
    assert "\nDeaths" in table
    assert re.search(rf"Eat Pills +{states['Eat Pills']['frames'] / 60:.1f} ", table)


def test_every_agent_named_by_against_is_played_and_written_though_nobody_reads_the_table(bench):
    options = "--agent random --games 1 --max-frames 400 --against fuzzy --against random"
    command = [*BENCH, *options.split(), "--account", "--csv", "a.csv", "--plot", "a.svg"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    agents = [line.split(",")[6] for line in Path("a.csv").read_text().splitlines()]
    assert agents == ["agent", "random", "fuzzy", "random"]
    assert Path("a.svg").exists()
    summary, _ = as_json(bench(f"{options} --reuse --json"))
    [third] = summary["more_comparisons"]
    assert (summary["against"]["agent"], third["against"]["agent"]) == ("fuzzy", "random")
    assert third["difference"]["mean"] == 0 != summary["difference"]["mean"]


def test_an_agent_against_itself_differs_by_nothing(bench):
    done = bench("--games 2 --max-frames 700 --delay 2 --drop 0.1 --against classic")
    assert "classic less classic: +0 (95% interval 0 to 0); won 0, lost 0." in done.out
    assert "Mean score" in done.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--against nobody", "no agent named 'nobody'"),
        ("--agent fuzzy --agent random", "--agent takes one value"),
        ("--against fuzzy --against random --against-params a.toml", "for each --against"),
        ("--agent fuzzy --params paper", "holds parameters for 'classic'"),
        ("--plot scores.txt", "End it with: .png"),
        ("--plot gone/scores.png", "no folder gone"),
    ],
)
def test_a_bad_option_is_refused_before_any_game(bench, options, message):
    done = bench(options)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_workers_end_with_the_parent(name, status):
    command = [*BENCH, "--games", "500", "--max-frames", "700", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "seed 0:" in process.stderr.readline()
        process.send_signal(getattr(signal, name))
        # Workers share the pipe, so it closes only when they are all gone.
        _, rest = process.communicate(timeout=60)
    assert process.returncode == status
    assert "Traceback" not in rest


def test_a_plot_replaces_no_file_unasked(bench):
    Path("scores.png").write_text("mine")
    done = bench("--games 1 --max-frames 300 --plot scores.png")
    assert (done.status, "--force" in done.err) == (2, True)
    assert Path("scores.png").read_text() == "mine"


HANGS = """
import sys
from mspacbot import Agent, Decision, Joystick

class Hangs(Agent):
    games = set()

    def reset(self, seed):
        self.calls = 0

    def decide(self, state):
        self.calls += 1
        if self.calls == 50:
            self.games.add(len(self.games))
        if len(self.games) == 2:
            print("Hanging", file=sys.stderr, flush=True)
            while True:
                pass
        return Decision(Joystick.LEFT)
"""


def test_one_interrupt_stops_an_agent_that_never_answers_and_keeps_the_finished_game(bench):
    Path("hangs.py").write_text(HANGS)
    options = "--agent hangs.py:Hangs --max-frames 300 --jobs 1"
    command = [*BENCH, *options.split(), "--games", "3"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        told = process.stderr.readline() + process.stderr.readline()
        assert ("Hanging" in told, "seed 0:" in told) == (True, True)
        process.send_signal(signal.SIGINT)
        _, rest = process.communicate(timeout=60)
    assert (process.returncode, rest.strip()) == (130, "")
    assert "1 of 1 games were saved" in bench(f"{options} --games 1").err


def test_a_plot_that_cannot_be_written_leaves_the_old_one(run, monkeypatch):
    def fill_the_disk(figure, path, **_):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fill_the_disk)
    Path("scores.png").write_text("mine")
    options = "--agent random --games 1 --max-frames 9 --plot scores.png --force"
    status, _, err = run("bench", *options.split())
    assert (status, "No space left" in err, Path("scores.png").read_text()) == (1, True, "mine")


def test_tuning_does_not_replace_the_parameters_that_it_starts_from(run):
    Path("p.toml").write_text(run("agents", "classic").out)
    status, _, err = run("tune", "--params", "p.toml", "--out", "p.toml", "--force")
    assert (status, "is the input" in err) == (2, True)


def test_a_result_can_be_cited(bench, run):
    ours, ale = version("mspacbot"), version("ale-py")
    assert run("--version")[:2] == (0, f"mspacbot {ours}, ale-py {ale}\n")
    assert f"\nversion: {ours}\n" in (Path(__file__).parents[2] / "CITATION.cff").read_text()
    summary, _ = as_json(
        bench("--games 2 --max-frames 400 --noops 30 --csv games.csv --jobs 1 --json")
    )
    assert summary["versions"] == {"mspacbot": ours, "ale-py": ale}
    rows = csv.DictReader(Path("games.csv").read_text("utf-8").splitlines())
    assert [(row["seed"], row["score"], row["noops"], row["ale_py_version"]) for row in rows] == [
        (str(game["seed"]), str(game["score"]), "30", ale) for game in summary["games"]
    ]
    assert "--force" in run("bench", "--csv", "games.csv").err
