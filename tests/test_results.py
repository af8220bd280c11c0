"""Scores, levels and the ends of games, on the real cartridge, through every kind of break."""

import json
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generated_layouts import Layout
from mspacbot import Bot, Joystick, open_recording
from mspacbot.agents.registry import create_agent
from mspacbot.bench import memory
from mspacbot.bench.match import Protocol
from mspacbot.bench.memory import Memory
from mspacbot.bench.rig import SimulatedRig
from mspacbot.bench.simulation import reading_of
from mspacbot.core.frame import Frame
from mspacbot.core.state import Change, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.palette import Colour as ArcadeColour
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.palette import Colour
from mspacbot.live.headless import HeadlessBackend
from mspacbot.live.session import Session
from mspacbot.live.status import Status
from mspacbot.live.switches import Switches
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.schema import Header
from mspacbot.recording.writer import write_clip
from mspacbot.replay.listing import _describe
from mspacbot.replay.timeline import Timeline
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.lens import Lens
from mspacbot.vision.scorekeeper import JOINED_LATE, JUMPED, PAUSED, RESTARTED
from tests.calibrate.test_lens import palette_of
from tests.cartridge import random_play
from tests.vision.test_progress import scene


class Film:
    """The cartridge, played by `classic`, with the true score beside each picture."""

    def __init__(self):
        self.console, self.bot = Console(), Bot("classic")
        self.frames, self.scores, self.states, self.clock = [], [], [], 0

    def play(self, frames, is_seen=True):
        for _ in range(frames):
            self.console.advance(self.bot.decision.move)
            self.bot.act(self.console.screen())
            self.clock += 1
            if is_seen:
                self.frames.append(Frame(self.console.ale.getScreen(), self.clock / 60, ATARI))
                self.scores.append(self.console.score // 10 * 10)
                self.states.append(self.bot.state)
        return self

    def save(self):
        return self.console.ale.cloneState(), self.console.score

    def load(self, saved):
        self.console.ale.restoreState(saved[0])
        self.console.score = saved[1]

    def set_score(self, score):
        for place, byte in enumerate(bytes.fromhex(f"{score + 1:06}")[::-1]):
            self.console.ale.setRAM(memory.SCORE + place, byte)
        self.console.advance(Joystick.NOOP)
        self.console.score = score

    def skip_to(self, level):
        for _ in range(level - 1):
            self.play(30)
            for place in range(memory.PILLS, memory.PILLS + 42):
                self.console.ale.setRAM(place, 0)
            memory.skip_level(self.console)
            self.play(9)
            while Memory.of(self.console).phase is not Phase.PLAY:
                self.play(1)


def watch(frames):
    pipeline = Pipeline(Onlooker())
    return [pipeline.step(frame, Joystick.NOOP) for frame in frames]


def changes(steps):
    return [step.state.change for step in steps if step.state.change not in (None, Change.UNSURE)]


def summary(steps, path):
    write_clip(path, steps, Onlooker(), 0, "", None)
    return Timeline(open_recording(path)).summary()


def texts(game, *kinds):
    return [event["text"] for event in game["events"] if event["kind"] in kinds]


@cache
def past_a_million():
    film = Film().play(300, is_seen=False)
    film.set_score(999_900)
    return film.play(320)


@cache
def restarted():
    film = Film().play(250, is_seen=False).play(300)
    film.console.restart()
    return film.play(330)


@cache
def loaded():
    film = Film().play(300)
    saved = film.save()
    film.play(450).load(saved)
    return film.play(40)


def test_the_score_goes_on_past_a_million(tmp_path):
    film = past_a_million()
    steps = watch(film.frames)
    assert Memory.of(film.console).score < 10_000
    assert [step.state.score for step in steps] == film.scores
    assert film.states[-1].score == film.scores[-1] == 1_000_000 + Memory.of(film.console).score
    assert summary(steps, tmp_path / "a.mcap")["score"] == film.scores[-1]
    assert changes(steps) == []


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.integers(1, 300))
def test_a_snapshot_keeps_the_million(cut):
    film = past_a_million()
    pipeline = Pipeline(Onlooker())
    for frame in film.frames[:cut]:
        pipeline.step(frame, Joystick.NOOP)
    twin = Pipeline(Onlooker(), edition=pipeline.edition)
    twin.restore(json.loads(json.dumps(pipeline.save())))
    rest = [twin.step(frame, Joystick.NOOP).state.score for frame in film.frames[cut:]]
    assert rest == film.scores[cut:]


