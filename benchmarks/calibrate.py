"""How surely and how fast the cartridge's game is found and read with no profile."""

import json
import random
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from ale_py import ALEInterface, LoggerMode, roms
from typer import Option

from benchmarks.generated_layouts import Layout, clutter, play_clips
from benchmarks.harness import main
from mspacbot.bench.cartridge_judge import pixels_off
from mspacbot.calibrate.calibration import Calibration
from mspacbot.core.errors import NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.devices.files import read_images
from mspacbot.editions.atari.edition import ATARI
from mspacbot.editions.atari.lattice import PILL_COLUMNS, cells_of
from mspacbot.editions.atari.world import GHOST_NAMES
from mspacbot.vision.atari.track.tracker import Tracker
from mspacbot.vision.lens import Lens
from mspacbot.vision.place import crop

FIRST_SEED = 100_000
"""Development used seeds under 1,000."""
CLIP_FRAMES, SETTLING_FRAMES = 14, 6
"""Four ghosts that take turns need some frames to show themselves."""
PIXELS = 3


def checks(state, drawn, now):
    """Each is a name, how many were right, and how many there were."""
    if state.maze is None or state.maze.number != now.maze:
        yield from ((name, 0, 1) for name in ("her", "every ghost", "score and lives"))
        yield "pills", 0, 150
        return
    her = state.player
    yield "her", her is not None and pixels_off(drawn.player, her.x, her.y) <= PIXELS, 1
    found = []
    for index, name in enumerate(GHOST_NAMES):
        place = drawn.ghost(index)
        if not state.maze.in_pen(*place):
            near = [g for g in state.ghosts if pixels_off(place, g.x, g.y) <= PIXELS]
            found.append(bool(near))
            if drawn.ghost_state(index) == "normal":
                yield "ghosts' names", any(ghost.name is name for ghost in near), 1
    yield "every ghost", all(found), 1
    yield "score and lives", (state.score, state.lives) == (now.score, now.lives), 1
    pills = {(row, PILL_COLUMNS[index]) for row, index in zip(*now.pills.nonzero(), strict=True)}
    cells = zip(*(each.tolist() for each in cells_of(state.maze)), state.pills, strict=True)
    right = [((row, col) in pills) == is_read for row, col, is_read in cells if col in PILL_COLUMNS]
    yield "pills", sum(right), len(right)


class Tally:
    def __init__(self):
        self.right, self.tried = Counter(), Counter()

    def read(self, pictures, clip):
        tracker = Tracker()
        for index, (picture, (_, drawn, now)) in enumerate(zip(pictures, clip, strict=True)):
            state = tracker.update(Frame(picture, index / 60, ATARI), Joystick.NOOP)
            for name, right, tried in checks(state, drawn, now) if index >= SETTLING_FRAMES else ():
                self.right[name] += right
                self.tried[name] += tried

    def __str__(self):
        return ", ".join(f"{name} {self.right[name] / n:.2%}" for name, n in self.tried.items())


def look_or_blank(lens, image):
    try:
        return lens.look(image)
    except NoGameError:
        return np.zeros((210, 160), dtype=np.uint8)


def pixels_misplaced(place, layout):
    """The largest error at a corner of the maze, in the game's pixels."""
    change = place - layout.place
    return np.abs([change[:2], change[:2] + change[2:] * (160, 172)] / layout.place[2:]).max()


def measure_layouts(count, first_seed):
    outcomes, errors, through_lens, exact = Counter(), [], Tally(), Tally()
    clips = play_clips(first_seed, CLIP_FRAMES)
    for seed, clip in zip(range(first_seed, first_seed + count), clips, strict=False):
        layout, calibration = Layout.random(seed), Calibration()
        calibration.see(layout.show(clip[0][0]), 0.0)
        try:
            finding = calibration.result()
        except NoGameError as refusal:
            print(f"  layout {seed} refused: {refusal}")
            outcomes["refused"] += 1
            continue
        errors.append(pixels_misplaced(finding.guess.place, layout))
        is_right = errors[-1] < 1 and finding.examination.state.maze.number == clip[0][2].maze
        outcomes["right" if is_right else "wrong in silence"] += 1
        lens = Lens(finding.to_profile())
        layout.trim_desktop()
        through_lens.read([look_or_blank(lens, layout.show(frame[0])) for frame in clip], clip)
        exact.read([frame[0] for frame in clip], clip)
    print(f"{count} layouts: {dict(outcomes)}")
    print(f"  corners off by {np.median(errors):.2f} px (median), {max(errors):.2f} at most")
    print(f"  {through_lens.tried['her']} frames: {through_lens}")
    print(f"  the same frames, straight from the emulator: {exact}")


