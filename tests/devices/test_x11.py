import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from Xlib import X, Xutil
from Xlib.ext import shape

from benchmarks.virtual_desktop import stop, wait_until
from mspacbot.core.arrays import Box
from mspacbot.devices.desktop.interface import NoDisplayError, Obstacle, overlap
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.screen import CaptureError, view_as_rgb
from mspacbot.devices.windows import bring_forward, find_window, windows_titled

boxes = st.builds(Box, *[st.integers(-9, 9)] * 2, *[st.integers(1, 9)] * 2)


@pytest.fixture
def game(any_x_server, person, desktop):
    person.open("Game", (100, 100, 300, 200))
    window = find_window(desktop, "Game")
    bring_forward(desktop, window, wait_seconds=20)
    assert desktop.obstacle(window, window.box) is None
    return window


def test_a_menu_that_grabs_the_keyboard_takes_the_focus(game, person, desktop):
    person.open("Menu", (800, 800, 50, 50), popup=True).grab_keyboard(False, 1, 1, 0)
    desktop.grab(game, game.box)
    assert desktop.obstacle_to_grab(game, game.box) is Obstacle.UNFOCUSED
    assert desktop.obstacle(game, game.box) is Obstacle.UNFOCUSED
    person.display.ungrab_keyboard(0)
    person.display.sync()
    assert desktop.obstacle(game, game.box) is None


@pytest.mark.parametrize("thief", ["editor", "nobody", "pointer"])
def test_a_focus_that_leaves_a_part_of_the_window_is_missed_by_no_capture(person, desktop, thief):
    shown, editor = person.open("Game"), person.open("Editor", (900, 50, 100, 100))
    canvas = shown.create_window(0, 0, 50, 50, 0, X.CopyFromParent)
    canvas.map()
    person.focus(canvas)
    game = find_window(desktop, "Game")
    for _ in range(2):
        desktop.grab(game, game.box)
        assert desktop.obstacle_to_grab(game, game.box) is None
    focus = {"editor": editor, "nobody": X.NONE, "pointer": X.PointerRoot}[thief]
    person.display.set_input_focus(focus, X.RevertToParent, X.CurrentTime)
    person.display.sync()
    desktop.grab(game, game.box)
    assert desktop.obstacle_to_grab(game, game.box) is Obstacle.UNFOCUSED


def test_a_drawing_is_dated_when_it_happened_and_not_when_it_was_noticed(person, desktop):
    canvas = person.open("Game")
    window = find_window(desktop, "Game")
    desktop.has_focus(window)

    def draw():
        canvas.clear_area()
        person.display.sync()
        return time.perf_counter()

    for _ in range(5):
        draw()
        wait_until(lambda: desktop.wait_for_drawing(window, 1))
    drawn_at = draw()
    time.sleep(0.6)
    assert desktop.wait_for_drawing(window, 1) < drawn_at + 0.3


@pytest.mark.parametrize("shares_memory", [True, False])
def test_a_capture_is_that_part_of_the_window_in_rgb(person, desktop, shares_memory, monkeypatch):
    shown = person.open("Orange", (50, 60, 21, 10), colour=0xFF8001)
    shown.fill_rectangle(shown.create_gc(foreground=0), 0, 0, 2, 10)
    person.display.sync()
    window = find_window(desktop, "Orange")
    if not shares_memory:  # As through ssh, which passes on the bytes but not the file.
        monkeypatch.setattr("socket.send_fds", lambda link, parts, files: link.sendmsg(parts))
    for area in (Box(51, 60, 5, 5), Box(51, 60, 20, 10)):
        image = view_as_rgb(desktop.grab(window, area), area)
        assert (image[:, 1:] == (255, 128, 1)).all()
        assert not image[:, 0].any()
    assert bool(desktop._capture._opcode) == shares_memory
    with pytest.raises(CaptureError, match="in view"):
        desktop.grab(window, Box(49, 60, 22, 10))


def test_a_shaped_window_covers_only_what_it_shows(person, desktop):
    person.focus(person.open("Game", (100, 100, 200, 150)))
    window = find_window(desktop, "Game")
    frame = person.open("Frame", (50, 50, 400, 400), popup=True)
    for height, expected in ((50, None), (51, Obstacle.COVERED)):
        frame.shape_rectangles(shape.SO.Set, shape.SK.Bounding, 0, 0, 0, [(0, 0, 400, height)])
        person.display.sync()
        assert desktop.obstacle(window, window.box) is expected


def test_wayland_without_xwayland_is_named(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with pytest.raises(NoDisplayError, match="Install the xwayland"):
        open_desktop()


def test_a_display_that_has_gone_is_named(x_server):
    desktop = open_desktop()
    stop(x_server.server)
    with pytest.raises(NoDisplayError, match="gone away"), desktop:
        desktop.windows()


@given(boxes, boxes, st.integers(-9, 18), st.integers(-9, 18))
def test_an_overlap_holds_the_pixels_of_both_boxes(first, second, x, y):
    shared = overlap(first, second)
    assert bool(shared and shared.contains(x, y)) == (
        first.contains(x, y) and second.contains(x, y)
    )


@pytest.mark.parametrize(
    ("owners_pid", "takes_focus", "obstacle"),
    [(71, False, None), (72, False, Obstacle.UNFOCUSED), (71, True, Obstacle.UNFOCUSED)],
    ids=["its own", "another program's", "a dialog's"],
)
def test_a_window_that_takes_no_focus_gets_keys_only_through_its_own_owner(
    person, desktop, owners_pid, takes_focus, obstacle
):
    owner = person.open("Owner", (900, 50, 20, 20), pid=owners_pid)
    shown = person.open("Game", pid=71)
    shown.set_wm_transient_for(owner)
    shown.set_wm_hints(flags=Xutil.InputHint, input=takes_focus)
    person.focus(owner)
    game = find_window(desktop, "Game")
    assert desktop.obstacle(game, game.box) is obstacle


@pytest.mark.parametrize(
    ("box", "takes_focus", "chosen"),
    [
        ((0, 0, 600, 500), False, "Picture"),
        ((120, 120, 40, 20), False, "Game"),
        ((0, 0, 600, 500), True, "Game"),
    ],
    ids=["a full screen", "a tooltip", "a dialog"],
)
def test_a_title_leads_to_the_window_that_shows_its_picture(
    person, desktop, box, takes_focus, chosen
):
    owner = person.open("Game", (100, 100, 200, 150), pid=71, program="java")
    shown = person.open("Picture", box, pid=71, program="java")
    shown.set_wm_transient_for(owner)
    shown.set_wm_hints(flags=Xutil.InputHint, input=takes_focus)
    person.focus(owner)
    assert find_window(desktop, "Game").title == chosen
    assert len(windows_titled(desktop, "java")) == (1 if chosen == "Picture" else 2)
