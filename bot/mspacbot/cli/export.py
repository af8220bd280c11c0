"""`mspacbot export`."""

from pathlib import Path

import typer

from mspacbot.cli.options import flag, option
from mspacbot.core.extras import require_extra


def export(
    files: list[Path] = typer.Argument(metavar="FILE...", help="Recordings of one edition."),
    minari: str = option(
        "--minari DATASET_ID", "The dataset to make, such as mspacman/planner-v0.", ...
    ),
    frame_skip: int = option("--frame-skip N", "How many frames make one step.", 4, min=1, max=60),
    size: str | None = option("--size WIDTHxHEIGHT", "Resize the pictures to this."),
    grey: bool = flag("--grey", "Store the pictures in grey."),
    force: bool = flag("--force", "Replace a dataset that exists."),
) -> None:
    """Write recordings as a Minari dataset, to learn from."""
    require_extra("minari", "Exporting", "minari", "h5py")
    from mspacbot.dataset.minari_files import export_dataset

    print(export_dataset(files, minari, frame_skip, size, grey, force))
