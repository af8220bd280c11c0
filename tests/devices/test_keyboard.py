import signal
import subprocess
import time

import pytest

from benchmarks.virtual_desktop import wait_until
from mspacbot.core.errors import InputError
from mspacbot.devices.desktop.pynput_keys import PynputKeys
from mspacbot.devices.desktop.system import open_desktop
from mspacbot.devices.keyboard import Hotkeys, Keyboard
from mspacbot.devices.signals import exiting_on_signals
from mspacbot.devices.windows import find_window


@pytest.fixture
def game(person):
    window = person.open("Game")
    person.focus(window)
    return window


@pytest.fixture
def keyboard(game, desktop):
    with Keyboard(desktop, find_window(desktop, "Game")) as keyboard:
        yield keyboard


def test_a_key_stays_down_while_another_joins_it_for_a_diagonal(keyboard, person, game):
    keyboard.hold({"up"})
    keyboard.hold({"up", "left"})
    assert person.keys_down() == {"up", "left"}
    keyboard.hold({"left"})
    assert person.keys_down() == {"left"}
    assert person.typed_into(game) == ["up", "left"]


def test_pynput_holds_keys_as_it_must_on_other_systems(keyboard, person, desktop, monkeypatch):
    from pynput.keyboard import Controller  # Importing it needs the display.

    monkeypatch.setattr(type(desktop), "send_keys", PynputKeys.send_keys)
    desktop._controller = Controller()
    for names in ({"up", "left"}, {"left", "down"}, set()):
        keyboard.hold(names)
        assert person.keys_down() == names
    del desktop._controller  # It closes its connection, which must be before the server stops.


def test_letters_are_really_held(keyboard, person):
    keyboard.hold({"w", "a"})
    assert person.keys_down() == {"w", "a"}


def test_nothing_is_pressed_without_the_focus(keyboard, person):
    thief = person.open("Thief")
    person.focus(thief)
    keyboard.hold({"up"})
    assert keyboard.held == person.keys_down() == set()
    assert person.typed_into(thief) == []


@pytest.mark.parametrize("modifier", ["Shift_R", "Control_L", "Alt_L", "Super_L"])
def test_a_modifier_releases_the_keys_and_keeps_others_back(keyboard, person, game, modifier):
    keyboard.hold({"up"})
    person.press(modifier)
    keyboard.hold({"up", "left"})
    person.release(modifier)
    assert keyboard.held == person.keys_down() == set()
    assert "left" not in person.typed_into(game)


def test_a_lock_is_no_modifier(keyboard, person):
    person.tap("Caps_Lock")
    person.tap("Num_Lock")
    keyboard.hold({"up"})
    assert person.keys_down() == {"up"}


def test_a_window_that_has_the_id_of_a_closed_one_gets_no_key(x_server, desktop):
    from tests.x11 import Person  # python-xlib is installed on Linux only.

    with Person() as first:
        first.open("Game", pid=100)
        window = find_window(desktop, "Game")
    wait_until(lambda: not desktop.windows())
    with Person() as second, Keyboard(desktop, window) as keyboard:
        second.focus(other := second.open("Game", pid=200))
        assert other.id == window.id
        keyboard.hold({"up"})
        assert second.typed_into(other) == []


def test_a_held_key_does_not_repeat_into_the_next_window(keyboard, person):
    thief = person.open("Thief")
    keyboard.hold({"up"})
    person.focus(thief)
    time.sleep(1)  # The server begins to repeat after 0.66 s.
    keyboard.release_all()
    assert person.typed_into(thief) == []
    person.press("Up")
    wait_until(lambda: len(person.typed_into(thief)) > 1)  # A person's key still repeats.


def test_an_exception_releases_the_keys(keyboard, person):
    keyboard.hold({"down", "right"})
    with pytest.raises(ZeroDivisionError), keyboard:
        raise ZeroDivisionError
    assert person.keys_down() == set()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGQUIT"])
def test_a_signal_releases_the_keys(keyboard, person, name):
    number = signal.Signals[name]
    keyboard.hold({"down"})
    before = signal.signal(number, signal.SIG_DFL)  # The tests may run under nohup.
    with pytest.raises(SystemExit, match=str(128 + number)), exiting_on_signals(), keyboard:
        signal.raise_signal(number)
    assert signal.signal(number, before) == signal.SIG_DFL
    assert person.keys_down() == set()


def test_a_hotkey_is_heard_once_however_long_it_is_held(game, person, desktop):
    heard = []
    actions = {"home": lambda: heard.append("home"), "end": lambda: heard.append("end")}
    with Hotkeys(desktop, actions):
        wait_until(lambda: person.tap("End") or heard)
        person.press("Home")
        wait_until(lambda: len(person.typed_into(game)) > len(heard) + 5)
        person.release("Home")
        person.tap("End")
        wait_until(lambda: "home" in heard and heard[-1] == "end")
    assert heard.count("home") == 1


def test_keys_have_the_names_that_they_have_on_other_systems(desktop):
    from pynput.keyboard import Key

    names = "up down left right home end enter esc space tab backspace delete insert f1 f12"
    for name in [*names.split(), "page_up", "pause", "scroll_lock", "print_screen", "ctrl_r"]:
        assert desktop.key_code(name) == desktop._keyboard.keysym_to_keycode(Key[name].value.vk)


def test_an_unknown_key_is_named(desktop):
    with pytest.raises(InputError, match="'hoem'"):
        Hotkeys(desktop, {"hoem": print})


def test_a_hotkey_is_kept_from_the_game_but_a_release_beside_it_is_not(
    keyboard, game, person, desktop
):
    heard = []
    with Hotkeys(desktop, {"home": lambda: heard.append("home")}) as hotkeys:
        hotkeys.withhold_from(keyboard.window)
        wait_until(lambda: person.tap("Home") or heard)
        wait_until(lambda: keyboard.hold({"up"}) or keyboard.held)
        person.press("Home")
        keyboard.release_all()
        person.release("Home")
    assert person.typed_into(game) == ["up"]
    assert "up" in person.released_in(game)


def test_keys_that_are_not_renewed_come_up(keyboard, person):
    lapses = []
    keyboard.on_timeout = lambda: lapses.append(person.keys_down())
    keyboard.hold({"up"})
    assert wait_until(lambda: lapses) == [set()]


def test_a_letter_that_the_layout_lacks_is_refused(x_server, need):
    subprocess.run([need("setxkbmap"), "ru"], check=True)
    with open_desktop() as desktop, pytest.raises(InputError, match="layout has no key 'q'"):
        Hotkeys(desktop, {"q": print})


def test_a_letter_of_the_second_layout_is_heard(x_server, need, person):
    subprocess.run([need("setxkbmap"), "ru,us"], check=True)
    heard = []
    with open_desktop() as desktop, Hotkeys(desktop, {"q": lambda: heard.append("q")}):
        # The person presses the same physical key as before the layout changed.
        assert wait_until(lambda: person.tap("q") or heard)[0] == "q"
