"""How often the board of a generated game is found rightly, and how long that takes.

    python benchmarks/boards.py [--seed 0] [--games 200]

A board is right if its floor, tunnels, pen and door are, tile for tile. The first picture has the
sprites at their start, and often READY over the maze. The background is the median of five pictures
from the first two seconds of play.
"""

import argparse
import time
from collections import Counter

import cv2
import numpy as np

from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import Phase
from mspacbot.vision.arcade.find.board import find_board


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=200)
    options, right, seconds = parser.parse_args(), Counter(), []
    cv2.setNumThreads(1)
    for seed in range(options.seed, options.seed + options.games):
        screen = Screen.of(game := GeneratedGame.of(seed), seed)
        first = screen.image().copy()
        for name, image in (("first picture", first), ("background", background_of(game, screen))):
            right[name] += is_right(find_board(image), game.board)
        seconds += [seconds_at_1080p(first)] if seed % 10 == 0 else []
    for name, count in right.items():
        print(f"Right in the {name}: {count} of {options.games}")
    print(f"CPU time in a 1920×1080 picture, slowest of {len(seconds)}: {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
