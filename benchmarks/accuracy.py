"""Score the reader against the cartridge's memory."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mspacbot.agents.registry import create_agent
from mspacbot.bench import memory
from mspacbot.bench.cartridge_judge import GHOST_PIXELS, PLAYER_PIXELS, pixels_off
from mspacbot.bench.memory import Memory
from mspacbot.bot import Bot
from mspacbot.core.arrays import Rgb
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.lattice import PILL_COLUMNS, cells_of
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.editions.worlds import GHOSTS
from mspacbot.loop import Pipeline
from mspacbot.vision.lens import Lens

FRUIT_PIXELS = 4
POOLINGS = {
    "max": np.maximum,
    "mean": lambda first, second: ((first + second.astype(np.uint16)) // 2).astype(np.uint8),
}


class Viewing(NamedTuple):
    """Which game is played, and what the reader is given of it."""

    every: int = 1
    first: int = 0
    """It reads this frame, and each `every`th after."""
    pooling: str | None = None
    """A key of `POOLINGS`: each image is made so from its frame and the one before."""
    ghosts: int = GHOSTS
    shows_keys: bool = True
    """A video does not."""

    def image(self, before: Rgb, now: Rgb) -> Rgb:
        return now if self.pooling is None else POOLINGS[self.pooling](before, now)


def checks(state: GameState, drawn: Memory, now: Memory) -> Iterator[tuple[str, bool]]:
    """Sprites show memory as the frame before left it (`drawn`); all else shows it as it is."""
    yield "phase", state.phase is drawn.phase
    are_in_game = all(ghost.name in (None, *GHOST_NAMES[: drawn.ghosts]) for ghost in state.ghosts)
    yield "none invented", are_in_game and len(state.ghosts) <= drawn.ghosts
    if drawn.phase is not Phase.PLAY or now.phase is not Phase.PLAY:
        return
    yield "maze", state.maze is not None and state.maze.number == now.maze
    if state.maze is None:
        return
    her = state.player
    yield "player", her is not None and pixels_off(drawn.player, her.x, her.y) <= PLAYER_PIXELS
    read = {ghost.name: ghost for ghost in state.ghosts}
    for index, name in enumerate(GHOST_NAMES[: drawn.ghosts]):
        place, ghost = drawn.ghost(index), read.get(name)
        if not state.maze.in_pen(*place):
            is_there = ghost is not None and pixels_off(place, ghost.x, ghost.y) <= GHOST_PIXELS
            yield "ghosts", is_there and read[name].state is drawn.ghost_state(index)
    yield "pills", _pills_match(state, now)
    yield "score", state.score == now.score
    yield "lives", state.lives == now.lives
    if drawn.fruit and state.fruit:
        is_there = pixels_off(drawn.fruit, state.fruit.x, state.fruit.y) <= FRUIT_PIXELS
        yield "fruit", is_there and state.fruit.kind == drawn.fruit_kind
    else:
        yield "fruit", drawn.fruit is None and state.fruit is None


def _pills_match(state: GameState, now: Memory) -> bool:
    assert state.maze is not None
    rows, columns = cells_of(state.maze)
    cells = list(zip(rows.tolist(), columns.tolist(), strict=True))
    pills = {(row, PILL_COLUMNS[index]) for row, index in zip(*now.pills.nonzero(), strict=True)}
    true = [cell in pills for cell in cells], [cell in now.power_pills for cell in cells]
    return true == (state.pills.tolist(), state.power_pills.tolist())


@dataclass
class Accuracy:
    tried: Counter[str] = field(default_factory=Counter)
    wrong: Counter[str] = field(default_factory=Counter)
    mazes: Counter[int] = field(default_factory=Counter)
    pictures: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    """By whether she or a ghost is wrong in it, and whether it has a doubt."""

    def share_right(self, check: str) -> float:
        return 1 - self.wrong[check] / self.tried[check]

    def share_doubted(self, only_wrong: bool = False) -> float:
        kinds = (True,) if only_wrong else (True, False)
        doubted, rest = (sum(self.pictures[kind, has] for kind in kinds) for has in (True, False))
        return doubted / max(doubted + rest, 1)


def tour(
    frames: int, seed: int, viewing: Viewing, level_frames: int = 3000, agent: str = "classic"
) -> Iterator[tuple[GameState, Memory, Memory]]:
    """Play through the levels.

    Memory is written to keep her alive and to end levels early, and the agent is overruled now and
    then, so that there are deaths, sudden turns and all four mazes.
    """
    console, chance = Console(seed, 0.25, viewing.ghosts), random.Random(seed)
    pipeline, lens = Pipeline(create_agent(agent, None), seed), Lens(None)
    stick, level_began, screen = Joystick.NOOP, 0, console.screen()
    for frame in range(frames):
        drawn = Memory.of(console)
        console.advance(stick)
        now, before, screen = Memory.of(console), screen, console.screen()
        if frame % viewing.every == viewing.first:
            held = stick if viewing.shows_keys else Joystick.NOOP
            step = pipeline.step(lens.frame(viewing.image(before, screen), frame / 60), held)
            yield step.state, drawn, now
            if frame % 400 >= 40:
                stick = step.decision.move
            elif frame % 8 == viewing.first:
                stick = chance.choice(list(Joystick))
        if now.phase is Phase.LEVEL_CLEAR:
            level_began = frame
        if now.phase is Phase.READY:
            memory.set_lives(console, 2)
        elif now.phase is Phase.PLAY and frame - level_began > level_frames:
            memory.skip_level(console)


def game_by_bot(frames: int, seed: int, every: int) -> Iterator[tuple[GameState, Memory, Memory]]:
    """A plain game of `planner`, as in Gymnasium. The `Bot` is told neither times nor moves."""
    console, bot = Console(seed, 0.25), Bot()
    while console.frames < frames and not console.is_over:
        for _ in range(every):
            drawn = Memory.of(console)
            console.advance(bot.decision.move)
        bot.act(console.screen())
        yield bot.state, drawn, Memory.of(console)


def measure(frames: int, seed: int, viewing: Viewing, level_frames: int = 3000) -> Accuracy:
    return judge(tour(frames, seed, viewing, level_frames))


def judge(game: Iterable[tuple[GameState, Memory, Memory]]) -> Accuracy:
    accuracy = Accuracy()
    for state, drawn, now in game:
        is_wrong = False
        for check, is_right in checks(state, drawn, now):
            accuracy.tried[check] += 1
            accuracy.wrong[check] += not is_right
            is_wrong |= not is_right and check in ("player", "ghosts")
        accuracy.pictures[is_wrong, bool(state.doubts)] += 1
        accuracy.mazes[now.maze] += now.phase is Phase.PLAY
    return accuracy
