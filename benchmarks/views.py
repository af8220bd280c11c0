"""How the lens fares on a screen that turns, bends and tints the game."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import count, islice, starmap
from pathlib import Path
from time import thread_time
from timeit import repeat
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks.arcade_reader import Tally, labelled_images
from benchmarks.generated_layouts import play_clips
from benchmarks.generated_views import Screen
from benchmarks.harness import main, print_table
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen as GameScreen
from mspacbot.calibrate.calibration import Calibration
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Joystick
from mspacbot.editions.atari.palette import PALETTE
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens
from mspacbot.vision.place import crop
from mspacbot.vision.view import TURNS, turned

FIRST_SEED = 400_000
"""Development used only seeds below it."""
CLIPS = Path(__file__).parents[1] / "tests/vision/clips"
MOST_PIXELS_OFF, SPRITE_PIXELS = 1.5, 3
SCREENS = {
    "Plain": Screen(),
    "On its side": Screen(1),
    "On its side, and tinted": Screen(1, tint="night"),
    "On its side, tinted, tilted and curved": Screen(1, tilt=4, curvature=0.04, tint="night"),
}


class Still(NamedTuple):
    image: np.ndarray
    size: tuple[int, int]
    """At which it is shown."""


def cartridge_stills(seed):
    chance = random.Random(seed)
    for clip in play_clips(seed, 1, gap=120):
        size = round(160 * chance.uniform(2, 5)), round(210 * chance.uniform(1.6, 3))
        yield Still(PALETTE[clip[0][0]], size)


def remake_stills(seed):
    chance = random.Random(seed)
    images = [
        image
        for clip in sorted(CLIPS.glob("*.mkv"))
        for image, _ in islice(labelled_images(clip), seed % 7, None, 7)
    ]
    while True:
        scale = chance.uniform(1.6, 3)
        yield Still(chance.choice(images), (round(224 * scale), round(288 * scale)))


def generated_stills(seed):
    for each in count(seed):
        game = GeneratedGame.of(each)
        while game.frames < 400:
            game.advance(Joystick.LEFT)
        image = GameScreen.of(game, each).image()
        zoom = 1 + (max(image.shape) < 400)
        yield Still(image, (image.shape[1] * zoom, image.shape[0] * zoom))


def calibrated(image):
    calibration = Calibration()
    calibration.see(image, 0.0)
    return calibration.result()


def outcome_of(finding, screen, plain, plain_screen):
    """By where the maze's points are thought to be, against the same still in a plain view."""
    state, expected = finding.examination.state, plain.examination.state
    if (state.edition, state.maze.number) != (expected.edition, expected.maze.number):
        return "wrong by its maze"
    left, top, width, height = plain.guess.outline.maze
    shares = np.dstack(np.meshgrid(*[np.linspace(0.04, 0.96, 7)] * 2))
    truth = plain_screen.to_game(plain.guess.to_image(shares * (width, height) + (left, top)))
    to_pixels = (width, height) / np.ptp(truth, axis=(0, 1)) * 0.92
    maze = finding.guess.outline.maze
    found = screen.to_game(finding.guess.to_image(shares * maze[2:] + maze[:2]))
    errors = [np.abs((turned(found, turn) - truth) * to_pixels).max() for turn in TURNS]
    if min(errors) > MOST_PIXELS_OFF or sorted(maze[2:]) != sorted((width, height)):
        return f"wrong by {min(errors):.1f}"
    if errors[0] <= MOST_PIXELS_OFF:
        return "right"
    return "right but for a flip or a turn"


def sprites_agree(state, plain):
    """Whether she and each ghost of the plain view are there, with the same state and name."""

    def is_near(one, other):
        return one and max(abs(one.x - other.x), abs(one.y - other.y)) <= SPRITE_PIXELS

    return (not plain.player or is_near(state.player, plain.player)) and all(
        any(
            is_near(it, ghost) and (it.state, it.name) == (ghost.state, ghost.name)
            for it in state.ghosts
        )
        for ghost in plain.ghosts
    )


def measure(name, stills, seeds):
    outcomes, by_tint, scores = Counter(), defaultdict(list), []
    for seed, still in zip(seeds, stills, strict=False):
        screen, plain_screen = Screen.random(seed, still.size), Screen(size=still.size)
        try:
            plain = calibrated(plain_screen.show(still.image))
        except NoGameError:
            outcomes["refused in a plain view too"] += 1
            continue
        try:
            finding = calibrated(screen.show(still.image))
        except NoGameError as refusal:
            outcomes["refused"] += 1
            print(f"  {seed} refused: {str(refusal)[:60]} {screen}", flush=True)
            continue
        outcome = outcome_of(finding, screen, plain, plain_screen)
        outcomes[outcome.partition(" by")[0]] += 1
        if outcome != "right":
            print(f"  {seed} {outcome}: {screen}", flush=True)
            continue
        state, expected = finding.examination.state, plain.examination.state
        by_tint[screen.tint].append(bool(sprites_agree(state, expected)))
        scores.append(state.score == expected.score)
    print(f"{name}: {dict(outcomes)}")
    shares = ", ".join(f"{tint} {sum(it)} of {len(it)}" for tint, it in sorted(by_tint.items()))
    print(f"  Sprites as in a plain view, by tint: {shares}. Score: {sum(scores)} of {len(scores)}")


def stills(views: int = 300, games: int = 0, seed: int = FIRST_SEED):
    """Calibrates each view from one still. Half are of the cartridge, and half of the remake.

    --games adds generated games, which have their own mazes, art and colours.
    """
    half = views // 2
    measure("Cartridge", cartridge_stills(seed), range(seed, seed + half))
    measure("Remake", remake_stills(seed), range(seed + half, seed + 2 * half))
    measure("Generated games", generated_stills(seed), range(seed, seed + games))


def speed():
    """The CPU time of a frame through the lens, in ms."""

    def reading(still, screen):
        image, lens = screen.show(still.image), Lens()
        lens.look(image)
        return partial(lens.look_inside, crop(image, lens.box))

    games = {
        "Cartridge": next(cartridge_stills(0))._replace(size=(640, 420)),
        "Remake": next(remake_stills(0))._replace(size=(448, 576)),
    }
    screens = SCREENS.values()
    calls = [reading(it, replace(each, size=it.size)) for each in screens for it in games.values()]
    # The least of three, since the first call pays for the cache that its forerunner filled.
    timed = partial(repeat, number=1, repeat=3, timer=thread_time)
    seconds = np.median([[min(timed(call)) for call in calls] for _ in range(100)], axis=0)
    print_table(
        {"View": name} | {game: f"{1000 * each:.2f}" for game, each in zip(games, row, strict=True)}
        for name, row in zip(SCREENS, seconds.reshape(len(SCREENS), -1), strict=True)
    )


def footage(clips: Path = CLIPS):
    """How well the remake's labelled clips are tracked, as one lens goes from maze to maze."""

    def row(name, screen):
        screen, lens, tally = replace(screen, size=(448, 576)), Lens(), Tally()
        for clip in sorted(clips.glob("*.mkv")):
            tracker = Tracker()
            for image, label in labelled_images(clip):
                frame = lens.frame(screen.show(image), label["f"] / 60)
                tally.add(tracker.update(frame, Joystick.NOOP), label)
        shares = {what: f"{tally.share(what):.1%}" for what in ("frames", "pills", "panel")}
        return {"View": name, "Pictures": tally.tried["frames"], **shares}

    print_table(starmap(row, SCREENS.items()))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    main(stills, speed, footage)
