"""`mspacbot replay`."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from mspacbot.cli import options
from mspacbot.cli.options import files_named, flag, option, time_option
from mspacbot.core.errors import InputError
from mspacbot.core.times import parse_seconds

if TYPE_CHECKING:
    from mspacbot.replay.jobs import BeforeDeath

_FILE = (
    "A recording, a video or a folder of images. Without one, the latest game. "
    "--check and --play-from take many."
)
_PLAY_FROM = "Let --agent take over at this frame, or at a time before the last death, such as 2s."
_EXPECT = "What the cut must show: survives, move=left, or a reading like lives=2."
MOST_SECONDS = 86_400


def replay(
    files: list[Path] | None = typer.Argument(None, metavar="FILE", help=_FILE),
    html: Path | None = option("--html OUT", "Write the viewer as one file that works offline."),
    video: Path | None = option("--video OUT", "Write the game, with its layers, as MP4 or GIF."),
    png: Path | None = option("--png OUT", "Write one frame, with its layers, as a PNG."),
    frame: int | None = option("--frame N", "The frame for --png. By default the last death's."),
    layers: str = option(
        "--layers NAMES", "The layers that --video and --png draw.", "maze,read,ghosts,weights,path"
    ),
    no_caption: bool = flag("--no-caption", "Leave the words off --video and --png."),
    verify: bool = flag("--verify", "Rerun the game; fail on any difference."),
    check: bool = flag("--check", "Test a clip's --expect and --forbid claims."),
    agent: str | None = option("--agent NAME", "The agent to compare with, or to rerun."),
    params: Path | None = options.PARAMS,
    play_from: str | None = option("--play-from WHEN", _PLAY_FROM),
    seconds: float | None = time_option("--seconds", "With --play-from, play this long."),
    cut: str | None = option("--cut A:B", "Keep frames A up to B, or times as in 5s:15s."),
    out: Path | None = option("--out FILE", "Write a recording: of --cut, a video or --play-from."),
    expect: list[str] = option("--expect CLAIM@A:B", _EXPECT, []),
    forbid: list[str] = option("--forbid MOVE@A:B", "A move that must not be made in the cut.", []),
    list_games: bool = flag("--list", "List the stored games."),
    serves: bool = flag("--serve", "Open the viewer after the other jobs."),
    no_browser: bool = flag("--no-browser", "Serve the viewer, but only print its address."),
    force: bool = options.FORCE,
    profile: str | None = options.PROFILE,
    region: str | None = options.REGION,
    seed: int = options.SEED,
    as_json: bool = options.JSON,
) -> None:
    """See a game again, with what the bot read and why it moved as it did."""
    from mspacbot.devices.output import check_outputs, check_suffix
    from mspacbot.devices.terminal import tell
    from mspacbot.replay.draw import parse_layers
    from mspacbot.replay.export import VIDEO_SUFFIXES
    from mspacbot.replay.footage import Source
    from mspacbot.replay.jobs import Clips, Replay
    from mspacbot.replay.listing import find_game, list_recordings
    from mspacbot.viewer.page import Page
    from mspacbot.viewer.server import serve

    if serves and as_json:
        raise InputError("--serve prints only the viewer's address. Leave out --json.")
    start = None if play_from is None else _parse_start(play_from)
    plays_on, has_output = start is not None, any((out, html, video, png))
    has_job = any((has_output, verify, check, agent, params, plays_on))
    if list_games:
        if files or cut or has_job:
            raise InputError("--list takes no file and no other job. Run it alone.")
        return list_recordings(as_json)
    if (expect or forbid) and (out is None or plays_on):
        raise InputError(
            "An expectation is kept in a clip. Add --cut A:B --out FILE."
            if out is None
            else "An expectation is kept in a cut. Leave out --play-from."
        )
    if seconds is not None and not (plays_on and 0 < seconds <= MOST_SECONDS):
        raise InputError(
            f"--seconds goes with --play-from. Give a number above 0, up to {MOST_SECONDS:,}."
        )
    if frame is not None and png is None:
        raise InputError("--frame chooses the frame of a picture. Add --png OUT.")
    if files and len(files) > 1:
        if check == plays_on or any((has_output, verify, cut, serves)):
            raise InputError(
                "Only --check or --play-from, with no other job, takes many files. Give one."
            )
        clips = Clips(files, agent, params, _say_nothing if as_json else print)
        results, status = clips.check() if start is None else clips.play_from(start, seconds)
        if as_json:
            print(json.dumps(results))
        raise typer.Exit(status)
    if cut is not None and not (has_job or as_json or serves):
        raise InputError("--cut needs somewhere to go. Add --out FILE, --html OUT or --video OUT.")
    file, layer_names = find_game(files[0] if files else None), parse_layers(layers)
    inputs = [file, params, *files_named(agent, profile=profile)]
    check_outputs([out, html, video, png], inputs, force)
    check_suffix(png, [".png"])
    check_suffix(video, VIDEO_SUFFIXES)
    with Replay(_say_nothing if as_json else tell if serves else print, force) as game:
        game.open(Source(file, profile, region), agent, params, seed)
        if cut is not None or (out and not plays_on):
            game.cut(":" if cut is None else cut, None if plays_on else out, expect, forbid)
        if verify:
            game.verify()
        if check:
            game.check()
        if start is not None:
            game.play_from(start, seconds, out)
        elif game.other_agent and not check:
            game.compare(for_viewer=bool(html or serves))
        if html:
            Page.of(game).write(html, force)
            game.wrote("html", html)
        if video:
            game.write_video(video, layer_names, captions=not no_caption)
        if png:
            game.write_png(png, layer_names, frame, captions=not no_caption)
        if serves or not any((as_json, has_output, verify, check, game.other_agent, plays_on)):
            serve(Page.of(game), not no_browser, when_scanned=game.tell_doubts)
        game.tell_doubts()
        if as_json:
            print(json.dumps(game.summary()))
        raise typer.Exit(int(game.has_failed))


def _say_nothing(line: str) -> None:
    """With --json, the one object is all that is printed."""


def _parse_start(text: str) -> "int | BeforeDeath":
    from mspacbot.replay.jobs import BeforeDeath

    if re.fullmatch(r"[0-9]{1,15}", text.strip()):
        return int(text)
    if time := re.fullmatch(r"-?([0-9.].*[a-z])", text.strip()):
        return BeforeDeath(parse_seconds(time[1]))
    raise InputError(
        f"--play-from is {text!r}. Give a frame, as 640, or a time before the death, as 2s."
    )
