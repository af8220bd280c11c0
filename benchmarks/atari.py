"""The Atari's reader and forward model, judged against the cartridge's memory."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

import numpy as np
from typer import Option

from benchmarks.harness import main
from mspacbot.agents.registry import create_agent
from mspacbot.bench import memory
from mspacbot.bench.cartridge_judge import GHOST_PIXELS, PLAYER_PIXELS, pixels_off
from mspacbot.bench.memory import Memory
from mspacbot.bot import Bot
from mspacbot.core.arrays import Rgb
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GameState, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari.ghosts import exits_at
from mspacbot.editions.atari.lattice import PILL_COLUMNS, cells_of, exits_of, to_screen
from mspacbot.editions.atari.model import advance
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.editions.worlds import GHOSTS
from mspacbot.loop import Pipeline
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.lens import Lens

FRUIT_PIXELS = 4
HORIZONS = (30, 60)
"""The frames ahead at which the model is compared with the game."""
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


def reader(
    frames: int = 130_000,
    seed: int = 0,
    every: Annotated[int, Option(help="Read only each Nth frame.")] = 1,
    first: Annotated[int, Option(help="Begin at this frame, below --every.")] = 0,
    pooling: Annotated[Literal["max", "mean"] | None, Option(help="Join two frames.")] = None,
    ghosts: Annotated[int, Option(min=1, max=GHOSTS)] = GHOSTS,
    keys: Annotated[bool, Option(help="Whether the tracker is told the keys.")] = True,
    bot: Annotated[bool, Option(help="Play a plain game through Bot.")] = False,
):
    """How often each part of the tracked state is right."""
    viewing = Viewing(every, first, pooling, ghosts, keys)
    result = judge(game_by_bot(frames, seed, every) if bot else tour(frames, seed, viewing))
    print("pictures of play, by maze:", dict(sorted(result.mazes.items())))
    for check, tried in result.tried.items():
        print(f"{check}: {result.share_right(check):.3%} ({result.wrong[check]} wrong of {tried})")
    wrong = result.pictures[True, True] + result.pictures[True, False]
    print(f"doubted: {result.share_doubted():.2%} of {result.pictures.total()} pictures")
    print(f"doubted: {result.share_doubted(True):.0%} of the {wrong} with her or a ghost wrong")


def speed(seed: int = 0, frames: int = 3000):
    """The reader's time for a frame, beside that of OCAtari's vision mode.

    It needs `pip install --no-deps ocatari scikit-image lazy-loader scipy termcolor`.
    """
    from ocatari.ram.extract_ram_info import init_objects
    from ocatari.vision.extract_vision_info import detect_objects_vision

    console, bot, game = Console(seed, sticky=0.25), Bot("planner"), []
    stick = Joystick.NOOP
    for _ in range(frames):
        console.advance(stick)
        game.append((console.screen(), stick))
        stick = bot.act(game[-1][0])
    objects = init_objects("MsPacman", True, vision=True)
    detect_objects_vision(objects, game[0][0], "MsPacman", True)  # The bot has warmed ours.
    # Taking turns, each finds the processor's caches full of the other's code.
    for manner, stretch in (("Frame by frame in turn", 1), ("Each by itself", len(game))):
        lens, tracker, ours, theirs = Lens(None), Tracker(), 0.0, 0.0
        for first in range(0, len(game), stretch):
            part, start = game[first : first + stretch], time.thread_time()
            for index, (image, held) in enumerate(part, first):
                tracker.update(lens.frame(image, index / 60), held)
            middle = time.thread_time()
            for image, _ in part:
                detect_objects_vision(objects, image, "MsPacman", True)
            ours, theirs = ours + middle - start, theirs + time.thread_time() - middle
        print(
            f"{manner}: mspacbot {ours / len(game) * 1e3:.3f} ms from RGB to a tracked state, "
            f"OCAtari's vision mode {theirs / len(game) * 1e3:.3f} ms ({theirs / ours:.1f} times)"
        )


def log_game(frames):
    """For each frame: memory before it, its joystick, and the tracker's view of that memory."""
    console, lens, stick = Console(), Lens(None), Joystick.NOOP
    pipeline = Pipeline(create_agent("planner", None))
    while console.frames < frames and not console.is_over:
        before = Memory.of(console)
        console.advance(stick)
        step = pipeline.step(lens.frame(console.screen(), console.frames / 60), stick)
        yield before, stick, step.state.maze, step.state.inferred.worlds[0].copy()
        stick = step.decision.move


def compare_model(world, log, results):
    exits = exits_of(log[0][2])
    for ahead in range(1, len(log)):
        was, truth = log[ahead - 1][0].world, log[ahead][0]
        advance(world, exits, log[ahead - 1][1].value)
        for ghost in range(GHOSTS):
            place = to_screen(world.ghost_x[ghost], world.ghost_y[ghost])
            if ahead in HORIZONS:
                results[f"ghosts, {ahead} frames ahead"].append(
                    pixels_off(truth.ghost(ghost), *place)
                )
            at_junction = exits_at(exits, was.ghost_x[ghost], was.ghost_y[ghost]).bit_count() > 2
            if (
                at_junction
                and ahead <= HORIZONS[0]
                and truth.ghost(ghost) != log[ahead - 1][0].ghost(ghost)
            ):
                results["turns"].append(
                    world.ghost_heading[ghost] == truth.world.ghost_heading[ghost]
                )
        if ahead in HORIZONS:
            error = pixels_off(truth.player, *to_screen(world.x, world.y))
            results[f"her, {ahead} frames ahead"].append(error)


def model(frames: int = 40_000):
    """How far the forward model strays from the cartridge, given her joystick.

    It starts once from memory, which tests the rules alone, and once from what the tracker made of
    the pixels, as the planner does. Sticky actions are off, so that the joystick is known.
    """
    log = list(log_game(frames))
    results = {"memory": defaultdict(list), "pixels": defaultdict(list)}
    for start in range(0, len(log) - HORIZONS[-1], HORIZONS[-1] + 1):
        part = log[start : start + HORIZONS[-1] + 1]
        if all(truth.phase in (Phase.PLAY, Phase.PAUSE) for truth, *_ in part):
            compare_model(part[0][0].world.copy(), part, results["memory"])
            compare_model(part[0][3], part, results["pixels"])
    for source, measures in results.items():
        turns = measures.pop("turns")
        print(f"From {source}: {np.mean(turns):.2%} of {len(turns)} turns within 30 frames right")
        for name, errors in sorted(measures.items()):
            exact = np.mean(np.equal(errors, 0))
            print(f"  {name}: mean error {np.mean(errors):.2f} px, {exact:.1%} exact")


if __name__ == "__main__":
    main(reader, speed, model)
