"""Play under a real X11 compositor and a real Wayland one."""

import json
import subprocess
import sys

import pytest

from benchmarks.virtual_desktop import wait_until
from mspacbot import open_recording
from mspacbot.devices.screen import view_as_rgb
from mspacbot.devices.windows import bring_forward, find_window
from tests.live.test_safety import HELD, resume_and_stop, stays_paused

MSPACBOT = (sys.executable, "-m", "mspacbot")
under_both = pytest.mark.parametrize("desktop_kind", ["picom", "sway"])
under_wayland = pytest.mark.parametrize("desktop_kind", ["sway"])


def tell_sway(x_server, *command):
    return subprocess.run(["swaymsg", *command], env=x_server.env, check=True, capture_output=True)


@under_both
def test_a_capture_is_what_the_window_has_just_drawn_whatever_covers_it(person, desktop):
    # Its background shows again as picom takes over, and must not pass for the popup.
    shown = person.open("Game", (100, 100, 200, 150), colour=0)
    window = find_window(desktop, "Game")
    bring_forward(desktop, window)
    box = desktop.box(window)
    person.open("Private message", (box.left + 20, box.top + 20, 50, 50), popup=True)

    def shows_at_once(blue):
        shown.fill_rectangle(shown.create_gc(foreground=blue), 0, 0, 2000, 2000)
        person.display.sync()
        captured = view_as_rgb(desktop.grab(window, box), box)
        assert not captured[..., 0].any()  # The popup is orange.
        return (captured == (0, 0, blue)).all()

    wait_until(lambda: shows_at_once(255))  # Until picom takes over, a covered part is black.
    assert all(map(shows_at_once, range(1, 31)))
    assert desktop.obstacle(window, box) is None
    # This holds even for root, whose sway runs as another user.
    assert desktop._capture._memory is not None


@under_both
def test_the_built_in_emulator_is_played(person, play, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "wayland")
    bot = play("--agent", "classic")
    bot.wait_to_score()
    person.tap("End")
    [game] = bot.finish()["games"]
    assert "headless" not in bot.messages
    assert game["score"] > 0
    assert list(open_recording(game["recording"]))[-1].state.score == game["score"]


@under_both
def test_the_doctor_is_content(x_server):
    doctor = subprocess.run([*MSPACBOT, "doctor", "--json"], capture_output=True, check=False)
    found = {each["check"]: each["status"] for each in json.loads(doctor.stdout)["checks"]}
    assert {found[check] for check in ("display", "capture", "keys", "hotkeys")} == {"ok"}


@under_wayland
def test_keys_stop_when_a_wayland_window_takes_the_focus(x_server, need, play, person):
    bot = play("--agent", "steady")
    bot.wait_for(lambda: person.keys_down() == HELD)
    x_server.start(need("foot"))
    stays_paused(bot, person, "the game's window lost the focus")
    tell_sway(x_server, '[class="mspacbot"] focus')
    resume_and_stop(bot, person)


@under_wayland
def test_a_wayland_window_gets_the_command_that_starts_an_emulator(x_server, need, play):
    x_server.start(need("foot"), "--title", "Stella")
    wait_until(lambda: b'"Stella"' in tell_sway(x_server, "-t", "get_tree").stdout)
    bot = play("--window", "Stella")
    bot.finish(status=2)
    assert "`mspacbot play --emulator stella`" in bot.messages
