"""Two agents on one page: compared on the recorded frames, or each in a future of its own."""

import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mspacbot.replay.draw import COLOURS
from mspacbot.replay.footage import Source
from mspacbot.replay.jobs import BeforeDeath, Replay
from mspacbot.replay.timeline import Timeline
from mspacbot.viewer.page import Page
from mspacbot.viewer.server import ViewerServer
from tests.recording.games import game
from tests.viewer.firefox import open_firefox
from tests.viewer.pages import FIND_COLOURS, as_colours, canvas, colours, shows

START = 560


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    (folder / "hasty.toml").write_text('version = 1\nagent = "planner"\n[params]\nwidth = 8\n')
    with Replay(print) as replay:
        replay.open(Source(game().path), None, folder / "hasty.toml", 0)
        replay.cut("300:800", None, [], [])
        replay.compare(for_viewer=True)
        Page.of(replay).write(folder / "page.html")
        yield (folder / "page.html").as_uri(), replay


@pytest.fixture(scope="module")
def futures(tmp_path_factory):
    path = tmp_path_factory.mktemp("futures") / "page.html"
    params = path.with_name("a-long-name-" * 8 + ".toml")
    params.write_text('version = 1\nagent = "planner"\n')
    with Replay(print) as replay:
        replay.open(Source(game().path), None, params, 0)
        replay.cut("500:620", None, [], [])
        replay.play_from(START, 3, None)
        Page.of(replay).write(path)
        yield path.as_uri(), replay


@contextmanager
def served(replay):
    with ViewerServer(Page.of(replay)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def walk_the_differences(page, address, replay):
    first, second, *_ = stretches = replay.alternative.disagreements
    page.goto(f"{address}#frame={second.start}")
    shows(page, second.start)
    expect(page.locator("#difference-count")).to_have_text(f"2 of {len(stretches)} differences")
    expect(page.locator("#other-decision .who")).to_have_text("planner (hasty.toml) differs")
    expect(page.locator("#other-decision .move")).to_have_text(second.other)
    expect(page.locator("#decision .move")).to_have_text(second.recorded)
    expect(page.locator("#events button", has_text=", not ")).to_have_count(len(stretches))
    assert {COLOURS["path"], COLOURS["other"]} <= colours(page)
    for key, stretch in (("j", first), ("k", second)):
        page.keyboard.press(key)
        shows(page, stretch.start)


def watch_both_futures(page, address):
    page.goto(address)
    shows(page, START)
    expect(page.locator("#future-caption")).to_contain_text("she survives to frame 740 (simulated)")
    before = canvas(page, "future-screen")
    page.keyboard.press("End")
    shows(page, START + 180)
    assert before != canvas(page, "future-screen") != canvas(page)
    expect(page.locator(".ended #screen")).to_be_visible()
    assert COLOURS["other"] in colours(page, "future-screen") - colours(page)


def test_differences_are_counted_listed_walked_and_drawn(page, comparison):
    address, replay = comparison
    walk_the_differences(page, address, replay)
    with served(replay) as url:
        walk_the_differences(page, url, replay)


def test_a_click_beside_the_shortest_difference_lands_on_one(page, comparison):
    address, replay = comparison
    stretches = replay.alternative.disagreements
    page.goto(address)
    shows(page, 300)
    box, last = page.locator("#track").bounding_box(), min(stretches, key=lambda it: it.frames)
    page.mouse.click(box["x"] + box["width"] * (last.stop - 300) / 500 + 4, box["y"] + 17)
    assert page.evaluate("view.frame") in [each.start for each in stretches]


def test_both_futures_are_shown_past_the_end_of_the_recording(page, futures):
    address, replay = futures
    watch_both_futures(page, address)
    with served(replay) as url:
        watch_both_futures(page, url)


@pytest.mark.parametrize(("width", "height"), [(700, 720), (1280, 720), (1280, 600)])
def test_all_that_is_needed_is_in_view(page, comparison, futures, width, height):
    page.set_viewport_size({"width": width, "height": height})
    needed = ["#screen", "#play", "#track", "#layers"]
    needed += ["#other-decision", "#events .current", *["#reading", "#doubts"] * (width > 700)]
    for (address, _), more in ((comparison, []), (futures, ["#future-caption b"])):
        page.goto(f"{address}#frame=600")
        shows(page, 600)
        for selector in needed + more:
            expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_the_page_opens_before_the_game_is_scanned_and_names_a_new_futures_ghost(page):
    with Replay(print) as replay:
        replay.open(Source(Path("replays/caught.mcap")), "random", None, 0)
        replay.play_from(BeforeDeath(0.05), None, None)
        [death] = Timeline(replay.alternative.recording).deaths
        held = []
        page.route("**/timeline/0", lambda route: held.append(route))
        with served(replay) as url:
            page.goto(url)
            expect(page.locator("body[data-frame] #events-title")).to_contain_text("Finding")
            page.keyboard.press("n")
            held[0].continue_()
            expect(page.locator("#events .current")).to_contain_text("Caught by")
            expect(page.locator("#events")).to_contain_text(f"{death.text}, in the new future")
    assert death.text.startswith("Caught by ")


def test_firefox_shows_the_same(need, comparison, futures, tmp_path):
    address, replay = comparison
    first, second, *_ = stretches = replay.alternative.disagreements
    with open_firefox(need("firefox-esr"), tmp_path) as firefox, served(futures[1]) as url:
        firefox.call("Navigate", url=f"{address}#frame={first.start}")
        firefox.shows(first.start)
        firefox.press("k")
        firefox.shows(second.start)
        assert firefox.text("#difference-count") == f"2 of {len(stretches)} differences"
        assert firefox.text("#other-decision .move") == second.other
        drawn = as_colours(firefox.evaluate(f"({FIND_COLOURS})(['screen'])"))
        assert {COLOURS["path"], COLOURS["other"]} <= drawn

        firefox.call("Navigate", url=f"{url}#frame={START + 160}")
        firefox.shows(START + 160)
        firefox.press(" ")
        firefox.shows(START + 180)
        assert "she survives" in firefox.text("#future-caption")
        assert firefox.text("#warnings") == ""
