"""How well the panel is read in generated games, which are played at random.

    python -m benchmarks.scores [--games 100] [--seed 2000]

The reader is told where the maze is. Each picture in which the score or the lives changed counts.
"""

import argparse
import random
from collections import Counter, defaultdict

import numpy as np

from mspacbot.bench.generated.game import GeneratedGame
from mspacbot.bench.generated.screen import Screen
from mspacbot.core.arrays import Box
from mspacbot.core.joystick import Joystick
from mspacbot.vision.arcade.panel.reader import PanelReader, surroundings
from mspacbot.vision.arcade.panel.text import cut

FRAMES, MOST_HIDDEN_PILLS = 3000, 3
VERDICTS = "Right", "Right, doubted", "Absent", "Wrong, doubted", "Wrong"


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
                cut(screen.image(), box), maze.moved(-box.left, -box.top), pitch, pills
            )
        if frame % 12 == 0:
            stick = dice.choice([Joystick.UP, Joystick.DOWN, Joystick.LEFT, Joystick.RIGHT])
        game.advance(stick)


def verdict(read, truth, is_doubted=False):
    if read is None:
        return "Right" if truth is None else "Absent"
    return ("Right" if read == truth else "Wrong") + ", doubted" * is_doubted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2000, help="the first")
    arguments, tallies = parser.parse_args(), defaultdict(Counter)
    for seed in range(arguments.seed, arguments.seed + arguments.games):
        game = GeneratedGame.of(seed)
        screen = Screen.of(game, seed)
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
    print(f"| Figure | Pictures | {' | '.join(VERDICTS)} |\n{'| --- ' * 7}|")
    for name, tally in sorted(tallies.items()):
        shares = (f"{tally[each] / tally.total():.1%}" for each in VERDICTS)
        print(f"| {name} | {tally.total()} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
