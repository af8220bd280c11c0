"""What another program, or a fault, has put in a recording whose checksums hold."""

import base64
import json
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from mspacbot import InputError, open_recording
from mspacbot.core.records import DamageError, fill_records, records_to_text, stored_record_type
from mspacbot.editions.arcade import layouts, model, tiles, world
from mspacbot.editions.atari.world import WORLD
from mspacbot.editions.registry import EDITIONS
from mspacbot.editions.worlds import UP
from mspacbot.recording.rows import dump
from mspacbot.recording.schema import Topic
from mspacbot.recording.store import recordings_folder
from tests.recording.games import changing, game, rewrite, run_fixture  # noqa: F401
from tools.fuzz_recordings import altered_recordings, outcome


def with_worlds(field, value, after=0):
    def edit(messages):
        snapshot = json.loads(messages[Topic.SNAPSHOT])
        if json.loads(messages[Topic.SEGMENT])["first"] > after:
            mark, data = snapshot["tracker"]["worlds"].split(":")
            worlds = np.frombuffer(bytearray(base64.b64decode(data)), WORLD)
            worlds[field] = value
            snapshot["tracker"]["worlds"] = f"{mark}:{base64.b64encode(worlds.data).decode()}"
        return messages | {Topic.SNAPSHOT: dump(snapshot)}

    return edit


def test_an_altered_recording_works_or_is_refused(tmp_path):
    path = tmp_path / "a.mcap"
    seeds = islice(altered_recordings(path, ["planner", "classic", "pattern"]), 80)
    outcomes = Counter(outcome(path) for _ in seeds)
    assert min(outcomes["worked"], outcomes["refused"]) >= 10


@pytest.mark.parametrize("header", [{}, {"code": "0.0.1+old"}])
def test_a_damaged_snapshot_gets_one_message_and_does_not_verify(run, tmp_path, header):
    edit = with_worlds("ghost_x", 30_000, after=400)
    path = rewrite(tmp_path / "a.mcap", range(390, 600), edit, **header)
    status, _, err = run("replay", path, "--cut", "580:590", "--html", "a.html")
    assert (status, err.count("is damaged (ghost_x is impossible)")) == (0, 1)
    status, out, _ = run("replay", path, "--verify")
    assert (status, "stage snapshot" in out) == (1, True)


def test_verify_finds_a_snapshot_that_is_possible_but_wrong(run, tmp_path):
    path = rewrite(tmp_path / "a.mcap", range(390, 500), with_worlds("points", 7, after=400))
    status, out, _ = run("replay", path, "--verify")
    assert (status, "stage snapshot, field tracker" in out) == (1, True)


def test_a_stored_field_must_declare_its_limits():
    with pytest.raises(TypeError, match="limits"):
        stored_record_type([("x", np.int16)])


def test_a_ghost_that_is_wrongly_taken_to_be_in_the_pen_stays_within_its_limits():
    worlds, exits = world.new_worlds(1), tiles.exits_of(layouts.known_maze(1))
    worlds["level"] = worlds["pills_left"] = 1
    world.place_at_start(worlds[0], False)
    worlds["mode"], worlds["ghost_heading"] = world.ENTERING_PEN, UP
    for _ in range(200):
        model.advance(worlds[0], exits, 0)
    fill_records(world.new_worlds(1), records_to_text(worlds))
    assert worlds["ghost_y"].max() > 400  # It has left by the top, and come round.


@pytest.mark.parametrize(
    "change",
    [
        {"centres": [[9999, 8]] * 300},
        {"links": [[0, 99, 1]]},
        {"links": [[0, -1, 1]]},
        {"links": [[0, 1, 1]]},
        {"width": 0},
    ],
)
def test_a_maze_must_lie_on_its_editions_grid(change):
    maze, grid = game().steps[400].state.maze, EDITIONS["atari"].grid
    assert grid.maze(maze.to_plain()).points == maze.points
    with pytest.raises(DamageError):
        grid.maze(maze.to_plain() | change)


@pytest.mark.parametrize(
    "fields", [{"time": "NaN"}, {"player": [1e9, 0, 0]}, {"elapsed_frames": 2**40}, {"pills": 7}]
)
def test_a_row_that_no_reader_gives_is_refused(tmp_path, fields):
    path = rewrite(tmp_path / "a.mcap", range(420, 421), changing(420, **fields))
    with pytest.raises(InputError, match="format"):
        list(open_recording(path))


ESCAPE = "\x1b]0;title\x07\x9b2J"


@pytest.mark.parametrize(
    "header",
    [
        dict.fromkeys(("code", "source", "created"), ESCAPE),
        {"agent": ESCAPE},
        {"params": {ESCAPE: ESCAPE}},
        {"expectations": [{"kind": "forbid", "start": 420, "stop": 421, "value": ESCAPE}]},
    ],
)
@pytest.mark.filterwarnings("ignore:Pydantic serializer")
def test_escape_codes_stay_text(run, header):
    recordings_folder().mkdir(parents=True)
    edit = changing(420, state=ESCAPE, notes=[ESCAPE], doubts=[ESCAPE])
    path = rewrite(recordings_folder() / f"{ESCAPE}.mcap", range(420, 421), edit, **header)
    jobs = ("--verify", "--check", "--json", "--agent=classic", "--list")
    results = [*(run("replay", job) for job in jobs), run("read", path)]
    shown = "".join(result.out + result.err for result in results)
    assert "]0;title" in shown
    assert not set(shown) & set("\x1b\x07\x9b")


def test_places_that_are_no_numbers_are_left_out_of_a_video(run, tmp_path):
    wild = [["NaN", 1], [5, 5], [1e300, "Infinity"]]
    edit = changing(420, target=wild[0], path=wild, ghost_paths={"red": wild})
    path = rewrite(tmp_path / "a.mcap", range(420, 421), edit)
    status, _, err = run("replay", path, "--video", "a.mp4", "--layers", "path,ghosts")
    assert (status, err) == (0, "The agent gave places that cannot be drawn: they are left out.\n")
