"""Two stages of the arcade's reader, each by itself, judged on generated games."""

import random
import time
from collections import Counter, defaultdict

import cv2
import numpy as np

from benchmarks.harness import main, print_table
from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.core.arrays import Box
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.vision.arcade.find.board import find_board
from mspacbot.vision.arcade.panel.reader import PanelReader, surroundings
from mspacbot.vision.place import crop

FRAMES, MOST_HIDDEN_PILLS = 3000, 3
VERDICTS = "Right", "Right, doubted", "Absent", "Wrong, doubted", "Wrong"


def generated_games(first_seed, count):
    for seed in range(first_seed, first_seed + count):
        yield (game := GeneratedGame.of(seed)), Screen.of(game, seed)


def background_of(game, screen):
    while game.phase is not Phase.PLAY:
        game.advance(Joystick.NOOP)
    images = []
    for stick in (Joystick.LEFT, Joystick.UP, Joystick.RIGHT, Joystick.DOWN, Joystick.LEFT):
        for _ in range(24):
            game.advance(stick)
        images.append(screen.image().copy())
    return np.partition(images, 2, axis=0)[2]


def is_right(found, board):
    layers = ("floor", "pen", "door")
    return bool(found) and all(np.array_equal(getattr(found, n), getattr(board, n)) for n in layers)


def seconds_at_1080p(image):
    scale = min(1920 / image.shape[1], 1080 / image.shape[0])
    large = cv2.resize(image, None, fx=scale, fy=scale)
    screen = np.pad(large, ((0, 1080 - len(large)), (0, 1920 - large.shape[1]), (0, 0)))
    began = time.thread_time()
    find_board(screen)
    return time.thread_time() - began


def boards(games: int = 200, seed: int = 0):
    """How often the floor, tunnels, pen and door are all found rightly, and how long that takes.

    The first picture has the sprites at their start, and often READY over the maze. The background
    is the median of five pictures from the first two seconds of play.
    """
    right, seconds = Counter(), []
    cv2.setNumThreads(1)
    for index, (game, screen) in enumerate(generated_games(seed, games)):
        first = screen.image().copy()
        for name, image in (("first picture", first), ("background", background_of(game, screen))):
            right[name] += is_right(find_board(image), game.board)
        seconds += [seconds_at_1080p(first)] if index % 10 == 0 else []
    for name, count in right.items():
        print(f"Right in the {name}: {count} of {games}")
    print(f"CPU time in a 1920×1080 picture, slowest of {len(seconds)}: {max(seconds):.2f} s")


def readings(game, screen):
    """The figures, each time that they should change."""
    dice, pitch, last = random.Random(0), np.array(screen.tiles[2:]), None
    maze = Box(
        *screen.tiles[:2], *np.rint(pitch * game.board.floor.shape[::-1]).astype(int).tolist()
    )
    box, reader = surroundings(screen.image(), maze, pitch), PanelReader(None)
    for frame in range(FRAMES):
        if last != (last := (game.score, game.lives)):
            pills = int(game.pills.sum()) - dice.randint(0, MOST_HIDDEN_PILLS)
            yield reader.read(
                crop(screen.image(), box), maze.moved(-box.left, -box.top), pitch, pills
            )
        if frame % 12 == 0:
            stick = dice.choice([Joystick.UP, Joystick.DOWN, Joystick.LEFT, Joystick.RIGHT])
        game.advance(stick)


def verdict(read, truth, is_doubted=False):
    if read is None:
        return "Right" if truth is None else "Absent"
    return ("Right" if read == truth else "Wrong") + ", doubted" * is_doubted


def panel(games: int = 100, seed: int = 2000):
    """How well the score and the lives are read, in games that are played at random.

    The reader is told where the maze is. Each picture in which either figure changed counts.
    """
    tallies = defaultdict(Counter)
    for game, screen in generated_games(seed, games):
        art = screen.art
        score = "labelled" if art.score_label else "with no label"
        lives = "as icons" if art.has_life_icons else "as a number"
        has_lives = art.lives_side and (game.lives or not art.has_life_icons)
        for figures in readings(game, screen):
            truth = game.score if art.score_side else None
            last = verdict(figures.score, truth, figures.has_strange_digits)
            tallies[f"Score {score if art.score_side else 'not shown'}"][last] += 1
            spare = verdict(figures.lives, game.lives if has_lives else None)
            tallies[f"Lives {lives if has_lives else 'not shown'}"][spare] += 1
        tallies["Score in a game's last picture"][last] += 1
    print_table(
        {"Figure": name, "Pictures": tally.total()}
        | {each: f"{tally[each] / tally.total():.1%}" for each in VERDICTS}
        for name, tally in sorted(tallies.items())
    )


if __name__ == "__main__":
    main(boards, panel)
