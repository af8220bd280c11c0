"""The reader against the cartridge's memory, and its speed beside OCAtari's vision mode.

python benchmarks/reader.py accuracy [--frames N] [--seed N] [--every N] [--first N]
    [--pooling max|mean] [--ghosts N] [--no-keys]
python benchmarks/reader.py accuracy --bot [--frames N] [--seed N] [--every N]
pip install --no-deps ocatari scikit-image lazy-loader scipy termcolor
python benchmarks/reader.py speed
"""

import argparse
import time

from accuracy import POOLINGS, Viewing, game_by_bot, judge, tour

from mspacbot.bot import Bot
from mspacbot.core.joystick import Joystick
from mspacbot.devices.console import Console
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.lens import Lens


def accuracy(options):
    viewing = Viewing(options.every, options.first, options.pooling, options.ghosts, options.keys)
    if options.bot:
        result = judge(game_by_bot(options.frames, options.seed, options.every))
    else:
        result = judge(tour(options.frames, options.seed, viewing))
    print("pictures of play, by maze:", dict(sorted(result.mazes.items())))
    for check, tried in result.tried.items():
        print(f"{check}: {result.share_right(check):.3%} ({result.wrong[check]} wrong of {tried})")
    wrong = result.pictures[True, True] + result.pictures[True, False]
    print(f"doubted: {result.share_doubted():.2%} of {result.pictures.total()} pictures")
    print(f"doubted: {result.share_doubted(True):.0%} of the {wrong} with her or a ghost wrong")


def speed(options):
    from ocatari.ram.extract_ram_info import init_objects
    from ocatari.vision.extract_vision_info import detect_objects_vision

    console, bot, game = Console(options.seed, sticky=0.25), Bot("planner"), []
    stick = Joystick.NOOP
    for _ in range(3000):
        console.advance(stick)
        game.append((console.screen(), stick))
        stick = bot.act(game[-1][0])
    objects = init_objects("MsPacman", True, vision=True)
    detect_objects_vision(objects, game[0][0], "MsPacman", True)  # The bot has warmed ours.
    # Taking turns, each finds the processor's caches full of the other's code.
    for manner, stretch in (("Frame by frame in turn", 1), ("Each by itself", len(game))):
        lens, tracker, ours, theirs = Lens(None), Tracker(), 0.0, 0.0
        for first in range(0, len(game), stretch):
            frames, start = game[first : first + stretch], time.thread_time()
            for index, (image, held) in enumerate(frames, first):
                tracker.update(lens.frame(image, index / 60), held)
            middle = time.thread_time()
            for image, _ in frames:
                detect_objects_vision(objects, image, "MsPacman", True)
            ours, theirs = ours + middle - start, theirs + time.thread_time() - middle
        print(
            f"{manner}: mspacbot {ours / len(game) * 1e3:.3f} ms from RGB to a tracked state, "
            f"OCAtari's vision mode {theirs / len(game) * 1e3:.3f} ms ({theirs / ours:.1f} times)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--frames", type=int, default=130_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, help="Read only each Nth frame.")
    parser.add_argument("--first", type=int, default=0, help="Begin at this frame, below --every.")
    parser.add_argument("--pooling", choices=POOLINGS, help="Make each image of two frames.")
    parser.add_argument("--ghosts", type=int, choices=range(1, 5), default=4)
    parser.add_argument("--no-keys", dest="keys", action="store_false", help="As in a video.")
    parser.add_argument("--bot", action="store_true", help="A plain game through Bot.")
    arguments = parser.parse_args()
    {"accuracy": accuracy, "speed": speed}[arguments.what](arguments)
