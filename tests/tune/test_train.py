import json
import shlex
import shutil
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mspacbot import open_recording
from mspacbot.agents.neural.agent import shipped_weights
from mspacbot.agents.neural.features import FEATURES
from mspacbot.agents.registry import create_agent
from mspacbot.core.state import Phase
from mspacbot.tune.train.examples import Examples
from mspacbot.tune.train.recorded import label_position
from mspacbot.tune.train.rounds import fit_classifier, network_of
from mspacbot.tune.train.selfplay import SelfPlay
from tests.agents.classic.test_classic import scene
from tests.recording.games import run_fixture  # noqa: F401

ROOT = Path(__file__).parents[2]
QUICK = ("train", "--moves", 150, "--games", 0)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="module")
def random_play():
    return Examples.join(islice(SelfPlay(1000).positions(None), 600))


def column(examples, name):
    return examples.features[:, FEATURES.index(name)]


def test_self_play_gives_the_data_that_the_shipped_weights_were_made_from(random_play):
    """If this fails, train them again as docs/agents.md says, and renew these figures."""
    assert np.bincount(random_play.labels + 1).tolist() == [105, 591, 681]
    assert random_play.features.sum(dtype=np.float64) == pytest.approx(28414.71, abs=0.05)
    assert shipped_weights().command in (ROOT / "docs/agents.md").read_text(encoding="utf-8")


def test_labels_follow_from_what_happens(random_play):
    labels, lead = random_play.labels, column(random_play, "lead_at_7")
    assert np.mean(labels[lead < -0.3] == -1) > 0.5 > 0.02 > np.mean(labels[lead > 0.5] == -1)
    is_to_pill = column(random_play, "all_safe_pill_share") == 1
    assert np.mean(labels[is_to_pill] == 1) > 2 * np.mean(labels[~is_to_pill] == 1)


@pytest.mark.parametrize("lowest", [-1, 0], ids=["every label", "no deaths"])
def test_numpy_gives_the_odds_that_scikit_learn_gives(random_play, lowest):
    features, labels = random_play.first(200)
    classifier = fit_classifier(Examples(features, np.maximum(labels, lowest)), seed=1)
    odds, expected = network_of(classifier).odds(features), classifier.predict_proba(features)
    np.testing.assert_allclose(np.transpose(odds), expected[:, ::2], atol=1e-5)


def test_a_recorded_move_is_right_unless_she_dies_of_it():
    now, later = scene("#   >   #"), scene("# <     #")
    states = [now] * 4 + [replace(later, maze=now.maze)]
    assert label_position(states).labels.tolist() == [0, 1]
    assert label_position([*states, replace(later, phase=Phase.DYING)]).labels.tolist() == [0, -1]
    assert label_position([now] * 5) is None


def test_the_command_in_a_file_makes_that_file_again(run):
    assert "Round 1: trained on 150 moves" in run(*QUICK, "--seed", 1001).err
    weights = create_agent(None, "neural.toml").params.network
    run(*shlex.split(weights.command)[1:], "--games", 0, "--out", "again.toml")
    assert Path("again.toml").read_bytes() == Path("neural.toml").read_bytes()
    assert json.loads(run(*QUICK, "--force", "--json").out)["checksum"] != weights.checksum


def test_each_round_is_scored_and_the_weights_bench_and_replay_without_their_file(run):
    games = ("--games", 1, "--max-frames", 600, "--jobs", 1, "--seed", 1000, "--json")
    summary = json.loads(run("train", "--moves", 1000, *games).out)
    assert [point["moves"] for point in summary["curve"]] == [100, 1000]
    assert sum(summary["curve"][1]["labels"].values()) == 1000
    assert Image.open("neural.png").width > 500
    bench = json.loads(run("bench", "--params", "neural.toml", "--record", "games", *games).out)
    assert bench["mean_score"] == summary["curve"][1]["mean_score"] > 0
    Path("neural.toml").unlink()
    recording = bench["games"][0]["recording"]
    assert open_recording(recording).header.params["network"]["checksum"] == summary["checksum"]
    assert run("replay", recording, "--verify").status == 0


def test_recordings_are_learnt_from_until_they_run_out(run):
    shutil.copytree(ROOT / "replays", "games")
    done = run("train", "--recordings", "games", "--games", 0, "--json")
    summary = json.loads(done.out)
    assert (summary["source"], "hold no more" in done.err) == ("recordings", True)
    assert 100 < summary["curve"][-1]["moves"] < 10_000
    assert all(summary["curve"][-1]["labels"].values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--out taken.toml", "taken.toml exists"),
        ("--out drawn.toml", "drawn.png exists"),
        ("--out nowhere/new.toml", "no folder nowhere"),
        ("--out new.png", "another output"),
        ("--plot new.gif", "End it with"),
        ("--plot new.png --games 0", "no scores to plot"),
        ("--recordings .", "holds no .mcap file"),
        ("--recordings gone.mcap", "Cannot read gone.mcap"),
        ("--recordings taken.toml", "not an mspacbot recording"),
    ],
)
def test_a_slip_is_refused_before_any_work_and_nothing_is_lost(run, options, message):
    kept = [Path("drawn.png"), Path("taken.toml")]
    for path in kept:
        path.write_text("mine")
    done = run("train", *options.split())
    assert (done.status, message in done.err, "Round" in done.err) == (2, True, False)
    assert {path: path.read_text() for path in Path().iterdir()} == dict.fromkeys(kept, "mine")


def test_too_little_recorded_play_is_refused(run):
    done = run("train", "--recordings", ROOT / "replays/ghost-ahead.mcap")
    assert (done.status, "Record more play" in done.err) == (2, True)


def test_without_scikit_learn_train_names_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    done = run(*QUICK)
    assert (done.status, "pip install" in done.err) == (2, True)
