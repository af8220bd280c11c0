import json
import shutil
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image

from benchmarks.recorded_game import record
from mspacbot import open_recording, reread
from mspacbot.agents.registry import create_agent
from mspacbot.core.state import Phase
from mspacbot.devices.files import read_images
from mspacbot.editions.atari.edition import ATARI
from mspacbot.loop import Pipeline
from mspacbot.recording.schema import Expectation, Topic
from mspacbot.recording.store import recordings_folder
from mspacbot.replay.draw import draw_layers
from mspacbot.replay.export import SCALE
from tests.recording.games import FRAMES, changing, game, rewrite, run_fixture, same_steps  # noqa: F401


def test_verify_passes_on_a_fresh_recording(run):
    assert run("replay", game().path, "--verify") == (
        0,
        "Identical on 1,500 of 1,500 frames.\nThe rerun was by classic (recorded parameters).\n",
        "",
    )


@pytest.mark.parametrize(
    ("field", "value", "stage"), [("score", 7, "reader"), ("move", "DOWNLEFT", "agent")]
)
def test_verify_names_the_frame_stage_and_field_that_differ(run, tmp_path, field, value, stage):
    path = rewrite(tmp_path / "a.mcap", range(390, 450), changing(420, **{field: value}))
    status, out, _ = run("replay", path, "--verify")
    assert status == 1
    assert out.startswith(f"Frame 420 differs: stage {stage}, field {field}.")


def test_verify_goes_on_past_damage_and_says_what_is_missing(run, tmp_path):
    lost = open_recording(game().path).segments[10]
    path = tmp_path / "a.mcap"
    path.write_bytes(game().path.read_bytes().replace(lost.chunk[99:199], bytes(100)))
    status, out, err = run("replay", path, "--verify", "--json")
    verdict = json.loads(out)["verify"]
    assert (status, verdict["identical"] + verdict["unchecked"]) == (0, FRAMES - lost.head.count)
    assert verdict["unchecked"] == 0
    assert f"Frames {lost.head.first} to" in err


def test_verify_does_not_pass_frames_that_it_could_not_check(run, tmp_path):
    def without_the_first_snapshot(messages):
        if json.loads(messages[Topic.SEGMENT])["first"] <= 400:
            del messages[Topic.SNAPSHOT]
        return messages

    path = rewrite(tmp_path / "a.mcap", range(400, 450), without_the_first_snapshot)
    status, out, _ = run("replay", path, "--verify")
    assert (status, out.splitlines()[0]) == (1, "Identical on 48 of 96 frames.")


def test_a_snapshot_that_no_longer_fits_starts_afresh_and_says_so(run, tmp_path):
    stale = {Topic.SNAPSHOT: b'{"tracker": {"old": 1}, "agent": [2]}'}
    path = rewrite(tmp_path / "a.mcap", range(400, 500), lambda m: m | stale, code="0.0.1+old")
    status, _, err = run("replay", path, "--verify")
    assert status == 1
    assert "starts afresh" in err
    assert "recorded by 0.0.1+old" in err
    assert run("replay", path, "--cut", "450:480", "--out", "clip.mcap").status == 0
    assert run("replay", "clip.mcap", "--verify").status == 0
    assert "recorded by 0.0.1+old" in open_recording("clip.mcap").notes[0].text


def test_the_same_agent_agrees_and_a_changed_move_is_found(run, tmp_path):
    back = game().steps[420].state.player.direction.opposite.name
    path = rewrite(tmp_path / "a.mcap", range(600), changing(420, move=back))
    comparison = json.loads(run("replay", path, "--agent", "classic", "--json").out)["comparison"]
    first = comparison["stretches"][0]
    assert (first["start"], first["recorded"]) == (420, back)
    assert first["other"] == game().steps[420].decision.move.name
    assert "otherwise on 0 of" in run("replay", game().path, "--agent", "classic").out


