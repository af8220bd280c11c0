"""The viewer, in real Chromium."""

import subprocess
import sys
import urllib.error
import urllib.request
from collections import deque
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.request import url2pathname

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from mspacbot import open_recording
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import SimulatedRig
from mspacbot.core.state import Phase
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.schema import Topic
from mspacbot.recording.writer import Recorder, write_clip
from mspacbot.replay.draw import COLOURS
from mspacbot.replay.timeline import Timeline
from mspacbot.viewer import page as page_module
from tests.recording.games import FRAMES, LET_GO_AT, changing, game, rewrite
from tests.replay.test_arcade import recorded, recorded_on_two_boards
from tests.viewer.pages import canvas, colours, shows, write

MARKUP = '</script><img src=x onerror="document.title=1"><!-- parcels -->/* game */'


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return write(game().path, tmp_path_factory.mktemp("page"))


@cache
def deaths():
    return [event.frame for event in Timeline(open_recording(game().path)).deaths]


def test_the_file_works_offline_and_opens_on_the_frame_in_its_address(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.goto(f"{address}#frame=450")
    shows(page, 450)
    state, decision = game().steps[450].state, game().steps[450].decision
    expect(page.locator("#decision .state")).to_have_text(decision.state)
    expect(page.locator("#decision .why")).to_have_text(decision.why)
    expect(page.locator("#decision .behaviours span")).to_have_text(list(decision.behaviours))
    for way, value in decision.values.items():
        shown = page.locator("#decision .values div").nth(way).locator("span").last.inner_text()
        assert float(shown.replace(",", "").strip("★ ")) == pytest.approx(value, abs=0.5)
    expect(page.locator("#decision .move")).to_have_text(decision.move.name)
    expect(page.locator("#keys .held")).to_have_id(f"key-{state.held.name}")
    assert [url.partition("#")[0] for url in requests] == [address]


def test_the_browser_decodes_the_recorded_picture(page, address):
    page.goto(address)
    for frame in (0, 47, 431, FRAMES - 1):
        picture = page.evaluate("async (frame) => (await stepAt(frame)).picture.join()", frame)
        assert np.array_equal(np.array(picture.split(","), int), game().steps[frame].frame.ravel())


def test_keys_step_jump_and_keep_the_address_current(page, address):
    page.goto(f"{address}#frame=300")
    shows(page, 300)
    for key, frame in [
        ("ArrowRight", 301),
        ("Shift+ArrowLeft", 241),
        ("n", deaths()[0]),
        ("End", FRAMES - 1),
        ("p", deaths()[-1]),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        shows(page, frame)
    expect(page).to_have_url(f"{address}#frame=0")


def test_the_link_is_of_the_frame_shown_after_a_key_is_held_for_long(page, address):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{address}#frame=100")
    shows(page, 100)
    press = "dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }))"
    page.evaluate(f"for (let repeat = 0; repeat < 250; repeat++) {press}")
    page.locator("#copy-link").click()
    expect(page.locator("#copy-link")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "page.html#frame=350"
    assert page.evaluate("new Promise((done) => setTimeout(() => done(location.hash), 450))") == (
        "#frame=350"
    )


def test_pointing_at_a_node_gives_its_weight_at_the_search_time_and_the_shares(page, address):
    def shown(decision, depth, node):
        shares = (each[depth, node] for each in decision.weight_shares.values())
        return pytest.approx([decision.weights[depth, node], 1, *shares], abs=0.5)

    step = max(game().steps[300:LET_GO_AT], key=lambda each: each.decision.weights[3].max())
    node, tip = int(step.decision.weights[3].argmax()), page.locator("#node-weight")
    page.goto(f"{address}#frame={step.state.frame}")
    shows(page, step.state.frame)
    box, (x, y) = page.locator("#screen").bounding_box(), step.state.maze.points[node]
    page.mouse.move(box["x"] + box["width"] * x / 160, box["y"] + box["height"] * y / 210)
    for depth in (3, 4):
        names = [f"Node {node}, {depth} steps ahead", "Base", *step.decision.weight_shares]
        expect(tip.locator("dt")).to_have_text(names)
        figures = [float(each.replace(",", "")) for each in tip.locator("dd").all_inner_texts()]
        assert figures == shown(step.decision, depth, node)
        page.keyboard.press("]")
    assert step.decision.weight_shares["Avoid Ghosts"][3, node] > 10
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()


def test_a_frame_is_saved_with_its_layers_at_a_size_of_its_own(page, address):
    page.set_viewport_size({"width": 700, "height": 720})
    page.goto(f"{address}#frame=450")
    shows(page, 450)
    before = canvas(page)
    with page.expect_download() as download:
        page.locator("#save-picture").click()
    assert download.value.suggested_filename == "game-frame450.png"
    picture = Image.open(download.value.path()).convert("RGB")
    assert picture.height == 4 * 210
    assert COLOURS["path"] in {colour for _, colour in picture.getcolors(2**24)}
    assert canvas(page) == before


def test_it_plays_at_the_chosen_speed_and_stops_at_the_end(page, address):
    page.goto(f"{address}#frame={FRAMES - 60}")
    shows(page, FRAMES - 60)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#speed")).to_have_value("2")
    page.keyboard.press("Space")
    shows(page, FRAMES - 1)
    expect(page.locator("#play")).to_have_text("Play")


def test_the_timeline_and_the_events_seek(page, address):
    page.goto(address)
    shows(page, 0)
    page.locator("#track").click()
    assert page.evaluate("view.frame") == pytest.approx(FRAMES / 2, abs=3)
    page.get_by_role("button", name="Caught").first.click()
    shows(page, deaths()[0])


def test_each_layer_and_the_search_time_change_the_picture(page, tmp_path):
    prediction = changing(450, ghost_paths={"red": [[10, 8], [18, 8], [26, 8]]})
    recording = rewrite(tmp_path / "a.mcap", range(450, 451), prediction)
    page.goto(f"{write(recording, tmp_path)}#frame=450")
    shows(page, 450)
    for key in "]12345":
        before = canvas(page)
        page.keyboard.press(key)
        page.wait_for_function(
            "(before) => document.getElementById('screen').toDataURL() != before", arg=before
        )
    expect(page.locator("#layers input:checked")).to_have_count(0)


def test_titles_and_file_names_stay_text(page, tmp_path):
    recording = rewrite(tmp_path / "a.mcap", range(9), source=MARKUP, code=MARKUP)
    page.goto(write(recording, tmp_path, f"{MARKUP}.mcap"))
    shows(page, 0)
    expect(page.locator("#source")).to_have_text(MARKUP)
    expect(page.locator("#name")).to_have_text(f"{MARKUP}.mcap")
    expect(page.locator("#weights-note")).to_contain_text(f"recorded by {MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_a_gap_is_announced_and_stepped_over(page, tmp_path):
    lost = open_recording(game().path).segments[10]
    path = tmp_path / "a.mcap"
    path.write_bytes(game().path.read_bytes().replace(lost.chunk[99:199], bytes(100)))
    page.goto(f"{write(path, tmp_path)}#frame={lost.head.first - 1}")
    expect(page.locator("#warnings")).to_contain_text(f"Frames {lost.head.first} to")
    page.keyboard.press("ArrowRight")
    shows(page, lost.head.stop)


def test_a_long_games_file_has_weights_before_deaths_and_says_where_it_has_none(
    page, tmp_path, monkeypatch
):
    monkeypatch.setattr(page_module, "EMBEDDED_WEIGHT_FRAMES", 600)
    monkeypatch.setattr(page_module, "FRAMES_BEFORE_DEATH", 100)
    page.goto(f"{write(game().path, tmp_path)}#frame=300")
    expect(page.locator("#weights-note")).to_contain_text("No weights here")
    page.keyboard.press("n")
    expect(page.locator("#heat-scale")).to_be_visible()


def test_the_command_serves_the_same_view_on_loopback(page, address):
    page.goto(f"{address}#frame=450")
    shows(page, 450)
    from_the_file = canvas(page)
    command = [sys.executable, "-m", "mspacbot", "replay", game().path, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            page.goto(f"{url}#frame=450")
            shows(page, 450)
            assert canvas(page) == from_the_file
            expect(page.locator("#totals")).to_contain_text(f"Deaths{len(deaths())}")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for wrong in (url.rsplit("/", 2)[0] + "/", f"{url}frames/9999"):
                with pytest.raises(urllib.error.HTTPError, match="404"):
                    direct.open(wrong)
        finally:
            server.terminate()
    page.keyboard.press("End")
    expect(page.locator("#warnings")).to_contain_text("has stopped")


def test_an_arcade_game_is_shown_with_square_pixels(page, tmp_path):
    page.goto(f"{write(recorded(tmp_path), tmp_path)}#frame=400")
    shows(page, 400)
    box = page.locator("#screen").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(224 / 288, abs=0.01)


def arcade_clip(folder, level):
    """She stands still until she is caught. Returns the clip's path and its steps."""
    rig = SimulatedRig(Protocol(edition="arcade", max_frames=2000), 1000, level)
    steps = deque(maxlen=60)
    for step in rig.steps(Pipeline(Onlooker())):
        steps.append(step)
        if step.state.phase is Phase.DYING:
            break
    write_clip(folder / "a.mcap", steps, Onlooker(), 0, "", None)
    return folder / "a.mcap", list(steps)


@pytest.mark.parametrize("level", [1, 6])
def test_an_arcade_death_is_found_in_any_maze_with_every_ghost_bright(page, tmp_path, level):
    path, steps = arcade_clip(tmp_path, level)
    first, last = steps[0].state, steps[-2].state
    page.goto(write(path, tmp_path))
    shows(page, first.frame)
    expect(page.locator("#reading")).to_contain_text(f"level {level}")
    assert page.evaluate("async () => (await stepAt(view.frame)).maze.number") == (1, 3)[level > 1]
    for ghost in first.ghosts:
        left, top = int(ghost.x) - 5, int(ghost.y) - 5
        indices = steps[0].frame[top : top + 10, max(left, 0) : left + 10]
        if indices.size:
            body = ARCADE.palette[np.bincount(indices.ravel()).argmax()]
            assert tuple(body) in colours(page, box=[left, top, 10, 10]), ghost
    expect(page.locator("#previous-death")).to_be_disabled()
    box = page.locator("#track").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 58 / 60 - 5, box["y"] + 7)
    shows(page, last.frame)
    expect(page.locator("#events .current")).to_contain_text("Caught by")
    expect(page.locator("#next-death")).to_be_disabled()


def test_a_slow_video_keeps_its_own_time_and_drops_no_frame(page, tmp_path):
    steps = (
        replace(step, state=replace(step.state, time=index / 30, elapsed_frames=2))
        for index, step in enumerate(game().steps[400:500])
    )
    with Recorder(tmp_path / "a.mcap", Onlooker(), 0, "", dict, is_footage=True) as recorder:
        for step in steps:
            recorder.add(step)
    page.goto(write(tmp_path / "a.mcap", tmp_path))
    shows(page, 400)
    page.keyboard.press("Shift+ArrowRight")
    shows(page, 430)
    expect(page.locator("#legend")).not_to_contain_text("Dropped")
    assert page.evaluate("[clock(119.98), clock(59.96, 1), clock(5.04, 1)]") == [
        "2:00",
        "1:00.0",
        "0:05.0",
    ]


@pytest.mark.parametrize("wanted", ["9999", "-3", "soon"])
def test_a_link_to_a_frame_that_is_not_there_says_so(page, address, wanted):
    page.goto(f"{address}#frame={wanted}")
    expect(page.locator("#warnings")).to_contain_text(f"There is no frame {wanted}")
    page.keyboard.press("Home")
    expect(page.locator("#warnings")).to_be_hidden()


def test_a_file_that_is_cut_short_says_so_and_shows_what_it_has(page, address, tmp_path):
    whole = Path(url2pathname(address.removeprefix("file://"))).read_text(encoding="utf-8")
    for end in ("function heldFrame", 'id="frames/12">'):
        (tmp_path / "a.html").write_text(whole[: whole.index(end) + 99], encoding="utf-8")
        page.goto((tmp_path / "a.html").as_uri())
        expect(page.locator("#warnings")).to_contain_text("cut short")
    shows(page, 0)
    page.keyboard.press("End")
    expect(page.locator("#warnings")).to_contain_text("in the part that is lost")


def test_a_damaged_recording_opens_with_what_it_has(page, tmp_path):
    """A snapshot holds what no tracker can, and the file ends in mid-chunk."""
    wrong = {Topic.SNAPSHOT: b'{"tracker": {"maze": 7}, "agent": []}'}
    path = rewrite(tmp_path / "a.mcap", range(390, 520), lambda messages: messages | wrong)
    last = open_recording(path).segments[-1]
    path.write_bytes(path.read_bytes().partition(last.chunk[99:199])[0])
    page.goto(write(path, tmp_path))
    expect(page.locator("#warnings")).to_contain_text("cut off")
    page.keyboard.press("End")
    shows(page, last.head.first - 1)
    expect(page.locator("#decision .state")).to_have_text(
        game().steps[last.head.first - 1].decision.state
    )


def test_a_control_keeps_only_the_keys_that_are_its_own(page, address):
    page.goto(f"{address}#frame=450")
    shows(page, 450)
    page.locator("#depth").click()
    page.keyboard.press("ArrowRight")
    shows(page, 451)
    page.locator("#frame").fill("300")
    page.locator("#screen").click()
    page.keyboard.press("ArrowRight")
    shows(page, 301)
    page.locator("#frame").click()
    page.keyboard.press("n")
    shows(page, deaths()[0])
    page.locator("#layer-maze").press("Space")
    expect(page.locator("#layer-maze")).not_to_be_checked()
    expect(page.locator("#play")).to_have_text("Play")


def test_colour_marks_only_the_move_and_any_other_best_value_is_explained(page, address):
    steps = [step for step in game().steps[:LET_GO_AT] if step.decision.values]
    early = next(s for s in steps if s.decision.move.directions[0] not in s.decision.values)
    page.goto(f"{address}#frame={early.state.frame}")
    shows(page, early.state.frame)
    move, values = early.decision.move.name, early.decision.values
    expect(page.locator(".values .pressed")).to_contain_text(move.title())
    expect(page.locator(".values .best")).to_contain_text(max(values, key=values.get).name.title())
    expect(page.locator("#decision .values-note")).to_contain_text(f"path's turn {move.lower()}")


def test_the_stage_takes_the_size_of_each_board(page, tmp_path):
    path, played = recorded_on_two_boards(tmp_path)
    address = write(path, tmp_path)
    for frame in (19, 39):
        page.goto(f"{address}#frame={frame}")
        shows(page, frame)
        height, width = played[frame].frame.shape
        shape = page.evaluate("screens[0].width / screens[0].height")
        assert shape == pytest.approx(width / height, abs=0.01)
        picture = page.evaluate("async (frame) => [...(await stepAt(frame)).picture]", frame)
        assert picture == played[frame].frame.ravel().tolist()