def then(frames, others):
    return frames + [
        Frame(each.picture, frames[-1].time + n / 60, ATARI) for n, each in enumerate(others, 1)
    ]


def test_a_rewind_through_the_million_takes_it_back():
    film = past_a_million()
    steps = watch(then(film.frames, film.frames[:10]))
    assert (changes(steps), steps[-1].state.score) == ([Change.JUMP], film.scores[9])


def test_a_restart_just_short_of_a_million_is_no_rollover():
    steps = watch(then(past_a_million().frames[:10], restarted().frames[300:320]))
    assert (changes(steps), steps[-1].state.score) == ([Change.NEW_GAME], 0)


def test_a_bot_that_is_never_reset_counts_each_game_apart():
    film = restarted()
    assert [state.score for state in film.states] == film.scores
    assert [state.change for state in film.states].count(Change.NEW_GAME) == 1


def test_footage_of_two_games_gives_both(tmp_path):
    film = restarted()
    game = summary(watch(film.frames), tmp_path / "a.mcap")
    assert [(each["first_frame"], each["score"], each["level"]) for each in game["games"]] == [
        (0, film.scores[299], 1),
        (300, film.scores[-1], 1),
    ]
    assert texts(game, "note") == ["Game 2 begins"]
    assert [each["doubts"] for each in game["games"]] == [[RESTARTED], []]


def test_a_restart_during_a_pause_is_doubted(tmp_path):
    film = restarted()
    later = [each._replace(time=each.time + 60) for each in film.frames[600:]]
    game = summary(watch(film.frames[:300] + later), tmp_path / "a.mcap")
    assert [each["doubts"] for each in game["games"]] == [[PAUSED], []]


def test_a_million_that_is_carried_over_a_long_pause_is_doubted():
    frames = past_a_million().frames
    steps = watch([*frames[:-1], frames[-1]._replace(time=frames[-1].time + 600)])
    assert [PAUSED in step.state.doubts for step in steps[-2:]] == [False, True]


@pytest.mark.parametrize("speed", [1, 8])
def test_a_session_tells_once_of_a_game_that_runs_too_fast(speed):
    shots = [shot.picture for shot in random_play()[: 500 * speed : speed]]
    news = []
    session = Session(Pipeline(Onlooker()), Status(), Switches(), lambda _: None)
    session.listeners.append(news.append)
    session.play(Projector(Frame(shot, n / 60, ATARI) for n, shot in enumerate(shots)), games=1)
    warnings = [each for each in news if isinstance(each, str) and "play badly" in each]
    assert ["turbo" in each for each in warnings] == [True] * (speed > 1)


class Projector:
    source, origin, held, latency_seconds = "test", None, Joystick.NOOP, 0.0
    by_person = False

    def __init__(self, frames):
        self._frames = iter(frames)
        self.start_game = self.hold = self.watch = lambda _: True

    def frames(self):
        return self._frames


def test_a_game_left_by_a_restart_keeps_its_score_and_its_recording(tmp_path):
    film = restarted()
    session = Session(Pipeline(Onlooker()), Status(), Switches(), lambda n: tmp_path / f"{n}.mcap")
    session.play(Projector(film.frames), games=2)
    scores = [film.scores[299], film.scores[-1]]
    assert [game.score for game in session.games] == scores
    assert not session.games[0].is_finished
    assert [game["doubts"] for game in session.to_dict()["games"]] == [[RESTARTED], []]
    assert Timeline(open_recording(tmp_path / "1.mcap")).games[0].doubts == [RESTARTED]
    for game, score in zip(session.games, scores, strict=True):
        assert _describe(game.recording)["scores"] == [score]
        assert [each.score for each in Timeline(open_recording(game.recording)).games] == [score]


def test_a_loaded_state_is_a_jump_and_no_new_level(tmp_path):
    film = loaded()
    steps = watch(film.frames)
    assert {step.state.level for step in steps} == {1}
    assert [step.state.score for step in steps] == film.scores
    game = summary(steps, tmp_path / "a.mcap")
    assert (len(game["games"]), game["score"], game["level"]) == (1, film.scores[-1], 1)
    assert texts(game, "note", "level") == [JUMPED]


