"""No key goes astray, none stays held, and nothing but the game is stored."""

import os
import signal
import sys
import time
from itertools import pairwise
from pathlib import Path

import psutil
import pytest
from PIL import Image

from benchmarks.virtual_desktop import stop, wait_until
from mspacbot import open_recording
from mspacbot.devices.windows import find_window

HELD = {"up", "left"}
PAUSE_SECONDS = 0.8


@pytest.fixture
def playing(x_server, play, person):
    """Starts the bot on the built-in emulator, and returns once it holds its keys."""

    def start(*arguments, agent="steady"):
        bot = play("--agent", agent, *arguments)
        bot.wait_for(lambda: person.keys_down() == HELD)
        return bot

    return start


def stays_paused(bot, person, reason):
    bot.wait_to_hear(f"Paused: {reason}")
    deadline = time.monotonic() + PAUSE_SECONDS
    while time.monotonic() < deadline:
        assert person.keys_down() == set()
        time.sleep(0.02)


def resume_and_stop(bot, person):
    """Also checks that the recording has no frame from the pause."""
    bot.wait_for(lambda: person.keys_down() == HELD)
    person.tap("End")
    result = bot.finish()
    assert result["stopped"] == "the stop key was pressed"
    assert person.keys_down() == set()
    times = [step.state.time for step in open_recording(result["games"][0]["recording"])]
    assert max(later - earlier for earlier, later in pairwise(times)) >= PAUSE_SECONDS


def test_stolen_focus_pauses_and_is_not_taken_back(any_x_server, playing, person):
    bot = playing()
    game = person.focused()
    thief = person.open("Editor", (1100, 900, 100, 80))
    person.focus(thief)
    stays_paused(bot, person, "the game's window lost the focus")
    assert person.focused() == thief
    assert person.typed_into(thief) == []
    person.focus(game)
    resume_and_stop(bot, person)


def test_a_covered_game_pauses(any_x_server, playing, person):
    bot = playing()
    left, top, *_ = person.box(person.focused())
    popup = person.open("Private message", (left + 300, top + 200, 12, 12), popup=True)
    stays_paused(bot, person, "another window covers the game")
    person.close(popup)
    resume_and_stop(bot, person)


def test_one_hotkey_pauses_and_another_stops(playing, person):
    bot = playing()
    person.tap("Home")
    stays_paused(bot, person, "the pause key was pressed")
    person.tap("Home")
    bot.wait_for(lambda: person.keys_down() == HELD)
    person.tap("End")
    assert bot.finish()["stopped"] == "the stop key was pressed"


def test_a_game_pushed_off_the_screen_pauses(playing, person):
    bot = playing()
    person.change(person.focused(), x=-200)
    stays_paused(bot, person, "the game is partly off the screen")
    person.change(person.focused(), x=0)
    resume_and_stop(bot, person)


def test_stellas_menu_is_neither_played_nor_stored(start_stella, playing, person):
    start_stella()
    bot = playing("--window", "Stella")
    person.tap("Tab")
    stays_paused(bot, person, "the window does not show the game")
    person.tap("Escape")
    resume_and_stop(bot, person)


def test_it_pauses_for_alt_and_follows_stellas_zoom_but_plays_no_other_stella(
    any_x_server, start_stella, playing, person, desktop
):
    editor = person.open("Editor", (0, 0, 1280, 1024))
    stella = start_stella()
    bot = playing("--window", "Stella", "--games", 2)
    first = find_window(desktop, "Stella")
    person.press("Alt_L")
    bot.wait_to_hear("Paused: a modifier key")
    assert not person.keys_down() & HELD
    person.tap("equal")  # The next zoom, for which Stella may open another window.
    person.release("Alt_L")
    wait_until(lambda: [w for w in desktop.windows() if w.pid == first.pid and w.box != first.box])
    bot.wait_for(lambda: person.keys_down() == HELD)
    stop(stella)
    wait_until(lambda: not person.keys_down())  # The zoom may have brought the same words before.
    stays_paused(bot, person, "the game's window")
    start_stella()
    while bot.process.poll() is None:
        assert person.keys_down() == set()
        time.sleep(0.02)
    assert bot.finish(status=1)["stopped"] == "the game's window has closed"
    assert person.typed_into(editor) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_releases_the_keys_and_keeps_the_game(playing, person, number):
    bot = playing()
    children = psutil.Process(bot.process.pid).children()
    person.display.grab_server()  # The bot waits for it, so it cannot end between the two.
    person.display.sync()
    for _ in range(2):  # `timeout` also sends it twice.
        bot.process.send_signal(number)
        time.sleep(0.05)
    person.display.ungrab_server()
    person.display.sync()
    [game] = bot.finish(status=128 + number)["games"]
    assert person.keys_down() == set()
    assert "Traceback" not in bot.messages
    assert children
    assert not any(child.is_running() for child in children)
    assert len(list(open_recording(game["recording"]))) == game["frames"] > 0


