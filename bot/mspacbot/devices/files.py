"""Images, folders of images and videos, read as RGB with their times."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from mspacbot.core.arrays import Box, Rgb
from mspacbot.core.errors import InputError, MspacbotError
from mspacbot.devices.output import new_file

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

MAX_PIXELS = 80_000_000
"""The largest picture that is read. Two 8K monitors side by side have 66 million pixels."""
UNTIMED_SECONDS = 1 / 60
"""The time between pictures if the file gives none."""

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".ppm")
IMAGE_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "PPM")
# FFmpeg would otherwise draw text files as video, and follow playlists to other files and hosts.
_VIDEO_FORMATS = "mov,matroska,avi,flv,mpeg,mpegts,ogg,asf,nut"
# A video may end this long before its stated length, which is rounded. Also, some files leave out
# how long their last frame lasts. MPEG streams state no length.
_SLACK_SECONDS = 0.5


def read_images(
    path: str | os.PathLike[str], region: Box | None = None
) -> Iterator[tuple[Rgb, float]]:
    """Each picture in an image, animation, video or folder, with its time in seconds.

    A picture is turned and mirrored as its file says, and then cropped to `region`.
    """
    path = Path(path)
    try:
        for image, seconds in _read_folder(path) if path.is_dir() else _read_file(path):
            yield image if region is None else _part_of(image, region), seconds
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _part_of(image: Rgb, region: Box) -> Rgb:
    left, top, width, height = region
    part = image[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if not part.size:
        raise InputError(
            f"The region lies outside the picture, which is {image.shape[1]}×{image.shape[0]}. "
            "Check --region."
        )
    return np.ascontiguousarray(part)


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
                image = Image.open(file, formats=IMAGE_FORMATS)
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
        # Convert to RGBA first, which is the one conversion that takes every kind of transparency.
        upright = ImageOps.exif_transpose(frame)
        opaque = upright.convert("RGBA") if upright.has_transparency_data else upright
        yield np.array(opaque.convert("RGB")), seconds
        seconds += frame.info.get("duration", 0) / 1000 or UNTIMED_SECONDS


def _read_video(path: Path) -> Iterator[tuple[Rgb, float]]:
    import av  # It takes 0.1 s to import, and images do not need it.

    count = 0
    try:
        options = {"format_whitelist": _VIDEO_FORMATS, "protocol_whitelist": "file"}
        with av.open(f"file:{path}", container_options=options, metadata_errors="ignore") as video:
            for stream in video.streams.video[:1]:
                if stream.codec_context and stream.width * stream.height > MAX_PIXELS:
                    raise _too_large(path)
                for frame in _decode_to_the_end(video, stream, path):
                    seconds = count * UNTIMED_SECONDS if frame.pts is None else frame.time
                    yield _upright(frame), seconds
                    count += 1
    except av.FFmpegError as error:
        if count:
            raise InputError(f"{path} is damaged after {count} frames. Save it again.") from error
    if not count:
        raise InputError(
            f"{path} is not an image or a video, or is damaged. "
            "Give a PNG, JPEG, GIF, MP4 or MKV file, or a folder of images."
        )


def _decode_to_the_end(
    video: "InputContainer", stream: "VideoStream", path: Path
) -> Iterator["VideoFrame"]:
    """Raise if the file is cut off, which FFmpeg does not report. Any stream may be the longest."""
    reached = 0.0
    for packet in video.demux():
        if packet.pts is not None and packet.time_base:
            reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if packet.stream is stream:
            yield from stream.decode(packet)
    promised = (video.duration or 0) / 1e6
    if reached and promised - reached > _SLACK_SECONDS and "mpeg" not in video.format.name:
        raise InputError(
            f"{path} is cut off after {reached:.1f} of its {promised:.1f} seconds. "
            "Copy or save it again."
        )


def _upright(frame: "VideoFrame") -> Rgb:
    """Turn a frame by its display matrix, which maps the stored x and y to (ax + cy, bx + dy)."""
    image = frame.to_ndarray(format="rgb24")
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
        a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).tolist()
        across, down = a, d
        if abs(b) > abs(a):
            image, across, down = image.swapaxes(0, 1), c, b
        image = image[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    return np.ascontiguousarray(image, np.uint8)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} has more than {MAX_PIXELS:,} pixels. Crop it to the game.")


def save_picture(image: Rgb, file: Path) -> str:
    """Save a picture that explains a failure. Returns a sentence on where it went."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with new_file(file, force=True) as draft:
            write_png(image, draft)
    except (OSError, MspacbotError) as error:
        return f"The picture could not be saved: {error}"
    return f"The picture is saved as {file}"


def write_png(image: Rgb, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(file, "PNG", compress_level=2)
