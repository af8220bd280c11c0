"""A game as the loop sees it: pictures out, a stick in, and the protocol's handicaps."""

import random
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np

from mspacbot.bench.account import Ledger, LevelRules, Truth
from mspacbot.bench.cartridge_judge import CartridgeJudge
from mspacbot.bench.deaths import Judge
from mspacbot.bench.generated.art import Art
from mspacbot.bench.generated.game import FRAMES_PER_SECOND, WAITS, GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.bench.match import STALL_FRAMES, Ending, Protocol
from mspacbot.bench.memory import OPENING_FRAMES, cartridge_rules, cartridge_truth, set_clock
from mspacbot.bench.perfect import perfect_reading
from mspacbot.bench.simulation import reading_of, simulated_rules, simulated_truth
from mspacbot.bench.simulation_judge import SimulationJudge
from mspacbot.core.arrays import Picture, Rgb
from mspacbot.core.chance import seed_for
from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.core.step import Step
from mspacbot.devices.console import Console
from mspacbot.editions.arcade.game import WAIT_FRAMES, SimulatedGame
from mspacbot.editions.registry import EDITIONS
from mspacbot.loop import Pipeline, run
from mspacbot.vision.arcade.paint import paint
from mspacbot.vision.arcade.reading import Reading
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens
from mspacbot.vision.tracker import BaseTracker

SEARCH_SECONDS = 0.1, 10.0
"""The least and the most wait after a failed search for the game. Each failure doubles it."""
STALL_CHANCE = 1 / 300
"""The chance on each frame that the bot stalls, which makes once in five seconds."""
STALL_JITTERS = 3
"""A stall lasts up to this many times the jitter."""


class PatientLens(Lens):
    """A lens that gives black pictures until one of its spaced searches finds the game."""

    def __init__(self) -> None:
        super().__init__()
        self._wait = self._next_search = 0.0

    def frame(self, image: Rgb, time: float) -> Frame:
        edition, frame, (least, most) = EDITIONS["arcade"], None, SEARCH_SECONDS
        if time >= self._next_search:
            with suppress(NoGameError):
                frame = super().frame(image, time)
            frame = frame if frame and frame.edition is edition else None
            self._wait = 0.0 if frame else min(max(2 * self._wait, least), most)
            self._next_search = time + self._wait
        return frame or Frame(np.zeros((edition.height, edition.width), np.uint8), time, edition)


class Latency:
    """The time that keys take to reach a game, as on a busy computer."""

    def __init__(self, delay: int, jitter: int, seed: int) -> None:
        sticks = [Joystick.NOOP] * (delay + jitter + 1)
        self._sent = deque(sticks, maxlen=len(sticks))
        """The sticks that were sent, the latest first."""
        self._delay, self._jitter = delay, jitter
        self._random = random.Random(seed_for("jitter", seed))
        self._late_frames = self._stalled_frames = 0

    @property
    def is_stalled(self) -> bool:
        """While it is stalled, the bot sees no picture."""
        return self._stalled_frames > 0

    def deliver(self, stick: Joystick) -> Joystick:
        """Send one frame's stick, and return the one that lands."""
        if len(set(self._sent)) == 1:  # Keys that are on their way together keep their order.
            self._late_frames = self._random.randint(0, self._jitter)
        self._sent.appendleft(stick)
        self._stalled_frames -= self.is_stalled
        if self._random.random() < STALL_CHANCE:
            self._stalled_frames = self._random.randint(0, STALL_JITTERS * self._jitter)
        return self._sent[self._delay + self._late_frames]


class Rig(ABC):
    console: Console | SimulatedGame | GeneratedGame
    opening_frames: ClassVar[int]
    """The frames before she can first move. No-ops spent in them would change nothing."""

    def __init__(
        self,
        protocol: Protocol,
        seed: int,
        level: int,
        truth_of: Callable[[Any], Truth],
        rules_of: Callable[[Any, int], LevelRules],
    ) -> None:
        """`truth_of` and `rules_of` read from the console what the ledger needs."""
        self._truth = partial(truth_of, self.console)
        self.ledger = Ledger(self._truth(), level, partial(rules_of, self.console))
        self._stick, self._sticky_random = Joystick.NOOP, random.Random(seed_for("sticky", seed))
        self.edition = EDITIONS[protocol.edition]
        self.held = Joystick.NOOP
        """The move that was last sent. The delay may not have delivered it yet."""
        self._wanted = Joystick.NOOP
        self._latency = Latency(protocol.delay, protocol.jitter, seed)
        self._protocol = protocol
        noops = random.Random(seed_for("noops", seed)).randint(0, protocol.noops)
        self._first_move = self.opening_frames + noops if protocol.noops else 0
        # A simulated game uses `Random(seed)` itself, so its drops need another seed.
        self._drops = random.Random(seed_for("drops", seed) if protocol.is_simulated else seed)

    def hold(self, stick: Joystick) -> None:
        self._wanted = stick

    def advance(self, stick: Joystick) -> None:
        """Run one frame. The cartridge's console makes its own actions sticky."""
        if not self._protocol.is_simulated or self._sticky_random.random() >= self._protocol.sticky:
            self._stick = stick
        self.console.advance(self._stick)

    @abstractmethod
    def frames(self, moves: Iterable[Joystick] = ()) -> Iterator[Frame]:
        """The game advances only when the next picture is asked for.

        If `moves` are given, they are played first and their pictures are skipped.
        """

    def judge(self) -> Judge:
        raise NotImplementedError

    def steps(self, pipeline: Pipeline) -> Iterator[Step]:
        return run(self.frames(), pipeline, self)

    @property
    def ending(self) -> Ending | None:
        """None while the game goes on."""
        if self.console.is_over:
            return Ending.GAME_OVER
        if (max_level := self._protocol.max_level) is not None:
            if self.ledger.level > max_level:
                return Ending.MAX_LEVEL
            if self.ledger.level_frames >= STALL_FRAMES:
                return Ending.STALLED
        return Ending.MAX_FRAMES if self.console.frames >= self._protocol.max_frames else None

    def _times(self, moves: Iterable[Joystick] = ()) -> Iterator[float]:
        """The time of each frame that the bot is shown, after `moves` have been played."""
        times = self._all_times()
        for move, _ in zip(moves, times, strict=False):
            self.hold(move)
        return times

    def _all_times(self) -> Iterator[float]:
        console, protocol = self.console, self._protocol
        while not self.ending:
            if self._drops.random() >= protocol.drop and not self._latency.is_stalled:
                yield console.frames / self.edition.frames_per_second
            if console.frames % protocol.act_every == 0 and console.frames >= self._first_move:
                self.held = self._wanted
            self.advance(self._latency.deliver(self.held))
            self.ledger.observe(self._truth())


