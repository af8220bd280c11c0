"""`mspacbot read`."""

from pathlib import Path

import typer

from mspacbot.cli import options
from mspacbot.cli.options import files_named, flag, option

_FILE = "An image, a video, a folder of images or a recording."
_OVERLAY = "Draw what was read on a copy: a .png of the last frame, an .mp4, a .gif, or a folder."


def read(
    file: Path = typer.Argument(metavar="FILE", help=_FILE),
    overlay: Path | None = option("--overlay OUT", _OVERLAY),
    profile: str | None = options.PROFILE,
    region: str | None = options.REGION,
    source_pixels: bool = flag("--source-pixels", "Give places in FILE's pixels, not the game's."),
    force: bool = options.FORCE,
    _json: bool = typer.Option(False, "--json", hidden=True),
) -> None:
    """Print what the bot reads in each frame, as one line of JSON."""
    from mspacbot.devices.output import check_outputs
    from mspacbot.replay.footage import Readings, Source

    check_outputs([overlay], [file, *files_named(profile=profile)], force)
    Readings(Source(file, profile, region), source_pixels).print(overlay, force)
