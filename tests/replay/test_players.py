"""Whose game it is, and which moves were seen, in every command that tells or uses them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import minari
import pytest

from mspacbot import Decision, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.recording.schema import Note, Topic
from mspacbot.recording.store import recordings_folder
from mspacbot.recording.writer import Recorder
from mspacbot.tune.train.recorded import RecordedGames
from tests.recording.games import changing, game, rewrite, run_fixture  # noqa: F401

HANDED_OVER, END = 400, 700


@pytest.fixture(autouse=True)
def _own_datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))


def record(name, person=range(0), no_keys=range(0), stop=END, **options):
    """The person makes `classic`'s moves, against advice to do nothing."""
    with Recorder(name, create_agent("classic"), 1, "test", lambda: None, **options) as recorder:
        for step in game().steps[:stop]:
            held = Joystick.NOOP if step.state.frame in no_keys else step.state.held
            changes = {"state": replace(step.state, held=held)}
            if step.state.frame in person:
                changes |= {"by_person": True, "decision": Decision(Joystick.NOOP)}
            recorder.add(replace(step, **changes))
    return Path(name)


def players_of(name):
    dataset = minari.load_dataset(name)
    episodes = dataset.storage.get_episode_metadata(range(len(dataset)))
    return dataset.storage.metadata["algorithm_name"], [each["player"] for each in episodes]


def test_a_game_that_is_handed_over_is_each_players_in_turn(run):
    path = record("a.mcap", person=range(HANDED_OVER, END))
    summary = json.loads(run("replay", path, "--json").out)
    assert summary["played_by"] == ["classic", "person"]
    assert [each["played_by"] for each in summary["events"] if each["kind"] == "death"] == [
        "person"
    ]
    assert "as a person plays" in run("replay", path, "--play-from", 640).out
    run("export", path, "--minari", "a-v0")
    assert players_of("a-v0") == ("classic, person", ["classic", "person"])


def test_the_list_names_the_person_in_new_and_old_recordings(run):
    def old(messages):
        head = json.loads(messages[Topic.SEGMENT])
        del head["players"]
        return changing(60, by_person=True)(messages) | {Topic.SEGMENT: json.dumps(head).encode()}

    recordings_folder().mkdir(parents=True)
    shutil.copy(record("a.mcap", person=range(END), stop=9), recordings_folder())
    rewrite(recordings_folder() / "b.mcap", range(99), old)
    games = json.loads(run("replay", "--list", "--json").out)["games"]
    assert [each["played_by"] for each in games] == [["person"], ["classic", "person"]]
    assert "classic and person" in run("replay", "--list").out


def test_an_agent_is_compared_with_the_keys_that_a_person_held(run):
    path = record("a.mcap", person=range(END), stop=600)
    result = json.loads(run("replay", path, "--agent", "random", "--json").out)["comparison"]
    assert result["stretches"]
    for each in result["stretches"]:
        assert each["recorded"] == game().steps[each["start"]].state.held.name


@pytest.mark.parametrize(
    "kind",
    [{"is_footage": True}, {"person": range(END)}, {}],
    ids=["footage", "gamepad", "footage from 0.2.0"],
)
def test_a_game_whose_moves_were_not_seen_is_not_learnt_from(run, kind):
    path = record("a.mcap", no_keys=range(END), **kind)
    for command in (["export", path, "--minari", "a-v0"], ["train", "--recordings", path]):
        status, _, err = run(*command)
        assert (status, "No moves are known in a.mcap" in err) == (2, True)
    assert minari.list_local_datasets() == {}


def test_only_the_part_on_a_gamepad_is_left_out(run):
    path = record("a.mcap", person=range(END), no_keys=range(HANDED_OVER, END))
    out = run("export", path, "--minari", "a-v0", "--frame-skip", 1).out
    assert ("300 frames of unseen" in out, "1 episode, 399 steps" in out) == (True, True)
    assert "300 frames are left out" in run("replay", path, "--agent", "classic").out
    before = record("b.mcap", person=range(END), stop=HANDED_OVER)
    counts = [len([*RecordedGames([each]).positions(None)]) for each in (path, before)]
    assert counts[0] == counts[1] > 0


@pytest.mark.parametrize(
    "header",
    [
        {"source": "secret - Chromium", "untitled": False},
        {"source": "a.mp4", "is_footage": True},
        {"agent": "mine", "params": {"model": "/home/secret/model.txt"}},
    ],
    ids=["title", "note", "parameter"],
)
def test_no_title_or_folder_reaches_a_page(run, header):
    text = "/home/secret/a.mp4 is cut off" if "is_footage" in header else "Paused"
    note = {Topic.NOTE: Note(frame=3, text=text).model_dump_json().encode()}
    Path("secret").mkdir()
    path = rewrite(Path("secret/a.mcap").absolute(), range(9), lambda it: it | note, **header)
    assert run("replay", path, "--html", "a.html").status == 0
    assert "secret" not in Path("a.html").read_text("utf-8")
    run("replay", path, "--cut", "0:9", "--out", "clip.mcap")
    clip = open_recording("clip.mcap")
    assert "secret" not in f"{clip.header.source} {clip.notes}"
