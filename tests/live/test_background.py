"""`play --background`, beside a user who goes on working."""

import os
import signal
import sys
from pathlib import Path

import psutil
import pytest
from Xlib.display import Display
from Xlib.error import DisplayError

from benchmarks.virtual_desktop import wait_until
from mspacbot.core.errors import MspacbotError
from mspacbot.devices.private_display import PrivateDisplay
from mspacbot.devices.windows import windows_titled

GAME_WITH_A_MENU = "--", sys.executable, Path(__file__).with_name("wasd_game.py"), "menu"


def have_ended(processes):
    return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)


def test_the_user_keeps_their_keys_and_focus_and_sees_only_the_view(play, person, presses, desktop):
    person.focus(editor := person.open("Editor", (1100, 900, 100, 80)))
    bot = play("--background", "--show", "--games", 0, "--seconds", "3h", "--agent", "steady")
    bot.wait_to_hear("Ctrl-C stops")
    person.tap("End")
    bot.wait_to_score()
    assert {window.title for window in desktop.windows()} == {"Editor", "mspacbot: advice"}
    started = psutil.Process(bot.process.pid).children(recursive=True)
    bot.process.send_signal(signal.SIGINT)
    assert bot.finish(status=130)["games"][0]["score"] > 0
    assert ([name for _, name in presses], person.focused()) == (["end"], editor)
    wait_until(lambda: have_ended(started) and not windows_titled(desktop, "mspacbot: advice"))


def test_a_program_gets_its_start_keys_and_nothing_outlives_a_kill(play, x_server):
    bot = play("--background", "--keys", "w,s,a,d,enter", "--agent", "chase", *GAME_WITH_A_MENU)
    bot.wait_to_score()
    started = psutil.Process(bot.process.pid).children(recursive=True)
    [server] = [each for each in started if each.name() == "Xvfb"]
    cookie = Path(server.cmdline()[server.cmdline().index("-auth") + 1])
    bot.process.kill()
    wait_until(lambda: have_ended(started) and not cookie.parent.exists())


def test_the_display_is_closed_to_whoever_lacks_its_cookie(x_server, monkeypatch):
    before = dict(os.environ)
    with PrivateDisplay("100x100"):
        assert os.environ["DISPLAY"] != x_server.name
        Display().close()
        os.environ["XAUTHORITY"] = os.devnull
        with pytest.raises(DisplayError):
            Display()
    assert dict(os.environ) == before


def test_what_is_lacking_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MspacbotError, match="sudo apt install xvfb"):
        PrivateDisplay()
    (tmp_path / "Xvfb").write_text("#!/bin/sh\necho No fonts >&2\n")
    (tmp_path / "Xvfb").chmod(0o755)
    with pytest.raises(MspacbotError, match=r"does not start \(No fonts"), PrivateDisplay():
        pass
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(MspacbotError, match="needs Linux"):
        PrivateDisplay()
