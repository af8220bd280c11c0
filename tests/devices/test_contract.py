"""What every back end must do. This system's is real, and Windows and macOS are also faked.

It needs none of the game's libraries, so with --noconftest it also runs under Wine.
"""

import sys
import time
from types import SimpleNamespace

import pytest

from mspacbot.core.arrays import Box
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.desktop.interface import Obstacle
from mspacbot.devices.screen import CaptureError, view_as_rgb
from mspacbot.devices.windows import bring_forward, find_window, window_under
from tests.devices.systems.fake import MONITOR
from tests.devices.systems.fake_macos import FakeMac
from tests.devices.systems.fake_windows import FakeWindows

FAKES = {"fake Windows": FakeWindows, "fake macOS": FakeMac}
REAL = {"linux": ["X11", "X11 with Openbox"], "win32": ["Windows"]}.get(sys.platform, [])
PLACE = Box(100, 100, 300, 200)
only_fakes = pytest.mark.parametrize("system", FAKES, indirect=True)


@pytest.fixture(params=[*REAL, *FAKES])
def system(request, monkeypatch):
    if request.param in FAKES:
        yield FAKES[request.param](monkeypatch)
    elif request.param == "Windows":
        from tests.devices.systems.real_windows import RealWindows

        with RealWindows() as windows:
            yield windows
    else:
        from tests.devices.systems.real_x11 import RealX11

        get = request.getfixturevalue
        if "Openbox" in request.param:
            get("need")("openbox")
            get("x_server").start_window_manager()
        yield RealX11(get("person"), get("desktop"))


