"""`mspacbot read`"""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mspacbot.cli.options import ForceOption, ProfileOption, RegionOption

if TYPE_CHECKING:
    from mspacbot.core.step import Step


def read(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="An image, a video, a folder of images or a recording."
        ),
    ],
    overlay: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT",
            help="Draw what was read: a .png of the last frame, an .mp4, a .gif, "
            "or with no suffix a folder of images.",
        ),
    ] = None,
    profile: ProfileOption = None,
    region: RegionOption = None,
    force: ForceOption = False,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Print what the bot reads in each frame, as one line of JSON."""
    steps = _printed(_read_steps(file, profile, region))
    if overlay is None:
        deque(steps, maxlen=0)
        return

    from mspacbot.cli.inputs import profile_files
    from mspacbot.devices.output import check_outputs, new_file
    from mspacbot.viewer.export import IMAGE_SUFFIXES, VIDEO_SUFFIXES, check_suffix, export

    check_suffix(overlay, (*IMAGE_SUFFIXES, *VIDEO_SUFFIXES, ""))
    check_outputs([overlay], [file, *profile_files(profile)], force)
    with new_file(overlay, force) as draft:
        export(steps, draft, layers=("maze", "read"))
    typer.echo(f"Wrote {overlay}", err=True)


def _read_steps(file: Path, profile: str | None, region: str | None) -> Iterator["Step"]:
    from mspacbot.loop import Onlooker, Pipeline
    from mspacbot.recording.reader import is_recording, open_recording
    from mspacbot.viewer.footage import read_frames, refuse_region, watch
    from mspacbot.viewer.rerun import Rerun, version_label

    if not is_recording(file):
        yield from watch(read_frames(file, profile, region), Pipeline(Onlooker()))
        return
    refuse_region(region)
    recording = open_recording(file)
    rerun = Rerun(recording, Onlooker())
    yield from (pair.again for pair in rerun.pairs())
    for remark in filter(None, [version_label(recording), *rerun.remarks, *recording.missing]):
        typer.echo(remark, err=True)


def _printed(steps: Iterable["Step"]) -> Iterator["Step"]:
    for step in steps:
        print(json.dumps(step.state.to_dict()))
        yield step