@pytest.mark.parametrize("make", [restarted, loaded, past_a_million])
def test_what_the_last_release_recorded_is_counted_again(make, tmp_path, monkeypatch):
    """0.2.0 stored the counter as shown, and took a loaded state's pills for a new level."""
    film = make()
    steps = watch(film.frames)
    true = summary(steps, tmp_path / "new.mcap")["games"]
    copy = Header.model_copy
    monkeypatch.setattr(
        Header,
        "model_copy",
        lambda self, update: copy(self, update=(update or {}) | {"true_totals": False}),
    )
    old = [
        replace(
            step, state=replace(step.state, score=score % 10**6, level=1 + (n >= 750), change=None)
        )
        for n, (step, score) in enumerate(zip(steps, film.scores, strict=True))
    ]
    assert summary(old, tmp_path / "old.mcap")["games"] == true
    listed = _describe(tmp_path / "old.mcap")
    assert (listed["scores"], listed["level"]) == ([game["score"] for game in true], 1)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(280, 700), st.integers(0, 9000), st.integers(1, 3), st.booleans())
def test_a_moment_of_wrong_pictures_changes_no_result(at, other, count, is_panel_only):
    film, shots = loaded(), random_play()
    frames = film.frames[at - 20 : at + 20]
    for index in range(20, 20 + count):
        picture = shots[other % len(shots)].picture.copy()
        if is_panel_only:
            picture[:173] = frames[index].picture[:173]
        frames[index] = frames[index]._replace(picture=picture)
    steps = watch(frames)
    assert changes(steps) == []
    assert (steps[-1].state.score, steps[-1].state.level) == (film.scores[at + 19], 1)


def test_what_a_person_ate_during_a_pause_is_no_event(tmp_path):
    film = loaded()
    ghost_later = next(n for n, score in enumerate(film.scores) if score >= film.scores[299] + 200)
    assert ghost_later > 360
    steps = watch(film.frames[:300] + film.frames[ghost_later : ghost_later + 3])
    game = summary(steps, tmp_path / "a.mcap")
    assert texts(game, "ghost", "fruit", "power_pill", "note") == []
    assert (game["score"], game["level"]) == (film.scores[ghost_later + 2], 1)


def game_at(level):
    film = Film().play(280)
    film.skip_to(level)
    return film.play(5)


def test_a_late_level_is_kept_by_a_rewind_and_lost_by_a_long_hand_over():
    film = game_at(9)
    saved = film.save()
    film.play(150).load(saved)
    film.play(10)
    assert (changes(steps := watch(film.frames)), steps[-1].state.level) == ([Change.JUMP], 9)
    film.set_score(film.scores[-1] + 9000)
    film.clock += 120 * 60
    state = watch(film.play(10).frames)[-1].state
    assert (state.score, state.level) == (film.scores[-1], None)


def test_a_game_that_is_joined_late_may_lack_its_millions(tmp_path):
    film = game_at(5)
    film.set_score(123_450)
    frames = film.play(10).frames
    assert JOINED_LATE not in watch(frames[:-10])[-1].state.doubts
    steps = watch(frames[-10:])
    assert JOINED_LATE in steps[-1].state.doubts
    assert summary(steps, tmp_path / "a.mcap")["games"][0]["doubts"] == [JOINED_LATE]


@pytest.mark.parametrize("skip", [24, 31, 37])
def test_the_deaths_of_a_fast_clip_are_its_lives_lost(skip, tmp_path):
    shots = random_play()[::skip]
    steps = watch(Frame(shot.picture, n / 10, ATARI) for n, shot in enumerate(shots))
    lives = [step.state.lives for step in steps]
    lost = [n for n in range(1, len(lives)) if (lives[n] or 0) < (lives[n - 1] or 0)]
    events = summary(steps[: lost[-1] + 3], tmp_path / "a.mcap")["events"]
    deaths = [event["frame"] for event in events if event["kind"] == "death"]
    assert len(deaths) == len(lost) > 1
    assert all(0 <= later - death < 8 for death, later in zip(deaths, lost, strict=True))