@pytest.fixture
def soon(system):
    def check(condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            getattr(system, "settle", list)()
            time.sleep(0.02)

    return check


@pytest.fixture
def shown(system):
    return system.open("Ms. Pac-Man é", PLACE)


@pytest.fixture
def game(system, shown, soon):
    window = find_window(system.desktop, "pac-man É")
    bring_forward(system.desktop, window)
    soon(lambda: system.desktop.obstacle(window, window.box) is None)
    return window


def test_the_topmost_window_is_listed_first(system, game, soon):
    assert game.box[2:] == PLACE[2:]
    assert game.is_shown
    system.focus(system.open("Editor", PLACE))
    assert window_under(system.desktop, game.box).title == "Editor"
    bring_forward(system.desktop, game)
    soon(lambda: window_under(system.desktop, game.box).id == game.id)


def test_the_focus_is_lost_to_another_window_and_asked_back(system, game, soon):
    assert system.desktop.has_focus(game)
    system.focus(system.open("Editor", (600, 500, 100, 100)))
    assert not system.desktop.has_focus(game)
    assert system.desktop.obstacle(game, game.box) is Obstacle.UNFOCUSED
    system.desktop.activate(game)
    soon(lambda: system.desktop.has_focus(game))


def test_even_a_small_popup_covers_and_only_the_area_that_it_overlaps(system, game):
    left, top, *_ = game.box
    popup = system.open("", (left + 250, top + 170, 12, 12), popup=True)
    assert system.desktop.obstacle(game, game.box) is Obstacle.COVERED
    assert system.desktop.obstacle(game, Box(left, top, 250, 200)) is None
    system.close(popup)
    assert system.desktop.obstacle(game, game.box) is None


def test_a_window_is_followed_until_it_hides_and_closes(system, shown, game, soon):
    desktop = system.desktop
    system.move(shown, Box(500, 400, 333, 200))
    soon(lambda: desktop.box(game).width == 333 and desktop.box(game).left >= 500)
    system.hide(shown)
    soon(lambda: desktop.obstacle(game, game.box) is Obstacle.HIDDEN)
    assert not desktop.has_focus(game)
    system.close(shown)
    soon(lambda: desktop.obstacle(game, game.box) is Obstacle.CLOSED)
    assert desktop.box(game) is None
    assert not desktop.has_focus(game)
    desktop.activate(game)
    assert game.id not in [window.id for window in desktop.windows()]


def test_a_capture_is_the_window_in_rgb(system, game, soon):
    box = game.box
    soon(lambda: (view_as_rgb(system.desktop.grab(game, box), box) == (255, 128, 1)).all())


def test_whatever_was_in_the_way_of_a_capture_is_known_right_after_it(system, game, soon):
    def obstacles():
        for _ in range(3):  # No event comes before the later captures.
            system.desktop.grab(game, game.box)
            yield system.desktop.obstacle_to_grab(game, game.box)

    assert set(obstacles()) == {None}
    popup = system.open("", (*game.box[:2], 12, 12), popup=True)
    assert set(obstacles()) == {Obstacle.COVERED}
    system.close(popup)
    assert set(obstacles()) == {None}
    system.focus(system.open("Editor", (600, 500, 100, 100)))
    assert set(obstacles()) == {Obstacle.UNFOCUSED}
    system.desktop.activate(game)
    soon(lambda: set(obstacles()) == {None})


def test_what_is_off_the_screen_cannot_be_captured(system, game):
    assert system.desktop.capturable(game, game.box) == game.box
    assert system.desktop.capturable(game, Box(-10, 50, 30, 30)) == Box(0, 50, 20, 30)


def test_a_letter_of_the_layout_has_a_code_and_is_seen_down(system, game, soon):
    desktop = system.desktop
    code = desktop.key_code("a")
    assert desktop.key_code("ж") is None
    system.press(code)
    soon(lambda: desktop.keys_down([code, code + 1]) == {code})
    system.release(code)
    soon(lambda: not desktop.keys_down([code]))


def test_a_modifier_is_seen_down(system, soon):
    codes = {"FakeMac": 58, "RealX11": 64}
    alt = codes.get(type(system).__name__, 0x12)
    assert not system.desktop.is_modifier_down()
    system.press(alt)
    soon(system.desktop.is_modifier_down)
    system.release(alt)
    soon(lambda: not system.desktop.is_modifier_down())


def test_the_window_of_a_hotkey_is_known(system, game, soon):
    assert system.desktop.is_active(game)
    system.focus(system.open("Editor", (600, 500, 100, 100)))
    assert not system.desktop.is_active(game)


@pytest.mark.parametrize(
    ("system", "char", "code"),
    [("fake Windows", "5", 0x35), ("fake macOS", "5", 23), ("fake macOS", "-", 24)],
    indirect=["system"],
)
def test_a_character_is_sent_as_its_key_on_the_main_keyboard(system, char, code, monkeypatch):
    pynput = SimpleNamespace(Key=None, KeyCode=SimpleNamespace(from_vk=lambda vk: vk))
    monkeypatch.setitem(sys.modules, "pynput.keyboard", pynput)
    sent = []
    system.desktop._controller = SimpleNamespace(touch=lambda *event: sent.append(event))
    system.desktop.send_keys([char], [char])
    assert sent == [(code, False), (code, True)]


@only_fakes
def test_a_window_on_another_virtual_desktop_is_hidden_and_covers_nothing(system, shown, game):
    other = system.open("Editor", PLACE)
    other.is_elsewhere = True
    assert system.desktop.obstacle(game, game.box) is None
    assert window_under(system.desktop, game.box).id == game.id
    shown.is_elsewhere = True
    assert system.desktop.obstacle(game, game.box) is Obstacle.HIDDEN
    assert not system.desktop.has_focus(game)


@only_fakes
def test_a_clear_overlay_covers_nothing(system, game):
    system.open("", MONITOR, overlay=True)
    assert system.desktop.obstacle(game, game.box) is None


@only_fakes
def test_a_locked_screen_is_a_capture_error(system, game):
    system.is_locked = True
    with pytest.raises(CaptureError):
        system.desktop.grab(game, game.box)


def test_macos_names_the_permissions_that_it_lacks(monkeypatch):
    mac = FakeMac(monkeypatch)
    mac.desktop.require_permissions()
    mac.is_granted = False
    with pytest.raises(MspacbotError, match=r"(?s)Screen Recording.*Accessibility"):
        mac.desktop.require_permissions()
