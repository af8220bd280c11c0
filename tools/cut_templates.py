"""Cut the sprite and digit templates out of the cartridge's own pictures.

    python tools/cut_templates.py

Memory says where a sprite is and what it looks like; the commonest cut of each is kept.
"""

import random
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from mspacbot.bench import memory
from mspacbot.bench.memory import Memory
from mspacbot.core.joystick import Joystick
from mspacbot.core.state import GhostState, Phase
from mspacbot.devices.console import Console
from mspacbot.editions.atari import shapes
from mspacbot.editions.atari.palette import Colour
from mspacbot.vision.atari.read.panel import BEAR_X, TOP

OUT = Path(shapes.__file__).with_name("templates")
LOOKS = {GhostState.NORMAL: "ghost", GhostState.EDIBLE: "edible", GhostState.EYES: "eyes"}


def sprite_at(picture, centre, colour):
    left, top = int(centre.x) - 4, int(centre.y) - 5
    return picture[top : top + 10, left : left + 8] == colour


def cuts_of(picture, drawn, now):
    mouth = shapes.MOUTHS[drawn[memory.CLOCK] >> 2 & 3]
    name = f"player_{drawn.player_direction.label}_{mouth}"
    yield name, sprite_at(picture, drawn.player, Colour.PLAYER)
    for index, colour in enumerate(shapes.GHOST_COLOURS):
        look = LOOKS.get(drawn.ghost_state(index))
        if look and not now[memory.CLOCK] & shapes.MIRROR_BIT:
            colour = Colour.EDIBLE_GHOST if look == "edible" else colour
            yield look, sprite_at(picture, drawn.ghost(index), colour)
    if drawn.fruit:
        colour = shapes.FRUIT_COLOURS[drawn.fruit_kind]
        yield drawn.fruit_kind, sprite_at(picture, drawn.fruit, colour)
    if now.score == drawn.score >= 100:
        yield f"digit_{now.score // 10 % 10}", picture[187:194, 87:95] != Colour.BLACK


def main():
    console, chance = Console(), random.Random(0)
    cuts = defaultdict(Counter)
    for frame in range(60_000):
        if frame % 20 == 0:
            stick = chance.choice(list(Joystick))
        drawn = Memory.of(console)
        console.advance(stick)
        if drawn.phase is Phase.PLAY:
            for name, cut in cuts_of(console.ale.getScreen(), drawn, Memory.of(console)):
                if cut.any() and cut.shape[1] == 8:
                    cuts[name][cut.tobytes()] += 1
            memory.set_lives(console, 3)
            if frame % 600 == 0:
                console.ale.setRAM(memory.PILLS_EATEN, 50)  # Calls the fruit.
            if drawn[memory.FRUIT_AND_LIVES] >> 4 < min(frame // 6000, 6):
                memory.skip_level(console)
    console = Console(ghosts=1)
    console.advance(Joystick.NOOP)
    panel = console.ale.getScreen()[TOP : TOP + 10]
    cuts["bear"][(panel[:, BEAR_X[0][0] : BEAR_X[0][0] + 8] != Colour.BLACK).tobytes()] += 1
    for name, counts in sorted(cuts.items()):
        commonest, count = counts.most_common(1)[0]
        print(f"{name}: {count} of {counts.total()} cuts agree")
        cv2.imwrite(
            str(OUT / f"{name}.png"), np.frombuffer(commonest, np.uint8).reshape(-1, 8) * 255
        )


if __name__ == "__main__":
    main()
