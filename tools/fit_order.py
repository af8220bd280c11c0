"""Find the order of a frame's updates that best explains traces of the remake.

    python -m tools.fit_order --traces DIR

Each order runs the model's parts for one frame, from the tracker's belief on every frame of play.
It fails if an order misses fewer frames than `model.advance`.
"""

import argparse
from itertools import pairwise, product
from pathlib import Path

from benchmarks.arcade_model import WAYS_BY_LETTER, beliefs, is_random, stick_of, traces_in
from mspacbot.core.compiled import copy_records
from mspacbot.editions.arcade import ghosts, model, pen
from mspacbot.editions.arcade.layouts import known_maze
from mspacbot.editions.arcade.tiles import exits_of
from mspacbot.editions.arcade.world import to_screen
from mspacbot.editions.worlds import CAUGHT, GHOSTS

# H is a pixel of hers and G one of each ghost's; M tests for meetings; T is the timers and the pen.
MOVES = ("HMGMHMGM", "GMHMGMHM", "HGMHGM", "HMGHMG", "HHMGGM", "HHGGM")


def advance_in(order):
    def advance(world, exits, stick):
        for index, part in enumerate(order):
            pixel, has_met = order[:index].count(part), world.pause_frames or world.outcome
            if part == "T":
                ghosts.run_timers(world)
                pen.release_ghosts(world)
                ghosts.speed_up_red(world)
            elif part == "H" and not has_met:
                model.move_player(world, exits, stick, pixel)
            elif part == "G" and not has_met:
                for ghost in range(GHOSTS):
                    ghosts.move_ghost(world, exits, ghost, pixel)
            elif not has_met:
                model.meet_ghosts(world)

    return advance


def shows(world, frame):
    """Ghosts that turn at random are left out."""
    found = [to_screen(world.x, world.y), world.pause_frames > 0, world.outcome == CAUGHT]
    her, phase = frame["pac"], frame["phase"]
    true = [(her["x"], her["y"]), phase == "ghost_eaten_pause", phase == "dying"]
    for index, ghost in enumerate(frame["ghosts"]):
        if not is_random(frame, index):
            found += [to_screen(world.ghost_x[index], world.ghost_y[index]), world.gaze[index]]
            true += [(ghost["x"], ghost["y"]), WAYS_BY_LETTER[ghost["face"]]]
    scared = [each["scared"] for each in frame["ghosts"]]
    return found == true and world.edible[: world.ghosts].tolist() == scared


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=Path, required=True)
    cases = [
        (belief, exits_of(known_maze(after["maze"])), after)
        for trace in traces_in(parser.parse_args().traces)
        for (before, after), belief in zip(pairwise(trace), beliefs(trace), strict=False)
        if before["phase"] == "play"
    ]
    orders = [form.format(moves) for form, moves in product(("T{}", "{}T"), MOVES)]
    misses = {}
    for name, advance in ({"model": model.advance} | {o: advance_in(o) for o in orders}).items():
        misses[name] = 0
        for belief, exits, after in cases:
            advance(world := copy_records(belief)[0], exits, stick_of(after).value)
            misses[name] += not shows(world, after)
        print(f"{name}: {misses[name]} of {len(cases):,} frames missed")
    if min(misses.values()) < misses["model"]:
        raise SystemExit("The model's order is not the best.")


if __name__ == "__main__":
    main()