def test_levels_are_counted_where_frames_are_blended():
    """As MAME shows the game."""

    frames, lens, layout = game_at(6).frames, Lens(), Layout()
    palette, pipeline, levels = palette_of("mame").astype(int), Pipeline(Onlooker()), []
    for before, frame in pairwise(frames[200:]):
        image = ((palette[before.picture] + palette[frame.picture]) // 2).astype(np.uint8)
        picture = lens.look(layout.show_rgb(image))
        levels.append(pipeline.step(Frame(picture, frame.time, ATARI), Joystick.NOOP).state.level)
    assert [level for level, _ in groupby(levels)] == [1, 2, 3, 4, 5, 6]


def test_a_maze_that_fills_over_two_pictures_is_one_new_level():
    """A blended or torn picture has some of the new pills."""
    film = game_at(3)
    frames = list(film.frames)
    for index, (before, state) in enumerate(pairwise(film.states), 1):
        if state.pills.sum() > before.pills.sum() + 100:
            frames[index].picture[:86] = frames[index - 1].picture[:86]
    assert [level for level, _ in groupby(step.state.level for step in watch(frames))] == [1, 2, 3]


@pytest.mark.parametrize("zero_pictures", [2, 10, 60])
def test_a_counter_that_is_wiped_as_the_game_is_won_does_not_take_the_score(
    zero_pictures, tmp_path
):
    last = scene((40, 260), (120, 260), eaten=218, score=6190, lives=2, level_fruits=1)
    last = last._replace(power_pills=np.zeros_like(last.pills))
    won = paint(last._replace(pills=last.power_pills, score=0))
    pictures = [paint(last)] * 10 + [won] * zero_pictures + [np.zeros_like(won)] * 60
    frames = [Frame(picture, n / 60, ARCADE) for n, picture in enumerate(pictures)]
    steps = watch(frames)
    assert {step.state.score for step in steps} == {6190}
    [game] = summary(steps, tmp_path / "a.mcap")["games"]
    assert (game["score"], game["finished"]) == (6190, True)
    session = Session(Pipeline(Onlooker()), Status(), Switches(), lambda _: None)
    session.play(Projector(frames), games=1)
    assert (changes(steps), session.games[0].score) == ([Change.END], 6190)


def test_a_game_cut_short_does_not_dilute_the_mean():
    switches = Switches()
    session = Session(Pipeline(Onlooker()), Status(), switches, lambda game: None)
    session.play(HeadlessBackend(Lens(), switches, seconds=42), games=2)
    first, second = session.games
    assert (first.is_finished, second.is_finished, second.score) == (True, False, 0)
    assert session.to_dict()["mean_score"] == first.score > 0


def test_the_agent_is_not_given_the_games_seed():
    seeds = []

    class Spy(Onlooker):
        def reset(self, seed):
            seeds.append(seed)

    for seed in (0, 1, 0):
        Pipeline(Spy(), seed)
    assert seeds[0] == seeds[2] != seeds[1]
    assert min(seeds) > 1_000_000


def test_a_still_is_doubted_only_for_a_fault_of_its_own():

    def doubts(picture):
        return " ".join(watch([Frame(picture, 0.0, ATARI)])[0].state.doubts)

    pictures = [frame.picture for frame in loaded().frames[280:750:7]]
    assert {doubts(picture) for picture in pictures} == {""}
    assert "she is not" in doubts(
        np.where(pictures[0] == Colour.PLAYER, Colour.FLOOR, pictures[0]).astype(np.uint8)
    )
    blotted = pictures[0].copy()
    blotted[4:12:2, 20:60] = Colour.WHITE
    assert "not recognised" in doubts(blotted)


def test_an_arcade_still_is_doubted_only_for_a_fault_of_its_own():

    def doubts(picture):
        return " ".join(watch([Frame(picture, 0.0, ARCADE)])[0].state.doubts)

    rig = SimulatedRig(Protocol(edition="arcade", from_pixels=False, max_frames=700), 1000)
    pipeline = Pipeline(create_agent("classic"), edition=rig.edition)
    readings = [reading_of(rig.console) for _ in rig.steps(pipeline)][200::50]
    assert {doubts(paint(reading)) for reading in readings} == {""}
    in_a_tunnel = readings[0].player._replace(x=212.0, y=92.0)
    assert doubts(paint(readings[0]._replace(player=in_a_tunnel))) == ""
    assert "she is not" in doubts(paint(readings[0]._replace(player=None)))
    blotted = paint(readings[0]._replace(pills=np.zeros_like(readings[0].pills)))
    blotted[259:263, 20:70] = ArcadeColour.WHITE
    assert "not recognised" in doubts(blotted)
