import subprocess
import sys
import time

import pytest

from benchmarks.virtual_desktop import wait_until
from mspacbot import Joystick, open_recording
from mspacbot.core.state import Phase
from mspacbot.devices.windows import find_window
from mspacbot.recording.store import recordings_folder, stored_recordings
from tests.live.late_game import BARE_TITLE_FRAME, DEMO_FRAME, LAST_LIFE_FRAME, TITLE_FRAME

WITHOUT_KEYS = 60
"""The points that she makes by herself."""


def steps_of(game):
    return list(open_recording(game["recording"]))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_with_no_display_it_says_so_and_plays_game_after_game(play, tmp_path):
    bot = play("--agent", "steady", "--games", 2, "--record", tmp_path / "partie é.mcap")
    result = bot.finish()
    assert "There is no display" in bot.messages
    assert "headless" in bot.messages
    first, second = result["games"]
    assert second["recording"] == str(tmp_path / "partie é-2.mcap")
    assert result["mean_score"] == (first["score"] + second["score"]) / 2
    for game in result["games"]:
        steps = steps_of(game)
        assert game["finished"]
        assert (len(steps), steps[0].state.frame) == (game["frames"], 0)
        assert steps[-1].state.score == game["score"] > WITHOUT_KEYS


def test_headless_seconds_are_the_games_own_and_a_full_store_is_only_told_of(play):
    recordings_folder().mkdir(parents=True)
    with (recordings_folder() / "old.mcap").open("wb") as file:
        file.truncate(2_100_000_000)  # It takes no room on the disk.
    bot = play("--headless", "--agent", "steady", "--seconds", "2s", "--games", 0, "--no-record")
    [game] = bot.finish()["games"]
    assert bot.messages.count("Your recordings take 2.1 GB") == len(stored_recordings()) == 1
    assert (game["frames"], game["finished"], game["recording"]) == (120, False, None)


def test_it_starts_stella_and_plays_a_game_that_replays_exactly(start_stella, play, person):
    start_stella()
    bot = play("--window", "Stella", "--agent", "classic")
    bot.wait_to_score(more_than=WITHOUT_KEYS)
    person.tap("End")
    [game] = bot.finish()["games"]
    assert game["score"] > WITHOUT_KEYS
    assert "game 1  score" in bot.messages
    assert 0 < game["capture_to_key_ms"]["median"] <= game["capture_to_key_ms"]["p99"]
    assert min(game["frames_per_second"], game["first_move_seconds"], game["peak_memory_mb"]) > 0
    assert open_recording(game["recording"]).header.source == "stella"
    verify = [sys.executable, "-m", "mspacbot", "replay", game["recording"], "--verify"]
    subprocess.run(verify, check=True, capture_output=True)


def test_a_last_life_is_joined_and_the_next_game_is_started(join, person):
    bot = join(LAST_LIFE_FRAME, "--agent", "idle", "--games", 2, program="stella")
    bot.wait_to_hear("Game 1 of 2")
    bot.wait_for(lambda: len(stored_recordings()) == 2)
    person.tap("End")
    first, second = bot.finish()["games"]
    assert (first["finished"], first["score"], second["finished"]) == (True, WITHOUT_KEYS, False)
    assert steps_of(first)[0].state.lives == 0
    assert steps_of(first)[-1].state.phase is Phase.GAME_OVER
    assert {(step.state.score, step.state.lives) for step in steps_of(second)} == {(0, 2)}


@pytest.mark.parametrize(
    ("frames", "title"),
    [(BARE_TITLE_FRAME, 'Stella 6.7: "Ms. Pac-Man"'), (TITLE_FRAME, "Game"), (DEMO_FRAME, "Game")],
)
def test_neither_the_title_nor_the_demo_is_taken_for_a_game(join, person, frames, title):
    bot = join(frames, "--agent", "steady", "--wait", 8, title=title, program="stella")
    bot.wait_for(lambda: person.keys_down() == {"up", "left"})
    person.tap("End")
    state = steps_of(bot.finish()["games"][0])[0].state
    assert (state.score, state.lives) == (0, 2)


def test_a_start_key_that_does_nothing_is_named(join, tmp_path):
    (tmp_path / "profile.toml").write_text('version = 1\n[keys]\nstart = "f3"\n')
    bot = join(TITLE_FRAME, "--agent", "steady", "--profile", tmp_path)
    assert bot.finish(status=1) is None
    assert "Pressing F3 does not start a game" in bot.messages


def test_a_region_is_followed_as_its_window_moves_and_grows(x_server, play, person, desktop):
    x_server.start(sys.executable, "-m", "mspacbot", "play", "--human")
    window = person.window(find_window(desktop, "Ms. Pac-Man", 60).id)
    wait_until(lambda: person.focused() == window)
    region = ",".join(map(str, person.box(window)))
    bot = play("--agent", "steady", "--region", region, "--games", 9)

    def is_steered_after(moment):
        return lambda step: step.state.time > moment and step.state.held is Joystick.UPLEFT

    bot.wait_for(lambda: person.keys_down() == {"up", "left"})
    for geometry in ({"x": 37, "y": 11}, {"width": 900, "height": 700}):
        person.change(window, **geometry)
        lost_by = time.perf_counter() + 0.5  # Had it lost the game, it would have let go by then.
        bot.wait_to_record(is_steered_after(lost_by))
    person.tap("End")
    assert steps_of(bot.finish()["games"][-1])[-1].state.maze.number == 1


def test_a_profile_chooses_the_keys_and_the_clock_ends_the_game(x_server, play, person, tmp_path):
    (tmp_path / "profile.toml").write_text('version = 1\n[keys]\nup = "w"\nleft = "a"\n')
    bot = play("--agent", "steady", "--profile", tmp_path, "--seconds", 4)
    assert bot.wait_for(lambda: len(keys := person.keys_down()) == 2 and keys) == {"w", "a"}
    assert (bot.finish()["stopped"], person.keys_down()) == ("the time is up", set())


def test_a_later_games_file_is_not_overwritten_either(play, tmp_path):
    (tmp_path / "game-3.mcap").write_text("mine")
    bot = play("--headless", "--games", 3, "--record", tmp_path / "game.mcap")
    assert bot.finish(status=2) is None
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
