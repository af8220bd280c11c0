"""How well labelled stills of arcade programs are read, each with no profile.

    python benchmarks/arcade_stills.py FOLDER

The folder's index.json gives each file's labels, in the file's own pixels. A file without labels
must be refused. Files whose names begin with "atari" are left out.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.devices.files import read_images
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens

NEAR_PIXELS = 3.5
"""Of the game's. The labels are good to about 2."""


def faults_of(state, labels, place):
    def is_at(sprite, label):
        # A sprite's middle is the top right corner of the pixel that is its place.
        x, y = (np.array([label["x"], label["y"]]) - place[:2]) / place[2:] - (1, 0)
        return np.hypot(sprite.x - x, sprite.y - y) <= NEAR_PIXELS

    def agree(sprite, label):
        return is_at(sprite, label) if sprite and label else not sprite and not label

    if (state.maze and state.maze.number) != labels["maze"]:
        yield "maze"
    if not agree(state.player, labels["her"]):
        yield f"her: {state.player}"
    fruit = state.fruit
    if not agree(fruit, labels["fruit"]) or (fruit and fruit.kind != labels["fruit"]["kind"]):
        yield f"fruit: {fruit}"
    left = list(state.ghosts)
    for label in labels["ghosts"]:
        alike = [each for each in left if each.state == label["state"] and is_at(each, label)]
        if named := [each for each in alike if each.name in (None, label["colour"])]:
            left.remove(named[0])
        else:
            yield f"no {label['colour']} ghost"
    yield from (f"invented: {ghost[:4]}" for ghost in left)
    for name, read in (("score", state.score), ("spare_lives", state.lives)):
        if labels[name] not in (None, read):
            yield f"{name}: {read}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
    right = doubted = labelled = 0
    for name, entry in index.items():
        if name.startswith("atari"):
            continue
        labelled += "labels" in entry
        lens = Lens()
        try:
            picture = lens.look(next(read_images(folder / name))[0])
        except NoGameError as refusal:
            print(f"{name}: refused. {refusal}")
            continue
        state = Tracker().update(Frame(picture, 0.0, lens.edition), Joystick.NOOP)
        labels = entry.get("labels")
        faults = (
            list(faults_of(state, labels, lens.normaliser.place)) if labels else ["not refused"]
        )
        right, doubted = right + (not faults), doubted + bool(state.doubts)
        pills = f"{state.pills.sum()} pills, {state.power_pills.sum()} power pills"
        print(f"{name}: {'; '.join(faults) or 'right'} ({'; '.join([pills, *state.doubts])})")
    print(f"\n{right} of {labelled} labelled stills are right; {doubted} have a doubt.")


if __name__ == "__main__":
    main()