def test_a_turn_that_is_only_pressed_early_is_no_difference(run, tmp_path):
    """She starts out left along a corridor, in which up is closed."""
    frame = next(step.state.frame for step in game().steps if step.state.phase is Phase.PLAY) + 2
    path = rewrite(tmp_path / "a.mcap", range(frame + 1), changing(frame, move="UP"))
    comparison = json.loads(run("replay", path, "--agent", "classic", "--json").out)["comparison"]
    assert game().steps[frame].decision.move.name != "UP"
    assert frame not in [stretch["start"] for stretch in comparison["stretches"]]


def test_other_parameters_decide_otherwise(run, tmp_path):
    (tmp_path / "p.toml").write_text('version = 1\nagent = "classic"\n[params]\ndepth = 2\n')
    comparison = json.loads(run("replay", game().path, "--params", "p.toml", "--json").out)
    assert comparison["comparison"]["frames_differing"] > 0


@pytest.mark.parametrize(
    ("span", "start", "stop"), [("401:523", 401, 523), (":7", 0, 7), ("1490:9999", 1490, FRAMES)]
)
def test_a_cut_holds_those_frames_and_verifies_by_itself(run, span, start, stop):
    assert run("replay", game().path, "--cut", span, "--out", "clip.mcap").status == 0
    assert same_steps(open_recording("clip.mcap"), game().steps[start:stop])
    assert f"Identical on {stop - start} of" in run("replay", "clip.mcap", "--verify").out


def test_the_planner_resumes_exactly_from_a_snapshot_and_differs_from_classic(run, tmp_path):
    steps = list(record(tmp_path / "a.mcap", Pipeline(create_agent("planner")), 700))
    run("replay", "a.mcap", "--cut", "555:700", "--out", "clip.mcap")
    assert same_steps(open_recording("clip.mcap"), steps[555:])
    assert run("replay", "clip.mcap", "--verify").status == 0
    assert "instead of" in run("replay", "a.mcap", "--agent", "classic").out


def test_expectations_that_hold_pass_whatever_else_has_changed(run, tmp_path):
    step = game().steps[449]
    path = rewrite(tmp_path / "a.mcap", range(400, 450), code="0.0.1+old")
    wishes = [
        *("--forbid", step.decision.move.directions[0].opposite.label),
        *("--expect", f"player.x={step.state.player.x + 1}", "--expect", "lives=2@410:440"),
        *("--expect", "red.state=normal", "--expect", "fruit.kind=null"),
    ]
    run("replay", path, "--cut", "400:450", "--out", "clip.mcap", *wishes)
    status, out, _ = run("replay", "clip.mcap", "--check")
    assert (status, out.count("Holds")) == (0, 5)


def test_expectations_that_fail_say_where_and_survive_another_cut(run):
    step = game().steps[430]
    move = step.decision.move
    wishes = ["--forbid", f"{move.directions[0].label}@430", "--expect", "score=7@430:440"]
    assert run("replay", game().path, "--cut", "400:450", "--out", "a.mcap", *wishes).status == 0
    run("replay", "a.mcap", "--cut", "420:435", "--out", "b.mcap")
    status, out, _ = run("replay", "b.mcap", "--check")
    assert status == 1
    assert f"reads score as 7 on frames 430:435; frame 430 gives {step.state.score}" in out
    assert f"frame 430 gives {move.name}" in out
    assert run("replay", "b.mcap", "--verify").status == 0


def test_json_gives_the_summary_and_the_deaths(run):
    summary = json.loads(run("replay", game().path, "--json").out)
    states = [step.state for step in game().steps]
    deaths = [a.frame for a, b in pairwise(states) if b.phase is Phase.DYING is not a.phase]
    assert deaths
    assert [event["frame"] for event in summary["events"] if event["kind"] == "death"] == deaths
    assert (summary["score"], summary["frames"]) == (states[-1].score, FRAMES)


