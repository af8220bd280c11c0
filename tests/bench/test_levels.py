import json

import pytest

from mspacbot import open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench.game import play_match
from mspacbot.bench.match import Entrant, Match, Protocol
from mspacbot.bench.rig import new_rig
from tests.recording.games import run_fixture  # noqa: F401

pytestmark = pytest.mark.usefixtures("_users_folder")


def test_a_limit_on_levels_lifts_only_the_default_limit_on_frames():
    assert Protocol.of(max_frames=None, max_level=None) == Protocol(max_frames=108_000)
    assert Protocol.of(max_frames=None, max_level=133).max_frames > 1_000_000
    assert Protocol.of(max_frames=500, max_level=133).max_frames == 500


def test_a_level_that_never_ends_ends_the_game(monkeypatch):
    monkeypatch.setattr("mspacbot.bench.rig.STALL_FRAMES", 200)
    rig = new_rig(Protocol(max_level=5), 0)
    assert (len(list(rig.frames())), rig.ending) == (200, "stalled")


def test_a_game_from_a_late_level_is_known_for_it_and_runs_again_exactly(run, tmp_path):
    protocol = Protocol(edition="arcade", from_level=23, max_level=23, max_frames=300)
    entrant = Entrant.of(create_agent("random"))
    result = play_match(Match(entrant=entrant, seed=1, protocol=protocol, record_dir=tmp_path))
    assert {step.state.level for step in open_recording(result.recording)} == {23}
    assert run("replay", str(result.recording), "--verify").status == 0
    status, out, err = run("replay", str(result.recording), "--play-from", "200")
    assert (status in (0, 1), "she " in out) == (True, True)
    assert "(simulated)" not in out + err, "The game could not be run again."


def test_one_level_is_scored_for_two_agents_and_its_account_is_saved(run):
    options = "bench --agent classic --against random --games 1 --seed 1000 --jobs 1"
    options = f"{options} --edition arcade --from-level 2 --max-level 2".split()
    summary = json.loads(run(*options, "--json").out)
    [game] = summary["games"]
    assert (game["ending"], game["is_over"], game["level"]) == ("max level", False, 2)
    assert [(it["level"], it["points"]) for it in game["account"]] == [(2, game["score"])]
    assert summary["against"]["account"]["ghost_share"] is None
    _, out, err = run(*options, "--account", "--reuse")
    assert "2 of 2 games were saved" in err
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert "Games that ended in game over 0 of 1 1 of 1" in lines
    assert f"Ghosts' points taken {summary['account']['ghost_share']:.1%} -" in lines
    assert "Frames of random (simulated arcade)" in lines


@pytest.mark.parametrize("command", ["bench", "tune"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--from-level 3", "add --edition arcade"),
        ("--edition arcade --from-level 3 --max-level 2", "give --max-level 3"),
        ("--max-level 0", "--max-level"),
    ],
)
def test_levels_that_cannot_be_played_are_refused(run, command, options, message):
    status, out, err = run(command, *options.split())
    assert (status, out, message in err, "Traceback" in err) == (2, "", True, False)
