"""How well the arcade game is read in labelled clips, at several scales.

    python benchmarks/arcade_reader.py --clips DIR [--only '*_b']

Each clip is a NAME.mkv at scale 2 with a NAME.jsonl of labels, and is resampled to each scale.
"""

import argparse
import json
import time
from collections import Counter
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np

from mspacbot.core.joystick import Direction, Joystick
from mspacbot.devices.files import read_images
from mspacbot.editions.arcade.edition import ARCADE
from mspacbot.editions.arcade.lattice import on_nodes
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, known_maze, layout_cells
from mspacbot.vision.arcade.track.tracker import Tracker
from mspacbot.vision.lens import Lens

STATES = {"normal": "normal", "blue": "edible", "white": "flashing", "eyes": "eyes"}
NAMES = {"blinky": "red", "pinky": "pink", "inky": "cyan", "sue": "orange"}
WAYS = {way.name[0]: way for way in Direction}
NEAR_PIXELS = 3


def labelled_images(clip, scale=2):
    labels = map(json.loads, clip.with_suffix(".jsonl").read_text().splitlines())
    way = cv2.INTER_AREA if scale < 2 else cv2.INTER_LINEAR
    for (image, _), label in zip(read_images(clip), labels, strict=True):
        yield cv2.resize(image, None, fx=scale / 2, fy=scale / 2, interpolation=way), label


def gap(sprite, truth):
    return np.hypot(sprite.x - truth["x"], sprite.y - truth["y"]) if sprite else np.inf


def is_in_view(truth):
    return bool(truth) and truth.get("drawn", True) and 0 <= truth["x"] < ARCADE.width


def true_pills(label):
    cells = layout_cells(label["maze"])
    remains = np.isin(cells, (PILL, POWER_PILL))
    remains[remains] = [digit == "1" for digit in label["pills"]]
    maze = known_maze(label["maze"])
    return on_nodes(maze, remains & (cells == PILL)), on_nodes(
        maze, remains & (cells == POWER_PILL)
    )


def pair_ghosts(ghosts, truths):
    """For each labelled ghost, the one read for it or `None`, so that most pairs agree."""

    def cost(ghost, truth):
        is_other = not ghost or ghost.state != STATES[truth["look"]]
        is_misnamed = ghost and ghost.name not in (None, NAMES[truth["name"]])
        return min(gap(ghost, truth), 9) + 9 * is_other + bool(is_misnamed) / 2

    choices = permutations([*ghosts, *[None] * (len(truths) - len(ghosts))], len(truths))
    return min(choices, key=lambda choice: sum(map(cost, choice, truths)))


class Tally:
    """Takes a `Reading` or a `GameState`."""

    def __init__(self):
        self.right, self.tried = Counter(), Counter()

    def share(self, what):
        return self.right[what] / self.tried[what]

    def add(self, seen, label):
        is_same_maze = seen is not None and seen.maze is known_maze(label["maze"])
        self._note("maze", is_same_maze)
        if not is_same_maze:
            self._note("frames", False)
            return
        self._note("frames", self._add_her(seen.player, label) & self._add_ghosts(seen, label))
        if is_in_view(fruit := label["fruit"]):
            is_near = gap(seen.fruit, fruit) <= NEAR_PIXELS
            self._note("fruit", is_near and seen.fruit.kind == fruit["name"])
        pills, power_pills = true_pills(label)
        wrong = np.count_nonzero((seen.pills != pills) | (seen.power_pills != power_pills))
        self._note("pills", len(label["pills"]) - wrong, len(label["pills"]))
        self._note("panel", (seen.score, seen.lives) == (label["score"], label["lives"]))

    def _add_her(self, player, label):
        if not is_in_view(label["pac"]):
            return True
        self._note("her exact", gap(player, label["pac"]) == 0)
        return gap(player, label["pac"]) <= NEAR_PIXELS

    def _add_ghosts(self, seen, label):
        """Of ghosts at the very same place only one is visible."""
        truths = [ghost for ghost in label["ghosts"] if ghost["look"] != "hidden"]
        found = Counter()
        for ghost, truth in zip(pair_ghosts(seen.ghosts, truths), truths, strict=True):
            if not is_in_view(truth):
                continue
            is_right = gap(ghost, truth) <= NEAR_PIXELS and ghost.state == STATES[truth["look"]]
            self._note("ghosts", is_right)
            found[truth["x"], truth["y"]] += is_right
            if is_right:
                self._add_details(ghost, truth)
        return all(found.values())

    def _add_details(self, ghost, truth):
        self._note("ghosts exact", gap(ghost, truth) == 0)
        if truth["look"] in ("normal", "eyes"):
            self._note("others exact", gap(ghost, truth) == 0)
            gaze = ghost.direction if ghost.gaze is None else ghost.gaze
            self._note("gaze", gaze == WAYS[truth["face"]])
        if ghost.name:
            self._note("names", ghost.name == NAMES[truth["name"]])

    def _note(self, what, right, tried=1):
        self.right[what] += int(right)
        self.tried[what] += tried


ROWS = {
    "frames": "Frames with her and each visible ghost within 3 pixels, in the right state",
    "ghosts": "Ghosts, counting those wholly under another",
    "pills": "Pills and power pills, even those under a sprite",
    "her exact": "Her, on the very pixel",
    "ghosts exact": "Of ghosts found: on the very pixel",
    "others exact": "The same, without edible and flashing ones",
    "gaze": "Of those: where the eyes point",
    "names": "Of ghosts named: the right name",
    "fruit": "Fruit: kind, and within 3 pixels",
    "panel": "Score and lives",
    "maze": "Maze",
}


def measure(clips, scale):
    read, tracked, seconds = Tally(), Tally(), []
    for clip in clips:
        lens, tracker = Lens(), Tracker()
        for image, label in labelled_images(clip, scale):
            began = time.thread_time()
            reading = tracker.reader.read(lens.look(image))
            read_at = time.thread_time()
            state = tracker.follow(reading, label["f"] / ARCADE.frames_per_second, Joystick.NOOP)
            seconds.append((read_at - began, time.thread_time() - began))
            read.add(reading, label)
            tracked.add(state, label)
    return read, tracked, np.array(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=Path, required=True)
    parser.add_argument("--only", default="*", help="a pattern for the clips' names")
    parser.add_argument("--scales", type=float, nargs="+", default=[1.5, 2, 2.5, 3])
    options = parser.parse_args()
    clips = sorted(options.clips.glob(f"{options.only}.mkv"))
    if not clips:
        parser.error(f"{options.clips} holds no {options.only}.mkv")
    cv2.setNumThreads(1)
    read, tracked, seconds = zip(*(measure(clips, scale) for scale in options.scales), strict=True)
    print(f"{len(seconds[0])} frames.\n")
    heads = (
        f"{how}, scale {scale:g}" for how in ("Tracked", "One picture") for scale in options.scales
    )
    print("| Right |", " | ".join(heads), "|")
    print("| --- " * (2 * len(options.scales) + 1) + "|")
    for what, title in ROWS.items():
        cells = (f"{each.share(what):.2%}" for each in (*tracked, *read) if each.tried[what])
        print(f"| {title} |", " | ".join(cells), "|")
    for title, percent in (("median", 50), ("99th percentile", 99)):
        times = 1000 * np.percentile(seconds, percent, axis=1).T[::-1].ravel()
        print(f"| CPU ms a frame, {title} |", " | ".join(f"{each:.2f}" for each in times), "|")


if __name__ == "__main__":
    main()
