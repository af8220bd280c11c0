"""The stored games: finding one, and listing them all."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.filesize import decimal
from rich.table import Column, Table

from mspacbot.core.arrays import Plain
from mspacbot.core.errors import InputError
from mspacbot.core.text import printable
from mspacbot.devices.terminal import plain_console, tell
from mspacbot.recording.reader import find_players, is_recording, open_recording, peek
from mspacbot.recording.store import recordings_folder, stored_recordings
from mspacbot.replay.timeline import Timeline


def find_game(file: Path | None) -> Path:
    """Accepts a path, or a stored game's name. With neither, finds the latest game that opens."""
    if file is not None:
        stored = recordings_folder() / file
        return stored if not os.path.lexists(file) and is_recording(stored) else file
    for game in reversed(stored_recordings()):
        try:
            if peek(game)[1]:
                tell(f"The latest game is {game}")
                return game
            tell(f"Passed over: {game} holds no frames.")
        except InputError as error:
            tell(f"Passed over: {error}")
    raise InputError("No game has been recorded yet. Run `mspacbot play`, or give a file.")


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
        Column("File", overflow="fold"), "Player", "Edition", *figures, box=None, pad_edge=False
    )
    for game in games:
        table.add_row(
            printable(Path(game["recording"]).name),
            " and ".join(game["played_by"]) or "unreadable",
            game["edition"] or "",
            " and ".join(f"{score:,}" for score in game["scores"] if score is not None),
            str(game["level"] or ""),
            "" if game["seconds"] is None else "{}:{:02}".format(*divmod(int(game["seconds"]), 60)),
            decimal(game["bytes"]),
        )
    plain_console().print(table)
    print(f"{decimal(sum(game['bytes'] for game in games))} in {recordings_folder()}")


def _describe(path: Path) -> Plain:
    header = ending = None
    games: list[Any] = []
    players: list[str] = []
    with suppress(InputError):  # It is listed as unreadable.
        header, ending = peek(path)
        games = [ending] if ending else []
        players = list(ending.players if ending else ()) or find_players(path)
        if ending and not header.true_totals:
            games = _counted_again(path) or games
    return {
        "recording": str(path),
        "bytes": path.stat().st_size,
        **{name: getattr(header, name, None) for name in ("agent", "edition", "source", "created")},
        **{name: getattr(games[-1], name) if games else None for name in ("score", "level")},
        "played_by": players,
        "scores": [game.score for game in games],
        "seconds": ending and ending.seconds,
    }


def _counted_again(path: Path) -> list[Any]:
    """Count the games of a 0.2.0 recording again if its score, stored as shown, ever falls."""
    recording = open_recording(path)
    scores = [segment.head.score or 0 for segment in recording.segments]
    return [] if scores == sorted(scores) else Timeline(recording).games