@pytest.mark.parametrize("status", [0, 128 + signal.SIGINT], ids=["End", "Ctrl-C"])
def test_an_agent_that_hangs_holds_no_key_and_can_be_stopped(playing, person, status):
    bot = playing(agent="hanging")
    bot.wait_to_hear("the agent does not answer")
    assert person.keys_down() == set()
    bot.process.send_signal(signal.SIGINT) if status else person.tap("End")
    assert len(bot.finish(status)["games"]) == 1
    assert "Traceback" not in bot.messages


def test_a_suspended_bot_holds_no_key_and_plays_on_when_resumed(playing, person):
    bot = playing()
    bot.process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: not person.keys_down())
    finally:
        bot.process.send_signal(signal.SIGCONT)
    resume_and_stop(bot, person)


def test_a_game_paused_with_its_own_key_gets_no_more_keys(start_stella, playing, person):
    start_stella()
    bot = playing("--window", "Stella")
    person.tap("Pause")
    stays_paused(bot, person, "the picture is still")
    person.tap("Pause")
    resume_and_stop(bot, person)


def test_an_exception_releases_the_keys_and_keeps_the_game(x_server, play, person):
    bot = play("--agent", "crashing")
    [game] = bot.finish(status=1)["games"]
    assert "The agent broke." in bot.messages
    assert person.keys_down() == set()
    assert len(list(open_recording(game["recording"]))) == game["frames"] > 60


@pytest.mark.parametrize("arguments", [(), ("--emulator", "stella")], ids=["built in", "Stella"])
def test_a_bot_that_is_killed_leaves_no_key_no_emulator_and_no_folder(
    playing, need, person, desktop, tmp_path, monkeypatch, arguments
):
    need("stella")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    bot = playing(*arguments)
    folders = list(tmp_path.glob("mspacbot-*"))
    assert bool(folders) == bool(arguments)
    bot.process.kill()
    wait_until(
        lambda: not (desktop.windows() or person.keys_down() or any(map(Path.exists, folders)))
    )


def test_the_terminal_is_not_chosen_though_it_has_the_title(any_x_server, need, tmp_path):
    need("xterm")
    log = tmp_path / "log"
    script = '"$0" -m mspacbot play --window Stella 2>"$1"'
    terminal = any_x_server.start(
        *("xterm", "-class", "Shell", "-T", "Stella", "-e", "sh", "-c", script, sys.executable, log)
    )
    terminal.wait(60)
    assert "No window has 'Stella' in its title" in log.read_text()


@pytest.mark.parametrize("target", [("--window", "Stella"), ("--region", "50,50,640,480")])
def test_a_window_with_no_game_gets_no_key_and_one_message(play, person, tmp_path, target):
    notes = person.open("Stella notes", (50, 50, 640, 480))
    bot = play("--agent", "steady", *target, "--wait", 1, "--record", tmp_path / "a")
    assert bot.finish(status=2) is None
    assert "mspacbot: No game appeared in 'Stella notes'" in bot.messages
    assert person.typed_into(notes) == []
    assert not (tmp_path / "a").exists()
    assert not list(Path(os.environ["XDG_DATA_HOME"]).rglob("*.*"))


def test_the_picture_with_no_game_is_saved_if_the_user_asks(play, person, tmp_path):
    person.open("Notes", (50, 50, 640, 480))
    bot = play("--window", "Notes", "--wait", 1, "--save-failed", tmp_path / "why.png")
    bot.finish(status=2)
    assert Image.open(tmp_path / "why.png").getcolors() == [(640 * 480, (255, 128, 0))]
