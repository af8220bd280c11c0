"""Fit the arcade's strides to frame-by-frame traces of the remake.

    python -m tools.fit_strides --traces DIR

For each level and kind of mover, it takes the commonest step on each of the beat's 16 frames. It
prints `editions/arcade/strides.py`'s table, and fails if the model has another. It runs no model.
"""

import argparse
import json
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks.arcade_model import traces_in
from mspacbot.editions.arcade.strides import BEAT_FRAMES, TRACED

OPEN_FLOOR_X = range(48, 176)
"""No tunnel reaches this far in."""
CHEWING_FRAMES = 4


def pixels_between(before, after):
    """Cutting a corner, she makes a stride along both axes at once."""
    return max(abs(after["x"] - before["x"]), abs(after["y"] - before["y"]))


def ghost_kind(frame, ghost):
    if ghost["mode"] != "outside":
        return "eyes" if ghost["mode"] == "going_home" else ghost["mode"]
    if ghost["x"] not in OPEN_FLOOR_X:
        return "tunnel" if frame["level"] <= 3 and not 0 <= ghost["x"] < 224 else None
    if ghost["scared"]:
        return "edible"
    return f"red, hurry {frame['elroy']}" if ghost["name"] == "blinky" else "ghost"


def steps(trace):
    """The kind of mover, the frame of the beat and the pixels moved, for each plain step."""
    clock = fed_at = 0
    for before, after in pairwise(trace):
        if before["phase"] == "ready":
            clock = fed_at = 0
        if before["phase"] != "play" or after["phase"] == "dying":
            continue
        beat, clock = clock % BEAT_FRAMES, clock + 1
        fed_at = clock if after["dots_left"] != before["dots_left"] else fed_at
        if after["phase"] != "play":
            continue
        if clock - fed_at > CHEWING_FRAMES and not after["pac"]["stopped"]:
            kind = "her in fright" if after["energized"] else "her"
            yield kind, beat, pixels_between(before["pac"], after["pac"])
        for was, ghost in zip(before["ghosts"], after["ghosts"], strict=True):
            if (kind := ghost_kind(after, ghost)) and kind == ghost_kind(before, was):
                yield kind, beat, pixels_between(was, ghost)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, required=True)
    fitted = defaultdict(set)
    for trace in traces_in(parser.parse_args().traces):
        counts = defaultdict(lambda: defaultdict(Counter))
        for kind, beat, pixels in steps(trace):
            counts[kind][beat][pixels] += 1
        for kind, beats in sorted(counts.items()):
            if len(beats) == BEAT_FRAMES:
                commonest = [beats[beat].most_common(1)[0] for beat in range(BEAT_FRAMES)]
                strides, agreeing = zip(*commonest, strict=True)
                digits, total = "".join(map(str, strides)), sum(c.total() for c in beats.values())
                fitted[sum(strides)].add(digits)
                print(f"Level {trace[0]['level']}, {kind}: {digits}, {sum(agreeing)} of {total}")
    table = {speed: " or ".join(sorted(fitted[speed])) for speed in sorted(fitted)}
    print(json.dumps(table, indent=4))
    if table != TRACED:
        raise SystemExit("The model's strides differ from these.")


if __name__ == "__main__":
    main()
