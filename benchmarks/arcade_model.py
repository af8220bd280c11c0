"""The arcade's forward model against frame-by-frame traces of the remake.

    python benchmarks/arcade_model.py --traces DIR

DIR holds `*.jsonl.gz` files with the remake's state on each frame. The tracker is given only what
a picture would show. The model runs on from the tracker's belief, with her true joystick.
"""

import argparse
import gzip
import json
import math
from pathlib import Path

import numpy as np

from mspacbot.core.compiled import copy_records
from mspacbot.core.joystick import Direction, Joystick
from mspacbot.core.state import Ghost, GhostState, Player
from mspacbot.editions.arcade.lattice import TILE, on_nodes
from mspacbot.editions.arcade.layouts import PILL, POWER_PILL, known_maze, layout_cells
from mspacbot.editions.arcade.model import advance
from mspacbot.editions.arcade.tiles import TILES, WAYS, exits_of, past_middle
from mspacbot.editions.arcade.world import GHOST_NAMES, PINK, from_screen, to_screen
from mspacbot.vision.arcade.reading import Banner, Reading
from mspacbot.vision.arcade.track.tracker import Tracker

AHEAD_FRAMES = 120
WAYS_BY_LETTER = {way.name[0]: way for way in Direction}
LOOKS = dict(zip(("normal", "blue", "white", "eyes"), GhostState, strict=True))


def traces_in(folder):
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            yield [json.loads(line) for line in lines]


def stick_of(frame):
    return Joystick.toward(WAYS_BY_LETTER.get(frame["pac"]["input"]))


def reading_of(frame, uneaten):
    maze, cells, her = known_maze(frame["maze"]), layout_cells(frame["maze"]), frame["pac"]
    ghosts = [
        Ghost(
            name if ghost["look"] == "normal" else None,
            ghost["x"],
            ghost["y"],
            LOOKS[ghost["look"]],
            WAYS_BY_LETTER[ghost["face"]] if ghost["look"] in ("normal", "eyes") else None,
        )
        for name, ghost in zip(GHOST_NAMES, frame["ghosts"], strict=True)
        if ghost["look"] in LOOKS and 0 <= ghost["x"] < 224
    ]
    is_paused = frame["phase"] == "ghost_eaten_pause"
    shows_her = her["drawn"] and not is_paused and 0 <= her["x"] < 224
    return Reading(
        maze,
        *(on_nodes(maze, uneaten & (cells == kind)) for kind in (PILL, POWER_PILL)),
        player=Player(her["x"], her["y"], WAYS_BY_LETTER[her["dir"]]) if shows_her else None,
        ghosts=tuple(sorted(ghosts, key=lambda ghost: (ghost.y, ghost.x))),
        level_fruits=min(frame["level"], 7),
        banner=Banner.READY if frame["phase"] in ("player_one", "ready") else None,
        ghost_points=(her["x"], her["y"]) if is_paused else None,
    )


def beliefs(trace):
    """The traces do not list the pills, but she eats each one whose tile she enters."""
    tracker, uneaten = Tracker(), np.ones(layout_cells(1).shape, dtype=bool)
    # A trace begins at its level. In a game the tracker counts the levels as they pass.
    saved = tracker.save()
    saved["scorekeeper"]["level"] = trace[0]["level"]
    tracker.restore(saved)
    for frame in trace:
        if 0 <= frame["pac"]["x"] < 224:
            uneaten[frame["pac"]["y"] // TILE, frame["pac"]["x"] // TILE] = False
        state = tracker.follow(reading_of(frame, uneaten), frame["f"] / 60, stick_of(frame))
        yield state.inferred.worlds


def is_random(frame, index):
    ghost = frame["ghosts"][index]
    is_wandering = index <= PINK and frame["ghost_cmd"] == "scatter"
    return ghost["mode"] == "outside" and (ghost["scared"] or is_wandering)


def is_choosing(before, after, exits):
    """Whether a ghost has just passed the middle of the tile before a junction."""
    (x, y), way = from_screen(after["x"], after["y"]), WAYS_BY_LETTER[after["dir"]]
    earlier = past_middle(*from_screen(before["x"], before["y"]), int(way))
    has_passed = past_middle(x, y, int(way)) > 0 and (earlier <= 0 or before["dir"] != after["dir"])
    ways = exits[TILES, y // TILE + way.dy, (x // TILE + way.dx) % exits.shape[-1]] & WAYS
    return has_passed and after["mode"] in ("outside", "going_home") and ways.bit_count() > 2


def turns(trace, worlds, exits):
    """For each choice at a junction outside random modes: whether the model made the same."""
    for before, after, belief in zip(trace, trace[1:], worlds, strict=False):
        world = copy_records(belief)[0]
        advance(world, exits, stick_of(after).value)
        for index, (was, ghost) in enumerate(zip(before["ghosts"], after["ghosts"], strict=True)):
            if is_choosing(was, ghost, exits) and not is_random(after, index):
                yield world.gaze[index] == WAYS_BY_LETTER[ghost["face"]]


def errors(trace, worlds, exits):
    """For each stretch of play with no random mode: how far off her and each ghost end up."""
    is_plain = [
        frame["phase"] == "play" and not any(is_random(frame, index) for index in range(4))
        for frame in trace
    ]
    for start in range(len(trace) - AHEAD_FRAMES):
        if all(is_plain[start : start + AHEAD_FRAMES + 1]):
            world = copy_records(worlds[start])[0]
            for frame in trace[start + 1 : start + AHEAD_FRAMES + 1]:
                advance(world, exits, stick_of(frame).value)
            places = map(
                to_screen, (world.x, *world.ghost_x[: world.ghosts]), (world.y, *world.ghost_y)
            )
            yield [
                abs(math.remainder(x - true["x"], world.width)) + abs(y - true["y"])
                for (x, y), true in zip(places, (frame["pac"], *frame["ghosts"]), strict=True)
            ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, required=True)
    right, off = [], []
    for trace in traces_in(parser.parse_args().traces):
        worlds, exits = list(beliefs(trace)), exits_of(known_maze(trace[0]["maze"]))
        right += turns(trace, worlds, exits)
        off += errors(trace, worlds, exits)
    worst = np.max(off, axis=1)
    print(f"Turns right outside random modes: {sum(right):,} of {len(right):,}")
    print(
        f"After {AHEAD_FRAMES} frames, from {len(off):,} starts: she and all four ghosts within "
        f"2 pixels on {np.mean(worst <= 2):.2%}, and exact on {np.mean(worst == 0):.2%}. "
        f"Mean error {np.mean(off):.3f} pixels, worst {worst.max():.0f}"
    )


if __name__ == "__main__":
    main()
