"""`mspacbot replay --list`"""

import json
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table

from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.recording.reader import peek
from mspacbot.recording.store import recordings_folder, stored_recordings


def list_recordings(as_json: bool) -> None:
    games = [_describe(path) for path in stored_recordings()]
    if as_json:
        print(json.dumps({"folder": str(recordings_folder()), "games": games}))
        return
    if not games:
        print(f"There are no games in {recordings_folder()}. `mspacbot play` records one.")
        return
    figures = (Column(name, justify="right") for name in ("Score", "Level", "Length", "Size"))
    table = Table(
        Column("File", overflow="fold"), "Agent", "Edition", *figures, box=None, pad_edge=False
    )
    for game in games:
        table.add_row(
            Path(game["recording"]).name,
            game["agent"] or "unreadable",
            game["edition"] or "",
            "" if game["score"] is None else f"{game['score']:,}",
            str(game["level"] or ""),
            "" if game["seconds"] is None else "{}:{:02}".format(*divmod(int(game["seconds"]), 60)),
            decimal(game["bytes"]),
        )
    Console(markup=False, emoji=False).print(table)
    print(f"{decimal(sum(game['bytes'] for game in games))} in {recordings_folder()}")


def _describe(path: Path) -> Plain:
    header = ending = None
    with suppress(InputError):  # It is listed as unreadable.
        header, ending = peek(path)
    return {
        "recording": str(path),
        "bytes": path.stat().st_size,
        **{name: getattr(header, name, None) for name in ("agent", "edition", "source", "created")},
        **{name: getattr(ending, name, None) for name in ("score", "level", "seconds")},
    }
