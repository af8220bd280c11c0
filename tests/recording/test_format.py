import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from mcap.reader import make_reader
from mcap.writer import Writer

import mspacbot
from mspacbot import Decision, Direction, InputError, Joystick
from mspacbot.agents.registry import create_agent
from mspacbot.core.arrays import Point
from mspacbot.recording.pictures import decode_pictures, encode_picture
from mspacbot.recording.reader import MAX_FILE_BYTES, open_recording, peek
from mspacbot.recording.schema import Topic, code_version
from mspacbot.recording.writer import SEGMENT_FRAMES, write_clip
from tests.recording.games import FRAMES, game, rewrite, same_steps

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def test_a_recording_gives_back_every_step():
    recording = mspacbot.open_recording(str(game().path))
    assert (len(recording), recording.missing) == (FRAMES, [])
    assert same_steps(recording, game().steps)
    assert [step.state.to_dict() for step in recording.steps(range(400, 420))] == [
        step.state.to_dict() for step in game().steps[400:420]
    ]


def test_the_header_names_code_agent_parameters_and_seed():
    header, ending = peek(game().path)
    assert (header.code, header.agent, header.seed) == (code_version(), "classic", 1)
    assert header.params == create_agent("classic").params.model_dump(mode="json")
    assert ending.score == game().steps[-1].state.score > 0


def test_mcaps_own_reader_opens_it_and_finds_only_data():
    with game().path.open("rb") as file:
        messages = list(make_reader(file, validate_crcs=True).iter_messages())
    rows = [
        json.loads(message.data) for _, channel, message in messages if channel.topic == "/steps"
    ]
    assert sum(map(len, rows)) == FRAMES
    assert {channel.message_encoding for _, channel, _ in messages} == {"json", "mspacbot-pictures"}


def test_every_chunk_has_its_message_indexes():
    """Without them, some libraries refuse to open a file by its index."""
    with game().path.open("rb") as file:
        summary = make_reader(file).get_summary()
    assert all(chunk.message_index_offsets for chunk in summary.chunk_indexes)
    assert summary.statistics.chunk_count == len(summary.chunk_indexes) > FRAMES / SEGMENT_FRAMES


@quick
@given(st.lists(arrays(np.uint8, (210, 160)), min_size=1, max_size=4))
def test_any_pictures_survive(pictures):
    data = b"".join(map(encode_picture, pictures, [None, *pictures]))
    assert np.array_equal(list(decode_pictures(data, [(160, 210)] * len(pictures))), pictures)


def test_infinite_values_and_numpy_numbers_survive(tmp_path):
    decision = Decision(
        Joystick.UPLEFT,
        values={Direction.UP: -math.inf, Direction.LEFT: np.float32(0.5)},
        path=(Point(np.int64(3), np.float64(4.5)),),
    )
    step = replace(game().steps[400], decision=decision)
    write_clip(tmp_path / "a.mcap", [step], create_agent("classic"), 0, "bad \udcff\x1b", None)
    (read,) = recording = open_recording(tmp_path / "a.mcap")
    assert read.decision.values == {Direction.UP: -math.inf, Direction.LEFT: 0.5}
    assert read.decision.path == (Point(3, 4.5),)
    assert recording.header.source == "bad \ufffd\ufffd"


@quick
@given(share=st.floats(0.1, 0.95))
def test_a_cut_off_file_gives_its_beginning_and_says_so(tmp_path_factory, share):
    data = game().path.read_bytes()
    path = tmp_path_factory.mktemp("cut") / "game.mcap"
    path.write_bytes(data[: int(len(data) * share)])
    recording = open_recording(path)
    assert recording.missing == [
        f"The recording is cut off: all after frame {len(recording) - 1} is missing."
    ]
    whole_chunks = [
        each for each in open_recording(game().path).segments if each.chunk in path.read_bytes()
    ]
    assert len(recording.segments) == len(whole_chunks)
    last = recording.frames[-3:]
    assert same_steps(recording.steps(last), game().steps[last.start : last.stop])


@quick
@given(share=st.floats(0, 0.95), junk=st.binary(min_size=1, max_size=200))
def test_damage_anywhere_costs_only_the_frames_it_touches(tmp_path_factory, share, junk):
    data = bytearray(game().path.read_bytes())
    start = int(len(data) * share)
    data[start : start + len(junk)] = junk
    path = tmp_path_factory.mktemp("damaged") / "game.mcap"
    path.write_bytes(data)
    recording = open_recording(path)
    assert len(recording) >= FRAMES - 2 * SEGMENT_FRAMES
    assert bool(recording.missing) == (len(recording) < FRAMES)
    intact = {each.head.first: each.messages() for each in open_recording(game().path).segments}
    assert all(intact[each.head.first] == each.messages() for each in recording.segments)


def test_a_damaged_stretch_is_named(tmp_path):
    lost = open_recording(game().path).segments[10]
    path = tmp_path / "game.mcap"
    path.write_bytes(game().path.read_bytes().replace(lost.chunk[99:199], bytes(100)))
    recording = open_recording(path)
    first, stop = lost.head.first, lost.head.stop
    assert recording.missing == [f"Frames {first} to {stop - 1} are damaged or were never written."]
    assert same_steps(recording, game().steps[:first] + game().steps[stop:])


def foreign_mcap(path):
    writer = Writer(str(path))
    writer.start()
    writer.add_message(writer.register_channel("/imu", "json", 0), 0, b"{}", 0)
    writer.finish()


def huge(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "Cannot read"),
        (lambda path: path.write_text("Dear diary"), "not an mspacbot recording"),
        (foreign_mcap, "not an mspacbot recording"),
        (huge, "over 2 GiB"),
        (lambda path: rewrite(path, range(9), format=3), "newer mspacbot.*Upgrade"),
        (lambda path: write_clip(path, [], create_agent("classic"), 0, "", None), "no frames"),
        (lambda path: rewrite(path, range(9), lambda m: m | {Topic.STEPS: b"[{}]"}), "format"),
    ],
)
def test_a_file_that_cannot_be_used_gets_a_clear_message(tmp_path, make, message):
    make(tmp_path / "game.mcap")
    with pytest.raises(InputError, match=message):
        list(open_recording(tmp_path / "game.mcap"))


def test_what_is_not_kept_in_memory_is_read_from_the_file_unless_it_has_changed(
    tmp_path, monkeypatch
):
    whole, path = game().path.read_bytes(), tmp_path / "a.mcap"
    monkeypatch.setattr("mspacbot.recording.reader.KEPT_BYTES", len(whole) // 2)
    path.write_bytes(whole)
    recording, late = open_recording(path), range(1400, 1410)
    assert same_steps(recording.steps(late), game().steps[1400:1410])
    path.write_bytes(whole[:999])
    assert same_steps(recording.steps(range(9)), game().steps[:9])
    with pytest.raises(InputError, match="has changed"):
        list(recording.steps(late))
