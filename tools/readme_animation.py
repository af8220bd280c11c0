"""Makes docs/playing.gif from a fresh game: `python -m tools.readme_animation`."""

from itertools import islice
from pathlib import Path

from PIL import Image

from mspacbot.agents.registry import create_agent
from mspacbot.bench.match import Protocol
from mspacbot.bench.rig import new_rig
from mspacbot.loop import Pipeline
from mspacbot.replay.draw import draw_layers

ANIMATION = Path(__file__).parents[1] / "docs" / "playing.gif"
FRAMES = (420, 1020, 5)
"""First, last and stride. It is odd, so that ghosts that take turns to be drawn all show."""

if __name__ == "__main__":
    steps = new_rig(Protocol(), seed=1).steps(Pipeline(create_agent("planner")))
    layers = ("weights", "ghosts", "path", "read")
    images = [Image.fromarray(draw_layers(step, 4, layers)) for step in islice(steps, *FRAMES)]
    # The console's pixels are wider than they are high.
    images = [image.resize((560, 420), Image.Resampling.BOX) for image in images]
    palette = images[len(images) // 2].quantize(128)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(ANIMATION, save_all=True, append_images=rest, duration=80, loop=0)
    print(f"Wrote {ANIMATION}: {ANIMATION.stat().st_size / 1e6:.1f} MB")
