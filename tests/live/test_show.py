"""The window of --show, and the advice in it."""

import signal
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.virtual_desktop import wait_until
from mspacbot import Decision, Direction, Joystick, open_recording, reread
from mspacbot.core.arrays import Box, Point
from mspacbot.core.state import Phase
from mspacbot.devices.desktop.interface import overlap
from mspacbot.devices.screen import CaptureError, view_as_rgb
from mspacbot.devices.sdl import pygame
from mspacbot.devices.windows import windows_titled
from mspacbot.editions.atari.edition import ATARI
from mspacbot.live.advice import Advice
from mspacbot.live.alarm import Alarm
from mspacbot.live.show.picture import draw_message, draw_step
from mspacbot.live.show.window import Tally, place_beside
from mspacbot.replay.draw import COLOURS, LAYERS, draw_layers
from tests.live.test_compositors import tell_sway
from tests.live.test_safety import HELD


@pytest.fixture(scope="module")
def last_moments():
    steps = list(reread(open_recording("replays/caught.mcap")))
    death = next(index for index, step in enumerate(steps) if step.state.phase is Phase.DYING)
    return steps[:death]


@pytest.mark.parametrize("desktop_kind", ["bare", "openbox", "picom", "sway"])
def test_it_takes_no_focus_and_can_be_resized_and_closed(x_server, play, person, desktop):
    def arrow_pixels():
        time.sleep(0.1)
        box = desktop.capturable(shown, desktop.box(shown))
        try:
            image = view_as_rgb(desktop.grab(shown, box), box)
        except CaptureError:  # It has shrunk just now.
            return 0
        return (image == COLOURS["path"]).all(axis=2).sum()

    bot = play("--agent", "steady", "--show", "--games", 9)
    bot.wait_for(lambda: person.keys_down() == HELD)
    [game] = windows_titled(desktop, "Ms. Pac-Man")
    [shown] = windows_titled(desktop, "mspacbot: advice")
    window = person.window(shown.id)
    assert not window.get_attributes().override_redirect
    assert not overlap(shown.box, game.box)
    large = bot.wait_for(arrow_pixels)
    width, height = shown.box.width // 2, shown.box.height // 2
    if "SWAYSOCK" in x_server.session:
        tell_sway(x_server, f'[title="advice"] floating enable, resize set {width} {height}')
    else:
        person.change(window, width=width, height=height)
    bot.wait_for(lambda: 0 < arrow_pixels() < large / 2)
    person.ask_to_close(window)
    bot.wait_for(lambda: not windows_titled(desktop, "mspacbot: advice"))
    assert person.focused().id == game.id
    bot.wait_for(lambda: person.keys_down() == HELD)
    person.tap("End")
    bot.finish()
    assert "focus" not in bot.messages
    assert "Traceback" not in bot.messages


def test_a_window_that_hangs_holds_up_nothing(play, person):
    bot = play("--agent", "steady", "--show")
    bot.wait_for(lambda: person.keys_down() == HELD)
    children = psutil.Process(bot.process.pid).children()
    [drawer] = [child for child in children if "mspacbot.live.show.process" in child.cmdline()]
    drawer.send_signal(signal.SIGSTOP)
    bot.wait_to_score(more_than=20)
    person.tap("End")
    assert bot.finish()["games"][0]["score"] > 0
    assert not drawer.is_running()


@given(
    st.builds(Box, st.integers(-2000, 1900), st.integers(-300, 1000), *[st.integers(99, 1500)] * 2)
)
def test_it_lies_on_one_monitor_and_never_on_the_game(game):
    monitors = [Box(0, 0, 1920, 1080), Box(-1920, -200, 1920, 1080)]
    place = place_beside(game, monitors)
    assert not overlap(place, game)
    assert any(overlap(place, monitor) == place for monitor in monitors)


@given(st.integers(1, 1500), st.integers(1, 1000), st.text())
def test_any_words_are_drawn_at_any_size(last_moments, width, height, words):
    pygame.font.init()
    surface, step = pygame.Surface((width, height), depth=32), last_moments[-1]
    step = replace(step, decision=replace(step.decision, why=words))
    draw_step(surface, step, Advice.of(step), Tally(12, 34_560), LAYERS)
    draw_message(surface, words)
    assert min(width, height) < 100 or pygame.surfarray.array3d(surface).any()


@given(st.integers(0, len(ATARI.palette) - 1))
def test_danger_stands_out_on_a_maze_of_any_colour(last_moments, colour):
    step = last_moments[-1]
    weights = np.eye(1, len(step.state.maze), 20)
    decision, maze = Decision(Joystick.NOOP, weights=weights), np.full_like(step.frame, colour)
    drawn = draw_layers(replace(step, frame=maze, decision=decision), 3, ["weights"])
    contrast = np.abs(drawn.mean(axis=2) - ATARI.palette[colour].mean())
    assert (contrast > 120).sum() > 40


def test_a_weight_that_most_nodes_have_is_not_drawn_as_danger(last_moments):
    step = last_moments[-1]
    one_ghost = 100 * np.eye(1, len(step.state.maze), 20)
    with_empty_corridors = np.maximum(one_ghost, 10)
    with_empty_corridors[0, 0] = 1  # A pill.
    alone, among_others = (
        draw_layers(replace(step, decision=Decision(Joystick.NOOP, weights=each)), 3, ["weights"])
        for each in (one_ghost, with_empty_corridors)
    )
    assert np.array_equal(alone, among_others)


def test_the_alarm_sounds_once_and_only_for_a_person(last_moments, monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")  # SDL then plays into a file.
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "sound"))
    alarm = Alarm(say=pytest.fail)
    for by_person in (False, True):
        for step in last_moments[-30:]:
            alarm.watch(replace(step, by_person=by_person))
        assert [pygame.mixer.Channel(n).get_busy() for n in range(2)] == [by_person, False]
    wait_until(lambda: not pygame.mixer.get_busy())
    pygame.mixer.quit()
    assert np.fromfile(tmp_path / "sound", np.int16).max() > 10_000


def test_the_danger_counts_down_to_a_death(last_moments):
    assert Advice.of(last_moments[-6]).caught_in == pytest.approx(0.1, abs=0.07)
    assert "safe" in {Advice.of(step).danger for step in last_moments}


def test_the_advice_names_the_next_turn_also_through_a_tunnel(last_moments):
    path = tuple(Point(*at) for at in ((6, 50), (2, 50), (158, 50), (154, 50), (154, 44)))
    advice = Advice.of(replace(last_moments[0], decision=Decision(Joystick.LEFT, path=path)))
    assert (advice.then, advice.way) == (Direction.UP, "left, then up")