class CartridgeRig(Rig):
    console: Console
    opening_frames = OPENING_FRAMES

    def __init__(self, protocol: Protocol, seed: int, profile: str | None = None) -> None:
        self.console = new_console(protocol, seed)
        super().__init__(protocol, seed, 1, cartridge_truth, cartridge_rules)
        self._lens = Lens(profile)

    def frames(self, moves: Iterable[Joystick] = ()) -> Iterator[Frame]:
        return (self._lens.frame(self.console.screen(), time) for time in self._times(moves))

    def judge(self) -> Judge:
        return CartridgeJudge(self.console, self._protocol.most_delay)


class ArcadeRig(Rig):
    """Unless the protocol asks for pixels, it hands its readings straight to the tracker."""

    def read(self, tracker: BaseTracker, held: Joystick) -> GameState:
        """What the tracker makes of a perfect reading of the present frame."""
        reading, time = self._reading(), self.console.frames / self.edition.frames_per_second
        state = cast(Tracker, tracker).follow(reading, time, held)
        return replace(state, draw=self._drawing(reading))

    @abstractmethod
    def _reading(self) -> Reading: ...

    def _drawing(self, reading: Reading) -> Callable[[], Rgb] | None:
        return None

    def steps(self, pipeline: Pipeline) -> Iterator[Step]:
        if self._protocol.from_pixels:
            yield from super().steps(pipeline)
            return
        blank = np.zeros((self.edition.height, self.edition.width), dtype=np.uint8)
        for _ in self._times():
            step = pipeline.answer(blank, self.read(pipeline.tracker, self.held))
            self.hold(step.decision.move)
            yield step


class SimulatedRig(ArcadeRig):
    console: SimulatedGame
    opening_frames = WAIT_FRAMES[Phase.READY]

    def __init__(self, protocol: Protocol, seed: int, level: int | None = None) -> None:
        self.console = SimulatedGame(seed, level or protocol.from_level)
        super().__init__(protocol, seed, self.console.level, simulated_truth, simulated_rules)

    def frames(self, moves: Iterable[Joystick] = ()) -> Iterator[Frame]:
        return (Frame(self.picture(), time, self.edition) for time in self._times(moves))

    def picture(self) -> Picture:
        return paint(self._reading())

    def judge(self) -> Judge:
        return SimulationJudge(self.console, self._protocol.most_delay, self._protocol.sticky > 0)

    def _reading(self) -> Reading:
        return reading_of(self.console)

    def _drawing(self, reading: Reading) -> Callable[[], Rgb]:
        return lambda: self.edition.to_rgb(paint(reading))


class GeneratedRig(ArcadeRig):
    console: GeneratedGame
    opening_frames = round(WAITS[Phase.READY] * FRAMES_PER_SECOND)

    def __init__(self, protocol: Protocol, seed: int) -> None:
        self.console = GeneratedGame.of(seed, protocol.from_level)
        self._art = Art(seed, self.console.board)
        super().__init__(protocol, seed, protocol.from_level, _generated_truth, _generated_rules)

    def frames(self, moves: Iterable[Joystick] = ()) -> Iterator[Frame]:
        screen, lens = Screen(self.console, self._art), PatientLens()
        # The lens must also see the pictures that are skipped.
        frames = (lens.frame(screen.image(), time) for time in self._times())
        for move, _ in zip(moves, frames, strict=False):
            self.hold(move)
        return frames

    def _all_times(self) -> Iterator[float]:
        """As in a live capture, a picture that repeats the last is dropped."""
        shown = None
        for time in super()._all_times():
            if shown != self.console.ticks:
                shown = self.console.ticks
                yield time

    def _reading(self) -> Reading:
        return perfect_reading(self.console, self._art)


def _generated_truth(game: GeneratedGame) -> Truth:
    """Enough to count levels and states. The rest of an account needs the machine's scoring."""
    phase = Phase.PAUSE if game.pause > 0 else game.phase
    return Truth(phase, game.score, None, len(game.eaten), 0, False, b"", 0)


def _generated_rules(game: GeneratedGame, level: int) -> LevelRules:
    return LevelRules(game.all_pills, 0, 0, False, 0.0, 0, False)


def new_console(protocol: Protocol, seed: int) -> Console:
    console = Console(seed, protocol.sticky, protocol.ghosts)
    if protocol.any_clock:
        set_clock(console, random.Random(seed_for("clock", seed)).randrange(256))
    return console


def new_rig(protocol: Protocol, seed: int, profile: str | None = None) -> Rig:
    if protocol.generated:
        return GeneratedRig(protocol, seed)
    if protocol.is_simulated:
        return SimulatedRig(protocol, seed)
    return CartridgeRig(protocol, seed, profile)
