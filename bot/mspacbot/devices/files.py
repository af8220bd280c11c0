"""Images, folders of images and videos, read as RGB with their times."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence, UnidentifiedImageError

from mspacbot.core.arrays import Rgb
from mspacbot.core.errors import InputError

MAX_PIXELS = 80_000_000
"""Two 8K monitors side by side have 66 million."""
UNTIMED_SECONDS = 1 / 60
"""How far apart pictures are taken to be when nothing says."""

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".ppm")
_IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "PPM")
# FFmpeg would otherwise draw text files as video, and follow playlists to other files and hosts.
_VIDEO_FORMATS = "mov,matroska,avi,flv,mpeg,mpegts,ogg,asf,nut"


def read_images(path: str | os.PathLike[str]) -> Iterator[tuple[Rgb, float]]:
    """Each picture in an image, animation, video or folder, with its time in seconds."""
    path = Path(path)
    try:
        yield from _read_folder(path) if path.is_dir() else _read_file(path)
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _read_folder(folder: Path) -> Iterator[tuple[Rgb, float]]:
    files = [
        file
        for file in folder.iterdir()
        if file.suffix.lower() in IMAGE_SUFFIXES and not file.name.startswith(".")
    ]
    if not files:
        raise InputError(f"{folder} holds no images. Give a folder of PNG, JPEG or BMP files.")
    images = (image for file in sorted(files, key=_natural_order) for image, _ in _read_file(file))
    for index, image in enumerate(images):
        yield image, index * UNTIMED_SECONDS


def _natural_order(file: Path) -> str:
    """Puts frame2 before frame10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), file.name.lower())


def _read_file(path: Path) -> Iterator[tuple[Rgb, float]]:
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Save it again.")
    with path.open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                image = Image.open(file, formats=_IMAGE_FORMATS)
            yield from _read_animation(image, path)
        except UnidentifiedImageError:
            yield from _read_video(path)
        except Image.DecompressionBombError as error:
            raise _too_large(path) from error
        except (OSError, SyntaxError, ValueError, IndexError) as error:
            raise InputError(f"{path} is a damaged image ({error}). Save it again.") from error


def _read_animation(image: Image.Image, path: Path) -> Iterator[tuple[Rgb, float]]:
    seconds = 0.0
    for frame in ImageSequence.Iterator(image):
        if frame.width * frame.height > MAX_PIXELS:
            raise _too_large(path)
        # By way of RGBA, which is the one conversion that takes every kind of transparency.
        opaque = frame.convert("RGBA") if frame.has_transparency_data else frame
        yield np.array(opaque.convert("RGB")), seconds
        seconds += frame.info.get("duration", 0) / 1000 or UNTIMED_SECONDS


def _read_video(path: Path) -> Iterator[tuple[Rgb, float]]:
    import av  # A tenth of a second that images need not spend.

    count = 0
    try:
        options = {"format_whitelist": _VIDEO_FORMATS, "protocol_whitelist": "file"}
        with av.open(f"file:{path}", container_options=options, metadata_errors="ignore") as video:
            for stream in video.streams.video[:1]:
                if stream.codec_context and stream.width * stream.height > MAX_PIXELS:
                    raise _too_large(path)
                for frame in video.decode(stream):
                    seconds = count * UNTIMED_SECONDS if frame.pts is None else frame.time
                    yield np.ascontiguousarray(frame.to_ndarray(format="rgb24"), np.uint8), seconds
                    count += 1
    except av.FFmpegError as error:
        if count:
            raise InputError(f"{path} is damaged after {count} frames. Save it again.") from error
    if not count:
        raise InputError(
            f"{path} is not an image or a video, or is damaged. "
            "Give a PNG, JPEG, GIF, MP4 or MKV file, or a folder of images."
        )


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} has more than {MAX_PIXELS:,} pixels. Crop it to the game.")
