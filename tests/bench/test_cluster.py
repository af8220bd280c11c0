import json
import os
import shutil
import socket
from pathlib import Path

import pytest

import mspacbot
from benchmarks.cluster import LoopbackCluster
from mspacbot import InputError, MspacbotError, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.cluster import Cluster
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.session import open_session, run_matches
from tests.bench.commands import read_until_games, start

pytestmark = pytest.mark.usefixtures("_users_folder")


@pytest.fixture(scope="module")
def cluster():
    with LoopbackCluster() as cluster:
        cluster.add_workers(1)
        yield cluster


def match_of(agent, seed=1000, params=None, **fields):
    entrant = Entrant.of(create_agent(agent, params))
    return Match(entrant=entrant, seed=seed, protocol=Protocol(max_frames=500), **fields)


def test_a_run_that_loses_a_worker_gives_the_scores_of_a_local_one(cluster):
    cluster.add_workers(1)
    options = f"--games 8 --seed 1000 --max-frames 500 --json --scheduler {cluster.address}"
    with start(f"bench --agent mine.py:Awake {options}") as bench:
        assert ": 2." in read_until_games(bench, 2)
        cluster.workers[-1].kill()
        out, messages = bench.communicate(timeout=240)
    assert bench.returncode == 0, messages
    local = [play_match(match_of("mine.py:Awake", seed)).score for seed in range(1000, 1008)]
    assert [game["score"] for game in json.loads(out)["games"]] == local
    assert len(set(local)) > 1


def test_a_recording_comes_back_from_a_worker(cluster, tmp_path):
    match = match_of("mine.py:Awake", record_dir=tmp_path)
    [result] = run_matches(["mine"], [match], scheduler=cluster.address)
    assert result.recording.parent == tmp_path
    assert len(open_recording(result.recording)) == 500


def test_an_agent_that_raises_on_a_worker_shows_its_traceback_and_is_recorded(cluster, tmp_path):
    match = match_of("mine.py:Faulty", record_dir=tmp_path)
    with pytest.raises(MspacbotError, match=r"(?s)mine.py.*return 1 / 0.*ZeroDivisionError"):
        run_matches(["mine"], [match], scheduler=cluster.address)
    [recording] = tmp_path.glob("*.mcap")
    assert len(open_recording(recording)) > 0


def test_a_worker_with_other_code_is_refused_whenever_it_joins_and_a_lost_scheduler_is_named():
    shutil.copytree(Path(mspacbot.__file__).parent, "other/mspacbot")
    Path("other/mspacbot/new.py").touch()
    with LoopbackCluster() as cluster, open_session(1, scheduler=cluster.address) as session:
        cluster.add_workers(1, os.environ | {"PYTHONPATH": str(Path("other").absolute())})
        with pytest.raises(InputError, match=r"A worker .* other code"):
            session.play(["random"], [match_of("random")])
        with pytest.raises(InputError, match=r"The worker at tcp://127.0.0.1:\d+ .* other code"):
            Cluster(cluster.address)
        cluster.scheduler.kill()
        with pytest.raises(MspacbotError, match=r"is gone.*--reuse"):
            session.play(["random"], [match_of("random")])


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "tpc://127.0.0.1:{}", "127.0.0.1:x{}"])
def test_a_scheduler_that_does_not_answer_gets_one_message(form, monkeypatch):
    monkeypatch.setattr("mspacbot.bench.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No scheduler answers"):
            Cluster(form.format(unanswered.getsockname()[1]))
