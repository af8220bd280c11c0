"""How well simulated games are read in arts that the reader is not given.

    python -m benchmarks.arcade_arts [--arts boxy bold] [--spoilers sharp soft] [--frames 1500]

A game is drawn from each of four levels, one for each maze, and every third frame is read.
Each game begins with nothing learnt, and no tracker helps.
"""

import argparse
from collections import Counter
from functools import cache
from itertools import product

import cv2

from benchmarks.arts import ARTS, SPOILERS, image_of
from mspacbot.agents.registry import create_agent
from mspacbot.bench.simulation import reading_of
from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Joystick
from mspacbot.editions.arcade.game import SimulatedGame
from mspacbot.loop import Pipeline
from mspacbot.vision.arcade.art import remake_art
from mspacbot.vision.arcade.learner import ArtLearner
from mspacbot.vision.arcade.reader import read_picture
from mspacbot.vision.arcade.tracker import Tracker
from mspacbot.vision.lens import Lens

LEVELS = 1, 3, 6, 10
CLEAR_PIXELS = 8
"""A sprite is judged if no other is nearer, and its middle is in the picture."""
COLUMNS = (
    "maze",
    "her",
    "ghosts",
    "fruit",
    "on the pixel",
    "gaze",
    "pills",
    "none invented",
    "no doubt",
)


@cache
def game_of(level, frames, seed=0):
    """What every third frame truly shows."""
    game, tracker, stick = SimulatedGame(seed, level), Tracker(), Joystick.NOOP
    pipeline, truths = Pipeline(create_agent("classic")), []
    while game.frames < frames and not game.is_over:
        truths.append(reading_of(game))
        stick = pipeline.decide(tracker.follow(truths[-1], game.frames / 60, stick)).move
        game.advance(stick)
    return truths[::3]


def gap(one, other):
    return max(abs(one.x - other.x), abs(one.y - other.y))


def sprites_of(reading):
    """Each with its column and what it is."""
    if reading.player:
        yield "her", None, reading.player
    if reading.fruit:
        yield "fruit", reading.fruit.kind, reading.fruit
    for ghost in reading.ghosts:
        yield "ghosts", ghost.name if ghost.state == "normal" else ghost.state, ghost


def verdicts(read, truth):
    """Pairs of a column and whether one thing was right."""
    yield "maze", read is not None and read.maze is truth.maze
    if read is None or read.maze is not truth.maze:
        return
    seen, shown = list(sprites_of(read)), list(sprites_of(truth))
    for column, what, sprite in shown:
        if 0 <= sprite.x < 224 and sum(gap(sprite, s) < CLEAR_PIXELS for *_, s in shown) == 1:
            near = [s for *kind, s in seen if kind == [column, what] and gap(s, sprite) <= 3]
            yield column, bool(near)
            if near and column != "fruit":
                yield "on the pixel", gap(near[0], sprite) == 0
            if near and column == "ghosts" and not sprite.is_edible:
                yield "gaze", near[0].direction == sprite.direction
    yield (
        "none invented",
        all(
            any(kind == column and gap(s, sprite) <= 6 for kind, _, s in shown)
            for column, _, sprite in seen
        ),
    )
    places = [(s.x, s.y) for *_, s in shown] or [(-99, -99)]
    is_clear = abs(truth.maze.centres[:, None] - places).max(axis=2).min(axis=1) > 14
    is_wrong = (read.pills != truth.pills) | (read.power_pills != truth.power_pills)
    yield "pills", bool(truth.banner or truth.ghost_points) or not is_wrong[is_clear].any()
    yield "no doubt", not read.has_strange_pixels


def measure(art, spoil, options):
    """Counts of right and wrong by column."""
    counts = Counter()
    for level in LEVELS:
        lens, read = Lens(), read_picture if options.no_learning else ArtLearner(remake_art()).read
        for truth in game_of(level, options.frames):
            try:
                reading = read(lens.look(spoil(image_of(truth, art, options.walls))))
            except NoGameError:
                reading = None
            counts.update(verdicts(reading, truth))
    return counts


def share(counts, column):
    return counts[column, True] / max(counts[column, True] + counts[column, False], 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arts", nargs="+", choices=ARTS, default=list(ARTS))
    parser.add_argument("--spoilers", nargs="+", choices=SPOILERS, default=list(SPOILERS))
    parser.add_argument("--walls", choices=("thin", "thick", "white", "lines"), default="thick")
    parser.add_argument("--frames", type=int, default=1500)
    parser.add_argument("--no-learning", action="store_true")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    print("| Per cent right |", " | ".join(COLUMNS), "|")
    print("| --- " * (len(COLUMNS) + 1) + "|")
    for art, spoiler in product(options.arts, options.spoilers):
        counts = measure(ARTS[art], SPOILERS[spoiler], options)
        cells = (f"{100 * share(counts, column):.1f}" for column in COLUMNS)
        print(f"| {art}, {spoiler} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
