"""Writes steps, with layers drawn over them, as a video, a GIF or images."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import chain, product
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from mspacbot.core.arrays import Rgb
from mspacbot.core.edition import Edition
from mspacbot.core.step import Step
from mspacbot.editions.registry import EDITIONS
from mspacbot.replay.draw import COLOURS

VIDEO_SUFFIXES = (".mp4", ".mkv", ".gif")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
SCALE = 4
_GIF_STRIDE = 3
"""A GIF has every third frame: browsers slow a faster one, and the Atari's ghosts alternate."""

Draw = Callable[[Step], Rgb]


def write_images(steps: Iterable[Step], path: Path, draw: Draw) -> None:
    """Write a video or an image of the last step, by the suffix. With none, a folder of images."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        _write_video(iter(steps), path, draw)
    elif path.suffix:
        last = max(steps, key=lambda step: step.state.frame)
        Image.fromarray(draw(last)).save(path)
    else:
        path.mkdir()
        for step in steps:
            Image.fromarray(draw(step)).save(path / f"{step.state.frame:06}.png")


def _write_video(steps: Iterator[Step], path: Path, draw: Draw) -> None:
    import av

    is_gif = path.suffix.lower() == ".gif"
    first = next(steps)
    edition = EDITIONS[first.state.edition]
    rate, colours = round(edition.frames_per_second), _gif_colours(edition)
    with av.open(str(path), "w") as video:
        if is_gif:
            stream = video.add_stream("gif", rate)
        else:
            stream = video.add_stream("h264", rate, {"preset": "veryfast", "crf": "20"})
        image = draw(first)
        # H.264 needs even sides.
        stream.height, stream.width = (side + side % 2 for side in image.shape[:2])
        stream.pix_fmt = "pal8" if is_gif else "yuv420p"
        tick = due = 0
        for index, step in enumerate(chain([first], steps)):
            tick += max(1, step.state.elapsed_frames) if index else 0
            if tick < due:
                continue
            due = tick + (_GIF_STRIDE if is_gif else 1)
            image = draw(step) if index else image
            if image.shape[:2] != (stream.height, stream.width):  # A later maze may differ.
                image = np.array(
                    ImageOps.pad(Image.fromarray(image), (stream.width, stream.height))
                )
            if is_gif:
                frame = av.VideoFrame.from_ndarray(_indexed(image, colours), format="pal8")  # type: ignore[arg-type]
            else:
                frame = av.VideoFrame.from_ndarray(image, format="rgb24")
            frame.pts, frame.time_base = tick, Fraction(1, rate)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())


def _gif_colours(edition: Edition) -> list[tuple[int, ...]]:
    """One palette for every frame lets the encoder store only what changes."""
    game_colours = map(tuple, edition.palette.tolist())
    even = product(range(0, 256, 51), repeat=3)
    return list(dict.fromkeys([*COLOURS.values(), *game_colours, *even]))[:255]


def _indexed(image: np.ndarray, colours: list[tuple[int, ...]]) -> tuple[np.ndarray, np.ndarray]:
    """The image as palette indices, and the palette as alpha, red, green and blue."""
    argb = np.full((256, 4), 255, np.uint8)
    argb[: len(colours), 1:] = colours
    palette = Image.new("P", (1, 1))
    palette.putpalette(argb[: len(colours), 1:].tobytes())
    argb[-1] = 0  # Transparent: the encoder's mark for a pixel that has not changed.
    indices = Image.fromarray(image).quantize(palette=palette, dither=Image.Dither.NONE)
    return np.array(indices), argb
