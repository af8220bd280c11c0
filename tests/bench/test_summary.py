import csv

import pytest

from mspacbot.bench.csv_file import write_csv
from mspacbot.bench.match import Entrant, Match, Protocol, Result
from mspacbot.bench.saved import SavedGames, package_digest
from mspacbot.bench.summary import (
    interval,
    paired_difference,
    student_bound,
    summarise,
    summarise_run,
)
from mspacbot.bench.table import print_summary

ENTRANT = Entrant(agent="classic", params={"depth": 9})
MATCH = Match(entrant=ENTRANT, seed=1)


def result(score, **fields):
    usual = {"seed": 1, "level": 2, "frames": 1000, "is_over": True, "cpu_seconds": 0.5}
    usual["ending"] = "game over" if fields.get("is_over", True) else "max frames"
    return Result(score=score, **{**usual, "decide_microseconds": {100: 50}, **fields})


@pytest.mark.parametrize(
    ("degrees", "bound"),
    [(1, 12.7062047), (2, 4.3026527), (3, 3.1824463), (10, 2.2281389), (29, 2.0452296)],
)
def test_students_bound_is_that_of_the_tables(degrees, bound):
    assert student_bound(0.95, degrees) == pytest.approx(bound, abs=1e-7)


def test_the_interval_is_students():
    # Tables give t = 2.776 for four degrees of freedom. The standard error is the root of 1/2.
    assert interval([1, 2, 3, 4, 5]) == pytest.approx([3 - 1.963, 3 + 1.963], abs=1e-3)
    assert interval([7]) is None


def test_pairing_finds_a_small_steady_gain_among_widely_spread_scores():
    theirs = [result(score) for score in (1000, 50_000, 9000)]
    ours = [result(score) for score in (1100, 50_110, 9090)]
    difference = paired_difference(ours, theirs)
    assert (difference["mean"], difference["wins"], difference["losses"]) == (100, 3, 0)
    assert 70 < difference["interval"][0] < difference["interval"][1] < 130


def test_times_are_pooled_over_every_decision_of_every_game():
    games = [result(10), result(20, decide_microseconds={100: 48, 5000: 2}), result(90, level=5)]
    summary = summarise(ENTRANT, games)
    assert [summary[f"{kind}_score"] for kind in ("mean", "median", "best")] == [40, 20, 90]
    assert summary["decide_ms"] == pytest.approx({"mean": 24.8 / 150, "p99": 5})
    assert (summary["mean_level"], summary["frames_per_core_second"]) == (3, 2000)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"protocol": Protocol(delay=1)},
        {"entrant": Entrant(agent="classic", params={"depth": 10})},
        {"entrant": Entrant(agent="planner", params={"depth": 9})},
    ],
)
def test_a_saved_game_serves_only_the_same_match(change, tmp_path):
    SavedGames(tmp_path).save(MATCH, result(10))
    assert SavedGames(tmp_path).load(MATCH) == result(10)
    assert SavedGames(tmp_path).load(MATCH.model_copy(update=change)) is None


@pytest.mark.parametrize("name", ["profile.toml", "templates/red_ghost_0.png"])
def test_a_saved_game_does_not_outlive_a_change_of_its_profile(name, tmp_path):
    (tmp_path / "mine" / "templates").mkdir(parents=True)
    (tmp_path / "mine" / "profile.toml").write_text("version = 1")
    match = MATCH.model_copy(update={"profile": str(tmp_path / "mine")})
    SavedGames(tmp_path).save(match, result(10))
    assert SavedGames(tmp_path).load(match) == result(10)
    (tmp_path / "mine" / name).write_text("changed")
    assert SavedGames(tmp_path).load(match) is None


def test_states_are_summed_and_their_names_stay_text_however_many(capsys):
    states = {f"[b]{n}": {"frames": 60 * n, "points": 10, "deaths": 1} for n in range(25)}
    print_summary(summarise_run(["[i]mine"], [MATCH], [result(10, states=states)] * 2))
    out = " ".join(capsys.readouterr().out.split())
    assert "[i]mine, in all games Seconds Share Points Deaths [b]24 48.0 8.0% 20 2 [b]23" in out
    assert "5 more are in --json" in out


def test_a_fresh_run_forgets_the_interrupted_one(tmp_path):
    SavedGames(tmp_path).save(MATCH, result(10))
    assert SavedGames(tmp_path, reuse=False).load(MATCH) is None
    assert SavedGames(tmp_path).load(MATCH) is None


def test_a_saved_game_does_not_outlive_a_change_of_the_source(tmp_path):
    digests = []
    for text in ("speed = 1", "speed = 2"):
        (tmp_path / text / "agents").mkdir(parents=True)
        (tmp_path / text / "agents" / "agent.py").write_text(text)
        digests.append(package_digest(tmp_path / text))
    SavedGames(tmp_path, digests[0]).save(MATCH, result(10))
    assert SavedGames(tmp_path, digests[0]).load(MATCH) == result(10)
    assert SavedGames(tmp_path, digests[1]).load(MATCH) is None


def test_a_game_is_played_again_if_its_file_is_cut_off_or_its_recording_gone(tmp_path):
    saved = SavedGames(tmp_path)
    saved.save(MATCH, result(10, recording=tmp_path / "gone.mcap"))
    assert saved.load(MATCH) is None
    [file] = saved.folder.iterdir()
    file.write_text('{"seed": 1, "sco')
    assert saved.load(MATCH) is None


@pytest.mark.parametrize(
    ("games", "is_alike"),
    [
        ([(100, 751, True), (120, 752, True), (140, 753, True), (900, 2000, True)], True),
        ([(100, 700, True), (100, 900, True), (100, 1100, True)], True),
        ([(100, 700, True), (120, 900, True), (140, 1100, True)], False),
        ([(100, 700, False), (120, 700, False), (140, 700, False)], False),
        ([(100, 700, True), (100, 700, True)], False),
    ],
)
def test_games_that_hardly_differ_are_said_to(games, is_alike, capsys):
    results = [result(score, frames=frames, is_over=over) for score, frames, over in games]
    print_summary(summarise_run(["classic"], [MATCH], results))
    assert ("hardly differ" in capsys.readouterr().out) == is_alike


@pytest.mark.parametrize(
    ("label", "cell"), [('é, "b"', 'é, "b"'), ("=1+1", "'=1+1"), (" @a", "' @a"), ("-a\n", "'-a�")]
)
def test_in_a_csv_an_agents_name_stays_text(label, cell, tmp_path):
    write_csv(summarise_run([label], [MATCH], [result(10)]), tmp_path / "a.csv", force=False)
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        assert [row["agent"] for row in csv.DictReader(file)] == [cell]
