"""`mspacbot read`."""

from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli.options import ForceOption, ProfileOption, RegionOption, option

_FILE = "An image, a video, a folder of images or a recording."
_OVERLAY = "Draw what was read on a copy: a .png of the last frame, an .mp4, a .gif, or a folder."


def read(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_FILE)],
    overlay: Annotated[Path | None, option("OUT", _OVERLAY)] = None,
    profile: ProfileOption = None,
    region: RegionOption = None,
    source_pixels: Annotated[
        bool, option(None, "Give places in the file's pixels, not the game's.", "--source-pixels")
    ] = False,
    force: ForceOption = False,
    _json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Print what the bot reads in each frame, as one line of JSON."""
    from mspacbot.cli.inputs import files_named
    from mspacbot.devices.output import check_outputs
    from mspacbot.replay.export import print_readings
    from mspacbot.replay.footage import Readings, Source

    check_outputs([overlay], [file, *files_named(profile=profile)], force)
    readings = Readings(Source(file, profile, region), source_pixels)
    print_readings(readings, readings.draw, overlay, force)
