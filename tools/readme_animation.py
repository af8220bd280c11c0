"""Makes docs/playing.gif from three fresh games: `python -m tools.readme_animation`."""

from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from mspacbot.agents.registry import create_agent
from mspacbot.bench.generated.screen import Screen
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.loop import Pipeline
from mspacbot.replay.draw import draw_layers

ANIMATION = Path(__file__).parents[1] / "docs" / "playing.gif"
GENERATED_SEEDS = 1018, 1001
"""These were chosen to be clear when small, and unlike the cartridge and each other."""
FIRST_FRAME, PICTURES = 420, 110
STRIDE = 5
"""It is odd, so that the cartridge's ghosts, which take turns to be drawn, all show."""
HEIGHT, GAP_PIXELS = 280, 6
PLAN_COLOUR, PLAN_TILES = (0, 200, 90), 25


def shown_steps(rig):
    """One step for each picture of the animation, whatever the game's own frame rate."""
    due = FIRST_FRAME
    for step in rig.steps(Pipeline(create_agent("planner"))):
        if rig.console.frames >= due:
            due += STRIDE
            yield step


def cartridge_images():
    for step in shown_steps(new_rig(Protocol(), seed=1)):
        yield draw_layers(step, 2, ["path"], captions=False, true_shape=True)


def generated_images(seed):
    """The game's own screen, which is all that the bot is given, with the plan drawn over it."""
    rig = new_rig(Protocol(edition="arcade", generated=True, sticky=0), seed)
    screen = Screen.of(rig.console, seed)
    for step in shown_steps(rig):
        image = screen.image().copy()
        # A picture has 8 pixels a tile, and the middle of the board's first tile is at (3, 28).
        tiles = (np.reshape(step.decision.path or (), (-1, 2)) - (3, 28)) / 8
        for ends in islice(pairwise(tiles), PLAN_TILES):
            if np.abs(ends[1] - ends[0]).sum() < 4:  # Otherwise it leaps through a tunnel.
                start, end = (np.rint(screen.tiles.to_pixels(*at)).astype(int) for at in ends)
                cv2.line(image, start, end, PLAN_COLOUR, max(2, len(image) // 140))
        yield image


def side_by_side(images):
    panels = []
    for image in images:
        size = round(image.shape[1] * HEIGHT / len(image)), HEIGHT
        panels += [cv2.resize(image, size, interpolation=cv2.INTER_AREA)]
        panels += [np.full((HEIGHT, GAP_PIXELS, 3), 128, np.uint8)]
    return np.hstack(panels[:-1])


if __name__ == "__main__":
    games = zip(cartridge_images(), *map(generated_images, GENERATED_SEEDS), strict=True)
    rows = [side_by_side(images) for images in islice(games, PICTURES)]
    palette = Image.fromarray(np.vstack(rows[::10])).quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (
        Image.fromarray(row).quantize(palette=palette, dither=Image.Dither.NONE) for row in rows
    )
    first.save(ANIMATION, save_all=True, append_images=rest, duration=80, loop=0)
    print(f"Wrote {ANIMATION}: {ANIMATION.stat().st_size / 1e6:.1f} MB")
