"""Pictures of anyone's game, from an image, a video or a folder, through the pipeline."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from mspacbot.calibrate.lens import Lens
from mspacbot.core.arrays import Picture
from mspacbot.core.errors import InputError, MspacbotError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step
from mspacbot.devices.files import read_images
from mspacbot.devices.windows import parse_region
from mspacbot.loop import Pipeline
from mspacbot.recording.writer import Recorder

_SEARCH_EVERY = 15
"""A search takes a tenth of a second. After this many in vain, a video gets one in this many."""


def read_frames(path: Path, profile: str | None, region: str | None = None) -> Iterator[Frame]:
    """One frame for each image; a blank one where the game is not to be seen."""
    lens, is_video = Lens(profile), not path.is_dir()
    held_back: list[float] = []
    blank: Picture | None = None
    misses, reason = 0, ""
    for image, seconds in read_images(path, None if region is None else parse_region(region)):
        picture = None
        if not (is_video and misses > _SEARCH_EVERY and misses % _SEARCH_EVERY):
            try:
                picture = lens.look(image)
            except NoGameError as error:
                reason = str(error)
        misses = misses + 1 if picture is None else 0
        if blank is None and picture is not None:
            blank = np.zeros_like(picture)
            yield from (Frame(blank, earlier) for earlier in held_back)
        if blank is None:  # The size is not known yet, and a file with no game gets only a message.
            held_back.append(seconds)
        else:
            yield Frame(blank if picture is None else picture, seconds)
    if blank is None:
        raise NoGameError(f"{path}: {reason}")


def refuse_region(region: str | None) -> None:
    if region is not None:
        raise InputError("A recording holds the game alone. Leave out --region.")


def watch(frames: Iterable[Frame], pipeline: Pipeline) -> Iterator[Step]:
    """Someone else plays, and their keys are unknown."""
    return (pipeline.step(frame, Joystick.NOOP) for frame in frames)


def record_footage(
    frames: Iterable[Frame], pipeline: Pipeline, source: str, path: Path
) -> str | None:
    """Record what the bot reads and would do. If a video breaks off, returns what to say of it."""
    with Recorder(path, pipeline.agent, pipeline.seed, source, pipeline.save) as recorder:
        step = remark = None
        try:
            for step in watch(frames, pipeline):
                recorder.add(step)
        except InputError as error:
            if step is None:
                raise
            recorder.note(remark := str(error))
    if recorder.failure:
        raise MspacbotError(f"Cannot write in {path.parent}. Free some space and try again.")
    return remark
