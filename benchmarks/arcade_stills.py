"""How well labelled stills of arcade programs are read, each with no profile.

    python benchmarks/arcade_stills.py FOLDER [--within PIXELS] [--but PATTERN ...]

The folder's index.json gives each file's labels, in the file's own pixels. Files with no labels,
and those of the Atari 2600, are left out.
"""

import argparse
import json
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from mspacbot.core.errors import NoGameError
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GhostName
from mspacbot.devices.files import read_images
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens


def faults_of(state, labels, place, near_pixels):
    """Those in her, the ghosts and the score begin with a capital."""

    def is_at(sprite, label):
        # A sprite's middle is the top right corner of the pixel that is its place.
        x, y = (np.array([label["x"], label["y"]]) - place[:2]) / place[2:] - (1, 0)
        return np.hypot(sprite.x - x, sprite.y - y) <= near_pixels

    def agree(sprite, label):
        return is_at(sprite, label) if sprite and label else not sprite and not label

    if "maze" in labels and (state.maze and state.maze.number) != labels["maze"]:
        yield "maze"
    if not agree(state.player, labels["her"]):
        yield f"Her: {state.player}"
    fruit = state.fruit
    if not agree(fruit, labels["fruit"]) or (fruit and fruit.kind != labels["fruit"]["kind"]):
        yield f"fruit: {fruit}"
    left = list(state.ghosts)
    for label in labels["ghosts"]:
        near = sorted(
            (each for each in left if is_at(each, label)),
            key=lambda each: each.name != label["colour"],
        )
        if not near:
            yield f"No {label['colour']} ghost"
            continue
        left.remove(ghost := near[0])
        if ghost.state != label["state"] and not state.doubts:
            yield f"State of {label['colour']}: {ghost.state}"
        if label["colour"] in list(GhostName) and ghost.name not in (None, label["colour"]):
            yield f"name of {label['colour']}: {ghost.name}"
    yield from (f"invented: {ghost.state} at {ghost.x:g},{ghost.y:g}" for ghost in left)
    if labels["score"] not in (None, state.score):
        yield "no score" if state.score is None else f"Score: {state.score}"
    if labels["spare_lives"] not in (None, state.lives):
        yield f"lives: {state.lives}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--within", type=float, default=3.5, help="of the game's pixels; 8 a tile")
    parser.add_argument("--but", nargs="*", default=[], help="files to leave out")
    options = parser.parse_args()
    index = json.loads((options.folder / "index.json").read_text(encoding="utf-8"))
    results, doubted = [], 0
    for name, entry in index.items():
        if "labels" not in entry or any(fnmatch(name, each) for each in ["atari_*", *options.but]):
            continue
        lens = Lens()
        try:
            frame = lens.frame(next(read_images(options.folder / name))[0], 0.0)
            if frame.edition is not ARCADE:
                raise NoGameError("It is taken for the Atari 2600's.")
        except NoGameError as refusal:
            results.append([f"Refused. {refusal}"])
        else:
            state = Tracker().update(frame, Joystick.NOOP)
            place = lens.normaliser.place
            results.append(list(faults_of(state, entry["labels"], place, options.within)))
            doubted += bool(state.doubts)
        print(f"{name}: {'; '.join(results[-1]) or 'right'}")
    right = sum(not faults for faults in results)
    fair = sum(not any(fault[0].isupper() for fault in faults) for faults in results)
    print(f"\nOf {len(results)} stills, {right} are right in all, and {doubted} have a doubt.")
    print(f"{fair} have her and each ghost, and no wrong score.")


if __name__ == "__main__":
    main()