@pytest.mark.parametrize(
    ("name", "span", "count"), [("a.mp4", "400:430", 30), ("a.gif", "6.667s:7.167s", 10)]
)
def test_a_video_shows_the_layers_at_the_games_speed_and_shape(run, name, span, count):
    assert run("replay", game().path, "--cut", span, "--video", name).status == 0
    images, times = zip(*read_images(name), strict=True)
    assert len(images) == count
    assert times[-1] == pytest.approx(0.5 * (count - 1) / count, abs=0.011)
    step = game().steps[400 + 30 // count * (count - 1)]
    assert images[0].shape == (210 * SCALE, 256 * SCALE, 3)
    bare = draw_layers(step, SCALE, (), true_shape=True)
    layered = draw_layers(step, SCALE, true_shape=True).astype(int)
    drawn = (bare != layered).any(axis=2)
    assert np.abs(images[-1] - layered)[drawn].mean() < np.abs(bare - layered)[drawn].mean() / 3


def test_a_png_is_the_chosen_frame_with_its_layers_and_by_default_the_last_death(run):
    assert run("replay", game().path, "--png", "a.png", "--frame", 450).status == 0
    assert np.array_equal(
        Image.open("a.png"), draw_layers(game().steps[450], SCALE, true_shape=True)
    )
    done = json.loads(run("replay", game().path, "--png", "b.png", "--layers", "", "--json").out)
    *_, death = (event["frame"] for event in done["events"] if event["kind"] == "death")
    assert np.array_equal(
        Image.open("b.png"), draw_layers(game().steps[death], SCALE, (), true_shape=True)
    )


def test_reread_gives_the_weights_and_their_shares_where_the_agent_can_be_had(tmp_path):
    was, frames = game().steps[450].decision, range(450, 451)
    lost = open_recording(rewrite(tmp_path / "a.mcap", frames, agent="mine"))
    for step in (*reread(open_recording(game().path), frames), *reread(lost, frames, "classic")):
        assert np.array_equal(step.decision.weights, was.weights)
        assert step.decision.weight_shares.keys() == set(was.behaviours)
        assert np.allclose(1 + sum(step.decision.weight_shares.values()), was.weights)
    assert [step.decision.weights for step in reread(lost, frames)] == [None]


def test_a_video_can_leave_out_the_caption_and_a_time_beyond_the_end_is_refused(run):
    video = "replay", game().path, "--layers", "read", "--video"
    assert run(*video, "a.mp4", "--cut", "400", "--no-caption").status == 0
    [(image, _)] = read_images("a.mp4")
    assert image[-10 * SCALE :].max() < 60
    assert "ends before 1h" in run(*video, "b.mp4", "--cut", "1h:")[2]


def test_a_video_of_anyones_game_is_read_and_judged(run):
    steps = game().steps[380:440]
    with av.open("their game.mkv", "w") as video:
        stream = video.add_stream("ffv1", 60, width=160, height=210, pix_fmt="bgr0")
        for step in steps:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(ATARI.to_rgb(step.frame))))
        video.mux(stream.encode())
    result = run("replay", "their game.mkv", "--agent", "classic", "--out", "a.mcap", "--verify")
    assert result.status == 0
    *_, last = recording = open_recording("a.mcap")
    assert (recording.header.source, len(recording)) == ("their game.mkv", 60)
    assert last.state.score == steps[-1].state.score
    assert last.decision.path
    assert recording.header.is_footage