def other_pictures(count, seed):
    """Other games' frames, those frames in windows on a desktop, and desktops alone."""
    ALEInterface.setLoggerMode(LoggerMode.Error)
    chance = random.Random(seed)
    # ale-py carries these cartridges but cannot run them.
    unusable = {"ms_pacman", "combat", "joust", "maze_craze", "warlords"}
    for game in islice(cycle(sorted(set(roms.get_all_rom_ids()) - unusable)), -(-count // 2)):
        console = ALEInterface()
        console.loadROM(str(roms.get_rom_path(game)))
        for _ in range(chance.randint(60, 300)):
            console.act(chance.choice(console.getMinimalActionSet()))
        yield game, console.getScreenRGB()
        if chance.random() < 0.5:
            yield game, Layout.random(chance.getrandbits(30)).show_rgb(console.getScreenRGB())
        else:
            yield "desktop", clutter(chance, 1920, 1080)


def measure_refusals(count, seed):
    accepted, called_a_game, kinds = [], Counter(), Counter()
    for name, image in other_pictures(count, seed):
        kind = "desktops" if name == "desktop" else "frames" if image.shape[1] == 160 else "windows"
        kinds[kind] += 1
        try:
            Lens().follow(image)
            accepted.append(name)
        except NoGameError as refusal:
            called_a_game[kind] += "show another game" in str(refusal)
    print(f"{kinds.total()} pictures with no Ms. Pac-Man: {len(accepted)} accepted {accepted}")
    told = ", ".join(f"{called_a_game[kind]} of {n} {kind}" for kind, n in kinds.items())
    print(f"  called another game: {told}")


def timed(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def measure_times(seed):
    clip = [frame[0] for frame in next(islice(play_clips(seed, 60), 5, None))]
    firsts, moves = [], []
    for index in range(10):
        desktop = clutter(random.Random(seed + index), 1920, 1080)
        layout, lens = Layout(300, 200, 640, 480, jpeg_quality=85, desktop=desktop), Lens()
        firsts.append(timed(Calibration().see, layout.show(clip[0]), 0.0))
        lens.look(layout.show(clip[0]))
        layout.left, layout.top = 1100, 450
        moves.append(timed(lens.look, layout.show(clip[1])))
    print(f"1920×1080, the slowest of 10: calibrate {max(firsts):.2f} s")
    print(f"  a moved game found again in {max(moves):.2f} s")
    for name, layout in {
        "exact colours": Layout(240, 0, 1440, 1080),
        "interpolated, JPEG 85": Layout(240, 0, 1440, 1080, cv2.INTER_LINEAR, 0.3, 85),
    }.items():
        lens, tracker, seconds = Lens(), Tracker(), []
        lens.look(layout.show(clip[0]))
        for index, picture in enumerate(clip):
            inside, began = crop(layout.show(picture), lens.box), time.perf_counter()
            tracker.update(Frame(lens.look_inside(inside), index / 60, ATARI), Joystick.NOOP)
            seconds.append(time.perf_counter() - began)
        print(f"  normalise and read at full screen, {name}: {1000 * np.median(seconds):.2f} ms")


def check_screenshots(folder):
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8-sig"))
    wrong = []
    for name, label in labels.items():
        image, _ = next(read_images(folder / name))
        state = Tracker().update(Frame(look_or_blank(Lens(), image), 0.0, ATARI), Joystick.NOOP)
        read, her = state.to_dict(), state.player
        is_there = her and max(abs(her.x - label["x"]), abs(her.y - label["y"])) <= PIXELS
        if not is_there or any(read[key] != label[key] for key in ("maze", "score", "lives")):
            wrong.append(name)
    print(f"{len(labels) - len(wrong)} of {len(labels)} screenshots read right {wrong}")


def measure(
    layouts: int = 500,
    others: Annotated[int, Option(help="Pictures with no Ms. Pac-Man, to be refused.")] = 200,
    seed: int = FIRST_SEED,
    screens: Annotated[Path | None, Option(help="A folder of screenshots.")] = None,
):
    """Calibrate generated layouts from one still each, and compare the readings with memory.

    The folder of --screens has a labels.json, which gives each file's maze, score, lives, x and y.
    """
    Calibration().see(Layout().show(next(play_clips(0, 1))[0][0]), 0.0)  # Compiles, or loads.
    measure_times(seed)
    if screens:
        check_screenshots(screens)
    if others:
        measure_refusals(others, seed)
    if layouts:
        measure_layouts(layouts, seed)


if __name__ == "__main__":
    main(measure)
