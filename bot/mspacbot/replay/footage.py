"""Reading anyone's game from an image, a video or a folder of images."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mspacbot.core.agent import Agent
from mspacbot.core.arrays import Floats, Plain, Rgb, parse_region
from mspacbot.core.errors import InputError, NoGameError
from mspacbot.core.frame import Frame
from mspacbot.core.joystick import Joystick
from mspacbot.core.step import Step
from mspacbot.devices.files import read_images
from mspacbot.devices.output import check_suffix, new_file
from mspacbot.devices.terminal import tell, with_progress
from mspacbot.loop import Onlooker, Pipeline
from mspacbot.recording.reader import Recording, is_recording
from mspacbot.recording.writer import Recorder
from mspacbot.replay.draw import draw_layers, draw_reading
from mspacbot.replay.export import IMAGE_SUFFIXES, SCALE, VIDEO_SUFFIXES, write_images
from mspacbot.replay.rerun import Rerun, version_label
from mspacbot.vision.lens import Lens, is_worth_a_search


class Source(NamedTuple):
    """A recording, or footage and how to look at it."""

    path: Path
    profile: str | None = None
    region: str | None = None

    def recording(self) -> Recording | None:
        if not is_recording(self.path):
            return None
        if self.region is not None:
            raise InputError("A recording holds the game alone. Leave out --region.")
        return Recording(self.path)

    def pipeline(self, agent: Agent, seed: int = 0) -> Pipeline:
        lens = Lens(self.profile)
        return Pipeline(agent, seed, art=lens.art, rules=lens.profile.rules)


class Readings:
    """`mspacbot read`: each frame as today's reader sees it."""

    def __init__(self, source: Source, in_source_pixels: bool = False) -> None:
        self._source, self._in_source_pixels = source, in_source_pixels
        self._recording, self._lens = source.recording(), Lens(source.profile)
        self._corner = (0, 0) if source.region is None else parse_region(source.region)[:2]
        self._images = enumerate(read_images(source.path))
        if self._recording and in_source_pixels:
            raise InputError("A recording holds the game alone. Leave out --source-pixels.")

    def print(self, overlay: Path | None, force: bool) -> None:
        """A line of JSON for each frame, and with an `overlay` a drawing of what they say."""
        check_suffix(overlay, (*IMAGE_SUFFIXES, *VIDEO_SUFFIXES, ""))
        if overlay is None:
            for _ in map(self._printed, self._steps()):
                if getattr(sys.stdout, "failure", None):  # Nobody reads on, as after `| head`.
                    break
            return
        with new_file(overlay, force) as draft:
            write_images(map(self._printed, self._steps()), draft, self._draw)
        tell(f"Wrote {overlay}")

    def _steps(self) -> Iterator[Step]:
        if (recording := self._recording) is None:
            yield from _watch(self._source, self._lens, self._source.pipeline(Onlooker()))
        else:
            rerun = Rerun(recording, Onlooker())
            yield from (pair.again for pair in rerun.pairs())
            tell(version_label(recording), *rerun.remarks, *recording.missing)

    def _printed(self, step: Step) -> Step:
        line = step.state.to_dict()
        print(json.dumps(self._moved(line) if self._in_source_pixels else line))
        return step

    def _draw(self, step: Step) -> Rgb:
        """Draw the latest step over the user's image, or over a recording's own picture."""
        if self._recording is not None:
            return draw_layers(step, SCALE, ("maze", "read"))
        image = next(image for index, (image, _) in self._images if index == step.state.frame)
        return draw_reading(image, step, self._to_image)

    def _to_image(self, places: ArrayLike) -> Floats:
        assert self._lens.normaliser is not None
        return self._lens.normaliser.to_image(places) + self._corner

    def _moved(self, line: Plain) -> Plain:
        for sprite in filter(None, (line["player"], *line["ghosts"], line["fruit"])):
            sprite["x"], sprite["y"] = self._to_image((sprite["x"], sprite["y"])).round(2).tolist()
        kinds = ("pills", "power_pills")
        return line | {it: line[it] and self._to_image(line[it]).round(2).tolist() for it in kinds}


def _read_frames(source: Source, lens: Lens) -> Iterator[Frame]:
    """One frame for each image; a blank one where the game is not to be seen."""
    path, region, is_video = source.path, source.region, not source.path.is_dir()
    held_back: list[float] = []
    blank: Frame | None = None
    misses, reason = 0, ""
    for image, seconds in read_images(path, None if region is None else parse_region(region)):
        frame = None
        if not is_video or is_worth_a_search(misses):
            try:
                frame = lens.frame(image, seconds)
            except NoGameError as error:
                reason = str(error)
        misses = misses + 1 if frame is None else 0
        if blank is None and frame is not None:
            blank = frame._replace(picture=np.zeros_like(frame.picture))
            yield from (blank._replace(time=earlier) for earlier in held_back)
        if blank is None:  # No game is seen yet, so the blank frame's size is unknown.
            held_back.append(seconds)
        else:
            yield frame or blank._replace(time=seconds)
    if blank is None:
        raise NoGameError(f"{path}: {reason}")


def _watch(source: Source, lens: Lens, pipeline: Pipeline) -> Iterator[Step]:
    """Someone else plays, and their keys are unknown."""
    return (pipeline.step(frame, Joystick.NOOP) for frame in _read_frames(source, lens))


def record_footage(source: Source, pipeline: Pipeline, path: Path) -> Recording:
    """Record what the bot reads and would do. A video that breaks off gives what it holds."""
    agent, seed, name, step = pipeline.agent, pipeline.seed, source.path.absolute().name, None
    with Recorder(
        path, agent, seed, name, pipeline.save, is_footage=True, must_be_whole=True
    ) as recorder:
        try:
            for step in with_progress(_watch(source, Lens(source.profile), pipeline), "Reading"):
                recorder.add(step)
        except InputError as error:
            if step is None:
                raise
            recorder.note(str(error))
            tell(str(error))
    return Recording(path)
