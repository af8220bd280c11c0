"""A person plays, and the bot watches."""

import signal
import subprocess
import sys
import time
from itertools import groupby

import pytest

from mspacbot import Joystick, open_recording
from mspacbot.devices.windows import find_window
from mspacbot.recording.store import stored_recordings
from tests.live.late_game import LAST_LIFE_FRAME, TITLE_FRAME

WATCH = ("--watch", "--no-show", "--agent", "steady")


def turns(path):
    """Who held what, one entry for each change."""
    steps = open_recording(path)
    return [turn for turn, _ in groupby((step.by_person, step.state.held.name) for step in steps)]


def wait_until_recorded(bot, path, by_person, held):
    turn = by_person, held
    bot.wait_to_record(lambda step: (step.by_person, step.state.held.name) == turn, path)


def test_only_direction_keys_in_the_games_window_are_recorded(play, person, presses, tmp_path):
    path = tmp_path / "game.mcap"
    bot = play(*WATCH, "--record", path)
    wait_until_recorded(bot, path, True, "NOOP")
    game = person.focused()
    for key in ("w", "Right", "Up"):
        person.press(key)
    wait_until_recorded(bot, path, True, "UPRIGHT")
    person.press("Left")
    wait_until_recorded(bot, path, True, "UPLEFT")
    editor = person.open("Editor", (1100, 900, 100, 80))
    person.focus(editor)
    bot.wait_to_hear("lost the focus")
    person.tap("End")  # This key goes to the editor, and ends nothing.
    person.press("Down")
    time.sleep(0.3)
    for key in ("w", "Right", "Up", "Left", "Down"):
        person.release(key)
    assert person.focused() == editor
    person.focus(game)
    person.tap("Home")
    wait_until_recorded(bot, path, True, "NOOP")
    person.tap("End")
    [result] = bot.finish()["games"]
    assert result["person_frames"] == result["frames"]
    assert {held for _, held in turns(path)} <= {"NOOP", "RIGHT", "UPRIGHT", "UPLEFT"}
    pressed = [name for name, _ in groupby(name for _, name in presses)]
    assert pressed == ["w", "right", "up", "left", "end", "down", "home", "end"]


def test_no_key_starts_the_next_game_and_games_are_told_apart(
    open_late_game, play, person, presses, desktop
):
    emulator = open_late_game(LAST_LIFE_FRAME, 'Stella 6.7: "Ms. Pac-Man"', "stella")
    bot = play(*WATCH, "--window", "Stella", "--games", 3, "--wait", 1)
    bot.wait_to_hear("F2 starts a game")
    emulator.send_signal(signal.SIGCONT)
    bot.wait_to_hear("Game 1 of 3: 60")
    time.sleep(2.5)
    bot.wait_to_hear("To see it again")
    assert presses == []
    person.tap("F2")
    bot.wait_for(lambda: len(stored_recordings()) == 2)
    person.tap("End")
    first, second = bot.finish()["games"]
    assert (first["finished"], second["finished"]) == (True, False)
    assert first["debrief"][0].startswith("Death 1, at 0:0")
    assert first["debrief"][-1].endswith(f"mspacbot replay {first['recording']}")
    assert first["debrief"][0] in bot.messages
    assert [name for _, name in presses] == ["f2", "end"]


def test_no_key_is_pressed_at_a_title_screen(open_late_game, play, presses):
    open_late_game(TITLE_FRAME, program="stella").send_signal(signal.SIGCONT)
    bot = play(*WATCH, "--window", "Late game", "--seconds", 3)
    bot.finish(status=2)
    assert "No game appeared" in bot.messages
    assert presses == []


def test_after_the_pause_key_the_persons_moves_are_recorded(play, person, tmp_path):
    path, clip = tmp_path / "game.mcap", tmp_path / "clip.mcap"
    bot = play("--agent", "classic", "--record", path)
    wait_until_recorded(bot, path, False, "LEFT")
    person.tap("Home")
    wait_until_recorded(bot, path, True, "NOOP")
    game = person.focused()
    person.focus(editor := person.open("Editor", (1100, 900, 100, 80)))
    for key in ("Home", "End"):
        person.tap(key)
    bot.wait_to_hear("lost the focus")
    assert len(person.typed_into(editor)) == 2
    time.sleep(0.3)
    person.focus(game)
    person.press("Down")
    wait_until_recorded(bot, path, True, "DOWN")
    person.release("Down")
    person.tap("Home")
    bot.wait_to_record(lambda step: not step.by_person, path)
    bot.wait_for(person.keys_down)
    person.tap("End")
    bot.finish()
    assert {held for by_person, held in turns(path) if by_person} == {"NOOP", "DOWN"}
    steps = [step for step in open_recording(path) if step.by_person]
    assert any(step.decision.move is not Joystick.NOOP for step in steps)
    replay = [sys.executable, "-m", "mspacbot", "replay", path]
    first = steps[0].state.frame
    subprocess.run([*replay, "--verify"], check=True)
    subprocess.run([*replay, "--cut", f"{first - 2}:{first + 2}", "--out", clip], check=True)
    assert [step.by_person for step in open_recording(clip)] == [False, False, True, True]


@pytest.mark.parametrize("mode", [("--human",), ("--watch", "--no-show")], ids=lambda m: m[0])
def test_a_game_that_a_person_restarts_is_followed_by_the_next(
    play, person, desktop, tmp_path, mode
):
    path = tmp_path / "game.mcap"
    bot = play(*mode, "--record", path)
    bot.wait_to_record(lambda step: step.state.score, path)
    person.tap("F2")
    bot.wait_for((tmp_path / "game-2.mcap").exists)
    person.ask_to_close(person.window(find_window(desktop, "Ms. Pac-Man").id))
    first, second = bot.finish()["games"]
    assert first["score"] > second["score"] == 0
    assert open_recording(path).header.params["reaction_seconds"] == 0.3