def test_list_shows_the_stored_games_and_no_file_means_the_latest(run):
    assert "no games" in run("replay", "--list").out
    assert run("replay", "--json").status == 2
    recordings_folder().mkdir(parents=True)
    (recordings_folder() / "[bold]junk.mcap").write_text("junk")
    latest = shutil.copy(game().path, recordings_folder())
    junk, played = json.loads(run("replay", "--list", "--json").out)["games"]
    assert junk["score"] is None
    assert played["score"] == game().steps[-1].state.score
    assert played["bytes"] == game().path.stat().st_size
    assert "[bold]junk.mcap" in run("replay", "--list").out
    (recordings_folder() / "later, on a full disk.mcap").touch()
    assert json.loads(run("replay", "--json").out)["recording"] == latest
    assert json.loads(run("replay", "game.mcap", "--json").out)["recording"] == latest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cut 5:9", "Add --out"),
        ("--cut abc --out a.mcap", "Write A:B"),
        ("--cut 9:5 --out a.mcap", "within 0:1500"),
        ("--cut 5:9 --out a.mcap --forbid sideways", "is no move"),
        ("--cut 5:9 --out a.mcap --forbid up@20", "within 5:9"),
        ("--cut 5:9 --out a.mcap --expect mood=good", "is not read"),
        ("--cut 5:9 --out a.mcap --expect score=lots", "a number"),
        ("--forbid up", "kept in a clip"),
        ("--cut 5:9 --out a.mcap --expect move=back", "is no move"),
        ("--play-from 1500", "within 0:1500"),
        ("--play-from 400 --seconds nan", "above 0"),
        ("--play-from soon", "as 2s"),
        ("--frame 3", "Add --png"),
        ("--png a.png --frame 1500", "within 0:1500"),
        ("--png a.gif", "End it with"),
        ("other.mcap --play-from 2s --html a.html", "Only --check or --play-from"),
        ("--seconds 3", "goes with --play-from"),
        ("other.mcap --verify", "Only --check"),
        ("--check", "no expectation"),
        ("--agent nobody", "no agent named"),
        ("--video a.txt", "End it with"),
        ("--video a.mp4 --layers fog", "no layer named"),
        ("--html nowhere/a.html", "no folder"),
        ("--html mine.gif", "--force"),
        ("--video mine.gif", "--force"),
        ("--html same.mp4 --video same.mp4", "another output"),
        ("--cut 5:9 --out mine.gif", "--force"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_no_file(run, tmp_path, arguments, message):
    (tmp_path / "mine.gif").write_text("mine")
    status, out, err = run("replay", game().path, *arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_not_even_force_writes_over_the_recording_itself(run, tmp_path):
    (tmp_path / "game.mcap").write_bytes(game().path.read_bytes())
    status, _, err = run("replay", "game.mcap", "--html", "game.mcap", "--force")
    assert (status, "is the input" in err) == (2, True)
    assert (tmp_path / "game.mcap").read_bytes() == game().path.read_bytes()


def clip_with(tmp_path, kind, start, stop, **header):
    """A clip with an expectation that holds wherever it is checked."""
    way = game().steps[420].decision.move.directions[0].opposite.label
    claim = {"value": way} if kind == "forbid" else {"field": "maze", "value": "1"}
    wish = Expectation(kind=kind, start=start, stop=stop, **claim)
    return rewrite(tmp_path / "a.mcap", range(420, 421), expectations=(wish,), **header)


@pytest.mark.parametrize(
    "header", [{"agent": "mine"}, {"params": {"depth": -1}, "changed_params": ("depth",)}]
)
def test_a_check_that_needs_a_missing_agent_does_not_pass(run, tmp_path, header):
    path = clip_with(tmp_path, "forbid", 420, 421, **header)
    status, out, _ = run("replay", path, "--check")
    assert (status, "Holds" in out, "not checked" in out) == (1, False, True)
    assert run("replay", path, "--verify").status == 2
    assert run("replay", path, "--cut", "420", "--out", "b.mcap").status == 2
    assert run("replay", clip_with(tmp_path, "reading", 420, 421, **header), "--check").status == 0


def test_an_expectation_fails_if_some_of_its_frames_are_missing(run, tmp_path):
    status, out, _ = run("replay", clip_with(tmp_path, "reading", 420, 600), "--check")
    assert (status, "its frames are missing" in out) == (1, True)
