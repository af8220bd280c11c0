import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.virtual_desktop import stop, wait_until
from mspacbot.core.arrays import Box
from mspacbot.devices.desktop import NoDisplayError, Obstacle, open_desktop, overlap
from mspacbot.devices.screen import CaptureError, Screen
from mspacbot.devices.windows import bring_forward, find_window

boxes = st.builds(Box, *[st.integers(-9, 9)] * 2, *[st.integers(1, 9)] * 2)


@pytest.fixture
def game(any_x_server, person, desktop):
    person.open("Game", (100, 100, 300, 200))
    window = find_window(desktop, "Game")
    bring_forward(desktop, window, wait_seconds=20)
    assert desktop.obstacle(window, window.box) is None
    return window


def test_a_popup_covers_only_the_area_that_it_overlaps(game, person, desktop):
    left, top, *_ = game.box
    popup = person.open("Popup", (left + 290, top + 190, 50, 50), popup=True)
    assert desktop.obstacle(game, game.box) is Obstacle.COVERED
    assert desktop.obstacle(game, Box(left, top, 290, 200)) is None
    person.close(popup)
    assert desktop.obstacle(game, game.box) is None


def test_a_menu_that_grabs_the_keyboard_takes_the_focus(game, person, desktop):
    person.open("Menu", (800, 800, 50, 50), popup=True).grab_keyboard(False, 1, 1, 0)
    assert desktop.obstacle(game, game.box) is Obstacle.UNFOCUSED
    person.display.ungrab_keyboard(0)
    person.display.sync()
    assert desktop.obstacle(game, game.box) is None


def test_a_window_is_followed_until_it_hides_and_closes(game, person, desktop):
    window = person.window(game.id)
    person.change(window, x=500, y=400, width=333)
    wait_until(lambda: desktop.box(game) == person.box(window) != game.box)
    window.unmap()
    person.display.sync()
    assert desktop.obstacle(game, game.box) is Obstacle.HIDDEN
    person.close(window)
    assert desktop.obstacle(game, game.box) is Obstacle.CLOSED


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


def test_a_capture_is_the_rectangle_in_rgb(person):
    person.open("Orange", (50, 60, 21, 10), colour=0xFF8001)
    with Screen() as screen:
        image = screen.grab(Box(49, 60, 22, 10))
        with pytest.raises(CaptureError, match="doctor"):
            screen.grab(Box(5000, 0, 10, 10))
    assert image.shape == (10, 22, 3)
    assert (image[:, 1:] == (255, 128, 1)).all()
    assert not image[:, 0].any()


def test_wayland_is_named(x_server, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    with pytest.raises(NoDisplayError, match=r"Wayland.*X11"):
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
