"""`mspacbot export`."""

from pathlib import Path
from typing import Annotated

import typer

from mspacbot.cli.options import option
from mspacbot.core.extras import require_extra

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recordings of one edition.")]
Minari = Annotated[str, option("DATASET_ID", "The dataset to make, such as mspacman/planner-v0.")]
FrameSkip = Annotated[int, option("N", "How many frames make one step.", min=1, max=60)]
Size = Annotated[str | None, option("WIDTHxHEIGHT", "Resize the pictures to this.")]
Grey = Annotated[bool, typer.Option("--grey", help="Store the pictures in grey.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a dataset that exists.")]


def export(
    files: Files,
    minari: Minari,
    frame_skip: FrameSkip = 4,
    size: Size = None,
    grey: Grey = False,
    force: Force = False,
) -> None:
    """Write recordings as a Minari dataset, to learn from."""
    require_extra("minari", "Exporting", "minari", "h5py")
    from mspacbot.dataset.minari_files import export_dataset

    print(export_dataset(files, minari, frame_skip, size, grey, force))
